package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Build makes one file from a Go main package. The result is stripped, and
// does not depend on the folder that it was built in.
type Build struct {
	Target  Target
	Dir     string   // where go runs; the current folder if empty
	Package string   // such as "./refengine/dll"
	Out     string   // the file to write
	Flags   []string // more arguments for go build; an -ldflags or -tags adds to ours
	Env     []string // more variables, as NAME=value
	// Debug keeps symbols and the paths of the source, and turns Go's optimiser off.
	Debug bool
}

// Library builds a DLL, a shared object or a WebAssembly module.
func (b Build) Library(ctx context.Context) error {
	if b.Target == Wasm {
		return b.wasmLibrary(ctx)
	}
	return b.withCgo(ctx, "-buildmode=c-shared")
}

// Program builds an executable, without cgo.
func (b Build) Program(ctx context.Context) error {
	return b.finishProgram(b.run(ctx, "", nil, "CGO_ENABLED=0"))
}

// CgoProgram builds an executable that may hold C and C++.
func (b Build) CgoProgram(ctx context.Context) error { return b.finishProgram(b.withCgo(ctx)) }

func (b Build) finishProgram(err error) error {
	if err != nil || b.Target != Windows386 {
		return err
	}
	return allowLargeAddresses(b.Out)
}

func (b Build) withCgo(ctx context.Context, mode ...string) error {
	if _, err := b.Target.CheckCC(); err != nil {
		return err
	}
	// By default a DLL's preferred address is a hash of its temporary path.
	external := "-Wl,--no-insert-timestamp,--disable-auto-image-base"
	static := " -Wl,-Bstatic,--whole-archive -lwinpthread -Wl,--no-whole-archive,-Bdynamic"
	if b.Target.OS != "windows" {
		// As on Windows, libraries beside ours are found. The host's C++ stays apart.
		external, static = "-Wl,-rpath,$ORIGIN", " -Wl,--exclude-libs,ALL"
	}
	env := []string{"CGO_ENABLED=1", "CC=" + b.Target.CC()}
	if packages, _ := b.Packages(ctx); slices.ContainsFunc(packages, Package.HasCXX) { // go build tells of errors
		cxx, err := b.Target.CheckCXX()
		if err != nil {
			return err
		}
		// The C compiler must agree on the model of threads.
		cxx = filepath.Base(cxx)
		env = append(env, "CXX="+cxx, "CC="+strings.Replace(cxx, "g++", "gcc", 1))
		external += " -static-libgcc -static-libstdc++" + static
		mode = append(mode, "-tags=gke_cxx")
	}
	return b.run(ctx, "-extldflags '"+external+"'", mode, env...)
}

// A Package is one that a build compiles.
type Package struct {
	ImportPath, Name, Dir string
	Standard              bool
	Module                struct{ Path, Dir string }

	CgoFiles, CFiles, CXXFiles, SFiles                            []string
	CgoCPPFLAGS, CgoCFLAGS, CgoCXXFLAGS, CgoLDFLAGS, CgoPkgConfig []string
}

// HasCXX reports whether the package holds C++, or links an archive that does.
func (p Package) HasCXX() bool {
	return len(p.CXXFiles) > 0 || slices.Contains(p.CgoLDFLAGS, "-lstdc++")
}

// Packages lists all that go into the build, if cgo is on.
func (b Build) Packages(ctx context.Context) (packages []Package, err error) {
	const fields = "ImportPath,Name,Dir,Standard,Module,CgoFiles,CFiles,CXXFiles,SFiles,CgoCPPFLAGS,CgoCFLAGS,CgoCXXFLAGS,CgoLDFLAGS,CgoPkgConfig"
	cmd := b.command(ctx, []string{"list", "-e", "-deps", "-json=" + fields}, "CGO_ENABLED=1")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list for %v: %w\n%s", b.Target, err, bytes.TrimSpace(stderr.Bytes()))
	}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p Package
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// command returns a go command on the package. Go would keep only the last
// -ldflags and the last -tags, so each are joined.
func (b Build) command(ctx context.Context, args []string, env ...string) *exec.Cmd {
	args, link := takeFlag(slices.Concat(args, b.Flags), "ldflags")
	args, tags := takeFlag(args, "tags")
	if link != nil {
		args = append(args, "-ldflags="+strings.Join(link, " "))
	}
	if tags != nil {
		_, inherited := takeFlag(strings.Fields(os.Getenv("GOFLAGS")), "tags")
		args = append(args, "-tags="+strings.Join(strings.Fields(strings.Join(append(inherited, tags...), " ")), ","))
	}
	cmd := exec.CommandContext(ctx, "go", append(args, b.Package)...)
	cmd.Dir = b.Dir
	cmd.Env = slices.Concat(cmd.Environ(), env, b.Env, []string{"GOOS=" + b.Target.OS, "GOARCH=" + b.Target.Arch})
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // lets go end in good order
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

func (b Build) run(ctx context.Context, link string, mode []string, env ...string) error {
	out, err := filepath.Abs(b.Out)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "gke-go")
	if err != nil {
		return err
	}
	defer os.Remove(scratch) // empty unless -work was asked for
	env = append(env, "GOTMPDIR="+absolute(scratch), "TMPDIR="+absolute(scratch))
	args := []string{"build", "-trimpath", "-ldflags=-s -w"}
	if b.Debug {
		args = []string{"build", "-trimpath=false", "-gcflags=all=-N -l"}
	}
	output, err := b.command(ctx, slices.Concat(args, []string{"-buildvcs=false", "-ldflags=" + link, "-o", out}, mode), env...).CombinedOutput()
	if err == nil {
		return nil
	}
	_ = os.RemoveAll(scratch) // when interrupted, go and its linker leave their files
	if _, err := CheckGo(ctx); err != nil {
		return err
	}
	return fmt.Errorf("go build for %v: %w\n%s", b.Target, err, bytes.TrimSpace(linkCommand.ReplaceAll(output, nil)))
}

// linkCommand matches what go prints before a C linker's own complaint.
var linkCommand = regexp.MustCompile(`(?m)^\S+ .* -o .*/go\.o .*\n`)

// takeFlag takes every value of one flag out of a command line.
func takeFlag(flags []string, flag string) (rest, values []string) {
	for i := 0; i < len(flags); i++ {
		name, value, inline := strings.Cut(flags[i], "=")
		switch {
		case name != "-"+flag && name != "--"+flag:
			rest = append(rest, flags[i])
		case inline:
			values = append(values, value)
		case i+1 < len(flags):
			i++
			values = append(values, flags[i])
		}
	}
	return rest, values
}
