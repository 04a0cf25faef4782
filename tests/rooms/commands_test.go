//go:build linux

package rooms

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/kittest"
)

func readRecord(t *testing.T, path string) (*sgf.Node, goban.Position) {
	file, err := sgf.ReadFile(path)
	require.NoError(t, err)
	position, err := file.Games[0].Position(sgf.End)
	require.NoError(t, err)
	return file.Games[0], position
}

func TestPersonAgainstGTPProgram(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, "unix:"+filepath.Join(dir, "s"))
	person := s.join(dir, "I9\nE5\nresign\n", "a room", "-", "--as", "b", "--create", "--remove", "--size", "9", "--sgf", "mine.sgf")
	person.await(" 5 . . . . X . . . . 5")
	engine := s.join(dir, "", "a room", "gtp:"+kittest.GNUGo(t)+" --mode gtp --level 1", "--as", "white")
	for _, p := range []*process{engine, person} {
		status, output := p.finish()
		assert.Zero(t, status, "%s", &p.stderr)
		assert.Contains(t, output, "2. White ")
		assert.Contains(t, output, "Result: W+R. Black resigned.")
	}
	assert.Contains(t, person.stderr.String(), `"I9" is not a vertex`)
	_, position := readRecord(t, filepath.Join(dir, "mine.sgf"))
	assert.Len(t, position.Moves, 2)
	s.stop()
	assert.NoFileExists(t, filepath.Join(dir, "s"))
}

func TestInterruptedSeatAndKilledServer(t *testing.T) {
	dir := t.TempDir()
	socket := "unix:" + filepath.Join(dir, "s")
	s := serve(t, socket)
	args := []string{"r", "-", "--as", "B", "--create", "--reconnect", "300ms"}
	seat := s.join(dir, "D4\n", args...)
	seat.await("Waiting for White")
	require.NoError(t, seat.Process.Signal(os.Interrupt))
	status, _ := seat.finish()
	assert.Equal(t, 1, status)
	assert.Contains(t, seat.stderr.String(), "saved in r-B.sgf.\ngke: interrupted")

	seat = s.join(dir, "", args...)
	seat.await("1. Black D4")
	require.NoError(t, s.Process.Kill())
	s.finish()
	status, _ = seat.finish()
	assert.Equal(t, 1, status)
	assert.Contains(t, seat.stderr.String(), "lost the connection")

	s = serve(t, socket) // over the socket file that was left behind
	seat = s.join(dir, "resign\n", args...)
	seat.finish()
	assert.Contains(t, seat.stderr.String(), "the game in r-B.sgf is no longer on the server")
	s.stop()
}

func TestPersonWithAHandicap(t *testing.T) {
	dir, s := t.TempDir(), serve(t, "tcp:127.0.0.1:0")
	black := s.join(dir, "help\nresign\n", "r", "-", "--as", "B", "--create", "--size", "9", "--handicap", "2")
	black.await("Playing Black on 9x9, komi 0.5, Japanese rules, handicap 2.")
	s.join(dir, "E5\n", "r", "-", "--as", "W").finish()
	_, output := black.finish()
	assert.Contains(t, output, " 7 . . . . . . X . . 7\n 6 . . . . . . . . . 6\n 5 . . . . O . . . . 5 <\n")
	assert.Contains(t, output, "   A B C D E F G H J\n           ^\nLast move: White E5\n")
	assert.Contains(t, black.stderr.String(), "There is no column I")
}

func TestFailuresAndWrongUsage(t *testing.T) {
	dir, s := t.TempDir(), serve(t, "tcp:127.0.0.1:0", "--max-rooms", "1")
	s.join(dir, "resign\n", "full", "-", "--as", "B", "--create").finish()
	for _, c := range []struct {
		args, complaint string
		status          int
	}{
		{"r -", `"as" not set`, 2},
		{"r - --as red", "not a color", 2},
		{"r - --as B --size 26", "out of range", 2},
		{"r - --as B --size big", "not a board size", 2},
		{"r - --as B --komi NaN", "--komi", 2},
		{"r - --as B --handicap 1", "--handicap", 2},
		{"r - --as B --create --handicap 10", "2 to 9 stones", 1},
		{"full - --as W --handicap 2", "not 19x19, komi 6.5, Japanese rules, handicap 2", 1},
		{"r - --as B", `no room "r"`, 1},
		{"r - --as B --create", "too many rooms: the limit is 1", 1},
		{"full - --as W --rules chinese", "the room plays 19x19, komi 6.5, Japanese rules", 1},
		{"full missing.dll --as W", "missing.dll", 1},
	} {
		p := s.join(dir, "", strings.Fields(c.args)...)
		status, _ := p.finish()
		assert.Equal(t, c.status, status, c.args)
		assert.Contains(t, p.stderr.String(), c.complaint, c.args)
	}
}
