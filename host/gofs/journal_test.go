package gofs

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"testing"

	"9fans.net/go/plan9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRoomsOutlastTheServer(t *testing.T) {
	server := Server{Dir: filepath.Join(t.TempDir(), "new", "rooms")}
	s := start(t, server)
	alice := s.withRoom("alice")
	fid, err := alice.Create("r/terms", plan9.OWRITE, 0o444)
	require.NoError(t, err)
	_, err = fid.Write([]byte("chess"))
	require.NoError(t, err)
	require.NoError(t, alice.invite("r/W", "bob"))
	alice.play("\x00any\n\"bytes\xff")
	for _, name := range []string{"CON:碁", "removed"} {
		require.NoError(t, alice.mkdir(name))
	}
	require.NoError(t, alice.write("CON:碁/result", "Void"))
	require.NoError(t, alice.Remove("removed"))
	stats := func(u user) (all []*plan9.Dir) {
		for _, name := range []string{"r", "r/B", "r/W", "r/terms", "CON:碁/result"} {
			dir, err := u.Stat(name)
			require.NoError(t, err)
			all = append(all, dir)
		}
		return all
	}
	before := stats(alice)
	assert.ErrorContains(t, serveFor(t, server), "another server is using")
	s.stop()

	server.MaxRooms = 1
	s = start(t, server)
	alice = s.attach("alice")
	assert.Equal(t, []string{"CON:碁", "r"}, alice.list("/"), "a lower limit loses nothing")
	assert.Equal(t, before, stats(alice))
	assert.Equal(t, "\x00any\n\"bytes\xff", read(alice.open("r/B", plan9.OREAD)))
	assert.ErrorContains(t, alice.write("r/B", "again"), "not your turn")
	assert.NoError(t, s.attach("bob").write("r/W", "answer"))
}

// serveFor returns why a server does not start.
func serveFor(t *testing.T, server Server) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	listener.Close()
	return server.Serve(t.Context(), listener)
}

// Format 1, as it must be read by every later release.
const (
	storedHeader = `{"format":1,"id":800,"room":"r","creator":"alice","time":1798216000}` + "\n"
	storedGame   = storedHeader + `{"file":"W","user":"alice","invite":"bob","time":1798216001}
{"file":"B","user":"alice","text":"D4\n","time":1798216002}
`
	storedAnswer = `{"file":"W","user":"bob","bytes":"/w==","time":1798216003}`
)

func stored(t *testing.T, text string) (Server, string) {
	path := filepath.Join(t.TempDir(), "800"+journalSuffix)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return Server{Dir: filepath.Dir(path)}, path
}

func TestAWriteThatWasCutShortNeverHappened(t *testing.T) {
	for _, length := range []int{0, 1, 30, len(storedAnswer) - 1} {
		server, _ := stored(t, storedGame+storedAnswer[:length])
		s := start(t, server)
		require.NoError(t, s.attach("bob").write("r/W", "a"))
		s.stop()
		assert.Equal(t, "a", read(start(t, server).attach("carol").open("r/W", plan9.OREAD)))
	}
}

func TestAJournalFromAnEditor(t *testing.T) {
	server, _ := stored(t, "\uFEFF"+string(bytes.ReplaceAll([]byte(storedGame), []byte("\n"), []byte(" \r\n\r\n")))+storedAnswer)
	s := start(t, server)
	require.NoError(t, s.attach("alice").write("r/B", "C3"))
	s.stop()
	carol := start(t, server).attach("carol")
	black := carol.open("r/B", plan9.OREAD)
	assert.Equal(t, []string{"D4\n", "\xff", "C3"}, []string{read(black), read(carol.open("r/W", plan9.OREAD)), read(black)})
}

func TestADamagedJournalIsNamedAndKept(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "is empty",
		`{"format":2,"id":"x"}`:             "line 1: written by a newer gke, in format 2",
		"{}":                                "line 1: it is not a room's header",
		storedHeader + "{\n" + storedAnswer: "line 2: unexpected end",
		storedGame + `{"file":"X"}`:         `line 4: a room has no file "X"`,
	} {
		server, path := stored(t, text)
		err := serveFor(t, server)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, path)
		kept, _ := os.ReadFile(path)
		assert.Equal(t, text, string(kept))
	}
}

func TestAMoveThatCannotBeSavedIsRefused(t *testing.T) {
	server, path := stored(t, storedGame)
	bob := start(t, server).attach("bob")
	require.NoError(t, os.Rename(path, path+".away"))
	err := bob.write("r/W", "lost")
	require.ErrorContains(t, err, "not saved")
	assert.NotContains(t, err.Error(), server.Dir)
	require.NoError(t, os.Rename(path+".away", path))
	require.NoError(t, bob.write("r/W", "kept"))
	assert.Equal(t, "kept", read(bob.open("r/W", plan9.OREAD)))
}
