package seat_test

import (
	"io"
	"testing"
	"time"

	"9fans.net/go/plan9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/host/gofs"
	"github.com/gkekit/gkekit/host/gofs/seat"
)

func TestSeatsOutlastARestart(t *testing.T) {
	c := newClub(t)
	c.restart(gofs.Server{Dir: "rooms"})
	c.alice.Reconnect, c.bob.Reconnect = time.Minute, time.Minute
	keyboard, keys := io.Pipe()
	alice := c.begin(c.alice, typing("C3", "resign"), 1)
	bob := c.begin(c.bob, seat.Person(keyboard, io.Discard), 1)
	c.restart(gofs.Server{Dir: "rooms"})
	_, err := io.WriteString(keys, "D4\n") // once, though the first try to send it fails
	require.NoError(t, err)
	for _, end := range []outcome{<-alice, <-bob} {
		require.NoError(t, end.err)
		assert.Equal(t, "W+R", end.Result)
		assert.Equal(t, 2, c.record(end.Record).Moves())
	}
}

func TestASeatSaysThatItsGameIsGone(t *testing.T) {
	c := newClub(t)
	c.alice.Reconnect = time.Minute
	alice := c.begin(c.alice, typing("C3"), 1)
	c.play(c.bob, typing())
	c.restart(gofs.Server{})
	assert.ErrorContains(t, (<-alice).err, "the game is gone")
	assert.ErrorContains(t, c.play(c.bob, typing()).err, "the game in r-W.sgf cannot go on")

	var warnings []string
	c.alice.Warn = func(message string) { warnings = append(warnings, message) }
	c.play(c.alice, typing())
	c.play(c.alice, typing())
	assert.Equal(t, []string{"the game in r-B.sgf is no longer on the server, and this is a new one"}, warnings)
}

func TestANewRoomOfTheSameNameIsAnotherGame(t *testing.T) {
	c := newClub(t)
	c.restart(gofs.Server{Dir: "other"})
	_, err := c.files("alice").Create("r", plan9.OREAD, plan9.DMDIR)
	require.NoError(t, err)
	time.Sleep(2 * time.Millisecond) // rooms are numbered by the clock
	c.restart(gofs.Server{})
	c.alice.Reconnect = time.Minute
	alice := c.begin(c.alice, typing("C3"), 1)
	c.restart(gofs.Server{Dir: "other"})
	assert.ErrorContains(t, (<-alice).err, "the game is gone")
}

func TestTheOpponentEndsTheGame(t *testing.T) {
	c := newClub(t)
	alice := c.begin(c.alice, typing("C3"), 1)
	c.write("bob", "r/result", "Void\x1b\n")
	end := <-alice
	assert.ErrorContains(t, end.err, `with the result "Void\x1b"`)
	assert.Empty(t, end.Result, "one side's word is no result")
}
