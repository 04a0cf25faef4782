package project

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A goModule is what a go.mod file says.
type goModule struct {
	dir     string
	Module  struct{ Path string }
	Go      string
	Require []struct{ Path string }
}

// findModule returns the module that holds dir, which need not exist, or nil.
func findModule(ctx context.Context, dir string) (*goModule, error) {
	for !exists(filepath.Join(dir, "go.mod")) {
		if dir == filepath.Dir(dir) {
			return nil, nil
		}
		dir = filepath.Dir(dir)
	}
	text, err := runGo(ctx, dir, "mod", "edit", "-json")
	if err != nil {
		return nil, err
	}
	m := &goModule{dir: dir}
	return m, json.Unmarshal([]byte(text), m)
}

// hasKit reports whether the module can import the kit already.
func (m *goModule) hasKit() bool {
	return m.Module.Path == module || slices.ContainsFunc(m.Require, func(r struct{ Path string }) bool { return r.Path == module })
}

// workspace returns the go.work file that governs dir, if any.
func workspace(ctx context.Context, dir string) string {
	cmd := exec.CommandContext(ctx, "go", "env", "GOWORK")
	cmd.Dir = dir
	out, _ := cmd.Output() // only for advice
	if path := strings.TrimSpace(string(out)); path != "off" {
		return path
	}
	return ""
}

// MainPackage returns the package of the library in dir: its folder dll if it
// has one, and else dir itself.
func MainPackage(dir string) (string, error) {
	for _, pkg := range []string{"./dll", "."} {
		entries, _ := os.ReadDir(filepath.Join(dir, pkg)) // a missing folder has no Go files
		if slices.ContainsFunc(entries, isGoFile) {
			return pkg, nil
		}
	}
	return "", fmt.Errorf("there are no Go files in %s or its folder dll; gke new starts an engine", dir)
}

func isGoFile(entry os.DirEntry) bool { return strings.HasSuffix(entry.Name(), ".go") }

// runGo runs the go command on the module at dir, whatever workspace is round it.
func runGo(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
