//go:build linux

package release_test

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const module = "github.com/gkekit/gkekit"

// shown holds the code of each page, example and template that a release gave its users.
type shown []string

var (
	forUsers = regexp.MustCompile(`^README\.md$|^docs/.*\.md$|^examples/.*\.go$|\.tmpl$`)
	code     = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`")
)

func readShown(t *testing.T, root string) (s shown) {
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(file string, _ fs.DirEntry, err error) error {
		// The architecture is for those who change the kit, and names all its parts.
		if err != nil || !forUsers.MatchString(file) || file == "docs/architecture.md" {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, file))
		if path.Ext(file) == ".md" {
			data = []byte(strings.Join(code.FindAllString(string(data), -1), "\n"))
		}
		s = append(s, string(data))
		return err
	}))
	return s
}

// has reports whether one file shows both a package and a name in it, or with no
// name, any use of the package.
func (s shown) has(pkg, name string) bool {
	used := regexp.MustCompile(`\b` + path.Base(pkg) + `\.[A-Z]|"` + module + "/" + pkg + `"`)
	named := regexp.MustCompile(`\b` + name + `\b`)
	return slices.ContainsFunc(s, func(text string) bool {
		return (used.MatchString(text) || name != "" && strings.Contains(text, "`"+pkg+"`")) && named.MatchString(text)
	})
}

// A line of apidiff names a package, or something within one.
var (
	lostPackage = regexp.MustCompile(`^- package ` + module + `/(\S+): removed`)
	changedName = regexp.MustCompile(`^- \./([\w/]+)\.(?:[^ :,]*\.)?(\w+)`)
)

func (s shown) breaks(line string) bool {
	if m := lostPackage.FindStringSubmatch(line); m != nil {
		return s.has(m[1], "")
	} else if m := changedName.FindStringSubmatch(line); m != nil {
		return s.has(m[1], m[2])
	}
	return strings.HasPrefix(line, "- ") // a form that we cannot judge
}

func TestTheNamesThatAReleaseShowsAreStillThere(t *testing.T) {
	tools, err := toolchain.Cached(context.Background(), "apidiff-20261121", func(dir string) error {
		run(t, dir, []string{"GOBIN=" + dir}, "go", "install", "golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5")
		return nil
	})
	require.NoError(t, err)
	apidiff, now := filepath.Join(tools, "apidiff"), filepath.Join(t.TempDir(), "api")
	run(t, kittest.Root(), nil, apidiff, "-m", "-w", now, module)
	eachRelease(t, func(t *testing.T, old kit) {
		root, then := kittest.Release(t, old.commit), filepath.Join(t.TempDir(), "api")
		s := readShown(t, root)
		for line, want := range map[string]bool{
			"- ./host.Spawn: removed": true, "- ./gkeabi.(*Job).Parallel: removed": true, "- package " + module + "/goban: removed": true,
			"- ./host/gofs/seat.Terms: removed": false,
		} {
			require.Equal(t, want, s.breaks(line), line)
		}

		run(t, root, []string{"GOFLAGS=-trimpath"}, apidiff, "-m", "-w", then, module)
		report, _ := run(t, kittest.Root(), nil, apidiff, "-m", then, now)
		incompatible, compatible, _ := strings.Cut(report, "Compatible changes:")
		require.Contains(t, compatible, "./host.Find: added", "apidiff compared nothing")
		for line := range strings.Lines(incompatible) {
			assert.False(t, s.breaks(line), line)
		}
	})
}
