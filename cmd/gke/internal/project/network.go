package project

import (
	"context"
	"fmt"
	"go/build"
	"path/filepath"
	"slices"

	"github.com/gkekit/gkekit/toolchain/networks"
)

// addNetwork gives a new project its network, and says what it did. A project
// without one is still worth having.
func addNetwork(ctx context.Context, dir string) string {
	path := filepath.Join(dir, networks.FileName)
	if exists(path) {
		return "kept your " + path
	}
	if license := filepath.Join(dir, networks.LicenseName); exists(license) {
		return fmt.Sprintf("left out %s, since its licence would replace your %s", path, license)
	}
	if err := networks.B10.Install(ctx, dir); err != nil {
		return fmt.Sprintf("left out %s, so put a model file of KataGo's there: %v", path, err)
	}
	return "wrote " + path + " and " + networks.LicenseName
}

// embeds reports whether the package in dir names a file in a go:embed line.
func embeds(dir, name string) bool {
	pkg, err := build.ImportDir(dir, 0)
	return err == nil && slices.Contains(pkg.EmbedPatterns, name)
}
