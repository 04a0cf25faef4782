package program

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/gtpserver"
)

// A counter knows how many moves it has made.
type counter struct{ moves int }

func (c *counter) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	switch {
	case job.Command == nil:
		c.moves++
		return gkeabi.Report{Move: job.Position.Next().Pass()}, nil
	case job.Command[0] == "my-panic":
		panic("on purpose")
	case len(job.Command) == 1:
		return gkeabi.Report{}, errors.New("count what?")
	}
	return gkeabi.Report{Explanation: fmt.Sprintf("%q\n\n%d of %d", job.Command, c.moves, len(job.Position.Moves))}, nil
}

func talk(t *testing.T, input string, names ...string) ([]string, error) {
	d, commands := withCommands(gkeabi.Serialize(gkeabi.Descriptor{
		Name: "Counter", Commands: names, New: func(gkeabi.Env) (gkeabi.Engine, error) { return new(counter), nil },
	}))
	var out strings.Builder
	err := gtpserver.Serve(t.Context(), strings.NewReader(input), &out, gtpserver.Config{
		Commands: commands, Open: func(context.Context) (*host.Engine, error) { return host.New(d) },
	})
	return strings.Split(out.String(), "\n\n"), err
}

func TestAnEnginesOwnCommands(t *testing.T) {
	replies, err := talk(t, "play B D4\ngenmove W\nMY-COUNT a B\nmy-count\nmy-panic\ngenmove B\nknown_command my-count\ngogui-analyze_commands\n", "my-count", "my-panic")
	require.NoError(t, err)
	assert.Equal(t, "= [\"my-count\" \"a\" \"B\"]\n1 of 2", replies[2])
	assert.Regexp(t, `^\? .*count what\?`, replies[3])
	assert.Regexp(t, `^\? .*panicked.*on purpose`, replies[4])
	assert.Equal(t, []string{"= pass", "= true"}, replies[5:7])
	assert.Contains(t, replies[7], "string/my-count/my-count")
}

func TestCommandsThatCannotBeAdded(t *testing.T) {
	for name, want := range map[string]string{"Play": "is taken", "two words": "not a name", "": "not a name", "7up": "not a name"} {
		_, err := talk(t, "", name)
		assert.ErrorContains(t, err, want, name)
	}
}
