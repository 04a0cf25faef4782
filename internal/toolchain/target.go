// Package toolchain builds, inspects and runs code for gke's targets:
// it knows the compilers, the Wine prefix, and what to install when one is missing.
package toolchain

import (
	"fmt"
	"runtime"
	"slices"
)

// A Target is a system and an architecture, by Go's names.
type Target struct{ OS, Arch string }

// The targets.
var (
	Windows386   = Target{"windows", "386"}
	WindowsAMD64 = Target{"windows", "amd64"}
	LinuxAMD64   = Target{"linux", "amd64"}
	LinuxARM64   = Target{"linux", "arm64"}
)

// Targets returns those that are built by default.
func Targets() []Target { return []Target{Windows386, WindowsAMD64, LinuxAMD64} }

// ProgramTargets returns the further targets for which an engine without cgo can
// be built, as a program alone.
func ProgramTargets() []Target {
	return []Target{{"darwin", "arm64"}, {"darwin", "amd64"}, {"windows", "arm64"}}
}

// LibraryTargets returns every target that has libraries.
func LibraryTargets() []Target { return append(Targets(), LinuxARM64, Wasm) }

// HasLibrary reports whether t has native libraries.
func (t Target) HasLibrary() bool { return t.Loadable() && t != Wasm }

// Loadable reports whether hosts take libraries of t.
func (t Target) Loadable() bool { return slices.Contains(LibraryTargets(), t) }

// Native returns the target of this process.
func Native() Target { return Target{runtime.GOOS, runtime.GOARCH} }

// ParseTarget is the inverse of String.
func ParseTarget(name string) (Target, error) {
	for _, t := range slices.Concat(LibraryTargets(), ProgramTargets()) {
		if t.String() == name {
			return t, nil
		}
	}
	return Target{}, fmt.Errorf("unknown target %q: want one of %v, or for a program alone %v", name, LibraryTargets(), ProgramTargets())
}

// String returns a name such as "windows-386".
func (t Target) String() string {
	if t == Wasm {
		return t.Arch
	}
	return t.OS + "-" + t.Arch
}

// Library returns the file name of a library, such as "mine.dll".
func (t Target) Library(name string) string {
	if t.OS == "windows" {
		return name + ".dll"
	} else if t == Wasm {
		return name + ".wasm"
	}
	return name + ".so"
}

// Program returns the file name of a program, such as "gke.exe".
func (t Target) Program(name string) string {
	if t.OS == "windows" {
		return name + ".exe"
	}
	return name
}

// CC returns the name of the C compiler.
func (t Target) CC() string {
	switch {
	case t == Windows386:
		return "i686-w64-mingw32-gcc"
	case t == WindowsAMD64:
		return "x86_64-w64-mingw32-gcc"
	case t == LinuxARM64 && t != Native():
		return "aarch64-linux-gnu-gcc"
	case t == LinuxAMD64 && Native() == LinuxARM64:
		return "x86_64-linux-gnu-gcc"
	}
	return "gcc"
}

// needsWine reports whether this machine runs t's programs under Wine.
func (t Target) needsWine() bool { return t.OS == "windows" && runtime.GOOS != "windows" }
