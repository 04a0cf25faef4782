package regress

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

const game = "(;SZ[9]RU[Chinese];B[cc];W[gg];B[cg];W[gc])"

// write makes a problem file, beside game.sgf, and returns its path.
func write(t *testing.T, text string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my suite")
	require.NoError(t, os.Mkdir(dir, 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "game.sgf"), []byte(game), 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.tst"), []byte(text), 0o666))
	return filepath.Join(dir, "a.tst")
}

func read(t *testing.T, text string) *Suite {
	t.Helper()
	suite, err := Read(write(t, text))
	require.NoError(t, err)
	return suite
}

func TestProblemsTakeWhatIsUsableOfARecord(t *testing.T) {
	path := write(t, "loadsgf game.sgf\n1 reg_genmove b\n#? [A1]\n")
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), "game.sgf"), []byte("(;GM[2])(;SZ[9];B[cc];W[gg];B[cc])"), 0o666))
	suite, err := Read(path)
	require.NoError(t, err)
	assert.Regexp(t, "taking game 2.*stopping after move 2", fmt.Sprint(suite.Warnings))
	position, err := suite.sections[0].steps[0].load.position()
	require.NoError(t, err)
	assert.Len(t, position.Moves, 2)
}

func TestWhatAnExpectedAnswerAccepts(t *testing.T) {
	for line, c := range map[string]struct{ right, wrong []string }{
		"[D4|E15]":          {[]string{"D4", "e15"}, []string{"D41", "AE15", ""}},
		"[!D4|E5]*":         {[]string{"D41", "PASS"}, []string{"D4", "E5"}},
		"[PASS]":            {[]string{"pass"}, []string{"resign"}},
		"[ 1 ([C-E]4|A1) ]": {[]string{"1 D4"}, []string{"1 F4", "0"}},
		`[W\+3.0] # a note`: {[]string{"W+3", "W+3.0"}, []string{"W+3.5", "B+3"}},
		"[A1.*B2]":          {[]string{"A1\nB2"}, []string{"C3\nA1 B2"}},
		"[D4] # not [E5]":   {[]string{"D4"}, []string{"E5"}},
		"[undecided":        {[]string{"undecided"}, []string{"alive"}},
		"[! B3 | B2]":       {[]string{"B1"}, []string{"B2", "B3"}},
		"[W+6.5|b+R]":       {[]string{"W+6.5", "B+R"}, []string{"B+6.5"}},
		"[1| *0]":           {[]string{"1", "0"}, []string{"2"}},
		"[0]&":              {[]string{"12345"}, nil},
	} {
		p := read(t, "1 ask\n#? "+line).sections[0].steps[0].problem
		for _, answer := range c.right {
			assert.True(t, p.accepts(answer), "%s: %q", line, answer)
		}
		for _, answer := range c.wrong {
			assert.False(t, p.accepts(answer), "%s: %q", line, answer)
		}
	}
}

func TestEachMalformedLineIsNamed(t *testing.T) {
	lines := [][2]string{
		{"#? [D4]", "follows no command"},
		{"1", "problem 1 has no command"},
		{"#? D4", "must be in brackets"},
		{"2 reg_genmove", "want reg_genmove COLOR"},
		{"#? [(D4|E5]", "not a regular expression: missing closing )"},
		{"3 reg_genmove blue", "blue"},
		{"#? [D4] or so", "only * or & may follow"},
		{"#? [D4]", "follows no command"},
		{"? [D4]", "not a GTP command"},
		{"play black I4", "I4"},
		{"#? [a)|(b]", "not a regular expression"},
		{"boardsize five", `"five" is not a size`},
		{"play black A1 1B", `"1B" is not a vertex`},
		{"komi 6,5", `"6,5" is not a number`},
		{"4 restricted_genmove b A1 1B", `"1B" is not a vertex`},
		{"# ? [D4]", "starts with #?"},
		{"5 reg_genmove b #? [D4]", "starts with #?"},
		{"loadsgf", "want loadsgf FILE"},
		{"loadsgf game.sgf A1", "neither a number nor a move"},
	}
	text := ""
	for _, line := range lines {
		text += line[0] + "\n"
	}
	_, err := Read(write(t, text))
	require.Error(t, err)
	faults := strings.Split(err.Error(), "\n")
	require.Len(t, faults, len(lines))
	for i, line := range lines {
		assert.Contains(t, faults[i], fmt.Sprintf("a.tst:%d: ", i+1))
		assert.Contains(t, faults[i], line[1])
	}
	_, err = Read(write(t, "loadsgf game.sgf\n"))
	assert.ErrorContains(t, err, "there is no problem")
}

func TestDoubtfulLinesAreWarnedOf(t *testing.T) {
	suite := read(t, "loadsgf gone.sgf\n1 name\n#? [x\nloadsgf gone.sgf 2\n1 name\n2 name\n3 name\n#? []&\n#4 name\n#? [x]")
	require.Len(t, suite.Warnings, 4)
	for i, want := range []string{"a.tst:1: .*gone.sgf", "a.tst:3: .*no closing bracket", "a.tst:5: .*called 1.2", `a.tst:5: .*any answer passes \(2 such`} {
		assert.Regexp(t, want, suite.Warnings[i])
	}
}

func TestFilesAsPeopleSaveAndNameThem(t *testing.T) {
	const clean = "loadsgf game.sgf 3\n1 reg_genmove black\n#? [D4]*\n"
	path := write(t, "\ufeff"+"LOADSGF .\\game.sgf C3 \r\n\t1\treg_genmove black # why\r\n #?[D4] *")
	list := filepath.Join(filepath.Dir(path), "all.list")
	require.NoError(t, os.WriteFile(list, []byte("# all\na.tst\n"), 0o666))
	suite, err := Read(path, filepath.Dir(path), "@"+list)
	require.NoError(t, err)
	require.Equal(t, 1, suite.Len())
	got, want := suite.sections[0], read(t, clean).sections[0]
	assert.Equal(t, want.steps[1], got.steps[1])
	assert.Equal(t, []any{"a.tst", 3}, []any{got.file, got.steps[0].load.before})

	other := write(t, clean)
	suite, err = Read(path, other)
	require.NoError(t, err)
	assert.Regexp(t, `^\d+/my suite/a.tst$`, suite.sections[1].file, "two files of one name are told apart")

	wide := strings.Join(strings.Split(clean, ""), "\x00")
	for _, text := range []string{"\xff\xfe" + wide + "\x00", "\xfe\xff\x00" + wide} {
		assert.Equal(t, want.steps[1], read(t, text).sections[0].steps[1], "UTF-16: %.4q", text)
	}
}

func TestOnlySettingsReachLaterPositions(t *testing.T) {
	suite := read(t, "boardsize 9\nlevel 1\nplay b A1\nfinal_score\nlevel 1\ndeeper\ndeeper\nlevel 2\n1 level 3\nlevel 1\nboardsize 9\n2 name")
	assert.Equal(t, "[level 1 deeper deeper level 2 level 1]", fmt.Sprint(suite.sections[1].settings))
}

func TestDiagram(t *testing.T) {
	suite := read(t, `loadsgf game.sgf 3
		play black A1
		white B1
		undo
		1 restricted_genmove black E5 E4
		#? [![D-E]5]
		2 genmove white
		3 attack A1`)
	d, err := suite.Diagram(Result{File: "a.tst", Line: 5, Answer: "E5"})
	require.NoError(t, err)
	e5, e4 := goban.Point{X: 4, Y: 4}, goban.Point{X: 4, Y: 5}
	assert.Equal(t, "game.sgf", filepath.Base(d.Record))
	assert.Equal(t, Diagram{d.Position, d.Record, []goban.Point{e5, e4}, []goban.Point{e5}, []goban.Point{{X: 3, Y: 4}, e5}, true}, d)
	assert.Equal(t, []any{3, goban.Black.Play(goban.Point{Y: 8}), goban.Black}, []any{len(d.Position.Moves), d.Position.Moves[2], d.Position.Next()})
	_, err = suite.Diagram(Result{File: "a.tst", Line: 8})
	assert.ErrorContains(t, err, "the position after genmove is not known")
}
