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
	if target != toolchain.Wasm && slices.ContainsFunc(packages, func(p toolchain.Package) bool {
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

var commonLicense = regexp.MustCompile(`/usr/share/common-licenses/[\w.-]*\w`)

// ProgramLicenses returns the licences among the files that go with a finished
// program, and those beside it, or else where Debian keeps them. It may find none.
func ProgramLicenses(program string, files []File) ([]byte, error) {
	text, err := licensesIn(filepath.Dir(program))
	if text == nil && strings.HasPrefix(program, "/usr/") {
		text, _ = licensesIn(filepath.Join("/usr/share/doc", filepath.Base(program))) // it may have none
		// Debian only refers to the best-known texts.
		paths := commonLicense.FindAllString(string(text), -1)
		if paths == nil && Copyleft(text) != "" {
			paths = []string{"/usr/share/common-licenses/" + Copyleft(text)}
		}
		for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
			whole, _ := os.ReadFile(path) // the reference stands without it
			text = append(text, whole...)
		}
	}
	for _, f := range files {
		if data := bytes.TrimSpace(f.Data); licenseName.MatchString(path.Base(f.Name)) && !bytes.Contains(text, data) {
			text = fmt.Appendf(text, "%s\n\n", data)
		}
	}
	return text, err
}

// gnuLicense matches a title, a grant or a tag, but no mere mention, as in the MPL.
var gnuLicense = regexp.MustCompile(`GNU\s+(\w+\s+)?GENERAL\s+PUBLIC\s+LICENSE|terms\s+of\s+the\s+GNU\s+(\w+\s+)?General\s+Public|License(-Identifier)?: [AL]?GPL`)

// Copyleft returns "GPL", "LGPL" or "AGPL" if a text puts code under that licence.
func Copyleft(text []byte) string {
	switch found := strings.ToUpper(string(gnuLicense.Find(text))); {
	case found == "":
		return ""
	case strings.Contains(found, "AFFERO") || strings.Contains(found, "AGPL"):
		return "AGPL"
	case strings.Contains(found, "LESSER") || strings.Contains(found, "LIBRARY") || strings.Contains(found, "LGPL"):
		return "LGPL"
	}
	return "GPL"
}

// LinkedCopyleft is Copyleft for packages. The compilers' runtimes set no such terms.
func LinkedCopyleft(packages []toolchain.Package) string {
	text, _, _ := Licenses(toolchain.LinuxAMD64, packages) // the caller's own call tells of errors
	return Copyleft(text)
}
