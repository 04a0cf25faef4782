package seat_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

func TestBothSeatsRecordOneResult(t *testing.T) {
	// Bob counts W+24.5.
	for score, want := range map[float64][2]string{
		-24.5: {"W+24.5", "^Counted by"},
		-3:    {"W+", `^The margin is disputed: .*W\+3 Counted by alice`},
		3:     {"?", `^The result is disputed: .*W\+24.5 Counted by bob`},
	} {
		c := newClub(t)
		player := answering(t, gkeabi.Report{Move: goban.Black.Pass(), Score: &score})
		alice := c.begin(c.alice, player, 0)
		ends := []outcome{c.play(c.bob, typing("C3", "pass", "")), <-alice}
		for _, end := range append(ends, c.play(c.alice, player)) { // and so does one that comes back
			require.NoError(t, end.err)
			assert.Equal(t, want[0], end.Result)
			assert.Equal(t, want[0], c.record(end.Record).Get("RE"))
			assert.Regexp(t, want[1], end.Remark)
		}
		c.stop()
	}
}

func TestASeatDoesNotWaitForOneThatHasLeft(t *testing.T) {
	c := newClub(t)
	alice := c.begin(c.alice, typing("C3", "pass", ""), 0)
	assert.ErrorContains(t, c.play(c.bob, typing("pass")).err, "input ended")
	end := <-alice
	require.NoError(t, end.err)
	assert.Equal(t, "B+23.5", end.Result)
}

func TestNotesInASavedGameAreKept(t *testing.T) {
	c := newClub(t)
	alice := c.begin(c.alice, typing("C3"), 1)
	info, err := os.Stat("r-B.sgf")
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
	const noted = "(;GN[r]SZ[5]KM[0.5];B[cc]C[my note])"
	require.NoError(t, os.WriteFile("r-B.sgf", []byte(noted), 0o600))
	c.write("bob", "r/W", "resign")
	for _, end := range []outcome{<-alice, c.play(c.alice, typing())} {
		assert.Equal(t, "r-B-2.sgf", end.Record)
		assert.Equal(t, "my note", c.record("r-B.sgf").Last().Get("C"))
	}
}
