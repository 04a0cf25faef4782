// Package network_test measures engine/network beside KataGo. Run it on one core:
//
//	taskset -c 1 go test ./tests/bench/network -bench . -benchtime 5x
package network_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/kittest/randomnet"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/internal/rawnn"
	"github.com/gkekit/gkekit/toolchain/networks"
)

var (
	otherModel = flag.String("model", "", "a model `file` to measure in place of b6 and b10, or \"transformer\" for a random one")
	turn       = flag.Duration("turn", time.Second, "how long each contestant runs in a round")
)

func eachModel(b *testing.B, run func(b *testing.B, model string, p goban.Position)) {
	models := [][2]string{{"b6", kittest.Network(b, networks.B6)}, {"b10", kittest.Network(b, networks.B10)}}
	if *otherModel == "transformer" {
		models = [][2]string{{"other", filepath.Join(b.TempDir(), "transformer.bin")}}
		require.NoError(b, os.WriteFile(models[0][1], randomnet.Transformer(), 0o666))
	} else if *otherModel != "" {
		models = [][2]string{{"other", *otherModel}}
	}
	for _, model := range models {
		for _, side := range []int{9, 19} {
			b.Run(fmt.Sprintf("%s/%dx%[2]d", model[0], side), func(b *testing.B) { run(b, model[1], middleGame(b, side)) })
		}
	}
}

// middleGame lets b6 play its first choices until a third of the board is full.
func middleGame(b *testing.B, side int) goban.Position {
	net, err := network.Load(kittest.Network(b, networks.B6))
	require.NoError(b, err)
	p, e := goban.Position{Size: goban.Square(side), Rules: goban.Chinese, Komi: 7}, net.NewEvaluator()
	for range p.Size.Area() / 3 {
		game, err := board.NewGame(p)
		require.NoError(b, err)
		batch := []engine.Evaluation{{Game: game}}
		require.NoError(b, e.Evaluate(b.Context(), batch))
		policy := batch[0].Policy[:]
		p = p.With(board.Point(slices.Index(policy, slices.Max(policy))).Move(game.ToMove))
	}
	return p
}

// A contestant runs for a turn, and returns its evaluations a CPU second.
type contestant func() float64

type measurement struct{ evaluations, cpu, wall, loading, mib float64 }

func measure(b *testing.B, target toolchain.Target, model string, p goban.Position, batch, threads, helpers int) (m measurement) {
	game := filepath.Join(b.TempDir(), "game.json")
	data, err := json.Marshal(p)
	require.NoError(b, err)
	require.NoError(b, os.WriteFile(game, data, 0o666))
	output, err := kittest.Run(b, target, kittest.Program(b, target, "./tests/bench/network/testdata/speed"),
		target.Path(model), target.Path(game), strconv.Itoa(batch), strconv.Itoa(threads), turn.String(), strconv.Itoa(helpers))
	require.NoError(b, err, output)
	_, err = fmt.Sscan(output, &m.evaluations, &m.cpu, &m.wall, &m.loading, &m.mib)
	require.NoError(b, err, output)
	return m
}

func ours(b *testing.B, target toolchain.Target, model string, p goban.Position, batch int) contestant {
	return func() float64 {
		m := measure(b, target, model, p, batch, 1, 0)
		return m.evaluations / m.cpu
	}
}

// katago searches with so many threads, which fill the batches of one Eigen thread.
// It makes so many visits and counts those, or with 0 counts the evaluations of a turn.
func katago(b *testing.B, model string, p goban.Position, threads, visits int) contestant {
	limit, counted := fmt.Sprint("maxTime = ", turn.Seconds()), "NN rows"
	if visits > 0 {
		limit, counted = fmt.Sprint("maxVisits = ", visits), "Root visits"
	}
	k := rawnn.Start(b, kittest.KataGo(b), model, fmt.Sprint("numSearchThreads = ", threads), fmt.Sprint("nnMaxBatchSize = ", threads),
		limit, fmt.Sprint("defaultBoardSize = ", p.Size.Width), "nnCacheSizePowerOfTwo = 14")
	k.SetUp(p)
	search := func() (rows, seconds float64) {
		k.Ask("clear_cache")
		k.Ask("kata-search %v", p.Next())
		log, err := os.ReadFile(k.Log)
		require.NoError(b, err)
		counts := regexp.MustCompile(counted+`: (\d+)`).FindAllSubmatch(log, -1)
		require.NotEmpty(b, counts, "%s", log)
		rows, _ = strconv.ParseFloat(string(counts[len(counts)-1][1]), 64)
		return rows, cpuSeconds(func(pid, _ int) bool { return pid == k.PID })
	}
	_, spent := search()
	return func() float64 {
		rows, total := search() // clear_cache starts the count of rows again
		seconds := total - spent
		spent = total
		return rows / seconds
	}
}

// cpuSeconds returns what the chosen processes have used so far.
func cpuSeconds(chosen func(pid, group int) bool) (seconds float64) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path) // it may have ended
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		number := func(text string) int { n, _ := strconv.Atoi(text); return n }
		if len(fields) > 12 && chosen(number(filepath.Base(filepath.Dir(path))), number(fields[2])) {
			seconds += float64(number(fields[11])+number(fields[12])) / 100
		}
	}
	return seconds
}

func median(x []float64) float64 { return slices.Sorted(slices.Values(x))[len(x)/2] }

// BenchmarkAgainstKataGo reports medians of alternating rounds. KataGo's is that
// of its best number of threads.
func BenchmarkAgainstKataGo(b *testing.B) {
	eachModel(b, func(b *testing.B, model string, p goban.Position) {
		contestants := map[string]contestant{
			"64-bit": ours(b, toolchain.LinuxAMD64, model, p, 8), "batch-1": ours(b, toolchain.LinuxAMD64, model, p, 1),
		}
		if *otherModel == "" { // a large one does not fit
			contestants["32-bit"] = ours(b, toolchain.Windows386, model, p, 8)
		}
		race(b, contestants, model, p, 0, "64-bit")
	})
}

// race adds KataGo to the contestants, and reports how many times as fast some of them are.
func race(b *testing.B, contestants map[string]contestant, model string, p goban.Position, visits int, compared ...string) {
	for _, threads := range []int{1, 2, 4, 8} {
		contestants[fmt.Sprint("katago-", threads)] = katago(b, model, p, threads, visits)
	}
	rates := map[string][]float64{}
	for b.Loop() {
		for name, run := range contestants {
			rates[name] = append(rates[name], run())
		}
	}
	best := 0.0
	for name, rounds := range rates {
		if b.ReportMetric(median(rounds), name); strings.HasPrefix(name, "katago") {
			best = max(best, median(rounds))
		}
	}
	for _, name := range compared {
		b.ReportMetric(median(rates[name])/best, name+"-times")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkAlone needs two cores, for what a second thread adds.
func BenchmarkAlone(b *testing.B) {
	eachModel(b, func(b *testing.B, model string, p goban.Position) {
		values := map[string][]float64{}
		for b.Loop() {
			one, two := measure(b, toolchain.LinuxAMD64, model, p, 8, 1, 0), measure(b, toolchain.LinuxAMD64, model, p, 8, 2, 0)
			alone, helped := measure(b, toolchain.LinuxAMD64, model, p, 1, 1, 0), measure(b, toolchain.LinuxAMD64, model, p, 1, 1, 1)
			for unit, value := range map[string]float64{
				"evaluations/s": one.evaluations / one.cpu, "s-to-load": one.loading, "MiB": one.mib,
				"times-on-two-threads": two.evaluations / two.wall / (one.evaluations / one.wall),
				"times-with-a-helper":  helped.evaluations / helped.wall / (alone.evaluations / alone.wall),
			} {
				values[unit] = append(values[unit], value)
			}
		}
		for unit, rounds := range values {
			b.ReportMetric(median(rounds), unit)
		}
		b.ReportMetric(0, "ns/op")
	})
}

// BenchmarkEvaluate runs in this process, for a profile.
func BenchmarkEvaluate(b *testing.B) {
	eachModel(b, func(b *testing.B, model string, p goban.Position) {
		net, err := network.Load(model)
		require.NoError(b, err)
		game, err := board.NewGame(p)
		require.NoError(b, err)
		e, batch := net.NewEvaluator(), slices.Repeat([]engine.Evaluation{{Game: game}}, 8)
		for b.Loop() {
			require.NoError(b, e.Evaluate(b.Context(), batch))
		}
		b.ReportMetric(float64(len(batch)*b.N)/b.Elapsed().Seconds(), "evaluations/s")
	})
}
