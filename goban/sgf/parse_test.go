package sgf

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// outline writes a tree on one line, without the writer, and without CA.
func outline(games ...*Node) string {
	var out strings.Builder
	var walk func(n *Node)
	walk = func(n *Node) {
		out.WriteString(";")
		for _, p := range n.props {
			if p.name != "CA" {
				out.WriteString(p.name + "[" + strings.Join(p.values, "][") + "]")
			}
		}
		if len(n.Children) == 1 {
			walk(n.Children[0])
			return
		}
		for _, child := range n.Children {
			out.WriteString("(")
			walk(child)
			out.WriteString(")")
		}
	}
	for _, game := range games {
		out.WriteString("(")
		walk(game)
		out.WriteString(")")
	}
	return out.String()
}

func mustParse(t testing.TB, text string) *File {
	t.Helper()
	file, err := Parse([]byte(text))
	require.NoError(t, err)
	return file
}

// requireRoundTrip checks that what we write reads back as the same trees.
func requireRoundTrip(t require.TestingT, games ...*Node) {
	written := Marshal(games...)
	again, err := Parse(written)
	require.NoError(t, err, "%q", written)
	require.Equal(t, outline(games...), outline(again.Games...))
}

func TestCleanForms(t *testing.T) {
	const game = "(;SZ[9];B[aa];W[bb])"
	for name, c := range map[string]struct{ text, want string }{
		"plain":              {game, game},
		"variations":         {"(;SZ[9](;B[aa](;W[bb])(;W[cc]))(;B[dd]))", "(;SZ[9](;B[aa](;W[bb])(;W[cc]))(;B[dd]))"},
		"collection":         {game + "\nand then:\n" + game, game + game},
		"CRLF":               {"(;C[a\r\nb\\\r\nc]\r\n;B[aa])\r\n", "(;C[a\nbc];B[aa])"},
		"old Mac":            {"(;C[a\rb]\r;B[aa])\r", "(;C[a\nb];B[aa])"},
		"spaces":             {" ( ; SZ [9]\n\t; B [aa]\u00a0;W\n[bb] ) ", game},
		"byte-order mark":    {"\uFEFF" + game, game},
		"joined with marks":  {"\uFEFF" + game + "\uFEFF" + game, game + game},
		"mail header":        {"From: a@example.org (A)\nSubject: [go] our game (;-) (;)\n\n" + game, game},
		"mail signature":     {"(;B[aa]C[end])\n-- \nA. Player [2k] :)\n", "(;B[aa]C[end])"},
		"DOS end and zeros":  {game + "\x1a\x00\x00", game},
		"lower-case letters": {"(;SiZe[9]CoPyright[me];Black[aa];White[bb])", "(;SZ[9]CP[me];B[aa];W[bb])"},
		"repeated property":  {"(;AB[aa]AW[cc]AB[bb])", "(;AB[aa][bb]AW[cc])"},
		"tt is a pass":       {"(;SZ[19];B[tt](;W[])(;W[tt]))", "(;SZ[19];B[](;W[])(;W[]))"},
		"tt is a point":      {"(;SZ[21];B[tt])", "(;SZ[21];B[tt])"},
		"escapes":            {`(;C[\a\]\\;)]AP[x\:y:1])`, `(;C[a\]\\;)]AP[x\:y:1])`},
		"unknown properties": {"(;MULTIGOGM[1]KGSDE[aa][bb])", "(;MULTIGOGM[1]KGSDE[aa][bb])"},
		"SGF quoted in text": {`(;C[try B[aa\] with KM[0\]])`, `(;C[try B[aa\] with KM[0\]])`},
		"a term said twice":  {"(;KM[6.5];KM[6.5])", "(;KM[6.5];KM[6.5])"},
		"settings alone":     {"(;KM[3.75])", "(;KM[3.75])"},
		"empty game":         {"(;)", "(;)"},
		"empty nodes":        {"(;;B[aa];;W[bb];)", "(;;B[aa];;W[bb];)"},
	} {
		t.Run(name, func(t *testing.T) {
			file := mustParse(t, c.text)
			assert.Equal(t, c.want, outline(file.Games...))
			assert.Empty(t, file.Warnings)
			requireRoundTrip(t, file.Games...)
		})
	}
}

func TestDamageIsMendedWithAWarning(t *testing.T) {
	const game = "(;SZ[9];B[aa];W[bb])"
	for name, c := range map[string]struct{ text, want, warning string }{
		"missing )":           {"\n (;SZ[9];B[aa];W[bb]", game, `line 2, column 2: this "(" is never closed`},
		"missing ) in nest":   {"(;SZ[9](;B[aa](;W[bb])", game, "never closed"},
		"missing ) of a game": {strings.Repeat("(;SZ[9];B[aa];W[bb]\n", 2) + game, game + game + game, "never closed"},
		"extra ) at the end":  {game + ")", game, `line 1, column 21: skipped an extra ")"`},
		"extra ) in the game": {"(;SZ[9];B[aa]);W[bb])", game, "extra"},
		"extra ) in a nest":   {"(;SZ[9](;B[aa]);W[bb]))", game, "extra"},
		"missing ; of any":    {"(EV[x];B[aa])", "(;EV[x];B[aa])", `";" that is missing`},
		"a line of dashes":    {"(;SZ[9];B[aa]\n---\n;W[bb])", game, `line 2, column 1: skipped "---"`},
		"a signature":         {"(;SZ[9];B[aa];W[bb]\n-- \nSent by mail)", game, `skipped "Sent by mail"`},
		"missing first ;":     {"(SZ[9];B[aa];W[bb])", game, `";" that is missing`},
		"missing ; of a move": {"(;SZ[9];B[aa]W[bb])", game, "second move"},
		"stray ]":             {"(;C[me [5k] wins];B[aa])", `(;C[me [5k\] wins];B[aa])`, "line 1, column 11"},
		"stray ] in a chat":   {"(;C[a [5k]: hi\nb [3d]: hi\n];B[aa])", "(;C[a [5k\\]: hi\nb [3d\\]: hi\n];B[aa])", "backslash"},
		"stray ] and smiley":  {"(;C[ha [x];) yes];B[aa])", `(;C[ha [x\];) yes];B[aa])`, "backslash"},
		"stray ] at the end":  {"(;PB[me [5k]];B[aa])", `(;PB[me [5k\]];B[aa])`, "backslash"},
		"missing ]":           {"(;C[oops;B[aa];W[bb])", "(;C[oops;B[aa];W[bb])", "looks like a move"},
		"backslash at end":    {`(;C[c:\];B[aa];W[bb])`, `(;C[c:\];B[aa];W[bb])`, "looks like a move"},
		"swallowed size":      {`(;PB[\o/\]SZ[9];B[aa])`, `(;PB[o/\]SZ[9];B[aa])`, "line 1, column 5: the value of PB ends in what looks like the property SZ"},
		"swallowed setup":     {"(;C[oops;AB[aa][bb])", "(;C[oops;AB[aa][bb])", "like the property AB"},
		"swallowed own move":  {`(;SZ[9];C[c:\]W[aa])`, `(;SZ[9];C[c:\]W[aa])`, "like the property W"},
		"unreadable komi":     {"(;KM[lots])", "(;KM[lots])", `komi "lots" is not a number`},
		"result against komi": {"(;KM[0]RE[W+2.5];B[aa])", "(;KM[0]RE[W+2.5];B[aa])", "the result W+2.5 cannot come from komi 0"},
		"result without komi": {"(;RE[W+2.5];B[aa])", "(;RE[W+2.5];B[aa])", "cannot come from komi 0"},
		"whole result":        {"(;KM[6.5]RE[B+3];B[aa])", "(;KM[6.5]RE[B+3];B[aa])", "cannot come from komi 6.5"},
		"two komis":           {"(;KM[]KM[6.5])", "(;KM[][6.5])", `KM is both "" and "6.5": taking the first`},
		"two games in one":    {"(;SZ[9];B[aa](;SZ[13];B[bb]))", "(;SZ[9];B[aa];SZ[13];B[bb])", `line 1, column 16: SZ is both "9" and "13"`},
		"unknown rules":       {"(;RU[house])", "(;RU[house])", `unknown rules "house"`},
		"unreadable handicap": {"(;HA[-3])", "(;HA[-3])", `handicap "-3"`},
	} {
		t.Run(name, func(t *testing.T) {
			file := mustParse(t, c.text)
			assert.Equal(t, c.want, outline(file.Games...))
			assert.Contains(t, fmt.Sprint(file.Warnings), c.warning)
			requireRoundTrip(t, file.Games...)
		})
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "the file is empty",
		"<html>404</html>":              "not an SGF file",
		"PK\x03\x04\x14\x00":            "a zip archive",
		"(;SZ[9]\n;B[aa]C[cut sh":       `line 2, column 8: the value of C has no closing "]"`,
		`(;C[x\`:                        `no closing "]"`,
		"(;C[囲碁]\r\n;PB[囲碁];B[aa]?W[])": `line 2, column 14: want a property such as B[dd], not "?W[])"`,
		"(;C[x] junk ;B[aa];W[bb])":     "line 1, column 4: cannot tell where the value of C ends",
		"(;C[[x];) see [y];B[aa])":      "line 1, column 18: this move is outside any game",
		";SZ[9];B[aa])":                 "line 1, column 7: this move is outside any game",
	} {
		_, err := Parse([]byte(text))
		assert.ErrorContains(t, err, want, "%q", text)
	}
}

// Wherever a "]" strays into a record, the moves are all there or we are told.
func TestStrayBracketNeverLosesMovesSilently(t *testing.T) {
	const text = "(;SZ[9]C[hi ;) there (see) B];B[aa]C[Nice ;)(x)];W[bb]LB[aa:;)](;B[cc]N[))];W[dd])(;B[ee]))"
	for i := range len(text) {
		damaged := text[:i] + "]" + text[i:]
		file, err := Parse([]byte(damaged))
		if err == nil && len(file.Warnings) == 0 {
			assert.Equal(t, 4, file.Games[0].Moves(), damaged)
		}
	}
}

func TestTenThousandLevels(t *testing.T) {
	file := mustParse(t, "(;SZ[9]"+strings.Repeat("(;B[](;W[]", 5000)+strings.Repeat(")", 10001))
	assert.Empty(t, file.Warnings)
	assert.Equal(t, 10000, file.Games[0].Moves())
	requireRoundTrip(t, file.Games...)

	forked := mustParse(t, "(;SZ[9]"+strings.Repeat("(;B[aa])(;B[]", 10000)+strings.Repeat(")", 10001))
	requireRoundTrip(t, forked.Games...)
}

func TestLimits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.sgf")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, MaxFileSize+1))
	_, err := ReadFile(path)
	assert.ErrorContains(t, err, "huge.sgf: the file is larger than the limit of 32 MiB")
	_, err = Parse(make([]byte, MaxFileSize+1))
	assert.ErrorIs(t, err, errTooLarge)

	many := "(;"
	for i := range maxProperties + 1 {
		many += fmt.Sprintf("X%c%c[]", 'A'+i/26, 'A'+i%26)
	}
	_, err = Parse([]byte(many))
	assert.ErrorContains(t, err, "limit of 256 properties")

	nearlyFull := parser{text: "(;C[];;)", file: &File{}, nodes: maxNodes - 2}
	assert.ErrorContains(t, nearlyFull.collection(), "limit of 4000000 nodes")

	_, err = mustParse(t, "(;AB"+strings.Repeat("[aa:ss]", 200)+")").Games[0].Position(End)
	assert.ErrorContains(t, err, "limit of 65536 moves and setup stones")

	assert.Len(t, mustParse(t, "(;C[]"+strings.Repeat(")", 1000)).Warnings, maxWarnings+1)
}

// shapes make files of n units, each hard on another part of the reader.
var shapes = map[string]func(n int) string{
	"games": func(n int) string {
		return strings.Repeat("(;SZ[9]KM[6.5]"+strings.Repeat(";B[aa];W[bb]", 50)+")\n", n/100)
	},
	"nested":   func(n int) string { return strings.Repeat("(;B[aa]", n) + strings.Repeat(")", n) },
	"branches": func(n int) string { return "(;SZ[9]" + strings.Repeat("(;B[aa])", n) + ")" },
	"repeated": func(n int) string { return "(;" + strings.Repeat("AB[aa]", n) + ")" },
	"brackets": func(n int) string { return "(;C[" + strings.Repeat("[5k] ", n) + "])" },
	"closers":  func(n int) string { return "(;C[]" + strings.Repeat(";B[aa])", n) },
	"reopened": func(n int) string { return strings.Repeat("(;B[aa]", n/2) + strings.Repeat(");W[bb]", n/2) },
	"unclosed": func(n int) string { return strings.Repeat("(;SZ[9];B[aa]", n/2) + strings.Repeat("(;SZ[9])", n/2) },
	"header":   func(n int) string { return strings.Repeat("(;(; ", n) + "!(;B[aa])" },
	"charsets": func(n int) string { return strings.Repeat("(;CA[GBK]C[\xe9])(;CA[UTF-8]C[\xe9])", n/4) },
	"guessed":  func(n int) string { return "(;" + strings.Repeat(";C[\xba\xda\xc6\xe5]", n) + ")" },
}

// Cost is linear if each shape reads at about the same MB/s in both sizes.
func BenchmarkParse(b *testing.B) {
	for name, shape := range shapes {
		for _, n := range []int{20_000, 200_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				data := []byte(shape(n))
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					_, err := Parse(data)
					require.NoError(b, err)
				}
			})
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, shape := range shapes {
		f.Add([]byte(shape(4)))
	}
	f.Add([]byte(`(;FF[4]SZ[9:7]KM[6,5]HA[2]RU[AGA]AB[aa:bc]PL[W]C[a\]\\ [b] ;)](;W[tt]LB[aa:x\:y])(;W[cc]AE[aa]))`))
	for _, record := range []string{gib, ngf, ugf} {
		f.Add([]byte(record))
	}
	f.Add([]byte("\xff\xfe(\x00;\x00B\x00[\x00]\x00)\x00"))
	f.Add([]byte("(;CA[Shift_JIS]C[\x95\x5c\x83\x5d];B[aa])"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		requireRoundTrip(t, file.Games...)
		for _, game := range file.Games {
			if position, err := game.Position(End); err == nil {
				requirePositionSurvives(t, position)
			}
		}
	})
}
