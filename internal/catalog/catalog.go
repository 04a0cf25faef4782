// Package catalog finds networks by name: KataGo's, and those that a user has named.
// It downloads nothing, so that any host can link it.
package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// A Network is a model file with a name.
type Network struct {
	Name    string `json:"name"`
	File    string `json:"file"`
	SHA256  string `json:"sha256,omitempty"`
	Bytes   int64  `json:"bytes"`
	Elo     int    `json:"elo,omitempty"` // of the best network of its shape, at equal visits, by KataGo's docs
	Human   bool   `json:"human,omitempty"`
	License string `json:"license,omitempty"`
	URL     string `json:"url,omitempty"`
	// CondaFolder is its folder in conda-forge's package katago, if that has it.
	CondaFolder string `json:"-"`
	// Here is its path on this machine, if it has one. List sets it.
	Here string `json:"path,omitempty"`
}

// DefaultFile is the name of the default network beside an engine or gke.
const DefaultFile = "network.bin.gz"

const (
	testModels  = "https://raw.githubusercontent.com/lightvector/KataGo/v1.16.4/cpp/tests/models/"
	condaModels = "etc/conda/test-files/katago/0/cpp/tests/models"
	mainRun     = "https://media.katagotraining.org/uploaded/networks/models/kata1/"
	releases    = "https://github.com/lightvector/KataGo/releases/download/"
)

func known(name, folder, file, hash string, bytes int64, elo int, conda string) Network {
	return Network{Name: name, File: file, SHA256: hash, Bytes: bytes, Elo: elo, Human: elo == 0, License: "MIT", URL: folder + file, CondaFolder: conda}
}

// The two small networks. B10 is the default.
var (
	B6  = known("b6", testModels, "g170-b6c96-s175395328-d26788732.bin.gz", "f5d32604e3675c480c7c8f6aa579a1ea857135628a0afccc8fa56330fbacd38d", 3_827_339, 9960, condaModels)
	B10 = known("b10", testModels, "g170e-b10c128-s1141046784-d204142634.bin.gz", "1a8e05a4ea3fca20dab79410cbb566c760767fcdd2fa0b701cfe259a84cc8b04", 11_138_361, 11520, condaModels)
)

// Known are the networks that the kit can obtain.
var Known = []Network{
	B6, B10,
	known("b18", mainRun, "kata1-b18c384nbt-s9996604416-d4316597426.bin.gz", "9d7a6afed8ff5b74894727e156f04f0cd36060a24824892008fbb6e0cba51f1d", 97_898_094, 13620, ""),
	known("b28", mainRun, "kata1-b28c512nbt-s8209287936-d4596492266.bin.gz", "98cc831c49753972f5afb8e2132d6bcfcecaddaf479f1021c46ab722322e77da", 271_379_670, 14160, "var/katago/weights"),
	known("human", releases+"v1.15.0/", "b18c384nbt-humanv0.bin.gz", "637746e44f0efe00ad1245a50aa9bbf0716efe364c43965ead97bd6835d84ab5", 99_066_230, 0, ""),
}

// Lookup finds one of Known.
func Lookup(name string) (Network, bool) {
	if i := slices.IndexFunc(Known, func(n Network) bool { return n.Name == name }); i >= 0 {
		return Known[i], true
	}
	return Network{}, false
}

// here returns the path of a known network, or "".
func (n Network) here() string {
	var paths []string
	if cache, err := toolchain.CacheDir(); err == nil {
		paths = append(paths, filepath.Join(cache, n.File))
	}
	if self, err := os.Executable(); err == nil && n.Name == B10.Name {
		paths = append(paths, filepath.Join(filepath.Dir(self), DefaultFile))
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() == n.Bytes {
			return path
		}
	}
	return ""
}

// Locate returns the file that a name stands for, or "" if no network has that name.
func Locate(name string) (string, error) {
	if n, ok := Lookup(name); ok {
		if path := n.here(); path != "" {
			return path, nil
		}
		return "", fmt.Errorf("the network %s is not here yet: run gke networks get %[1]s", name)
	}
	path, err := readName(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return path, err
}

// List returns the known networks and then the user's, and the faults of any that cannot be read.
func List() (all []Network, faults []error) {
	for _, n := range Known {
		n.Here = n.here()
		all = append(all, n)
	}
	for _, name := range names() {
		path, err := readName(name)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		n := Network{Name: name, File: filepath.Base(path)}
		if info, err := os.Stat(path); err == nil {
			n.Here, n.Bytes = path, info.Size()
		}
		all = append(all, n)
	}
	return all, faults
}
