// Package sources_test names real engines in each way, as users do.
package sources_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func write(t *testing.T, path, text string) string {
	require.NoError(t, os.WriteFile(path, []byte(text), 0o777))
	return path
}

func copyTo(t *testing.T, path, from string) string {
	data, err := os.ReadFile(from)
	require.NoError(t, err)
	return write(t, path, string(data))
}

// neural returns a copy of the library in a folder of its own.
func neural(t *testing.T, target toolchain.Target) (library, dir string) {
	dir = t.TempDir()
	return copyTo(t, filepath.Join(dir, target.Library("neural")), kittest.Engine(t, target, "neural")), dir
}

func identify(t *testing.T, engine string, options map[string]string) host.Identity {
	t.Helper()
	source, err := host.Find(t.Context(), engine, host.WithOptions(options))
	require.NoError(t, err)
	id, err := source.Identity(t.Context())
	require.NoError(t, err)
	return id
}

func gke(t *testing.T, args ...string) (string, error) {
	output, err := exec.CommandContext(t.Context(), kittest.GKE(t), args...).CombinedOutput()
	return string(output), err
}

func succeeds(t *testing.T, args ...string) string {
	t.Helper()
	output, err := gke(t, args...)
	require.NoError(t, err, output)
	return output
}

func TestALibrarysIdentityIsWhatIsInForce(t *testing.T) {
	for _, target := range []toolchain.Target{toolchain.LinuxAMD64, toolchain.Windows386} {
		library, dir := neural(t, target)
		network := write(t, filepath.Join(dir, "network.bin.gz"), "one")
		first := identify(t, library, nil)
		assert.Equal(t, "9", first.Options["strength"])
		assert.Equal(t, []string{"network"}, slices.Collect(maps.Keys(first.Files)))

		elsewhere := write(t, filepath.Join(t.TempDir(), "copy"), "one")
		log := write(t, filepath.Join(dir, "jobs.txt"), "a line")
		assert.Equal(t, first.Key(), identify(t, library, map[string]string{"network": elsewhere, "log_file": log, "strength": "9"}).Key())
		require.NoError(t, first.Check())

		write(t, filepath.Join(dir, "neural.ini"), "[options]\nstrength = 3\nnetwork = other\n")
		write(t, filepath.Join(dir, "other"), "two")
		require.ErrorContains(t, first.Check(), "neural.ini has changed")
		configured := identify(t, library, nil)
		assert.Equal(t, "3", configured.Options["strength"])
		assert.NotEqual(t, first.Files, configured.Files)

		require.NoError(t, os.Remove(filepath.Join(dir, "neural.ini")))
		write(t, network, "three")
		require.ErrorContains(t, first.Check(), "network.bin.gz has changed")
		assert.NotEqual(t, first.Key(), identify(t, library, nil).Key())
	}
}

func TestAProgramsIdentityHasTheFilesOfItsCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"my engine", "b10.gz", "book", "gtp.cfg", "trace", "a.log", "game.sgf"} {
		write(t, name, name)
	}
	const command = `"./my engine" -model b10.gz --config=gtp.cfg threads=1,book=book,logFile=trace --logfile trace a.log -o game.sgf absent`
	id := identify(t, "gtp:"+command, nil)
	assert.Len(t, id.SHA256, 64)
	assert.Equal(t, []string{"b10.gz", "book", "gtp.cfg"}, slices.Sorted(maps.Keys(id.Files)))

	for _, flag := range []string{"-l", "--no-log", "--log-search"} {
		assert.Contains(t, identify(t, `gtp:"./my engine" `+flag+" book", nil).Files, "book", flag)
	}

	library := copyTo(t, "gtplink.so", kittest.Engine(t, toolchain.LinuxAMD64, "gtplink"))
	write(t, "gtplink.txt", command)
	assert.Equal(t, []string{"b10.gz", "book", "gtp.cfg", "gtplink.txt", "program"}, slices.Sorted(maps.Keys(identify(t, library, nil).Files)))
}

func TestAPathMeansTheSameInEveryCommand(t *testing.T) {
	library, dir := neural(t, toolchain.WindowsAMD64)
	b6, record := kittest.Network(t, networks.B6), filepath.Join(kittest.Root(), "examples", "game.sgf")
	t.Setenv("GKE_ENGINES", t.TempDir())
	t.Chdir(t.TempDir())
	copyTo(t, filepath.Join(dir, "beside.gz"), b6)
	copyTo(t, "here.gz", b6)
	write(t, filepath.Join(dir, "here.gz"), "the current folder comes first")
	for i, path := range []string{b6, "beside.gz", "here.gz"} {
		option, name := "network="+path, string(rune('a'+i))
		succeeds(t, "analyze", library, record, "--move", "1", "--nodes", "2", "-o", option)
		succeeds(t, "verify", library, "--run", "^report/move$|^jobs/prepare", "-o", option, "--no-pin")
		succeeds(t, "engines", "add", name, library, "-o", option)
	}
	write(t, "engine.sh", "#!/bin/sh\nexec "+kittest.GNUGo(t)+` --mode gtp -l "$1"`)
	succeeds(t, "engines", "add", "script", "gtp:./engine.sh "+write(t, "start.sgf", "(;SZ[19])"))

	t.Chdir(t.TempDir())
	for _, name := range []string{"a", "b", "c", "script"} {
		assert.NotContains(t, succeeds(t, "info", name), "warning")
	}
	output, err := gke(t, "engines", "add", "broken", library, "-o", "network=absent.gz")
	require.Error(t, err)
	assert.Contains(t, output, "absent.gz")
	assert.NotContains(t, succeeds(t, "engines"), "broken")
}

func TestAReviewStartsOverWithAnotherNetwork(t *testing.T) {
	library, dir := neural(t, toolchain.LinuxAMD64)
	b6, b10 := kittest.Network(t, networks.B6), kittest.Network(t, networks.B10)
	record := write(t, filepath.Join(dir, "game.sgf"), "(;SZ[5]C["+dir+"];B[cc];W[bb])")
	// A review that cannot be saved keeps its journal.
	review := func(network string) string {
		copyTo(t, filepath.Join(dir, "network.bin.gz"), network)
		full := filepath.Join(t.TempDir(), "full.sgf")
		require.NoError(t, os.Symlink("/dev/full", full))
		output, err := gke(t, "analyze", library, record, "--all", "--nodes", "2", "--out", full)
		require.Error(t, err)
		require.Contains(t, output, "answers are kept")
		return output
	}
	runner, err := toolchain.Runner(t.Context(), toolchain.LinuxAMD64)
	require.NoError(t, err)
	runners := t.TempDir()
	require.NoError(t, os.Symlink(filepath.Dir(runner), filepath.Join(runners, toolchain.LinuxAMD64.String())))
	t.Setenv("GKE_RUNNERS", runners)
	t.Setenv("GKE_CACHE", t.TempDir())
	assert.NotContains(t, review(b6), "resuming")
	assert.NotContains(t, review(b10), "resuming")
	assert.Contains(t, review(b6), "resuming")
}

func TestBenchAdvisesOnTheDefaultNetworkAlone(t *testing.T) {
	library, _ := neural(t, toolchain.LinuxAMD64)
	bench := func(n networks.Network) string {
		return succeeds(t, "bench", library, "-o", "network="+kittest.Network(t, n), "--threads", "1", "--time", "20ms", "--nodes", "1")
	}
	assert.Regexp(t, `On 19x19, b28 should beat .* from about \d+\.\d s a move`, bench(networks.B10))
	assert.NotContains(t, bench(networks.B6), "b28")
}

func TestAMissingKitEngineIsBuiltOnFirstUse(t *testing.T) {
	t.Setenv("GKE_NETWORKS", filepath.Dir(kittest.Network(t, networks.B10)))
	t.Setenv("GKE_ENGINES", t.TempDir())
	t.Setenv("GKE_CACHE", t.TempDir())
	args := []string{"analyze", "neural", filepath.Join(kittest.Root(), "examples", "game.sgf"), "--move", "1", "--nodes", "2"}
	assert.Contains(t, succeeds(t, args...), "gke: building neural")
	assert.NotContains(t, succeeds(t, args...), "building")
}

func TestTheNetworkBesideGKEServesANewProject(t *testing.T) {
	dir := t.TempDir()
	copyTo(t, filepath.Join(dir, networks.FileName), kittest.Network(t, networks.B10))
	cmd := exec.CommandContext(t.Context(), copyTo(t, filepath.Join(dir, "gke"), kittest.GKE(t)), "new", "--template", "neural", filepath.Join(dir, "mine"))
	goPath, err := exec.LookPath("go")
	require.NoError(t, err)
	cmd.Env = append(os.Environ(), "GKE_CACHE="+t.TempDir(), "GKE_NETWORKS=", "GKE_NETWORKS_URL=off", "PATH="+filepath.Dir(goPath))
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.FileExists(t, filepath.Join(dir, "mine", networks.FileName), "%s", output)
}

func TestEveryCommandThatRunsAnEngineTakesTheSameFlags(t *testing.T) {
	for _, command := range []string{
		"analyze", "bench", "engines add", "gtp", "info", "join", "match", "package", "play", "query", "regress", "replay", "tournament", "tune", "verify",
	} {
		help := succeeds(t, append(strings.Fields(command), "--help")...)
		assert.Contains(t, help, "--no-pin", command)
		assert.Contains(t, help, "-o, --option", command)
	}
}
