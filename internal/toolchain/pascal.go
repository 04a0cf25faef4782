package toolchain

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	pascalVersion = "3.2.2"
	pascalRTL     = "/usr/share/fpcsrc/" + pascalVersion + "/rtl"
)

// CompilePascal compiles a Pascal program into the 32-bit Windows executable
// out. Flags go to Free Pascal, as in "-Fuinclude" for a folder of units.
//
// Debian has neither that compiler for a 64-bit machine nor units for Windows,
// so the first call makes both in CacheDir, which takes a few seconds. It needs
// the package fpc-source-3.2.2, and apt's lists for i386.
func CompilePascal(ctx context.Context, source, out string, flags ...string) error {
	home, err := Cached(ctx, "fpc-"+pascalVersion+"-win32", func(home string) error {
		if !exists(pascalRTL) {
			return &MissingTool{"Free Pascal's source is not installed", asRoot("apt-get install --no-install-recommends fpc-source-" + pascalVersion)}
		}
		if err := unpackPascal(ctx, home); err != nil {
			return err
		}
		return buildPascalUnits(ctx, home)
	})
	if err != nil {
		return fmt.Errorf("setting up Free Pascal: %w", err)
	}
	objects, err := os.MkdirTemp("", "gke-pascal-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(objects)
	args := append([]string{"-Fu" + home, "-FU" + objects, "-o" + out}, flags...)
	return ppc386(ctx, home, append(args, source)...)
}

// unpackPascal puts ppc386 into home. Its package is not installed, because apt
// would remove the machine's own gcc to make room.
func unpackPascal(ctx context.Context, home string) error {
	work, err := os.MkdirTemp(home, "package-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := pascalStep(ctx, work, "apt-get", "download", "fp-compiler-"+pascalVersion+":i386"); err != nil {
		return &MissingTool{"apt cannot fetch the 32-bit Free Pascal compiler: " + err.Error(), asRoot("dpkg --add-architecture i386", "apt-get update")}
	}
	if err := pascalStep(ctx, work, "sh", "-c", "dpkg-deb --extract *.deb ."); err != nil {
		return err
	}
	return os.Rename(filepath.Join(work, "usr/lib/i386-linux-gnu/fpc", pascalVersion, "ppc386"), filepath.Join(home, "ppc386"))
}

// buildPascalUnits compiles what a Delphi-style console program uses.
func buildPascalUnits(ctx context.Context, home string) error {
	flags := []string{"-O2", "-Sg", "-FU" + home}
	for _, dir := range []string{"inc", "i386", "win", "win/wininc", "win32", "objpas", "objpas/sysutils"} {
		flags = append(flags, "-Fi"+filepath.Join(pascalRTL, dir), "-Fu"+filepath.Join(pascalRTL, dir))
	}
	if err := ppc386(ctx, home, append(flags, "-Us", filepath.Join(pascalRTL, "win32/system.pp"))...); err != nil {
		return err
	}
	for _, unit := range []string{"inc/fpintres", "objpas/objpas", "win32/sysinitpas", "win/sysutils"} {
		if err := ppc386(ctx, home, append(flags, filepath.Join(pascalRTL, unit+".pp"))...); err != nil {
			return err
		}
	}
	return nil
}

func ppc386(ctx context.Context, home string, args ...string) error {
	return pascalStep(ctx, "", filepath.Join(home, "ppc386"), append([]string{"-n", "-Twin32"}, args...)...)
}

// pascalStep runs a program in dir. Its error holds what the program printed.
func pascalStep(ctx context.Context, dir, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, strings.TrimSpace(string(output)))
	}
	return nil
}
