package play

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban/sgf"
)

func openText(t *testing.T, text string, charset sgf.Charset) (d *document, path, warnings string) {
	dir := t.TempDir()
	path = filepath.Join(dir, "game.sgf")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	d, list, err := store(dir).open(path, charset)
	require.NoError(t, err)
	t.Cleanup(d.unlock)
	return d, path, fmt.Sprint(list)
}

func TestTheBoardOpensAtWhatIsUsable(t *testing.T) {
	d, _, warnings := openText(t, "From: Ann\n(;GM[2])(;SZ[5];B[aa];W[bb];B[aa];W[cc])", "")
	assert.Len(t, d.game.Position().Moves, 2)
	assert.Regexp(t, "taking game 2.*stopping after move 2", warnings)
	assert.Regexp(t, "^From: Ann\n", string(d.marshal()))
}

func TestASavedGameWithGuessedTextIsNotWrittenOver(t *testing.T) {
	const text = "(;SZ[5]GKE[{\"version\":1}]PB[Ren\xe9])"
	d, path, warnings := openText(t, text, "")
	assert.NotEqual(t, path, d.file.Path)
	assert.Contains(t, warnings, "--charset")

	d, path, _ = openText(t, text, "latin1")
	assert.Equal(t, []string{path, "René"}, []string{d.file.Path, d.root().Get("PB")})
}

func TestWhatAnotherProgramSavesInTheOpenFileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.sgf")
	board := sit(t, t.TempDir(), path)
	board.begin(settings{Color: "B"})
	board.press("C3")
	const edited = "(;SZ[5]C[my note])"
	require.NoError(t, os.WriteFile(path, []byte(edited), 0o600))
	assert.Contains(t, fmt.Sprint(board.press("D4").Notices), "game-2.sgf")
	board.stop()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, edited, string(data))
	assert.Contains(t, board.saved(), "B[db]")
	info, err := os.Stat(board.session.File())
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
}

func TestASaveThatWasCutShortIsNamed(t *testing.T) {
	d, _, warnings := openText(t, `(;SZ[5]GKE[{"version":1,"contest":{"depth":9}}];B[aa]`, "")
	assert.Nil(t, d.contest)
	assert.Contains(t, warnings, "not played on")
}

func TestARecordSetsNoPath(t *testing.T) {
	path, log := filepath.Join(t.TempDir(), "game.sgf"), filepath.ToSlash(filepath.Join(t.TempDir(), "log"))
	state := `{"version":1,"options":{"engine":"Dullard","values":{"mood":"broken","log_file":"` + log + `"},"unkept":["log_file"\]}}`
	require.NoError(t, os.WriteFile(path, []byte("(;SZ[5]GKE["+state+"])"), 0o600))
	board := sit(t, t.TempDir(), path)
	assert.Contains(t, fmt.Sprint(board.look().Notices), "another log_file")
	values := map[string]string{}
	for _, option := range board.press("dismiss").Options {
		values[option.Name] = *option.Value
	}
	assert.Subset(t, values, map[string]string{"mood": "broken", "log_file": ""})
}

func TestALongGameIsListedWithItsPlayers(t *testing.T) {
	dir := t.TempDir()
	text := "(;PB[Åsa]PW[Bo]RE[W+R];B[aa]C[" + strings.Repeat(`é\]`, 9000) + "])"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "long.sgf"), []byte(text), 0o600))
	assert.Equal(t, heading{Players: "Åsa – Bo", Result: "W+R"}, store(dir).described()[0].heading)
}

func TestADamagedCopyDoesNotBarItsRecord(t *testing.T) {
	board, record := sit(t, t.TempDir(), ""), []byte("(;SZ[5];B[aa])")
	require.NoError(t, board.session.upload("a.sgf", record))
	damaged := board.session.File()
	board.begin(settings{})
	require.NoError(t, os.WriteFile(damaged, []byte("(;B[a"), 0o600))
	require.NoError(t, board.session.upload("a.sgf", record))
	assert.NotEqual(t, damaged, board.session.File())
	assert.Contains(t, fmt.Sprint(board.look().Notices), "earlier work cannot be opened")
}
