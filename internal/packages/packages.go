// Package packages makes the wheels, the NuGet package and the npm package. Each holds
// a binding with the engines and programs that it uses, and so needs nothing else.
package packages

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// A Kit is a checkout, and the folder that its build has filled.
type Kit struct{ Root, Dist string }

// The licences that go with a target's programs, and the files that all targets share.
var (
	licenses = []string{"LICENSE", "THIRD-PARTY-LICENSES.txt"}
	network  = []string{"network.bin.gz", "network-LICENSE.txt"}
)

// programs returns the names of gke, its runners and the engines in a target's folder.
// gnulink is under the GPL, and stays out.
func programs(target toolchain.Target) []string {
	names := []string{target.Program("gke"), target.Library("neural"), target.Library("refengine"), target.Library("gtplink")}
	for _, runner := range toolchain.Targets() {
		if runner == target || runner.OS == "windows" { // Linux runs them under Wine
			names = append(names, path.Join("runners", runner.String(), runner.Program(toolchain.RunnerName)))
		}
	}
	return names
}

// read returns files of a target's folder, as entries below another.
func (k Kit) read(target toolchain.Target, below string, names ...string) (files []release.File, err error) {
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(k.Dist, target.String(), name))
		if err != nil {
			return nil, err
		}
		base := path.Base(name)
		files = append(files, release.File{Name: path.Join(below, name), Data: data, Executable: base == "gke" || base == toolchain.RunnerName})
	}
	return files, nil
}

// sources returns the files of a folder in the checkout that match the patterns, as
// entries below another. What a build has left there does not match.
func (k Kit) sources(dir, below string, patterns ...string) (files []release.File, err error) {
	dir = filepath.Join(k.Root, dir)
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(dir), pattern)
		if len(names) == 0 {
			return nil, fmt.Errorf("nothing in %s matches %s", dir, pattern)
		}
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			files = append(files, release.File{Name: path.Join(below, name), Data: data})
		}
	}
	return files, nil
}
