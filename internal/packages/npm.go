package packages

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// NPM returns the npm package, as npm pack would. It needs neither Node nor the kit's Dist.
func (k Kit) NPM(ctx context.Context) (release.File, error) {
	dir, err := os.MkdirTemp("", "gke-npm")
	if err != nil {
		return release.File{}, err
	}
	defer os.RemoveAll(dir)
	if err := fillNPM(ctx, k.Root, dir); err != nil {
		return release.File{}, err
	}
	files, err := release.ReadFolder(dir)
	if err != nil {
		return release.File{}, err
	}
	var manifest struct{ Name, Version string }
	err = json.Unmarshal(files[slices.IndexFunc(files, func(f release.File) bool { return f.Name == "package.json" })].Data, &manifest)
	archive, errTar := release.Tar("package", files)
	archive.Name = manifest.Name + "-" + manifest.Version + ".tgz"
	return archive, errors.Join(err, errTar)
}

func fillNPM(ctx context.Context, root, dir string) error {
	b := toolchain.Build{Target: toolchain.Wasm, Dir: root, Package: "./bindings/js/neural", Out: filepath.Join(dir, "neural.wasm")}
	if err := errors.Join(b.Library(ctx), networks.B10.Install(ctx, dir)); err != nil {
		return err
	}
	packages, err := b.Packages(ctx)
	if err != nil {
		return err
	}
	licenses, _, err := release.Licenses(b.Target, packages)
	errs := []error{
		err, os.WriteFile(filepath.Join(dir, "THIRD-PARTY-LICENSES.txt"), licenses, 0o666),
		unzip(filepath.Join(dir, networks.FileName)),
		os.CopyFS(filepath.Join(dir, "src"), os.DirFS(filepath.Join(root, "bindings/js/src"))),
	}
	for _, name := range []string{"LICENSE", "bindings/js/package.json", "bindings/js/README.md"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		errs = append(errs, err, os.WriteFile(filepath.Join(dir, filepath.Base(name)), data, 0o666))
	}
	return errors.Join(errs...)
}

// unzip replaces a file by what is in it. Weights shrink by 7% only, and unpacking
// them in WebAssembly would double the time to load them.
func unzip(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	data, err = io.ReadAll(unzipped)
	return errors.Join(err, os.WriteFile(strings.TrimSuffix(path, ".gz"), data, 0o666), os.Remove(path))
}
