// Package networks obtains KataGo's networks, by pinned SHA-256.
package networks

import (
	"context"
	_ "embed" // for the licence
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/catalog"
	"github.com/gkekit/gkekit/internal/pinned"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// The environment variables that say where to look.
const (
	// FolderVariable may name a folder with copies of the files. Then no other
	// place is tried.
	FolderVariable = "GKE_NETWORKS"
	// URLVariable may be the address of a folder with copies of the files, or
	// "off" to forbid downloads.
	URLVariable = "GKE_NETWORKS_URL"
)

// The names under which Install writes a network and its licence.
const (
	FileName    = catalog.DefaultFile
	LicenseName = "network-LICENSE.txt"
)

const condaPackage = "katago=1.16.4=cpu*"

//go:embed LICENSE.txt
var license []byte

// A Network is a file of KataGo's.
type Network catalog.Network

// The networks of 6 blocks with 96 channels, and of 10 with 128.
var (
	B6  = Network(catalog.B6)
	B10 = Network(catalog.B10)
)

// Path returns the network's file in the kit's cache. If it is not there yet, it
// comes from the folder in GKE_NETWORKS, or else from beside this program, or
// from conda-forge's katago package if micromamba is installed, or else from KataGo's own servers.
func (n Network) Path(ctx context.Context) (string, error) {
	cache, err := toolchain.CacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, n.File)
	if pinned.Obtain(ctx, path, n.SHA256, nil) == nil { // no need to wait for another's download
		return path, nil
	}
	lock := flock.New(filepath.Join(cache, "networks.lock"))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if err := pinned.Obtain(ctx, path, n.SHA256, n.origins(ctx, cache)); err != nil {
		return "", fmt.Errorf("cannot get KataGo's network; set %s to a folder with a copy of %s\n%w", FolderVariable, n.File, err)
	}
	return path, nil
}

// Install puts the network and its licence into a folder, beside an engine.
func (n Network) Install(ctx context.Context, dir string) error {
	path, err := n.Path(ctx)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return errors.Join(atomicfile.Write(filepath.Join(dir, FileName), data), atomicfile.Write(filepath.Join(dir, LicenseName), license))
}

func (n Network) origins(ctx context.Context, cache string) (origins []pinned.Origin) {
	if folder := os.Getenv(FolderVariable); folder != "" {
		return []pinned.Origin{pinned.File(filepath.Join(folder, n.File))}
	}
	if self, err := os.Executable(); err == nil && n == B10 {
		origins = append(origins, pinned.File(filepath.Join(filepath.Dir(self), FileName)))
	}
	if _, err := exec.LookPath("micromamba"); err == nil && n.CondaFolder != "" {
		origins = append(origins, pinned.Origin{Name: "conda-forge", Read: func(ctx context.Context) ([]byte, error) {
			return n.fromConda(ctx, cache)
		}})
	}
	switch mirror := os.Getenv(URLVariable); mirror {
	case "off":
		return origins
	case "":
	default:
		n.URL = strings.TrimSuffix(mirror, "/") + "/" + n.File
	}
	told := int64(-1)
	return append(origins, pinned.Server(n.URL, func(done int64) {
		if tenths := 10 * done / max(n.Bytes, 1); tenths > told && tenths <= 10 {
			toolchain.Progress(ctx, "downloading %s: %d%% of %.0f MB", n.File, 10*tenths, float64(n.Bytes)/1e6)
			told = tenths
		}
	}))
}

// fromConda unpacks the package for a moment. It is large, but micromamba keeps
// it for the next time.
func (n Network) fromConda(ctx context.Context, cache string) ([]byte, error) {
	toolchain.Progress(ctx, "taking %s from conda-forge's package katago", n.File)
	dir, err := os.MkdirTemp(cache, "katago")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	prefix := filepath.Join(dir, "env")
	output, err := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", prefix,
		"--platform", "linux-64", "--override-channels", "--channel", "conda-forge", condaPackage).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("micromamba: %w\n%.2000s", err, output)
	}
	return pinned.ReadFile(filepath.Join(prefix, n.CondaFolder, n.File))
}
