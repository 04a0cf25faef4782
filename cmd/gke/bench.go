package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

func init() { register(newBenchCommand) }

// benchGames are two openings and two middle games. Changing them changes every
// engine's signature.
var benchGames = []struct {
	side  int
	moves string
}{
	{9, "E5 C4 G4 D7"},
	{9, "E5 E3 C4 G4 G6 C2 D3 D2 F4 F3 H5 H4 B3 B2 C7"},
	{19, "Q16 D4 Q3 D16 R5 C14"},
	{19, "R16 D17 Q3 C4 P17 R5 E3 D5 H3 Q8 C15 C12 F16 D15 D14 E15 E14 F15 C16 C17 F14 G15 D12 C11 R4 Q5 O3 R12 K17 G17"},
}

// benchPositions returns those that the engine takes, or else an empty board.
func benchPositions(info host.Info) (positions []goban.Position) {
	for _, game := range benchGames {
		if game.side < info.MinSize || game.side > info.MaxSize {
			continue
		}
		p := goban.Position{Size: goban.Square(game.side), Rules: goban.Rules{Scoring: goban.AreaScoring}, Komi: 7.5}
		for vertex := range strings.FieldsSeq(game.moves) {
			move, _ := p.Size.ParseMove(p.Next(), vertex) // all are on the board
			p = p.With(move)
		}
		positions = append(positions, p)
	}
	if positions == nil {
		return []goban.Position{{Size: goban.Square(info.MaxSize), Komi: 7.5}}
	}
	return positions
}

func newBenchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench ENGINE",
		Short: "Measure an engine's speed by number of threads, and sign its search",
		Long: `Analyse four fixed positions, and print nodes a second for each number of threads.

The signature is a hash of a search of --nodes on one thread. A change that is
meant only to be faster must leave it as it is. It needs the feature seed.

For an engine with the network b10, it also says when b28 suits this machine better.`,
		Example: `  gke bench dist/linux-amd64/mine.so
  gke bench dist/windows-386/mine.dll --threads 1,8 --time 5s -o cpu_profile=cpu.pprof`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles(libraryFiles),
	}
	engines, asJSON := addEngineFlags(cmd), addJSONFlag(cmd)
	counts := cmd.Flags().IntSlice("threads", nil, "numbers of threads to try (default: 1, 2, 4 and so on, up to the CPUs)")
	length := cmd.Flags().Duration("time", time.Second, "time for each position")
	nodes := cmd.Flags().Int64("nodes", 500, "nodes for each position of the signature")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *length <= 0 || *nodes <= 0 || slices.ContainsFunc(*counts, func(n int) bool { return n <= 0 }) {
			return usageErrorf("--threads, --time and --nodes must be more than 0")
		}
		player, err := engines.player(args[0], gkeabi.Request{})
		if err != nil {
			return err
		}
		player.Retries = 0
		defer player.Close()
		if err := player.Prepare(cmd.Context()); err != nil {
			return err
		}
		identity, err := player.Identity(cmd.Context())
		if err != nil {
			return err
		}
		b := bench{cmd.Context(), player, cmd.OutOrStdout(), *asJSON, map[goban.Size]float64{}}
		signature, err := b.sign(*nodes) // first, while the engine is new
		if err == nil {
			err = b.measure(threadCounts(*counts, player.Info().MaxThreads), *length)
		}
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(b.out, map[string]any{"signature": signature, "nodes": *nodes})
		}
		fmt.Fprint(b.out, adviseNetwork(identity, b.fastest[goban.Square(19)]))
		_, err = fmt.Fprintln(b.out, "signature", cmp.Or(signature, "none: the engine lacks the feature seed"))
		return err
	}
	return cmd
}

func threadCounts(asked []int, most int) (counts []int) {
	if asked == nil {
		for n := 1; n < runtime.NumCPU(); n *= 2 {
			asked = append(asked, n)
		}
		asked = append(asked, runtime.NumCPU())
	}
	for _, n := range asked {
		counts = append(counts, min(n, most))
	}
	return slices.Compact(counts)
}

type bench struct {
	ctx    context.Context
	player *host.Player
	out    io.Writer
	asJSON bool
	// fastest is the most nodes a second that were seen, by board size.
	fastest map[goban.Size]float64
}

func (b bench) each(threads int, limits gkeabi.Limits, visit func(goban.Position, host.Result)) error {
	for _, position := range benchPositions(b.player.Info()) {
		result, err := b.player.Run(b.ctx, gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: position, Threads: threads, Seed: 1, Limits: limits}, nil)
		if err = errors.Join(err, b.ctx.Err()); err != nil {
			return err
		}
		visit(position, result)
	}
	return nil
}

func (b bench) sign(nodes int64) (string, error) {
	if !b.player.Info().Supports(gkeabi.FeatureSeed) {
		return "", nil
	}
	hash := fnv.New64a()
	move := func(m goban.Move) { fmt.Fprintln(hash, int(m.Kind), m.Point.X, m.Point.Y) }
	err := b.each(1, gkeabi.Limits{Nodes: nodes}, func(_ goban.Position, r host.Result) {
		move(r.Move)
		fmt.Fprintln(hash, r.Nodes)
		if r.Score != nil {
			fmt.Fprintf(hash, "%.3f\n", *r.Score)
		}
		for _, c := range r.BestMoves {
			move(c.Move)
			fmt.Fprintln(hash, c.Visits)
		}
	})
	return fmt.Sprintf("%016x", hash.Sum64()), err
}

type speed struct {
	Threads        int     `json:"threads"`
	Nodes          int64   `json:"nodes"`
	Seconds        float64 `json:"seconds"`
	NodesPerSecond float64 `json:"nodes_per_second"`
}

func (b bench) measure(counts []int, length time.Duration) error {
	if !b.asJSON {
		fmt.Fprintf(b.out, "%7s %12s %8s %12s %9s\n", "threads", "nodes", "seconds", "nodes/s", "speed-up")
	}
	var first float64
	for _, threads := range counts {
		s := speed{Threads: threads}
		err := b.each(threads, gkeabi.Limits{Time: length}, func(p goban.Position, r host.Result) {
			s.Nodes, s.Seconds = s.Nodes+r.Nodes, s.Seconds+r.Elapsed.Seconds()
			b.fastest[p.Size] = max(b.fastest[p.Size], float64(r.Nodes)/max(r.Elapsed.Seconds(), 1e-6))
		})
		if err != nil {
			return err
		}
		s.NodesPerSecond = math.Round(float64(s.Nodes) / max(s.Seconds, 1e-6))
		switch first = cmp.Or(first, s.NodesPerSecond); {
		case b.asJSON:
			err = printJSON(b.out, s)
		case s.Nodes == 0:
			_, err = fmt.Fprintf(b.out, "%7d %12s %8.2f\n", threads, "not counted", s.Seconds)
		default:
			_, err = fmt.Fprintf(b.out, "%7d %12d %8.2f %12.0f %9.2f\n", threads, s.Nodes, s.Seconds, s.NodesPerSecond, s.NodesPerSecond/first)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
