package toolchain

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gkekit/gkekit"
)

// eachKitFile visits the embedded source, less its tests.
func eachKitFile(visit func(name string, data []byte) error) error {
	return fs.WalkDir(gkekit.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		data, err := gkekit.Source.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(name, data)
	})
}

// WriteKit writes the kit's own source into dir, as a Go module.
func WriteKit(dir string) error {
	return eachKitFile(func(name string, data []byte) error {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o666)
	})
}

// InKit calls do with a folder that holds the kit's source for that long.
func InKit(do func(dir string) error) error {
	dir, err := os.MkdirTemp("", "gke-kit")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := WriteKit(dir); err != nil {
		return err
	}
	return do(dir)
}

// KitEnv returns the variables that keep what the user's own project needs out
// of a build of the kit.
func KitEnv() []string { return []string{"GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH="} }

// KitID returns a short hash of what WriteKit writes.
func KitID() string { return kitID() }

var kitID = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = eachKitFile(func(name string, data []byte) error { // embedded files cannot fail
		_, err := fmt.Fprintf(hash, "%s %d\n%s", name, len(data), data)
		return err
	})
	return fmt.Sprintf("%.6x", hash.Sum(nil))
})
