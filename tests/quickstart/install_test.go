package quickstart_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

const fourCommands = `gke new mine && cd mine
go test ./...
gke build
gke verify dist/windows-386/mine.dll`

func TestFromAReleaseArchive(t *testing.T) {
	kittest.Network(t, networks.B10)
	maker := newUser(t, "")
	maker.env = append(maker.env, "KIT="+kittest.Root())
	maker.run(`out=$PWD; cd "$KIT"; go run -trimpath ./build -out "$out" -release 9.9`)
	maker.run(`cd release; sha256sum --check SHA256SUMS; tar xf gkekit-9.9-linux-amd64.tar.gz`)
	release := filepath.Join(maker.dir, "release")
	for _, target := range toolchain.Targets() {
		top := "gkekit-9.9-" + target.String()
		if target.OS == "windows" {
			archive, err := zip.OpenReader(filepath.Join(release, top+".zip"))
			require.NoError(t, err)
			require.NoError(t, os.CopyFS(release, archive))
			require.NoError(t, archive.Close())
		}
		checked := maker.run("cd release/" + top + "; sha256sum --check SHA256SUMS")
		for _, name := range []string{
			target.Program("gke"), target.Program("refengine"), target.Library("refengine"), target.Library("gnulink"), target.Library("gtplink"),
			target.Library("neural"), networks.FileName, networks.LicenseName,
			"include/gke.h", "include/gke.pas", "LICENSE", "gnulink/gnugo/COPYING", "THIRD-PARTY-LICENSES.txt",
		} {
			assert.Contains(t, strings.Split(checked, "\n"), name+": OK")
		}
	}

	t.Run("links lead somewhere", func(t *testing.T) {
		top := filepath.Join(release, "gkekit-9.9-linux-amd64")
		pages, err := filepath.Glob(filepath.Join(top, "docs", "*.md"))
		require.NoError(t, err)
		for _, page := range append(pages, filepath.Join(top, "README.md")) {
			for _, target := range kittest.Links(t, page) {
				_, err := os.Stat(target)
				assert.NoError(t, err, page)
			}
		}
	})
	t.Run("four commands", func(t *testing.T) {
		u := newUser(t, filepath.Join(release, "gkekit-9.9-linux-amd64"))
		built := u.withoutRunners()
		u.env = append(u.env, "GOPROXY=off")
		u.run(fourCommands)
		assert.NoDirExists(t, built, "the archive has its runners")
	})
	t.Run("gke.exe drives the 32-bit DLL", func(t *testing.T) {
		t.Setenv("GKE_RUNNERS", "")
		t.Chdir(filepath.Join(release, "gkekit-9.9-windows-386"))
		for _, target := range []toolchain.Target{toolchain.Windows386, toolchain.WindowsAMD64} {
			output, err := kittest.Run(t, target, filepath.Join(release, "gkekit-9.9-"+target.String(), "gke.exe"),
				"analyze", "refengine.dll", `examples\game.sgf`, "--move", "10", "--nodes", "50", "--json")
			require.NoError(t, err, output)
			assert.Contains(t, output, `"move_number":10,`)
			assert.Contains(t, output, `"best_moves":[{`)
		}
	})
}

func TestFromGoInstall(t *testing.T) {
	bin := t.TempDir()
	u := newUser(t, bin)
	u.env = append(u.env, "KIT="+kittest.Root())
	// A module cache of its own keeps this version out of the real one, which
	// serves the other modules.
	shared := strings.Fields(u.run("go env GOMODCACHE GOPROXY"))
	installer := &user{t, t.TempDir(), append(u.env[:len(u.env):len(u.env)],
		"GOBIN="+bin, "GOMODCACHE="+t.TempDir(), "GOPROXY=file://"+shared[0]+"/cache/download,"+shared[1], "GOSUMDB=off",
		"GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0", "GIT_ALLOW_PROTOCOL=file")}
	installer.run(`git init -q -b main
		git --work-tree="$KIT" add --all
		git -c user.name=test -c user.email=test@example.com commit -qm test`)
	installer.run(strings.ReplaceAll(codeBlock(t, "building.md", "go install"), "/path/to/gkekit", installer.dir))

	built := u.withoutRunners()
	u.run(fourCommands)
	assert.DirExists(t, built)
}

// codeBlock returns the shell block of a page that holds some text.
func codeBlock(t *testing.T, name, text string) string {
	t.Helper()
	for _, block := range strings.Split(page(t, name), "```sh\n")[1:] {
		if block, _, _ = strings.Cut(block, "```"); strings.Contains(block, text) {
			return block
		}
	}
	require.Failf(t, "no such block", "%s has no shell block with %q", name, text)
	return ""
}

func TestTheKitBuildsWithoutGNUGo(t *testing.T) {
	u := newUser(t, "")
	u.withoutRunners()
	u.env = append(u.env, "KIT="+kittest.Root(), "GKE_GNUGO_SOURCE="+filepath.Join(u.dir, "absent.tar.gz"))
	assert.Contains(t, u.run(`out=$PWD; cd "$KIT"; go run -trimpath ./build -out "$out"`), "gnulink was NOT built")
	assert.FileExists(t, filepath.Join(u.dir, "windows-386", "refengine.dll"))
	assert.NoFileExists(t, filepath.Join(u.dir, "windows-386", "gnulink.dll"))
}
