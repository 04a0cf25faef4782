package toolchain

import (
	_ "embed" // for the script
	"os"
	"path/filepath"
	"regexp"
)

// GatherScript is the linker script of GatherFlags.
//
//go:embed gather.ld
var GatherScript string

// GatherFlags returns the compiler's flags that link an engine into one object, whose
// variables package gkeabi/guard/globals can put back. It writes a file into dir.
func (t Target) GatherFlags(dir string) ([]string, error) {
	const compiled = "-flinker-output=nolto-rel" // even under -flto
	if t.OS == "linux" {
		return t.partialLink(dir, GatherScript, compiled, "-Wl,--force-group-allocation")
	}
	return t.partialLink(dir, onlyELF.ReplaceAllString(GatherScript, ""), compiled)
}

// JoinFlags is GatherFlags for objects that are only to become one.
func (t Target) JoinFlags(dir string) ([]string, error) {
	return t.partialLink(dir, "SECTIONS { .text 0 : { *(.text) } .pdata$gke 0 : { *(.pdata*) } }") // see gather.ld
}

func (t Target) partialLink(dir, text string, flags ...string) ([]string, error) {
	script := filepath.Join(dir, "gather.ld")
	// Given a script, mingw's linker would make a program.
	format := map[Target]string{Windows386: "pe-i386", WindowsAMD64: "pe-x86-64", LinuxAMD64: "elf64-x86-64"}[t]
	flags = append(flags, "-r", "-nostdlib", "-T", script, "-Wl,-d,--oformat="+format)
	return flags, os.WriteFile(script, []byte(text), 0o666)
}

// onlyELF matches a line that would give a DLL a section which Windows cannot load.
var onlyELF = regexp.MustCompile(`.*\.gketls.*`)
