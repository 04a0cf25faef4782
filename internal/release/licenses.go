package release

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/toolchain"
)

var licenseName = regexp.MustCompile(`(?i)^(un)?(licen[cs]e|copying|copyright|notice)([-._].*)?$`)

// Licenses returns the licences of Go, of the compilers' runtimes and of packages:
// those of their modules, and of each folder on the way down to them. It also
// names the modules that have none.
func Licenses(target toolchain.Target, packages []toolchain.Package) (text []byte, unlicensed []string, err error) {
	texts, licensed := map[string][]byte{"Go": []byte("BSD 3-clause: https://go.dev/LICENSE")}, map[string]bool{}
	for _, p := range packages {
		name, dir, root := p.ImportPath, p.Dir, p.Module.Path
		if p.ImportPath == "runtime" {
			name, dir, root = "Go", filepath.Dir(filepath.Dir(p.Dir)), "Go" // distributions keep it elsewhere
		} else if p.Standard || root == "" {
			continue
		}
		for ; len(name) >= len(root); name, dir = path.Dir(name), filepath.Dir(dir) {
			found, err := licensesIn(dir)
			if err != nil {
				return nil, nil, err
			}
			if licensed[root] = licensed[root] || found != nil || root == "Go"; found != nil {
				texts[name] = found
			}
			if name == root {
				break
			}
		}
	}
	if slices.ContainsFunc(packages, func(p toolchain.Package) bool {
		return !p.Standard && len(p.CgoFiles) > 0 && !strings.Contains(p.ImportPath, "purego")
	}) {
		texts["GCC's runtime libraries"] = []byte("GPL-3.0-or-later with the GCC Runtime Library Exception 3.1, which sets no terms\n" +
			"for this program: https://www.gnu.org/licenses/gcc-exception-3.1.html")
		if target.OS == "windows" {
			texts["mingw-w64's runtime and winpthreads"] = mingwLicense()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text = fmt.Appendf(text, "==== %s ====\n\n%s\n\n", name, bytes.TrimSpace(texts[name]))
	}
	maps.DeleteFunc(licensed, func(_ string, has bool) bool { return has })
	return text, slices.Sorted(maps.Keys(licensed)), nil
}

func licensesIn(dir string) (text []byte, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); licenseName.MatchString(name) && !entry.IsDir() && filepath.Ext(name) != ".go" {
			data, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "%s\n\n", bytes.TrimSpace(data))
		}
	}
	return text, err
}

// mingwLicense looks where Debian, Fedora and Arch keep it.
func mingwLicense() []byte {
	var text []byte
	for _, dir := range []string{
		"doc/mingw-w64-common", "licenses/mingw64-crt", "licenses/mingw64-winpthreads", "licenses/mingw-w64-crt", "licenses/mingw-w64-winpthreads",
	} {
		found, _ := licensesIn(filepath.Join("/usr/share", dir)) // most are absent
		text = append(text, found...)
	}
	if text == nil {
		return []byte("Permissive licences: see COPYING.MinGW-w64-runtime.txt and winpthreads' COPYING at https://www.mingw-w64.org")
	}
	return text
}
