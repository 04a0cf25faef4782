// Package pascal tests the Pascal units and examples, as 32-bit Windows programs
// with their floating-point traps on.
package pascal

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/cengine"
	"github.com/gkekit/gkekit/tests/internal/ours"
)

var target = toolchain.Windows386

// compile turns on range, overflow and I/O checks, as a host's debug build would.
func compile(t *testing.T, source string, flags ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "host.exe")
	require.NoError(t, toolchain.CompilePascal(t.Context(), source, out, append(flags, "-Fu../../include", "-Criot")...))
	return out
}

func compileExample(t *testing.T, name string) string {
	t.Helper()
	return compile(t, "../../examples/pascalhost/"+name+".pas", "-vwn", "-Sewn") // no warning or note
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := kittest.Run(t, target, program, args...)
	require.NoError(t, err, output)
	return output
}

// values returns what follows the label on each line that starts with it.
func values(output, label string) (found []string) {
	for line := range strings.Lines(output) {
		if value, ok := strings.CutPrefix(line, label+":"); ok {
			found = append(found, strings.TrimSpace(value))
		}
	}
	return found
}

func TestBestMove(t *testing.T) {
	bestmove := compileExample(t, "bestmove")
	for _, engine := range []string{kittest.Engine(t, target, "refengine"), cengine.Build(t, target)} {
		assert.Regexp(t, `^White plays [A-J][1-9]\n$`, run(t, bestmove, target.Path(engine)))
	}
}

func TestSession(t *testing.T) {
	session := compileExample(t, "session")
	ours.EachEngine(t, target, func(t *testing.T, engine ours.Engine) {
		args := []string{target.Path(engine.Path), engine.Option + "=" + engine.Value}
		output := run(t, session, args...)
		t.Log(output)

		const score = `([BW]\+\d+(\.\d)?|0)`
		assert.Contains(t, values(output, "Option"), args[1])
		assert.Regexp(t, `\nBrief state: `+score+`\nEvaluation: `+score+`\n(Range: `+score+` to `+score+`\n)?Finished: no\n`, output)
		assert.Regexp(t, `\nBest move: [A-J][1-9]`, output)
		assert.Regexp(t, `\nWhat if: [A-J][1-9] gives `+score+`\n`, output)
		assert.Contains(t, output, "\nStopped:")

		game := replay(t, values(output, "Move"))
		checkCount(t, game, strings.Fields(strings.Join(values(output, "Territory"), " ")))
		assert.Regexp(t, `\nResult: `+score+`\n$`, output)
	})
}

// replay checks that the moves are a whole, legal game.
func replay(t *testing.T, moves []string) *goban.Board {
	t.Helper()
	require.Greater(t, len(moves), 20)
	require.True(t, moves[len(moves)-1] == "resign" || slices.Equal(moves[len(moves)-2:], []string{"pass", "pass"}), "the game did not end")
	board, err := goban.NewBoard(goban.Position{Size: goban.Square(9), Komi: 6.5})
	require.NoError(t, err)
	color := goban.Black
	for _, text := range moves {
		move, err := board.Size().ParseMove(color, text)
		require.NoError(t, err)
		if move.Kind != goban.Resign {
			require.NoError(t, board.Play(move))
		}
		color = color.Opponent()
	}
	return board
}

// checkCount compares the printed map with the board, given its dead stones.
func checkCount(t *testing.T, board *goban.Board, printed []string) {
	t.Helper()
	size := board.Size()
	require.Len(t, printed, size.Area())
	var dead []goban.Point
	for i, mark := range printed {
		if mark == "*" && board.At(size.Point(i)) != goban.Empty {
			dead = append(dead, size.Point(i))
		}
	}
	var want []string
	for i, owner := range board.Territory(dead) {
		switch p := size.Point(i); {
		case slices.Contains(dead, p):
			want = append(want, "*")
		case board.At(p) != goban.Empty:
			want = append(want, "+")
		default:
			want = append(want, ".bw"[owner:owner+1])
		}
	}
	assert.Equal(t, want, printed)
}

func TestRevision3(t *testing.T) {
	program := compile(t, "testdata/revision3.pas")
	for _, engine := range []string{kittest.Engine(t, target, "refengine"), cengine.Build(t, target)} {
		assert.Equal(t, "judge: 2 1 80.5 81 1 8 80\nroot: 82 -1 81 TRUE\nvaried: TRUE FALSE\n", run(t, program, target.Path(engine)))
	}
	old := filepath.Join(kittest.Release(t, kittest.LastRelease), "dist", target.String(), "refengine.dll")
	assert.Regexp(t, `^judge: the engine does not support this\nroot: 0\n`, run(t, program, target.Path(old)))
}

func TestMisuse(t *testing.T) {
	probe := kittest.Library(t, target, "./tests/chost/testdata/probe")
	output := run(t, compile(t, "testdata/misuse.pas"),
		target.Path(kittest.Engine(t, target, "refengine")),
		target.Path(ours.Copy(t, probe)),
		target.Path(probe),
		target.Path(kittest.Engine(t, toolchain.WindowsAMD64, "refengine")))
	assert.True(t, strings.HasSuffix(output, "ok traps\ndone\n"), output)
}

func TestReferee(t *testing.T) {
	args := append([]string{target.Path(kittest.Engine(t, target, "refengine"))}, strings.Fields(ours.RefereeGame)...)
	assert.Equal(t, ours.RefereeOutput+"B+78.5\n", run(t, compileExample(t, "referee"), args...))
}
