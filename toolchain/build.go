package toolchain

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	Flags   []string // more arguments for go build; an -ldflags adds to ours
	Env     []string // more variables, as NAME=value
}

// Library builds a DLL or shared object.
func (b Build) Library(ctx context.Context) error {
	if _, err := b.Target.CheckCC(); err != nil {
		return err
	}
	link := "-s -w"
	if b.Target.OS == "windows" {
		// By default the DLL's preferred address is a hash of its temporary path.
		link += " -extldflags=-Wl,--no-insert-timestamp,--disable-auto-image-base"
	}
	return b.run(ctx, link, []string{"-buildmode=c-shared"}, "CGO_ENABLED=1", "CC="+b.Target.CC())
}

// Program builds an executable, without cgo.
func (b Build) Program(ctx context.Context) error {
	if err := b.run(ctx, "-s -w", nil, "CGO_ENABLED=0"); err != nil || b.Target != Windows386 {
		return err
	}
	return allowLargeAddresses(b.Out)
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
	flags, theirs := splitLinkFlags(b.Flags)
	cmd := exec.CommandContext(ctx, "go", slices.Concat(
		[]string{"build", "-trimpath", "-buildvcs=false", "-ldflags=" + link + theirs, "-o", out},
		mode, flags, []string{b.Package})...)
	cmd.Dir = b.Dir
	cmd.Env = slices.Concat(cmd.Environ(), env, []string{"GOOS=" + b.Target.OS, "GOARCH=" + b.Target.Arch}, b.Env)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // lets go end in good order
	cmd.WaitDelay = 2 * time.Second
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	_ = os.RemoveAll(scratch) // when interrupted, go and its linker leave their files
	if _, lack := CheckGo(ctx); lack != nil {
		return lack
	}
	return fmt.Errorf("go build for %v: %w\n%s", b.Target, err, bytes.TrimSpace(output))
}

// splitLinkFlags takes every -ldflags out, since go would keep only the last.
func splitLinkFlags(flags []string) (rest []string, link string) {
	for i := 0; i < len(flags); i++ {
		name, value, inline := strings.Cut(flags[i], "=")
		switch {
		case name != "-ldflags" && name != "--ldflags":
			rest = append(rest, flags[i])
		case inline:
			link += " " + value
		case i+1 < len(flags):
			i++
			link += " " + flags[i]
		}
	}
	return rest, link
}
