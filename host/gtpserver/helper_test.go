package gtpserver_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/gtpserver"
)

type thinkFunc func(context.Context, *gkeabi.Job) (gkeabi.Report, error)

func (f thinkFunc) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	return f(ctx, job)
}

// over returns the Config of an engine in memory.
func over(think thinkFunc, features ...gkeabi.Feature) gtpserver.Config {
	return gtpserver.Config{Open: func(context.Context) (*host.Engine, error) {
		return host.New(gkeabi.Descriptor{
			Name: "Stub", Version: "7", MaxSize: 19, Features: features,
			New: func(gkeabi.Env) (gkeabi.Engine, error) { return think, nil },
		})
	}}
}

// optimist plays the first legal point, and is sure that Black leads by 4.
func optimist(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	board, err := goban.NewBoard(job.Position)
	if err != nil {
		return gkeabi.Report{}, err
	}
	report := gkeabi.Report{
		Move: job.Position.Next().Pass(), Score: new(4.0), WinRate: new(0.75), Nodes: 11,
		BestMoves: []gkeabi.Candidate{}, Status: gkeabi.StatusMap(board, nil),
		Labels: []gkeabi.Label{{Text: `a "b`}}, Explanation: "One.\n\nTwo.\n",
	}
	for point := range board.Size().Points() {
		report.Ownership = append(report.Ownership, 0.5)
		if move := job.Position.Next().Play(point); board.Legal(move) && len(report.BestMoves) < 2 {
			report.BestMoves = append(report.BestMoves, gkeabi.Candidate{Move: move, Visits: 5, Score: report.Score, WinRate: report.WinRate})
			report.Move = report.BestMoves[0].Move
		}
	}
	if job.Limits.UntilStopped {
		job.Publish(report)
		<-ctx.Done()
	}
	return report, nil
}

func fullEngine() gtpserver.Config { return over(optimist, gkeabi.Features()...) }

// spy returns an optimist that shows its requests.
func spy() (gtpserver.Config, <-chan gkeabi.Request) {
	requests := make(chan gkeabi.Request, 100)
	return over(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		requests <- job.Request
		return optimist(ctx, job)
	}, gkeabi.Features()...), requests
}

// talk gives a server all its input at once, and returns all its output.
func talk(t testing.TB, config gtpserver.Config, input string) string {
	var out strings.Builder
	require.NoError(t, gtpserver.Serve(t.Context(), strings.NewReader(input), &out, config))
	return out.String()
}

// A session is a running server.
type session struct {
	t   *testing.T
	in  io.Writer
	out *gtp.Reader
}

func start(t *testing.T, config gtpserver.Config) *session {
	commands, in := io.Pipe()
	out, replies := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- gtpserver.Serve(context.Background(), commands, replies, config)
		replies.Close()
		commands.Close()
	}()
	t.Cleanup(func() {
		in.Close()
		_, _ = io.Copy(io.Discard, out)
		assert.NoError(t, <-done)
	})
	return &session{t, in, gtp.NewReader(out)}
}

func (s *session) send(line string) {
	_, err := io.WriteString(s.in, line+"\n")
	require.NoError(s.t, err)
}

func (s *session) line() string {
	line, err := s.out.ReadLine()
	require.NoError(s.t, err)
	return line
}

// ask returns the reply's text, after "? " if it is a failure.
func (s *session) ask(command string) string {
	s.send(command)
	reply, err := s.out.ReadReply(nil)
	require.NoError(s.t, err)
	if reply.Failed {
		return "? " + reply.Text
	}
	return reply.Text
}

// expect goes through lines of "command -> reply". Without an arrow the reply
// must be empty, "|" is a line end, and a final "..." stands for any rest.
func (s *session) expect(script string) {
	s.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		command, want, _ := strings.Cut(strings.TrimSpace(line), " -> ")
		got := strings.ReplaceAll(s.ask(command), "\n", "|")
		if prefix, open := strings.CutSuffix(want, "..."); open && strings.HasPrefix(got, prefix) {
			continue
		}
		assert.Equal(s.t, want, got, command)
	}
}
