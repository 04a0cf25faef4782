package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// shipped are the files of the checkout that go beside the binaries, under the
// same names.
var shipped = []string{
	"README.md", "LICENSE", "gnulink/gnugo/NOTICE", "gnulink/gnugo/COPYING",
	"include/*.h", "include/*.pas", "docs/*.*", "examples/game.sgf", "examples/chost/*.c", "examples/pascalhost/*.pas",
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

// thirdPartyLicenses gathers the licences of Go and of each module in gke.
func thirdPartyLicenses(ctx context.Context, target toolchain.Target) ([]byte, error) {
	const format = `{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	list := exec.CommandContext(ctx, "go", "list", "-deps", "-f", format, "./cmd/gke", "./cmd/gkerun")
	list.Env = append(os.Environ(), "GOOS="+target.OS, "GOARCH="+target.Arch, "CGO_ENABLED=0")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(out)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		names, _ := filepath.Glob(filepath.Join(dir, "LICENSE*"))
		fmt.Fprintf(&text, "==== %s ====\n\n", module)
		switch {
		case len(names) == 0 && module == "Go": // distributions keep it elsewhere
			text.WriteString("BSD 3-clause: https://go.dev/LICENSE\n\n")
		case len(names) == 0:
			return nil, fmt.Errorf("module %s has no licence file", module)
		}
		for _, name := range names {
			license, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "%s\n\n", bytes.TrimSpace(license))
		}
	}
	return text.Bytes(), nil
}
