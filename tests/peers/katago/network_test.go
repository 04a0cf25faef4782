//go:build peers

package katago_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/kittest/randomnet"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
	"github.com/gkekit/gkekit/tests/internal/rawnn"
)

var (
	otherKataGo = flag.String("katago", "", "a KataGo of 1.17 or later, for -models and -record")
	otherModels = flag.String("models", "", "more model files to compare, with commas between them")
	record      = flag.Bool("record", false, "write the sample of tests/network again")
)

var ruleSets = []goban.Rules{
	goban.Japanese, goban.Chinese, goban.AGA, goban.NewZealand, goban.TrompTaylor,
	{Scoring: goban.AreaScoring}, {Ko: goban.SituationalSuperko, Suicide: true},
}

func TestSameNetwork(t *testing.T) {
	cases := realCases(t, 200)
	for _, name := range []string{"b6", "b10"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := rawnn.Model(t, name)
			rawnn.Check(t, model, ask(t, kittest.KataGo(t), model, cases))
		})
	}
}

func TestHumanNetwork(t *testing.T) {
	profiles := []string{"rank_5k_1d", "preaz_9d_20k"}
	for _, rank := range strings.Fields("20k 19k 15k 10k 5k 1k 1d 5d 9d") {
		profiles = append(profiles, "rank_"+rank, "preaz_"+rank)
	}
	for _, year := range strings.Fields("1800 1899 1969 1970 2020 2021 2023") {
		profiles = append(profiles, "proyear_"+year)
	}
	cases, model := realCases(t, 200)[:2*len(profiles)], rawnn.Model(t, "human")
	slices.SortStableFunc(cases, func(a, b rawnn.Case) int { return b.Position.Size.Area() - a.Position.Size.Area() })
	katago := rawnn.StartHuman(t, kittest.KataGo(t), rawnn.Model(t, "v15"), model)
	for i := range cases {
		cases[i].Profile, cases[i].Advantage, cases[i].Optimism = profiles[i%len(profiles)], 0, 0
		katago.Answer(&cases[i])
	}
	rawnn.Check(t, model, cases)
}

// TestOtherModels is for those that are too large for every run, or too new for
// conda-forge's KataGo.
func TestOtherModels(t *testing.T) {
	for _, model := range strings.FieldsFunc(*otherModels, func(r rune) bool { return r == ',' }) {
		rawnn.Check(t, model, ask(t, cmp.Or(*otherKataGo, kittest.KataGo(t)), model, realCases(t, 8)))
	}
	if *otherModels == "" {
		t.Skip("name them with -models")
	}
}

func TestRecordSample(t *testing.T) {
	if !*record {
		t.Skip("only with -record")
	}
	cases, sample := selfPlayedCases(t), map[string][]rawnn.Case{}
	for i, name := range []string{"b6", "b10"} {
		sample[name] = ask(t, kittest.KataGo(t), rawnn.Model(t, name), cases[i*30:][:30-i*18])
	}
	for version := network.MinVersion; version <= network.MaxVersion; version++ {
		name, program := fmt.Sprint("v", version), kittest.KataGo(t)
		if version >= 17 {
			program = *otherKataGo
		}
		sample[name] = ask(t, program, rawnn.Model(t, name), cases[3*version:][:3])
	}
	data, err := json.Marshal(sample)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(rawnn.SamplePath(), randomnet.Gzip(data), 0o666))
}

func ask(t *testing.T, program, model string, cases []rawnn.Case) []rawnn.Case {
	// KataGo loads its model again whenever the size changes.
	cases = slices.SortedStableFunc(slices.Values(cases), func(a, b rawnn.Case) int { return b.Position.Size.Area() - a.Position.Size.Area() })
	katago := rawnn.Start(t, program, model, "numSearchThreads = 1", "playoutDoublingAdvantagePla = BLACK")
	for i := range cases {
		katago.Answer(&cases[i])
	}
	return cases
}

// vary makes case i from a position, with other options and endings in turn.
func vary(p goban.Position, i int) rawnn.Case {
	for range []int{0, 0, 1, 0, 2, 0, 0, 3, 0, 0, 0}[i%11] {
		p = p.With(p.Next().Pass())
	}
	return rawnn.Case{Position: p, Symmetry: board.Symmetry(i % 8), Optimism: float32(i%3) / 2, Advantage: []float32{0, 0, 0, 0, 1.5}[i%5]}
}

// realCases takes positions from GNU Go's regression games: its sekis, positions
// with a ko, and others at random.
func realCases(t *testing.T, n int) (cases []rawnn.Case) {
	source, err := gnugo.Source(t.Context())
	require.NoError(t, err)
	files, _ := filepath.Glob(filepath.Join(source, "regression", "games", "*.sgf"))
	more, _ := filepath.Glob(filepath.Join(source, "regression", "games", "*", "*.sgf"))
	files = append(files, more...)
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	count := map[string]int{}
	for _, path := range files {
		file, err := sgf.ReadFile(path)
		if err != nil || len(cases) == n {
			continue
		}
		p, err := file.Games[0].Position(sgf.End)
		if err != nil || p.Size.Width > 19 {
			continue
		}
		seki := strings.Contains(filepath.Base(path), "seki")
		if !seki && random.IntN(4) > 0 {
			continue
		}
		i := len(cases)
		p.Rules, p.Komi = ruleSets[i%len(ruleSets)], []float64{7.5, 6.5, 7, 0.5, 0, -4}[random.IntN(6)]
		p, kos := regular(p)
		switch moves := len(p.Moves); {
		case moves == 0:
			continue
		case seki:
			count["sekis"]++
		case len(kos) > 0 && i%2 == 0:
			p.Moves = p.Moves[:kos[random.IntN(len(kos))]]
			count["kos"]++
		case i%3 == 0:
			p.Moves = p.Moves[:max(1+random.IntN(moves), 1+slices.IndexFunc(p.Moves, isTurn))]
		}
		count["handicaps"] += min(p.Handicap, 1)
		count[p.Size.String()]++
		cases = append(cases, vary(p, i))
	}
	require.Len(t, cases, n)
	t.Log(count)
	return cases
}

func isTurn(m goban.Move) bool { return m.Kind != goban.Setup }

// regular cuts a game to what GTP can say, and KataGo takes as one game: setup
// stones and then legal moves in turn. It lists the lengths that end in a ko.
func regular(p goban.Position) (_ goban.Position, kos []int) {
	moves := append(slices.Clone(p.Moves), p.Next().Pass()) // so that a diagram has a turn
	if slices.ContainsFunc(p.Moves, isTurn) {
		moves = p.Moves
	}
	first := slices.IndexFunc(moves, isTurn)
	p.Moves, p.ToMove, p.Prisoners, p.Handicap = moves[:first:first], goban.Empty, goban.Prisoners{}, first
	b, err := goban.NewBoard(p)
	for i, m := range p.Moves {
		if _, liberties := b.Group(m.Point); err != nil || len(liberties) == 0 || m.Color == goban.Empty || slices.Contains(p.Moves[:i], m) {
			return goban.Position{}, nil
		}
		if m.Color == goban.White || first == 1 {
			p.Handicap = 0
		}
	}
	for i, m := range moves[first:] {
		if i > 0 && m.Color != p.Next() || b.Play(m) != nil {
			break
		}
		if p.Moves = append(p.Moves, m); b.Ko().Kind == goban.Play {
			kos = append(kos, len(p.Moves))
		}
	}
	if len(p.Moves) == first {
		return goban.Position{}, nil
	}
	return p, kos
}

// selfPlayedCases lets b6 play by its policy, so that the sample holds nobody's games.
func selfPlayedCases(t *testing.T) (cases []rawnn.Case) {
	net, err := network.Load(rawnn.Model(t, "b6"))
	require.NoError(t, err)
	e, random := net.NewEvaluator(), rand.New(rand.NewPCG(2, 2))
	sizes := []goban.Size{
		goban.Square(9), goban.Square(19), {Width: 7, Height: 11}, goban.Square(5), goban.Square(13), goban.Square(2),
		goban.Square(9), {Width: 19, Height: 3}, goban.Square(6),
	}
	for i := range 60 {
		p := goban.Position{Size: sizes[i%len(sizes)], Rules: ruleSets[i%len(ruleSets)], Komi: float64(random.IntN(18)) / 2}
		if points, err := p.Size.HandicapPoints(3); err == nil && i%4 == 0 {
			for _, point := range points {
				p.Moves, p.Handicap = append(p.Moves, goban.Black.Setup(point)), p.Handicap+1
			}
		}
		game, err := board.NewGame(p)
		require.NoError(t, err)
		for range 1 + random.IntN(p.Size.Area()*5/4) {
			batch := []engine.Evaluation{{Game: game}}
			require.NoError(t, e.Evaluate(t.Context(), batch))
			move, lot := board.Pass, random.Float32()
			for q := range board.Points(p.Size) {
				if lot -= batch[0].Policy[q]; lot < 0 {
					move = q
					break
				}
			}
			p.Moves = append(p.Moves, move.Move(game.ToMove))
			if game.Play(move); game.Ko != board.Pass && i%2 == 0 || game.Passes() == 2 {
				break
			}
		}
		cases = append(cases, vary(p, i))
	}
	return cases
}
