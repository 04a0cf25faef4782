package sgf

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
)

// The outside records come from SabakiHQ/sgf.
func TestOutsideRecords(t *testing.T) {
	read := func(name string) *Node {
		file, err := ReadFile(kittest.Shared(t, "sgf/"+name+".sgf"))
		require.NoError(t, err)
		assert.Equal(t, file.Garbled, file.Warnings != nil, name)
		requireRoundTrip(t, file.Games...)
		_, err = file.Games[0].Position(End)
		require.NoError(t, err)
		return file.Games[0]
	}
	for name, black := range map[string]string{"chinese": "古力", "japanese": "井山 裕太", "korean": "이세돌"} {
		assert.Equal(t, black, read(name).Get("PB"))
	}
	assert.Contains(t, read("no-ca").Get("C"), "【第三型】")
	marked := read("utf8bom")
	assert.Greater(t, marked.Moves(), 60)
	assert.Equal(t, outline(marked), outline(read("utf16le")))
}

// Every record that GNU Go tests itself on loads, survives writing, and ends
// in the stones that GNU Go's own reader finds.
func TestGNUGoRegressionRecords(t *testing.T) {
	source, err := gnugo.Source(t.Context())
	require.NoError(t, err)
	dir := filepath.Join(source, "regression")

	var loaded, guessed int
	var names []string
	var ours [][]string
	var commands strings.Builder
	remarks := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".sgf" {
			return err
		}
		file, err := ReadFile(filepath.Join(dir, name))
		if err != nil {
			remarks[name] = strings.TrimPrefix(err.Error(), filepath.Join(dir, name))
			return nil
		}
		if file.Garbled {
			guessed++
		} else if file.Warnings != nil {
			remarks[name] = fmt.Sprint(file.Warnings)
		}
		requireRoundTrip(t, file.Games...)
		position, err := file.Games[0].Position(End)
		require.NoError(t, err, name)
		if loaded++; slices.ContainsFunc(position.Moves, func(m goban.Move) bool { return m.Color == goban.Empty }) {
			return nil // GNU Go ignores AE, so here it is no witness
		}
		names, ours = append(names, name), append(ours, stones(t, position))
		fmt.Fprintf(&commands, "loadsgf %s\nlist_stones black\nlist_stones white\n", name)
		return nil
	}))
	assert.Equal(t, 1757, loaded)
	assert.Equal(t, 5, guessed)
	assert.Equal(t, 1751, len(names))
	assert.Equal(t, map[string]string{
		"games/pending/nightmare.sgf": ": the file is empty",
		"games/buzco1.sgf":            "[line 42, column 48: a second move in one node was given a node of its own]",
		"games/owl42.sgf":             `[line 1, column 1: this "(" is never closed: the file may be cut short]`,
	}, remarks)

	cmd := exec.CommandContext(t.Context(), kittest.GNUGo(t), "--mode", "gtp")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(commands.String())
	output, err := cmd.Output()
	require.NoError(t, err)
	replies := strings.Split(strings.TrimSpace(string(output)), "\n\n")
	require.Len(t, replies, 3*len(names))
	for i, name := range names {
		theirs := []string{strings.TrimSpace(replies[3*i+1][1:]), strings.TrimSpace(replies[3*i+2][1:])}
		assert.Equal(t, theirs, ours[i], "%s: loadsgf said %s", name, replies[3*i])
	}
}

// stones lists the black stones and the white ones, as list_stones does.
func stones(t *testing.T, p goban.Position) []string {
	board, err := goban.NewBoard(p)
	require.NoError(t, err)
	vertices := map[goban.Color][]string{}
	for point := range p.Size.Points() {
		vertices[board.At(point)] = append(vertices[board.At(point)], p.Size.Vertex(point))
	}
	return []string{strings.Join(vertices[goban.Black], " "), strings.Join(vertices[goban.White], " ")}
}
