package gnugo

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
)

// A peer is Debian's gnugo, following one game.
type peer struct {
	t    testing.TB
	cmd  *exec.Cmd
	in   io.WriteCloser
	out  *bufio.Reader
	held goban.Position
}

func newPeer(t testing.TB, args ...string) *peer {
	t.Helper()
	p := &peer{t: t, cmd: exec.Command(kittest.GNUGo(t), append(args, "--mode", "gtp")...)}
	var err error
	p.in, err = p.cmd.StdinPipe()
	require.NoError(t, err)
	out, err := p.cmd.StdoutPipe()
	require.NoError(t, err)
	p.out = bufio.NewReader(out)
	require.NoError(t, p.cmd.Start())
	t.Cleanup(p.close)
	return p
}

func (p *peer) close() {
	_ = p.in.Close()
	_ = p.cmd.Wait() // a second call only complains
}

func (p *peer) send(format string, args ...any) string {
	p.t.Helper()
	_, err := fmt.Fprintf(p.in, format+"\n", args...)
	require.NoError(p.t, err)
	var reply string
	for !strings.HasSuffix(reply, "\n\n") {
		line, err := p.out.ReadString('\n')
		require.NoError(p.t, err)
		reply += line
	}
	require.Equal(p.t, "=", reply[:1], "%s: %s", fmt.Sprintf(format, args...), reply)
	return strings.TrimSpace(reply[1:])
}

// follow plays on to a position. Its only setup may be handicap stones.
func (p *peer) follow(position goban.Position) {
	p.t.Helper()
	change := position.Since(p.held)
	if change.Restart {
		p.send("boardsize %d", position.Size.Width)
		p.send("komi %g", position.Komi)
	}
	var handicap []string
	for _, m := range change.Play {
		if m.Kind == goban.Setup {
			handicap = append(handicap, position.Size.MoveName(m))
		}
	}
	if handicap != nil {
		p.send("set_free_handicap %s", strings.Join(handicap, " "))
	}
	for _, m := range change.Play[len(handicap):] {
		p.send("play %v %s", m.Color, position.Size.MoveName(m))
	}
	p.held = position
}

// A verdict is a move, and how many moves GNU Go tried on its way there. Equal
// counts show that two searches were the same, not only their results.
type verdict struct {
	Move  string
	Nodes int64
}

// ask sends genmove, whose move it takes back, or reg_genmove.
func (p *peer) ask(command string, position goban.Position) verdict {
	p.t.Helper()
	p.follow(position)
	p.send("reset_trymove_counter")
	move := strings.ToUpper(p.send("%s %v", command, position.Next()))
	nodes, err := strconv.ParseInt(p.send("get_trymove_counter"), 10, 64)
	require.NoError(p.t, err)
	if command == "genmove" && move != "RESIGN" {
		p.send("undo")
	}
	return verdict{move, nodes}
}
