package gofs

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"9fans.net/go/plan9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each file holds the messages of a real kernel, whose shell got all that it
// expected: see tests/rooms/v9fs. The same requests must get the same answers.
func TestLinuxClients(t *testing.T) {
	paths, err := filepath.Glob("testdata/linux-*.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { replay(t, path) })
	}
}

func replay(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	s, wires, early := start(t, Server{}), map[int]wire{}, map[int][]*plan9.Fcall{}
	number := 0
	for line := range bytes.Lines(text) {
		var m struct {
			Connection int
			plan9.Fcall
		}
		require.NoError(t, json.Unmarshal(line, &m))
		if number++; m.Type == plan9.Tversion {
			wires[m.Connection] = wire{t, s.dial()}
		}
		w := wires[m.Connection]
		if isRequest := m.Type%2 == 0; isRequest {
			w.send(m.Fcall)
			continue
		}
		// A blocked read and the write that ends it may be answered in either order.
		replies, sameTag := early[m.Connection], func(r *plan9.Fcall) bool { return r.Tag == m.Tag }
		for !slices.ContainsFunc(replies, sameTag) {
			replies = append(replies, w.receive())
		}
		i := slices.IndexFunc(replies, sameTag)
		require.Equal(t, essence(&m.Fcall), essence(replies[i]), "line %d", number)
		early[m.Connection] = slices.Delete(replies, i, i+1)
	}
}

// essence leaves out times and qids, which a directory's entries have too.
func essence(r *plan9.Fcall) []any {
	var data any = string(r.Data)
	if bytes.Contains(r.Data, []byte{0}) {
		data = len(r.Data)
	}
	return []any{r.Type, r.Ename, r.Count, data}
}

func TestLinuxLeavesPermissionsToTheServer(t *testing.T) {
	s := start(t, Server{})
	s.withRoom("alice")
	conn, err := s.tryAttachTo("bob", linuxTree)
	require.NoError(t, err)
	for name, mode := range map[string]plan9.Perm{"r": plan9.DMDIR | 0o777, "r/B": 0o666} {
		dir, err := conn.Stat(name)
		require.NoError(t, err)
		assert.Equal(t, mode, dir.Mode)
	}
	assert.EqualError(t, conn.write("r/B", "D4"), "Permission denied")
}
