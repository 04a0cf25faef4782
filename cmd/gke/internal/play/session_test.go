package play

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

func TestAGameIsSavedAfterEachStep(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	table.begin(settings{Color: "B", Komi: 0.5})
	for _, step := range []struct{ press, status, saved string }{
		{"A1", "Your move", "B[ae]W[aa]"},
		{"C3 undo", "Your move", "B[ae]W[aa]"},
		{"resign", "White wins by resignation", "RE[W+R]B[ae]W[aa]"},
		{"E5", "Variation. White to play", "RE[W+R]B[ae]W[aa]()(B[ea])"},
		{"undo undo pass", "Counting", "B[ae]W[aa]B[]W[]"},
		{"accept", "White wins by 25.5", "RE[W+25.5]B[ae]W[aa]B[]W[]"},
		{"undo pass A1 accept", "White wins by 0.5", "RE[W+0.5]B[ae]W[aa]B[]W[]"},
	} {
		assert.Equal(t, step.status, table.press(step.press).Status, step.press)
		assert.Equal(t, step.saved, table.saved(), step.press)
	}
	table.begin(settings{Color: "W"})
	assert.Equal(t, "B[aa]", table.saved())
	assert.Len(t, table.session.store.list(), 2, "the finished game is kept")
}

func TestGamesDifferUnlessTheyAreSeeded(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	table.do(action{Do: "options", Options: map[string]string{"mood": "fickle"}})
	for _, vary := range []bool{false, true} {
		table.session.update(func() { table.session.Vary = vary })
		games := map[string]bool{}
		for range 8 {
			table.begin(settings{Color: "W"})
			games[table.saved()] = true
		}
		assert.Equal(t, vary, len(games) > 1)
	}
}

func TestTheGameStaysTheMainLine(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	table.begin(settings{Color: "B"})
	table.press("C3")
	table.do(action{Do: "step", N: -2})
	assert.True(t, table.press("D4 D3").Can["back"])
	assert.Equal(t, "(B[cc]W[aa])(B[db]W[dc])", table.saved())
	table.press("back undo D4")
	assert.Equal(t, "B[db](W[aa])(W[dc])", table.saved())
	assert.Contains(t, table.try(action{Do: "click"}), "A5 is on a stone")
}

func TestTheEngineThinksWhileTheBoardIsWalked(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	table.begin(settings{Color: "B"})
	table.do(action{Do: "options", Options: map[string]string{"mood": "slow"}})
	require.Empty(t, table.try(action{Do: "click", Point: goban.Point{X: 2, Y: 2}}))
	assert.Contains(t, table.try(action{Do: "pass"}), "not your turn")
	require.Empty(t, table.try(action{Do: "step", N: -1}))
	v := table.do(action{Do: "options", Options: map[string]string{"mood": "fine"}})
	assert.Equal(t, [2]int{0, 2}, [2]int{v.Number, v.Moves})
	assert.Contains(t, table.try(action{Do: "options", Options: map[string]string{"mood": "odd"}}), "odd")
}

func TestAFailureIsShownAndTheGameGoesOn(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	table.do(action{Do: "options", Options: map[string]string{"mood": "broken"}})
	v := table.press("C3")
	assert.True(t, v.Can["retry"])
	assert.Len(t, v.Notices, 2, "the restart, and the second failure")
	assert.NotEmpty(t, table.press("retry").Notices)
	assert.Equal(t, 2, table.do(action{Do: "options", Options: map[string]string{"mood": "fine"}}).Number)
}

func TestTheClockRunsOnlyWhileAPageIsOpen(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	v := table.begin(settings{Color: "B", Clock: "20ms"})
	assert.Equal(t, &clockView{Main: 0.02}, v.Players[0].Clock)
	table.session.watch(+1)
	require.Eventually(t, func() bool { return table.look().Status == "White wins on time" }, time.Minute, time.Millisecond)
	table.session.watch(-1)
	assert.Equal(t, "RE[W+T]", table.saved())
	assert.Equal(t, "Your move", table.press("undo").Status)
}

func TestAGameGoesOnAsItWasSaved(t *testing.T) {
	dir, path := t.TempDir(), filepath.Join(t.TempDir(), "mine.sgf")
	first := sit(t, dir, path)
	first.begin(settings{Color: "W", Clock: "1h+5s"})
	before := first.press("A1 pass A1")
	assert.Equal(t, path, before.File)
	_, err := New(newPlayer(t), dir, path, "")
	assert.ErrorContains(t, err, "open in another gke play")

	killed := filepath.Join(t.TempDir(), "killed.sgf")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(killed, data, 0o600))
	after := sit(t, dir, killed).look()
	assert.Equal(t, before.Board, after.Board)
	assert.Equal(t, before.Count, after.Count)
	assert.Equal(t, before.Players, after.Players)
}

func TestARecordFromElsewhereIsNotChanged(t *testing.T) {
	const text = "(;SZ[5]GN[first])\n(;SZ[5]RE[B+R]GKE[{\"version\":99}];B[cc])"
	dir, path := t.TempDir(), filepath.Join(t.TempDir(), "theirs.sgf")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	first := sit(t, dir, path)
	first.press("A1")
	first.do(action{Do: "stone", Color: "White"})
	first.do(action{Do: "stone", Color: "Black", Point: goban.Point{X: 2, Y: 2}})
	before := first.press("turn")
	assert.Equal(t, "RE[B+R]B[cc]()(W[ae]AW[aa]AE[cc]PL[W])", first.saved())
	first.stop()

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, text, string(data))
	for _, path := range []string{path, ""} {
		again := sit(t, dir, path)
		assert.Equal(t, before.Board, again.look().Board)
		assert.Equal(t, 2, again.look().Games)
		again.stop()
	}
}

func TestASavedStateThatDoesNotFitIsLeftOut(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	for _, state := range []string{
		`"depth":9,"turns":{"0":7}`, `"contest":{"depth":9}`, `"contest":{"engine":7}`, `"contest":{"clocks":{"1":{}}}`,
		`"contest":{"depth":2,"count":{"dead":[{"X":99,"Y":-1}\]}},"depth":2`,
	} {
		status, answer := table.request(http.MethodPost, table.URL()+"upload", strings.NewReader(`(;SZ[5]GKE[{"version":1,`+state+`}];B[];W[])`))
		assert.Equal(t, http.StatusOK, status, answer)
	}
}

func TestAReviewFindsMistakesAlsoInWhatIsTried(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	require.NoError(t, table.session.upload("a.sgf", []byte("(;SZ[9];B[aa];W[be];B[cb];W[dh])")))
	table.do(action{Do: "move"})
	assert.Equal(t, []int{4, 2}, table.press("review").Review.Players[1].Worst)
	for _, number := range []int{2, 4} {
		assert.Equal(t, number, table.do(action{Do: "mistake", N: 1}).Number)
	}
	assert.Contains(t, table.try(action{Do: "mistake", N: 1}), "no further mistake")
	v := table.do(action{Do: "mistake", N: -1})
	assert.Equal(t, "White loses 4.0 points. The engine's choice was B9.", v.Review.Verdict)
	assert.Contains(t, v.Board, `class="missed"`)
	assert.Equal(t, "Black loses 8.0 points. The engine's choice was B9.", table.press("J1").Review.Verdict)
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	address := table.listener.Addr().String()
	assert.True(t, strings.HasPrefix(address, "127.0.0.1:"))
	for _, c := range []struct {
		url    string
		header []string
	}{
		{"http://" + address + "/action", nil},
		{strings.TrimSuffix(table.URL(), "/") + "x/action", nil},
		{table.URL() + "action", []string{"Host", "board.example"}},
		{table.URL() + "action", []string{"Origin", "http://board.example"}},
		{table.URL() + "action", []string{"Origin", "http://127.0.0.1:1"}},
		{table.URL() + "action", []string{"Origin", "null"}},
	} {
		status, _ := table.request(http.MethodPost, c.url, strings.NewReader(`{"do":"resign"}`), c.header...)
		assert.Equal(t, http.StatusForbidden, status, c)
	}
	assert.Equal(t, "Your move", table.look().Status)
	status, _ := table.request(http.MethodPost, table.URL()+"action", strings.NewReader(`{"do":"resign"}`), "Origin", "http://"+address)
	assert.Equal(t, http.StatusOK, status)
}

func TestBadInputIsNamedAndChangesNothing(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	before := table.press("C3")
	for want, a := range map[string]action{
		"no action":      {Do: "dance"},
		"off the board":  {Do: "click", Point: goban.Point{X: -1}},
		"no saved game":  {Do: "saved", Name: "../x.sgf"},
		"no game 2":      {Do: "game", N: 2},
		"19x19":          {Do: "new", Settings: settings{Size: "19", Rules: "aga", Color: "B"}},
		"is not a clock": {Do: "new", Settings: settings{Size: "9", Rules: "aga", Clock: "soon"}},
	} {
		assert.Contains(t, table.try(a), want)
	}
	for want, body := range map[string]io.Reader{
		"limit of 32 MiB":   io.MultiReader(strings.NewReader(strings.Repeat(" ", sgf.MaxFileSize+1))),
		"other than Go":     strings.NewReader("(;GM[3])"),
		"AB[zz] after move": strings.NewReader("(;AB[zz])"),
	} {
		_, answer := table.request(http.MethodPost, table.URL()+"upload", body)
		assert.Contains(t, answer, want)
	}
	assert.Equal(t, before.Board, table.look().Board)
	assert.ErrorIs(t, table.session.do(action{Do: "click", Place: before.Place - 1}), errStale)
}

func TestRedoPutsBackMovesClocksAndResult(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	table.begin(settings{Color: "B", Clock: "1m+1h"})
	start := table.look()
	end, saved := table.press("A1 pass accept"), table.saved()
	assert.Equal(t, start.Players, table.press("undo undo").Players)
	again := table.press("redo redo")
	assert.Equal(t, []any{end.Status, end.Players, saved}, []any{again.Status, again.Players, table.saved()})
	assert.False(t, table.press("undo C3").Can["redo"])
}

func TestSetUpSparesTheMovesThatWereTried(t *testing.T) {
	table := sit(t, t.TempDir(), "")
	require.NoError(t, table.session.upload("a.sgf", []byte("(;SZ[5]AB[aa:ba]PL[B])")))
	table.press("C3")
	table.do(action{Do: "move"})
	table.do(action{Do: "stone", Color: "Black"})
	assert.Equal(t, "AB[ba]AE[aa]PL[B]B[cc]", table.saved())
	table.do(action{Do: "stone", Color: "White", Point: goban.Point{X: 2, Y: 2}})
	assert.Equal(t, "AB[ba]AE[aa]PL[B](B[cc])(AW[cc])", table.saved())
}
