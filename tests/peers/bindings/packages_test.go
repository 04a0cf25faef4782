//go:build peers && linux

package bindings_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/packages"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// built is what make build has left, which make test-peers runs first.
func built(t *testing.T) packages.Kit {
	kit := packages.Kit{Root: kittest.Root(), Dist: filepath.Join(kittest.Root(), "dist")}
	require.FileExists(t, filepath.Join(kit.Dist, "linux-amd64", "network.bin.gz"), "run make build first")
	return kit
}

// save writes a package into a folder of its own, and opens it.
func save(t *testing.T, file release.File) (string, *zip.Reader) {
	path := filepath.Join(t.TempDir(), file.Name)
	require.NoError(t, os.WriteFile(path, file.Data, 0o666))
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	require.NoError(t, err)
	for _, entry := range archive.File {
		assert.NotContains(t, entry.Name, "gnu")
	}
	return path, archive
}

// bare runs a command with no gke or Go on the PATH, and an empty home and cache.
func bare(t *testing.T, target toolchain.Target, env []string, program string, args ...string) string {
	t.Helper()
	cmd, err := toolchain.Command(t.Context(), target, program, args...)
	require.NoError(t, err)
	home, path := t.TempDir(), ""
	if target.OS == "windows" {
		path = "/usr/bin:/bin" // Wine starts with a script
	}
	wine := slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return !strings.HasPrefix(variable, "WINE") })
	cmd.Env = slices.Concat(wine, env, []string{"PATH=" + path, "HOME=" + home, "GKE_CACHE=" + target.Path(home+"/cache"), "LANG=C.UTF-8"})
	var errs strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = home, strings.NewReader(""), &errs, time.Second // Python needs pipes
	output, _ := cmd.Output()
	require.True(t, cmd.ProcessState != nil && cmd.ProcessState.Success(), "%s\n%s%s", args, output, &errs)
	assert.NoDirExists(t, home+"/cache/runners")
	return string(output)
}

// checkGame replays what testdata/app has printed.
func checkGame(t *testing.T, record string) {
	file, err := sgf.Parse([]byte(record))
	require.NoError(t, err, record)
	p, err := file.Games[0].Position(sgf.End)
	require.NoError(t, err)
	require.Greater(t, len(p.Moves), 2, record)
	start := p
	start.Moves = p.Moves[:2]
	game, err := goban.NewGame(start)
	require.NoError(t, err)
	for _, m := range p.Moves[2:] {
		require.NoError(t, game.Play(m))
	}
	assert.Regexp(t, `HA\[2\]AB\[ce\]\[ec\]\s*PB\[neural\]\s*RE\[[BW]\+`, strings.ReplaceAll(record, "\n", ""))
}

// wheel makes one, and checks its RECORD.
func wheel(t *testing.T, target toolchain.Target, tag string) (string, *zip.Reader) {
	file, err := built(t).Wheel(target, zip.Store) // under the race detector, compressing takes a minute
	require.NoError(t, err)
	assert.Equal(t, "gkekit-1.0.0-py3-none-"+tag+".whl", file.Name)
	path, archive := save(t, file)
	const info = "gkekit-1.0.0.dist-info/"
	var want, text string
	for _, entry := range archive.File {
		data, err := fs.ReadFile(archive, entry.Name)
		require.NoError(t, err)
		if sum := sha256.Sum256(data); entry.Name == info+"RECORD" {
			want, text = want+entry.Name+",,\n", string(data)
		} else {
			want += fmt.Sprintf("%s,sha256=%s,%d\n", entry.Name, base64.RawURLEncoding.EncodeToString(sum[:]), len(data))
		}
	}
	assert.Equal(t, want, text)
	for _, name := range []string{"LICENSE", "THIRD-PARTY-LICENSES.txt", "network-LICENSE.txt"} {
		assert.Contains(t, text, info+"licenses/"+name+",")
	}
	return path, archive
}

func app(name string) string {
	return filepath.Join(kittest.Root(), "tests", "peers", "bindings", "testdata", "app", name)
}

func TestTheLinuxWheelWorksAlone(t *testing.T) {
	target, newest := toolchain.LinuxAMD64, 0
	dump := exec.CommandContext(t.Context(), "objdump", "-T", "gke", "neural.so", "refengine.so", "gtplink.so", "runners/linux-amd64/gkerun")
	dump.Dir = filepath.Join(built(t).Dist, target.String())
	symbols, err := dump.Output()
	require.NoError(t, err)
	for _, match := range regexp.MustCompile(`GLIBC_2\.(\d+)`).FindAllSubmatch(symbols, -1) {
		minor, _ := strconv.Atoi(string(match[1]))
		newest = max(newest, minor)
	}
	path, _ := wheel(t, target, fmt.Sprintf("manylinux_2_%d_x86_64", max(newest, 17)))

	conda, env := filepath.Join(kittest.Conda(t, "python=3.10 pip setuptools"), "bin", "python"), filepath.Join(t.TempDir(), "an é env")
	python := filepath.Join(env, "bin", "python")
	bare(t, target, nil, conda, "-m", "venv", "--without-pip", env)
	bare(t, target, nil, conda, "-m", "pip", "--python", python, "install", "--no-index", path)
	checkGame(t, bare(t, target, nil, python, app("app.py")))
	assert.Contains(t, bare(t, target, nil, python, filepath.Join(env, "bin", "gke"), "info", "gtplink"), "gtplink")
}

func TestTheWindowsWheelsWorkAlone(t *testing.T) {
	target, site := toolchain.WindowsAMD64, t.TempDir()
	prefix := kittest.Conda(t, windowsRuntimes)
	path, _ := wheel(t, target, "win_amd64")
	library := "PYTHONPATH=" + target.Path(prefix+"/Lib") + ";" + target.Path(prefix+"/DLLs") + ";" // a folder "lib" hides Lib
	// This Python has no pip that runs here, so that of Linux installs for it.
	bare(t, toolchain.LinuxAMD64, nil, filepath.Join(kittest.Conda(t, "python=3.10 pip setuptools"), "bin", "python"),
		"-m", "pip", "install", "--no-index", "--only-binary=:all:", "--platform=win_amd64", "--target", site, path)
	checkGame(t, bare(t, target, []string{library + target.Path(site)}, prefix+"/python.exe", "-B", target.Path(app("app.py"))))

	// conda-forge has no 32-bit Python, so only the programs of that wheel are run.
	target, site = toolchain.Windows386, t.TempDir()
	_, archive := wheel(t, target, "win32")
	require.NoError(t, os.CopyFS(site, archive))
	assert.Regexp(t, `"move":"\w\d+"`, bare(t, target, nil, site+"/gkekit/kit/gke.exe",
		"analyze", "neural", target.Path(filepath.Join(kittest.Root(), "examples", "game.sgf")), "--move", "1", "--nodes", "1", "--json"))
}

func TestTheNuGetPackageWorksAlone(t *testing.T) {
	t.Setenv("DOTNET_CLI_HOME", scratch)
	file, err := built(t).NuGet(t.Context(), dotnet(t))
	require.NoError(t, err)
	path, _ := save(t, file)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(app(""))))
	run(t, dir, dotnet(t), "publish", "-o", "out", "--source", filepath.Dir(path), "-p:RestorePackagesPath="+t.TempDir(), "--disable-build-servers")
	out := filepath.Join(dir, "out")
	for _, name := range []string{"gke.exe", "neural.dll", "network.bin.gz", "network-LICENSE.txt", "LICENSE", "THIRD-PARTY-LICENSES.txt"} {
		assert.FileExists(t, filepath.Join(out, "gkekit", "windows-386", name))
		assert.FileExists(t, filepath.Join(dir, "bin", "Release", "net10.0", "gkekit", "windows-386", name), "for dotnet run")
	}
	for _, name := range []string{"gke", "runners/linux-amd64/gkerun"} {
		program := filepath.Join(out, "gkekit", "linux-amd64", name)
		info, err := os.Stat(program)
		require.NoError(t, err)
		assert.EqualValues(t, 0o755, info.Mode())
		require.NoError(t, os.Chmod(program, 0o644)) // as if it had been published on Windows
	}
	env := []string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_LTTNG=0", "WINEDLLOVERRIDES=mscoree=b"}
	checkGame(t, bare(t, toolchain.LinuxAMD64, env, dotnet(t), out+"/App.dll"))
	windows := toolchain.WindowsAMD64
	checkGame(t, bare(t, windows, env, kittest.Conda(t, windowsRuntimes)+"/dotnet/dotnet.exe", windows.Path(out+"/App.dll")))
}
