package play

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// A dullard plays on the first empty point, and answers a pass with a pass. By its
// score a move loses as many points as it has rows above it. It holds A1 dead.
type dullard struct{}

func (dullard) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	switch job.Options.Text("mood") {
	case "broken":
		return gkeabi.Report{}, gkeabi.FailureCrash
	case "fickle":
		return gkeabi.Report{Move: job.Position.Next().Play(job.Position.Size.Point(int(job.Seed % 25)))}, nil
	case "slow":
		<-ctx.Done()
	}
	p, board := job.Position, job.Board()
	if job.Kind == gkeabi.KindScore {
		return gkeabi.FinalReport(board, []goban.Point{{Y: p.Size.Height - 1}}), nil
	}
	report := gkeabi.Report{Move: p.Next().Pass(), Score: new(0.0)}
	for _, m := range p.Moves {
		*report.Score -= m.Color.Sign() * float64(m.Point.Y)
	}
	for point := range p.Size.Points() {
		if m := p.Next().Play(point); p.Passes() == 0 && board.Legal(m) {
			report.Move = m
			break
		}
	}
	return report, nil
}

// A table is a server, and a client of it.
type table struct {
	*testing.T
	*Server
	stop func()
}

func newPlayer(t *testing.T) *host.Player {
	player := &host.Player{Retries: 1, Open: func(context.Context) (*host.Engine, error) {
		return host.New(gkeabi.Descriptor{
			Name: "Dullard", MaxSize: 9, Features: []gkeabi.Feature{gkeabi.FeatureScore, gkeabi.FeatureDeadStones, gkeabi.FeatureStop},
			Options: []gkeabi.Option{gkeabi.ChoiceOption("mood", "fine", []string{"fine", "slow", "broken", "fickle"}, "")},
			New:     func(gkeabi.Env) (gkeabi.Engine, error) { return dullard{}, nil },
		}, host.WithoutPinning())
	}}
	t.Cleanup(func() { assert.NoError(t, player.Close()) })
	require.NoError(t, player.Prepare(t.Context()))
	return player
}

func sit(t *testing.T, dir, path string) table {
	session, err := New(newPlayer(t), dir, path, "")
	require.NoError(t, err)
	server, err := Listen(session, 0)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { assert.NoError(t, server.Serve(ctx)) })
	stop := func() { cancel(); serving.Wait() }
	t.Cleanup(stop)
	return table{t, server, stop}
}

func (t table) request(method, url string, body io.Reader, header ...string) (status int, answer string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, body)
	require.NoError(t, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(data)
}

func (t table) look() *view {
	v, _ := t.session.view()
	return v
}

// try posts an action, and returns the reason if it is refused.
func (t table) try(a action) string {
	t.Helper()
	a.Place = t.look().Place
	body, err := json.Marshal(a)
	require.NoError(t, err)
	if status, answer := t.request(http.MethodPost, t.URL()+"action", bytes.NewReader(body)); status != http.StatusOK {
		return answer
	}
	return ""
}

// do posts an action, and waits until the engine has nothing left to do.
func (t table) do(a action) *view {
	t.Helper()
	require.Empty(t, t.try(a))
	require.Eventually(t, func() bool {
		t.session.mu.Lock()
		defer t.session.mu.Unlock()
		return t.session.wanted() == task{} && t.session.running == task{}
	}, time.Minute, time.Millisecond)
	return t.look()
}

// press does actions that have no fields, and clicks vertices.
func (t table) press(words string) (v *view) {
	t.Helper()
	for word := range strings.FieldsSeq(words) {
		size := t.look().Size
		if p, err := (goban.Size{Width: size[0], Height: size[1]}).ParseVertex(word); err == nil {
			v = t.do(action{Do: "click", Point: p})
		} else {
			v = t.do(action{Do: word})
		}
	}
	return v
}

func (t table) begin(s settings) *view {
	s.Size, s.Rules = "5", "japanese"
	return t.do(action{Do: "new", Settings: s})
}

// saved returns the tree of moves in the file, as in "B[cc](W[aa])(W[bb])".
func (t table) saved() string {
	data, err := os.ReadFile(t.session.File())
	require.NoError(t, err)
	file, err := sgf.Parse(data)
	require.NoError(t, err)
	require.Empty(t, file.Warnings)
	var tree func(*sgf.Node) string
	tree = func(n *sgf.Node) (text string) {
		for _, name := range []string{"RE", "B", "W", "AB", "AW", "AE", "PL"} {
			for _, value := range n.Values(name) {
				text += name + "[" + value + "]"
			}
		}
		for _, child := range n.Children {
			if len(n.Children) > 1 {
				text += "(" + tree(child) + ")"
			} else {
				text += tree(child)
			}
		}
		return text
	}
	return tree(file.Games[t.look().Game-1])
}
