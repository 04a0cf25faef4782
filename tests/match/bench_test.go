//go:build linux

package match_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// warmUp has gke and its runner built before the clock starts.
func warmUp(b *testing.B) { summary(b, dummies(b, 1, "--out", b.TempDir())...) }

// betweenDummies returns a match of two engines, or a tournament of three.
func betweenDummies(b *testing.B, args ...string) *exec.Cmd {
	engines := []string{dummy(b), dummy(b)}
	if args[0] == "tournament" {
		engines = []string{"a=" + dummy(b), "b=" + dummy(b), "c=" + dummy(b)}
	}
	return exec.CommandContext(b.Context(), kittest.GKE(b), slices.Concat(args, engines, []string{"--rules=chinese"})...)
}

// A cost is that of whole runs, with the engines, their processes and the files.
type cost struct {
	moves     int
	wall, cpu time.Duration
}

func (c *cost) add(b *testing.B, args ...string) {
	dir := b.TempDir()
	cmd, began := betweenDummies(b, append(args, "--out", dir)...), time.Now()
	require.NoError(b, cmd.Run())
	c.wall += time.Since(began)
	c.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	pairings, _ := filepath.Glob(filepath.Join(dir, "?-?"))
	if pairings == nil {
		pairings = []string{dir}
	}
	for _, dir := range pairings {
		for _, r := range results(b, dir) {
			c.moves += r.A.Moves + r.B.Moves
		}
	}
}

// perMove is in microseconds.
func (c *cost) perMove() (wall, cpu float64) {
	return float64(c.wall.Microseconds()) / float64(c.moves), float64(c.cpu.Microseconds()) / float64(c.moves)
}

// BenchmarkMove divides all of a match between engines that answer at once by
// its moves. That is the most that the runner can cost.
func BenchmarkMove(b *testing.B) {
	for _, args := range [][]string{
		{"match", "--size=9", "--games=200"}, {"match", "--size=19", "--games=50"}, {"match", "--size=9", "--games=200", "--nodes=1"},
	} {
		b.Run(fmt.Sprint(args), func(b *testing.B) {
			var c cost
			warmUp(b)
			for b.Loop() {
				c.add(b, args...)
			}
			wall, cpu := c.perMove()
			b.ReportMetric(wall, "µs/move")
			b.ReportMetric(cpu, "cpu-µs/move")
		})
	}
}

// BenchmarkTournament sets the cost of a move in a tournament of three against that
// in a match of as many games. A ratio below 1 favours the tournament.
func BenchmarkTournament(b *testing.B) {
	var tournament, matches cost
	warmUp(b)
	for b.Loop() {
		// In this order, a load that rises or falls costs both the same.
		matches.add(b, "match", "--size=9", "--games=300")
		tournament.add(b, "tournament", "--size=9", "--games=100")
		tournament.add(b, "tournament", "--size=9", "--games=100")
		matches.add(b, "match", "--size=9", "--games=300")
	}
	wall, cpu := tournament.perMove()
	matchWall, matchCPU := matches.perMove()
	b.ReportMetric(wall/matchWall, "ratio")
	b.ReportMetric(cpu/matchCPU, "cpu-ratio")
}

// BenchmarkMemory reads the runner's resident size early and late in a run.
func BenchmarkMemory(b *testing.B) {
	b.Run("match", func(b *testing.B) { watchMemory(b, "match", "--games=10200") })
	b.Run("tournament", func(b *testing.B) { watchMemory(b, "tournament", "--games=3400") })
}

func watchMemory(b *testing.B, args ...string) {
	for b.Loop() {
		cmd := betweenDummies(b, append(args, "--size=9", "--max-moves=10", "--json", "--out", b.TempDir())...)
		stdout, err := cmd.StdoutPipe()
		require.NoError(b, err)
		require.NoError(b, cmd.Start())
		for lines, game := bufio.NewScanner(stdout), 1; lines.Scan(); game++ {
			if game == 1000 || game == 5000 || game == 10000 {
				status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
				require.NoError(b, err)
				kB, err := strconv.Atoi(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1]))
				require.NoError(b, err)
				b.ReportMetric(float64(kB)/1024, fmt.Sprintf("MiB@%d", game))
			}
		}
		require.NoError(b, cmd.Wait())
	}
}

// BenchmarkJobs plays the same games of GNU Go, the library, with --jobs 2 and
// as two runs side by side. A ratio above 1 favours --jobs.
func BenchmarkJobs(b *testing.B) {
	gnugo := kittest.Engine(b, toolchain.LinuxAMD64, "gnulink")
	warmUp(b)
	timed := func(runs ...string) time.Duration {
		began := time.Now()
		var started []*exec.Cmd
		for _, flag := range runs {
			cmd := command(b, gnugo, gnugo, "-o", "level=1", "--size=9", "--games=16", "--out", b.TempDir(), flag)
			require.NoError(b, cmd.Start())
			started = append(started, cmd)
		}
		for _, cmd := range started {
			require.NoError(b, cmd.Wait())
		}
		return time.Since(began)
	}
	var jobs, separate time.Duration
	for b.Loop() {
		// In this order, a load that rises or falls costs both the same.
		jobs += timed("--jobs=2")
		separate += timed("--shard=1/2", "--shard=2/2")
		separate += timed("--shard=1/2", "--shard=2/2")
		jobs += timed("--jobs=2")
	}
	b.ReportMetric(float64(2*16*b.N)/jobs.Hours(), "games/h")
	b.ReportMetric(float64(separate)/float64(jobs), "ratio")
}
