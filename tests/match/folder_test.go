//go:build linux

package match_test

import (
	"bufio"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
)

// underway starts a match, and returns once it has finished a game or ended.
func underway(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := command(t, append(args, "--json")...)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return cmd
}

// records returns the contents of each game's file.
func records(t *testing.T, dir string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "games", "*.sgf"))
	require.NoError(t, err)
	files := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		files[filepath.Base(path)] = string(text)
	}
	return files
}

func TestKillAtRandomMomentsLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	const count = 80
	calm, dir := t.TempDir(), t.TempDir()
	want, args := summary(t, dummies(t, count, "--out", calm)...), dummies(t, count, "--jobs", "2", "--out", dir)
	rng := rand.New(rand.NewPCG(9, 9))
	finished := map[string]string{}
	for kill := 0; kill < 20 && len(finished) < count; kill++ {
		var cmd *exec.Cmd
		if kill%2 == 0 { // while it starts, and reads or fixes the folder
			cmd = command(t, args...)
			require.NoError(t, cmd.Start())
		} else {
			cmd = underway(t, args...)
		}
		time.Sleep(time.Duration(rng.Int64N(int64(40 * time.Millisecond))))
		require.NoError(t, cmd.Process.Kill())
		_ = cmd.Wait()

		now := records(t, dir)
		require.Subset(t, now, finished, "a finished game was lost, or played again")
		if finished = now; len(finished) > 0 {
			require.Equal(t, len(finished), summary(t, "report", dir).Games)
		}
	}
	assert.Equal(t, want, summary(t, args...))
	assert.Equal(t, games(t, calm), games(t, dir))
	assert.Subset(t, records(t, dir), finished)
}

func TestAFileSizeLimitStopsTheMatchWhichThenResumes(t *testing.T) {
	t.Parallel()
	calm, dir := t.TempDir(), t.TempDir()
	want, args := summary(t, dummies(t, 12, "--out", calm)...), dummies(t, 12, "--out", dir)
	limited := exec.Command("prlimit", slices.Concat([]string{"--fsize=2000", kittest.GKE(t), "match"}, args)...)
	_, stderr, status := finish(t, limited)
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, "file too large")
	lines, err := os.ReadFile(filepath.Join(dir, "results.jsonl"))
	require.NoError(t, err)
	require.Regexp(t, `}\n$`, string(lines), "the line that did not fit is taken back")
	finished := records(t, dir)

	assert.Equal(t, want, summary(t, args...))
	assert.Equal(t, games(t, calm), games(t, dir))
	assert.Subset(t, records(t, dir), finished)
}

func TestASecondRunOnOneFolderIsRefusedAndInterruptIsClean(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := dummies(t, 100_000, "--out", dir, "-o", "cpu_log="+os.DevNull)
	first := underway(t, args...)
	_, stderr, status := finish(t, command(t, args...))
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, "another match is running in "+dir)
	assert.Positive(t, summary(t, "report", dir).Games, "a running match can be reported")

	require.NoError(t, first.Process.Signal(syscall.SIGINT))
	assert.Error(t, first.Wait())
	s := summary(t, "report", dir)
	assert.Len(t, results(t, dir), s.Games)
	assert.Zero(t, s.Ends["crash"]+s.Ends["hang"]+s.Ends["time"], "the game that was cut short must not count")
}

func TestShardsUnderGNUParallelEqualOneRun(t *testing.T) {
	t.Parallel()
	whole, parts := t.TempDir(), t.TempDir()
	want := summary(t, dummies(t, 14, "--out", whole)...)
	parallel := exec.Command("parallel", slices.Concat([]string{"--quote", "--workdir", ".", kittest.GKE(t), "match"},
		dummies(t, 14, "--shard", "{}/3", "--out", parts+"/{}"), []string{":::", "1", "2", "3"})...)
	parallel.Env = append(os.Environ(), "PARALLEL_HOME="+t.TempDir())
	_, stderr, status := finish(t, parallel)
	require.Zero(t, status, stderr)

	dirs := []string{parts + "/1", parts + "/2", parts + "/3"}
	assert.Equal(t, want, summary(t, append([]string{"report"}, dirs...)...))
	assert.Equal(t, games(t, whole), games(t, dirs...))
	stdout, _, _ := finish(t, command(t, "report", dirs[0], dirs[2]))
	assert.Contains(t, stdout, "Missing shards: 2\nMissing games: 3-4, 9-10\n")
}

func TestAFullDiskLosesNoFinishedGame(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "--map-root-user", "--mount", "true").Run() != nil && os.Getenv("CI") == "" {
		t.Skip("this test needs user namespaces, which containers often forbid; in CI it fails without them")
	}
	calm, disk, moved := t.TempDir(), t.TempDir(), t.TempDir()
	// The tiny disk is in a namespace of this test's own, and goes with it.
	const onTinyDisk = `disk=$1 moved=$2; shift 2; mount -t tmpfs -o size=64k none "$disk" || exit 9
		"$@"; status=$?; cp -R "$disk/." "$moved"; exit $status`
	cramped := exec.Command("unshare", slices.Concat(
		[]string{"--map-root-user", "--mount", "sh", "-c", onTinyDisk, "sh", disk, moved, kittest.GKE(t), "match"},
		dummies(t, 12, "--out", disk))...)
	_, stderr, status := finish(t, cramped)
	require.Equal(t, 1, status, stderr)
	assert.Contains(t, stderr, "no space left on device; the finished games are safe")
	finished := records(t, moved)
	assert.NotEmpty(t, finished)

	assert.Equal(t, summary(t, dummies(t, 12, "--out", calm)...), summary(t, dummies(t, 12, "--out", moved)...))
	assert.Equal(t, games(t, calm), games(t, moved))
	assert.Subset(t, records(t, moved), finished)
}
