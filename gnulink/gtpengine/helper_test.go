package gtpengine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const puppetPackage = "./gnulink/gtpengine/internal/puppet"

// A link is the engine over some program.
type link struct {
	*host.Engine
	t          testing.TB
	transcript string
	heard      int // bytes of the transcript that sent has returned
}

func open(t testing.TB, command string) *link {
	engine, err := host.New(gtpengine.Descriptor())
	require.NoError(t, err)
	t.Cleanup(func() { engine.Close() })
	require.NoError(t, engine.SetOption("command", command))
	return &link{Engine: engine, t: t}
}

// puppet links to a program that answers by the rules, and else always passes.
func puppet(t testing.TB, rules ...string) *link {
	transcript := filepath.Join(t.TempDir(), "what was sent")
	l := open(t, quote(kittest.Program(t, toolchain.LinuxAMD64, puppetPackage), transcript)+" "+quote(append(rules, "genmove=pass")...))
	l.transcript = transcript
	l.run(gkeabi.Request{Kind: gkeabi.KindPrepare})
	l.sent()
	return l
}

func quote(words ...string) string { return `"` + strings.Join(words, `" "`) + `"` }

func (l *link) run(request gkeabi.Request) host.Result {
	l.t.Helper()
	result, err := l.Run(l.t.Context(), request, nil)
	require.NoError(l.t, err)
	return result
}

func (l *link) fail(request gkeabi.Request) error {
	l.t.Helper()
	_, err := l.Run(l.t.Context(), request, nil)
	require.ErrorIs(l.t, err, host.ErrFailed)
	return err
}

// sent returns the commands since its last call, with ";" between them.
func (l *link) sent() string {
	data, err := os.ReadFile(l.transcript)
	require.NoError(l.t, err)
	data, l.heard = data[l.heard:], len(data)
	return strings.ReplaceAll(strings.TrimSpace(string(data)), "\n", "; ")
}

// move asks for a move, and returns the commands that this took.
func (l *link) move(position goban.Position) string {
	l.t.Helper()
	l.run(moveIn(position))
	return l.sent()
}

func moveIn(position goban.Position) gkeabi.Request {
	return gkeabi.Request{Kind: gkeabi.KindMove, Position: position}
}

// game reads a 9x9 game such as "B:E5 W:pass", where "+B:C3" is a setup stone.
func game(steps string) goban.Position {
	position := goban.Position{Size: goban.Square(9), Komi: 6.5}
	for _, step := range strings.Fields(steps) {
		name, vertex, _ := strings.Cut(strings.TrimPrefix(step, "+"), ":")
		color, _ := goban.ParseColor(name) // anything else clears a point
		move, err := position.Size.ParseMove(color, vertex)
		if err != nil {
			panic(err)
		}
		if step[0] == '+' {
			move.Kind = goban.Setup
		}
		position.Moves = append(position.Moves, move)
	}
	return position
}
