package gnugo

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// The speed patches were tuned on the first two, and on no other.
var replays = []string{
	"GnuGo-Aya", "GnuGo-Go4",
	"GnuGo-GORO", "GnuGo-GoInt", "GnuGo-GoeMate", "GnuGo-Haruka", "GnuGo-KCC",
	"GnuGo-Katsunari", "GnuGo-Martha", "golois-gnugo", "great5-gnugo", "manyfaces-gnugo",
}

// A runner is one of the programs in a race.
type runner struct {
	name      string
	ask       func(goban.Position) verdict
	pid       string
	wall, cpu time.Duration
}

// children lists this process's child processes.
func children(b *testing.B) (pids []string) {
	lists, err := filepath.Glob("/proc/self/task/*/children")
	require.NoError(b, err)
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may be gone
		pids = append(pids, strings.Fields(string(text))...)
	}
	return pids
}

// start calls launch, which must leave one new child process.
func (r *runner) start(b *testing.B, launch func() func(goban.Position) verdict) {
	before := children(b)
	r.ask = launch()
	fresh := slices.DeleteFunc(children(b), func(pid string) bool { return slices.Contains(before, pid) })
	require.Len(b, fresh, 1)
	r.pid = fresh[0]
}

// cpuTime returns what all threads of the process have used, in the kernel too.
func (r *runner) cpuTime(b *testing.B) time.Duration {
	text, err := os.ReadFile("/proc/" + r.pid + "/stat")
	require.NoError(b, err)
	_, rest, _ := strings.Cut(string(text), ") ")
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(rest)[11:13], " "), &user, &system)
	require.NoError(b, err)
	return (user + system) * 10 * time.Millisecond
}

// BenchmarkReplay gives each library's time as a part of the time of Debian's
// gnugo, and fails unless all search alike. The four take turns at every move,
// in a changing order. Wall time means little unless the machine is idle.
func BenchmarkReplay(b *testing.B) {
	for _, name := range replays {
		b.Run(name, func(b *testing.B) {
			positions := replay(b, name)
			runners := make([]runner, 1+len(toolchain.Targets()))
			for b.Loop() {
				runners[0].start(b, func() func(goban.Position) verdict {
					debian := newPeer(b)
					debian.send("name")
					return func(p goban.Position) verdict { return debian.ask("reg_genmove", p) }
				})
				for i, target := range toolchain.Targets() {
					runners[1+i].name = target.String()
					runners[1+i].start(b, func() func(goban.Position) verdict {
						engine := gnulink(b, target, 10)
						return func(p goban.Position) verdict { return analyze(b, engine, p) }
					})
				}
				for i, p := range positions {
					verdicts := make([]verdict, len(runners))
					for turn := range runners {
						who := (turn + i) % len(runners)
						r := &runners[who]
						cpu, start := r.cpuTime(b), time.Now()
						verdicts[who] = r.ask(p)
						r.wall += time.Since(start)
						r.cpu += r.cpuTime(b) - cpu
					}
					require.Equal(b, slices.Repeat(verdicts[:1], len(runners)), verdicts, "question %d", i+1)
				}
			}
			debian := runners[0]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(debian.cpu.Seconds()/float64(b.N), "debian-cpu-s")
			b.ReportMetric(debian.wall.Seconds()/float64(b.N), "debian-wall-s")
			for _, r := range runners[1:] {
				b.ReportMetric(float64(r.cpu)/float64(debian.cpu), r.name+"-cpu")
				b.ReportMetric(float64(r.wall)/float64(debian.wall), r.name+"-wall")
			}
		})
	}
}

func eachTarget(b *testing.B, measure func(*testing.B, toolchain.Target)) {
	for _, target := range toolchain.Targets() {
		b.Run(target.String(), func(b *testing.B) {
			measure(b, target)
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkStop measures how long after a stop or a deadline the host has the
// answer, at random moments of a search.
func BenchmarkStop(b *testing.B) {
	positions := replay(b, "GnuGo-Go4")
	eachTarget(b, func(b *testing.B, target toolchain.Target) {
		engine := gnulink(b, target, 10)
		random := rand.New(rand.NewPCG(5, 6))
		var delays []time.Duration
		for b.Loop() {
			for i := range 60 {
				request := gkeabi.Request{Kind: gkeabi.KindMove, Position: positions[i%len(positions)]}
				limit := time.Duration(1+random.IntN(500)) * time.Millisecond
				var result host.Result
				if i%2 == 0 {
					result = stopAfter(b, engine, request, limit)
				} else {
					request.Limits.Time = limit
					result = run(b, engine, request)
				}
				if result.Elapsed >= limit {
					delays = append(delays, result.Elapsed-limit)
				}
			}
		}
		slices.Sort(delays)
		b.ReportMetric(delays[len(delays)/2].Seconds()*1e3, "median-ms")
		b.ReportMetric(slices.Max(delays).Seconds()*1e3, "worst-ms")
	})
}

// BenchmarkMemory measures growth from job 250 to job 1,000. A quarter of the
// jobs run out of time, and a quarter break an assertion.
func BenchmarkMemory(b *testing.B) {
	eachTarget(b, func(b *testing.B, target toolchain.Target) {
		for b.Loop() {
			b.ReportMetric(float64(cramped(b, target, 1000)), "KiB-grown")
		}
	})
}
