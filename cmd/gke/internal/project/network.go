package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// addNetwork gives a new project its network, and says what it did. A project
// without one is still worth having.
func addNetwork(ctx context.Context, dir string) string {
	path := filepath.Join(dir, networks.FileName)
	if exists(path) {
		return "kept your " + path
	}
	if err := networks.B10.Install(ctx, dir); err != nil {
		return fmt.Sprintf("left out %s, so put a model file of KataGo's there: %v", path, err)
	}
	return "wrote " + path + " and " + networks.LicenseName
}

// CopyNetwork puts a project's network and its licence, if it has them, into the
// folder of a library.
func CopyNetwork(project, dir string) error {
	for _, name := range []string{networks.FileName, networks.LicenseName} {
		data, err := os.ReadFile(filepath.Join(project, name))
		if err == nil {
			err = atomicfile.Write(filepath.Join(dir, name), data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
