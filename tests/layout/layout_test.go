// Package layout_test keeps the import lines of docs/architecture.md.
package layout_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
)

const module = "github.com/gkekit/gkekit"

// mayImport gives the folders that a package may import from, besides its own.
// The longest key that is a folder of the package counts.
var mayImport = map[string][]string{
	".":                  {},
	"include":            {},
	"goban":              {},
	"gkeabi":             {"goban"},
	"gkeabi/shim":        {"gkeabi", "include", "internal/instance", "internal/wire"},
	"engine":             {"gkeabi", "goban"},
	"refengine":          {"engine", "gkeabi", "goban"},
	"gnulink":            {"gkeabi", "goban", "internal/stop", "internal/suspend", "internal/textfile"},
	"goban/sgf":          {"goban", "internal/textfile"},
	"examples":           {"engine", "gkeabi", "goban", "host"},
	"toolchain":          {"internal"},
	"internal":           {"gkeabi", "goban"},
	"internal/toolchain": {".", "internal/atomicfile", "internal/pinned", "internal/wasmfile"},
	"internal/engines":   {"internal", "toolchain"},
	"internal/packages":  {"internal", "toolchain"},
	"internal/kittest":   {"gkeabi", "goban", "internal", "toolchain"},
	"internal/arena":     {"engine", "gkeabi", "gnulink/gtpengine", "goban", "host", "internal", "refengine"},
	"host":               {"gkeabi", "gnulink/gtpengine", "goban", "internal"},
	"build":              {"internal", "toolchain"},
	"cmd":                {"engine/network", "gkeabi", "gnulink/gtpengine", "goban", "host", "internal", "toolchain"},
	"tests":              {"engine", "gkeabi", "gnulink", "goban", "host", "include", "internal", "refengine", "toolchain"},
}

// list returns a line for each package outside the standard library, with the
// kit's named by their folders.
func list(t *testing.T, system, format string, args ...string) (lines [][]string) {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-tags=gnugo,gke_guest", "-f", "{{if not .Standard}}" + format + "{{end}}"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = kittest.Root(), append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1"), os.Stderr
	out, err := cmd.Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(out)) {
		lines = append(lines, strings.Fields(line))
	}
	require.NotEmpty(t, lines)
	return lines
}

// folder returns where a package lies in the kit, if it does.
func folder(pkg string) (string, bool) {
	rest, ours := strings.CutPrefix(pkg, module)
	return filepath.Clean("./" + rest), ours
}

func within(pkg, dir string) bool { return pkg == dir || strings.HasPrefix(pkg, dir+"/") }

func TestImportLines(t *testing.T) {
	for _, system := range []string{"linux", "windows"} {
		for _, line := range list(t, system, `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
			pkg, _ := folder(line[0])
			home := pkg
			for mayImport[home] == nil && strings.Contains(home, "/") {
				home = filepath.Dir(home)
			}
			require.Contains(t, mayImport, home, "%s is in no folder of the layout", pkg)
			for _, imported := range line[1:] {
				if name, ours := folder(imported); ours {
					assert.True(t, slices.ContainsFunc(append(mayImport[home], home), func(dir string) bool { return within(name, dir) }),
						"%s imports %s", pkg, name)
					if within(name, "internal/arena") { // the one part of internal that stands above host
						assert.Regexp(t, "^(internal/arena|cmd|tests)/", pkg, "it imports %s", name)
					}
				}
			}
		}
	}
}

func TestAnAuthorsEngineNeedsOnlyTheStandardLibrary(t *testing.T) {
	for _, system := range []string{"linux", "windows"} {
		for _, line := range list(t, system, "{{.ImportPath}}", "-deps",
			"./engine/...", "./gkeabi/...", "./goban/revert", "./goban/gtp", "./gnulink/gtpengine", "./host/verify/verifytest", "./refengine/dll") {
			_, ours := folder(line[0])
			assert.True(t, ours, line[0])
		}
	}
}

func TestHostsAndCommandsHoldNoCgoOrGPLCode(t *testing.T) {
	for _, system := range []string{"linux", "windows"} {
		for _, line := range list(t, system, "{{.ImportPath}} {{len .CgoFiles}}", "-deps", "./cmd/...", "./host/...") {
			if pkg, ours := folder(line[0]); ours {
				assert.Equal(t, "0", line[1], "%s uses cgo", pkg)
				assert.False(t, within(pkg, "gnulink/gnugo"), pkg)
			}
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(kittest.Root(), "docs", "*.md"))
	require.NoError(t, err)
	readme := filepath.Join(kittest.Root(), "README.md")
	var fromReadme []string
	for _, page := range append(pages, readme) {
		for _, target := range kittest.Links(t, page) {
			_, err := os.Stat(target)
			assert.NoError(t, err, page)
			if page == readme {
				fromReadme = append(fromReadme, target)
			}
		}
	}
	assert.Subset(t, fromReadme, pages, "the README lists every page")
}

func TestLinksToHeadingsFindThem(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(kittest.Root(), "docs", "*.md"))
	require.NoError(t, err)
	read := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
	link, heading, dropped := regexp.MustCompile(`\]\(([\w./-]*)#([\w-]+)\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range append(pages, filepath.Join(kittest.Root(), "README.md"), filepath.Join(kittest.Root(), "CHANGELOG.md")) {
		for _, m := range link.FindAllStringSubmatch(read(page), -1) {
			var anchors []string
			for _, h := range heading.FindAllStringSubmatch(read(filepath.Join(filepath.Dir(page), cmp.Or(m[1], filepath.Base(page)))), -1) {
				anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
			}
			assert.True(t, slices.Contains(anchors, m[2]), "%s links to %s#%s", page, m[1], m[2])
		}
	}
}
