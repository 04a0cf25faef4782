package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// shipped are the files of the checkout that go beside the binaries, under the
// same names.
var shipped = []string{
	"README.md", "CHANGELOG.md", "LICENSE", "gnulink/gnugo/NOTICE", "gnulink/gnugo/COPYING",
	"include/*.h", "include/*.pas", "docs/*.*", "examples/game.sgf", "examples/*.tst", "examples/*/*.*",
	"bindings/python/*.*", "bindings/python/src/gkekit/*.*", "bindings/csharp/*.*", "bindings/csharp/src/*.cs",
}

// addFiles completes a target's folder with all that needs no compiler.
func addFiles(ctx context.Context, dist string, target toolchain.Target) error {
	dir := filepath.Join(dist, target.String())
	for _, other := range toolchain.Targets() {
		if other != target && other.OS == "windows" { // Linux runs them under Wine
			if err := copyFile(runnerPath(dist, target, other), runnerPath(dist, other, other)); err != nil {
				return err
			}
		}
	}
	for _, pattern := range shipped {
		names, _ := filepath.Glob(pattern)
		if len(names) == 0 {
			return fmt.Errorf("nothing matches %s", pattern)
		}
		for _, name := range names {
			if err := copyFile(filepath.Join(dir, name), name); err != nil {
				return err
			}
		}
	}
	notices, err := thirdPartyLicenses(ctx, target)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, "THIRD-PARTY-LICENSES.txt"), notices)
}

// addNetwork puts the neural engine's network and its licence beside each library.
func addNetwork(ctx context.Context, dist string) error {
	for _, target := range toolchain.Targets() {
		if err := networks.B10.Install(ctx, filepath.Join(dist, target.String())); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(to, from string) error {
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o777)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(to, data)
}

// thirdPartyLicenses gathers the licences of all that is linked into gke and the
// reference engine. Those of gnulink are files of their own.
func thirdPartyLicenses(ctx context.Context, target toolchain.Target) ([]byte, error) {
	var packages []toolchain.Package
	for _, pkg := range []string{"./cmd/gke", "./cmd/gkerun", "./refengine/dll"} {
		more, err := toolchain.Build{Target: target, Package: pkg}.Packages(ctx)
		if err != nil {
			return nil, err
		}
		packages = append(packages, more...)
	}
	text, unlicensed, err := release.Licenses(target, packages)
	if len(unlicensed) > 0 {
		return nil, fmt.Errorf("modules %v have no licence file", unlicensed)
	}
	return text, err
}
