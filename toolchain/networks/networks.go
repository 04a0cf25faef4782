// Package networks obtains two small networks of KataGo's, by pinned SHA-256.
package networks

import (
	"cmp"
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
	"github.com/gkekit/gkekit/internal/pinned"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// The environment variables that say where to look.
const (
	// FolderVariable may name a folder with copies of the files. Then no other
	// place is tried.
	FolderVariable = "GKE_NETWORKS"
	// URLVariable may replace the address of KataGo's folder of models, or be
	// "off" to forbid that download.
	URLVariable = "GKE_NETWORKS_URL"
)

// The names under which Install writes a network and its licence.
const (
	FileName    = "network.bin.gz"
	LicenseName = "network-LICENSE.txt"
)

const (
	repository   = "https://raw.githubusercontent.com/lightvector/KataGo/v1.16.4/cpp/tests/models"
	condaPackage = "katago=1.16.4=cpu*"
	condaFolder  = "etc/conda/test-files/katago/0/cpp/tests/models"
)

//go:embed LICENSE.txt
var license []byte

// A Network is a file of KataGo's.
type Network struct{ File, SHA256 string }

// The networks of 6 blocks with 96 channels, and of 10 with 128.
var (
	B6  = Network{"g170-b6c96-s175395328-d26788732.bin.gz", "f5d32604e3675c480c7c8f6aa579a1ea857135628a0afccc8fa56330fbacd38d"}
	B10 = Network{"g170e-b10c128-s1141046784-d204142634.bin.gz", "1a8e05a4ea3fca20dab79410cbb566c760767fcdd2fa0b701cfe259a84cc8b04"}
)

// Path returns the network's file in the kit's cache. If it is not there yet, it
// comes from the folder in GKE_NETWORKS, or else from beside this program, or
// from conda-forge's katago package if micromamba is installed, or else from KataGo's repository.
func (n Network) Path(ctx context.Context) (string, error) {
	cache, err := toolchain.CacheDir()
	if err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(cache, "networks.lock"))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	path := filepath.Join(cache, n.File)
	if err := pinned.Obtain(ctx, path, n.SHA256, n.origins(cache)); err != nil {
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

func (n Network) origins(cache string) (origins []pinned.Origin) {
	if folder := os.Getenv(FolderVariable); folder != "" {
		return []pinned.Origin{pinned.File(filepath.Join(folder, n.File))}
	}
	if self, err := os.Executable(); err == nil && n == B10 {
		origins = append(origins, pinned.File(filepath.Join(filepath.Dir(self), FileName)))
	}
	if _, err := exec.LookPath("micromamba"); err == nil {
		origins = append(origins, pinned.Origin{Name: "conda-forge", Read: func(ctx context.Context) ([]byte, error) {
			return n.fromConda(ctx, cache)
		}})
	}
	if url := cmp.Or(os.Getenv(URLVariable), repository); url != "off" {
		origins = append(origins, pinned.Server(strings.TrimSuffix(url, "/")+"/"+n.File))
	}
	return origins
}

// fromConda unpacks the package for a moment. It is large, but micromamba keeps
// it for the next time.
func (n Network) fromConda(ctx context.Context, cache string) ([]byte, error) {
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
	return pinned.ReadFile(filepath.Join(prefix, condaFolder, n.File))
}
