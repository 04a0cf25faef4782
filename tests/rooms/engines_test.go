//go:build linux

package rooms

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"9fans.net/go/plan9"
	"9fans.net/go/plan9/client"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// spectate reads a game as it is played, until its room is removed.
func spectate(black, white *client.Fid) (moves []string) {
	buf := make([]byte, 64)
	for next, other := black, white; ; next, other = other, next {
		n, err := next.Read(buf)
		if err != nil {
			return append(moves, err.Error())
		}
		moves = append(moves, strings.TrimSpace(string(buf[:n])))
	}
}

// Two 32-bit DLLs play a whole game, in which one seat is killed and comes back.
func TestReferenceEngineAgainstGNUGo(t *testing.T) {
	reference := kittest.Engine(t, toolchain.Windows386, "refengine")
	gnugo := kittest.Engine(t, toolchain.Windows386, "gnulink")
	dir, s := t.TempDir(), serve(t, "tcp:127.0.0.1:0")
	seatAlice := func() *process {
		return s.join(dir, "", "game", reference, "--as", "B", "--user", "alice", "--create", "--invite", "bob",
			"--size", "9", "--komi", "5.5", "--nodes", "300", "--threads", "1", "--seed", "1")
	}
	alice := seatAlice()
	alice.await("Playing Black on 9x9, komi 5.5")
	carol := s.attach("carol")
	black, white := s.open(carol, "game/B", plan9.OREAD), s.open(carol, "game/W", plan9.OREAD)
	watched := make(chan []string, 1)
	go func() { watched <- spectate(black, white) }()
	bob := s.join(dir, "", "game", gnugo, "--as", "W", "--user", "bob", "-o", "level=1", "--json")

	alice.await("10. White")
	require.NoError(t, alice.Process.Kill())
	alice.finish()
	alice = seatAlice()
	status, _ := alice.finish()
	require.Zero(t, status, "%s", &alice.stderr)
	var end struct{ Result, SGF string }
	require.NoError(t, json.Unmarshal([]byte(bob.await(`"event":"result"`)), &end))
	status, _ = bob.finish()
	require.Zero(t, status, "%s", &bob.stderr)
	require.NoError(t, s.attach("alice").Remove("game"))

	byBlack, position := readRecord(t, filepath.Join(dir, "game-B.sgf"))
	byWhite, same := readRecord(t, filepath.Join(dir, end.SGF))
	assert.Equal(t, position, same)
	assert.Equal(t, 5.5, same.Komi)
	assert.Equal(t, end.Result, byWhite.Get("RE"))
	assert.Regexp(t, `^([BW]\+(R|\d+\.5)?|\?)$`, end.Result)
	assert.Equal(t, end.Result, byBlack.Get("RE"))
	assert.Contains(t, byWhite.Get("PW"), "bob (GNU Go")
	t.Logf("%d moves; Black has %s, White %s", len(position.Moves), byBlack.Get("RE"), end.Result)

	var want []string
	for _, m := range position.Moves {
		want = append(want, position.Size.MoveName(m))
	}
	if position.Passes() < 2 {
		want = append(want, "resign")
	}
	assert.Equal(t, append(want, io.EOF.Error()), <-watched)
	s.stop()
}
