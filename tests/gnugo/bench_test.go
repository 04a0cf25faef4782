package gnugo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/toolchain"
)

// The speed patches were tuned on the first two, and on no other.
var replays = []string{
	"GnuGo-Aya", "GnuGo-Go4",
	"GnuGo-GORO", "GnuGo-GoInt", "GnuGo-GoeMate", "GnuGo-Haruka", "GnuGo-KCC",
	"GnuGo-Katsunari", "GnuGo-Martha", "golois-gnugo", "great5-gnugo", "manyfaces-gnugo",
}

// BenchmarkReplay gives each library's time as a part of the time of Debian's
// gnugo, and fails unless all search alike. The four take turns at every move,
// in a changing order, so that a busy machine slows them equally.
func BenchmarkReplay(b *testing.B) {
	targets := toolchain.Targets()
	for _, name := range replays {
		b.Run(name, func(b *testing.B) {
			positions := replay(b, name)
			spent := make([]time.Duration, 1+len(targets))
			for b.Loop() {
				debian := newPeer(b)
				debian.send("name")
				players := []func(int) verdict{func(i int) verdict { return debian.ask("reg_genmove", positions[i]) }}
				for _, target := range targets {
					engine := gnulink(b, target, 10)
					players = append(players, func(i int) verdict { return analyze(b, engine, positions[i]) })
				}
				for i := range positions {
					verdicts := make([]verdict, len(players))
					for turn := range players {
						who, start := (turn+i)%len(players), time.Now()
						verdicts[who] = players[who](i)
						spent[who] += time.Since(start)
					}
					require.Equal(b, slices.Repeat(verdicts[:1], len(players)), verdicts, "question %d", i+1)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(spent[0].Seconds()/float64(b.N), "debian-s")
			for i, target := range targets {
				b.ReportMetric(float64(spent[1+i])/float64(spent[0]), fmt.Sprintf("%v/debian", target))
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
