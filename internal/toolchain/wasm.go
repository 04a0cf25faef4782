package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/wasmfile"
)

// Wasm is the target for browsers and Node. It has a library and no program, takes
// only engines without cgo, and is built only on request.
var Wasm = Target{"wasip1", "wasm"}

func (b Build) wasmLibrary(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "gke-wasm")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	overlay, err := Overlay(filepath.Join(b.Dir, b.Package), scratch, Wasm.OS, func(map[string]string) {})
	if err != nil {
		return err
	}
	out := b.Out
	b.Out, b.Flags = filepath.Join(scratch, "plain.wasm"), append(slices.Clone(b.Flags), "-overlay="+overlay)
	if err := b.WithoutCgo(ctx, "-buildmode=c-shared"); err != nil {
		return err
	}
	data, err := os.ReadFile(b.Out)
	if err != nil {
		return err
	}
	file, err := wasmfile.Parse(data)
	if err != nil {
		return err
	}
	if err := cmp.Or(file.Preempt(), file.JoinData(), os.MkdirAll(filepath.Dir(out), 0o777)); err != nil {
		return err
	}
	return atomicfile.Write(out, file.Bytes())
}

// WithoutCgo builds for a target that has no C. A package that can do without its
// cgo files may. The main package cannot: Go would leave them out in silence, and
// the engine too.
func (b Build) WithoutCgo(ctx context.Context, mode ...string) error {
	packages, err := b.Packages(ctx)
	if err != nil {
		return err
	}
	usesCgo := func(p Package) bool {
		return !p.Standard && len(p.CgoFiles) > 0 && !strings.HasSuffix(p.ImportPath, "/gkeabi/shim")
	}
	culprit := len(packages) - 1 // the main package
	if !usesCgo(packages[culprit]) {
		err = b.run(ctx, "", mode, "CGO_ENABLED=0")
		if culprit = slices.IndexFunc(packages, usesCgo); err == nil || culprit < 0 {
			return err
		}
	}
	return fmt.Errorf("%v takes only an engine without cgo, and %s uses it", b.Target, packages[culprit].ImportPath)
}

var buildLine, cgoWord = regexp.MustCompile(`(?m)^\x{feff}?//go:build .*`), regexp.MustCompile(`\bcgo\b`)

// Overlay writes into scratch a file for go build -overlay, by which the Go files in
// dir ask for a tag in place of cgo. edit may change their texts, and add others.
func Overlay(dir, scratch, tag string, edit func(sources map[string]string)) (string, error) {
	dir = absolute(dir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	sources := map[string]string{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return "", err
		}
		sources[entry.Name()] = buildLine.ReplaceAllStringFunc(string(data), func(line string) string { return cgoWord.ReplaceAllString(line, tag) })
	}
	edit(sources)

	replace := map[string]string{}
	for name, text := range sources {
		replace[filepath.Join(dir, name)] = filepath.Join(scratch, name)
		if err := os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o666); err != nil {
			return "", err
		}
	}
	overlay := filepath.Join(scratch, "overlay.json")
	text, err := json.Marshal(map[string]any{"Replace": replace})
	return overlay, cmp.Or(err, os.WriteFile(overlay, text, 0o666))
}

func inspectWasm(r io.ReaderAt, size int64) (*Binary, error) {
	data, err := io.ReadAll(io.NewSectionReader(r, 0, size))
	if err != nil {
		return nil, err
	}
	file, err := wasmfile.Parse(data)
	if err != nil {
		return nil, err
	}
	b := &Binary{Target: Wasm, IsLibrary: !slices.Contains(file.Exports, "_start") && !slices.Contains(file.Exports, "resume"), Exports: file.Exports}
	for _, function := range file.Imports {
		b.Imports = append(b.Imports, function.Module)
	}
	return b, nil
}

// checkNode returns the path of Node, or a *MissingTool.
func checkNode() (string, error) {
	path, err := exec.LookPath("node")
	if err != nil {
		return "", &MissingTool{"Node, which runs wasm code here, is not installed", packages{"nodejs", "nodejs", "nodejs"}.install()}
	}
	return path, nil
}

// JavaScript returns the files of the npm package that need no build.
func JavaScript() fs.FS {
	files, _ := fs.Sub(gkekit.Source, "bindings/js") // the path is valid
	return files
}

// NodeRunner returns the command line of bindings/js/gkerun.js.
func NodeRunner(ctx context.Context) ([]string, error) {
	node, err := checkNode()
	if err != nil {
		return nil, err
	}
	dir, err := Cached(ctx, filepath.Join("runners", KitID(), Wasm.String()), func(dir string) error { return os.CopyFS(dir, JavaScript()) })
	return []string{node, filepath.Join(dir, RunnerName+".js")}, err
}

func nodeCommand(ctx context.Context, program string, args []string) (*exec.Cmd, error) {
	words, err := NodeRunner(ctx)
	if err != nil {
		return nil, fmt.Errorf("%v code %w: %w", Wasm, ErrCannotRun, err)
	}
	return exec.CommandContext(ctx, words[0], slices.Concat(words[1:], []string{"run", program}, args)...), nil
}
