package main

import (
	"archive/zip"
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/packages"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// writePackages fills dist/packages from the targets' folders.
func writePackages(ctx context.Context, dist string) error {
	dir, kit := filepath.Join(dist, "packages"), packages.Kit{Root: ".", Dist: dist}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	write := func(file release.File, err error) error {
		if err != nil {
			return err
		}
		log.Printf("%s  %.1f MB", filepath.Join(dir, file.Name), float64(len(file.Data))/1e6)
		return atomicfile.Write(filepath.Join(dir, file.Name), file.Data)
	}
	err := eachTarget(ctx, dist, func(_ context.Context, _ string, target toolchain.Target) error {
		return write(kit.Wheel(target, zip.Deflate))
	})
	if err = errors.Join(err, write(kit.NPM(ctx))); err != nil {
		return err
	}
	dotnet := packages.FindSDK(ctx)
	if dotnet == "" {
		log.Print("the NuGet package was NOT made: there is no .NET SDK on the PATH")
		return ctx.Err()
	}
	return write(kit.NuGet(ctx, dotnet))
}
