package neural_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// A problem is a reg_genmove test of GNU Go's regression suite.
type problem struct {
	load     string // the GTP command
	position goban.Position
	answer   *regexp.Regexp
	negated  bool
}

func (p problem) solvedBy(move string) bool { return p.answer.MatchString(move) != p.negated }

// problems returns those that follow a loadsgf with nothing played in between.
func problems(b *testing.B, dir string) (all []problem) {
	files, err := filepath.Glob(filepath.Join(dir, "*.tst"))
	require.NoError(b, err)
	test := regexp.MustCompile(`(?m)^(loadsgf +(\S+) *(\d*)) *\n(?:(?:#.*)?\n)*\d+ reg_genmove (\w+) *\n#\? \[(!?)(.*)\]`)
	for _, name := range files {
		text, err := os.ReadFile(name)
		require.NoError(b, err)
		for _, m := range test.FindAllStringSubmatch(string(text), -1) {
			file, err := sgf.ReadFile(filepath.Join(dir, m[2]))
			if errors.Is(err, os.ErrNotExist) {
				continue // the archive lacks a few
			}
			require.NoError(b, err)
			moves := sgf.End
			if before, err := strconv.Atoi(m[3]); err == nil {
				moves = min(before-1, file.Games[0].Moves())
			}
			p := problem{load: m[1], answer: regexp.MustCompile(`(?i)^(` + m[6] + `)$`), negated: m[5] == "!"}
			p.position, err = file.Games[0].Position(moves)
			require.NoError(b, err, m[1])
			p.position.ToMove, err = goban.ParseColor(m[4])
			require.NoError(b, err)
			all = append(all, p)
		}
	}
	return all
}

var every = flag.Int("every", 12, "take one in so many of GNU Go's problems")

// BenchmarkProblems gives problems to the engine, and to GNU Go at level 10.
func BenchmarkProblems(b *testing.B) {
	source, err := gnugo.Source(b.Context())
	require.NoError(b, err)
	dir := filepath.Join(source, "regression")
	all := problems(b, dir)
	solve := func(b *testing.B, answer func(problem) string) {
		var asked, solved float64
		for b.Loop() {
			for i := 0; i < len(all); i += *every {
				if asked++; all[i].solvedBy(answer(all[i])) {
					solved++
				}
			}
		}
		b.ReportMetric(asked/float64(b.N), "problems")
		b.ReportMetric(solved/float64(b.N), "solved")
	}
	for _, nodes := range []int64{1, 28, 100, 400} {
		b.Run(fmt.Sprint("neural/", nodes), func(b *testing.B) {
			neural := newPlayer(b, networks.B10)
			solve(b, func(p problem) string {
				return p.position.Size.MoveName(neural.ask(gkeabi.KindMove, p.position, nodes).Move)
			})
		})
	}
	b.Run("gnugo", func(b *testing.B) {
		solve(b, func(p problem) string {
			peer := exec.CommandContext(b.Context(), kittest.GNUGo(b), "--mode", "gtp", "--level", "10")
			peer.Dir, peer.Stdin = dir, strings.NewReader(p.load+"\nreg_genmove "+p.position.ToMove.String()+"\n")
			output, err := peer.Output()
			require.NoError(b, err)
			words := strings.Fields(string(output))
			return words[len(words)-1]
		})
	})
}
