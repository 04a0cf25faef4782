package sgf

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/gkekit/gkekit/goban"
)

const (
	gib = `\HS
\[GAMEDATE=2021- 3- 4-10-00-00\]
\[GAMEWHITENAME=김바둑 (3단)\]
\[GAMEBLACKNAME=a]b;B[aa] (1급)\]
\[GAMEINFOMAIN=GBKIND:0,GTIME:600-30-3,GRLT:1,ZIPSU:25,DUM:0,GONGJE:5\]
\HE
\GS
INI 0 1 3 &4
STO 0 2 2 15 15
SKI 0 3
STO 0 4 2 0 18
\GE
`
	ngf = `围棋赛
9
王小白   2D
李黑   1D
www.example.org
0
0
6
20210304 [10:00]
5
White loses on time!
3
PMABBFFFF
PMACWAAAA
PMADBBJJB
`
	ugf = `[Header]
Ver=UGF3,200
Crypt=0,PLAIN_UGF_FILE,READ_WRITE
Size=9
Hdcp=2,0.50
Winner=W,C
CoordinateType=IGS
PlayerB=山田 はな,5k,,
PlayerW=本因坊,3k,,
[Data]
CC,B1,0,0
GG,B1,0,0
AA,W1,1,0
YA,B1,2,0
[ReviewNode]
NODE,1,0,0,0
`
)

func TestOtherFormatsInTheirCharsets(t *testing.T) {
	for _, c := range []struct {
		text, want string
		charset    Charset
		encode     func(string) (string, error)
	}{
		{gib, `(;GM[1]FF[4]SZ[19]DT[2021-03-04]WR[3단]PW[김바둑]BR[1급]PB[a\]b;B[aa\]]KM[0.5]RE[W+2.5]HA[3]AB[dp][pd][dd];W[pp];B[];W[as])`, "euc-kr", korean.EUCKR.NewEncoder().String},
		{ngf, "(;GM[1]FF[4]GN[围棋赛]SZ[9]WR[2D]PW[王小白]BR[1D]PB[李黑]PC[www.example.org]KM[6.5]DT[2021-03-04]RE[B+T];B[ee];W[];B[ai])", "gbk", simplifiedchinese.GBK.NewEncoder().String},
		{ugf, "(;GM[1]FF[4]SZ[9]HA[2]KM[0.5]RE[W+R]PB[山田 はな]BR[5k]PW[本因坊]WR[3k]AB[cg][gc];W[ai];B[])", "sjis", japanese.ShiftJIS.NewEncoder().String},
	} {
		native, err := c.encode(strings.ReplaceAll(c.text, "\n", "\r\n"))
		require.NoError(t, err)
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(c.text)
		require.NoError(t, err)
		for _, saved := range []string{c.text, native, wide, "\uFEFF" + strings.TrimSpace(c.text), "\n" + c.text} {
			file, err := c.charset.Parse([]byte(saved))
			require.NoError(t, err)
			assert.Equal(t, c.want, outline(file.Games...))
			assert.Empty(t, file.Warnings)
			requireRoundTrip(t, file.Games...)
		}
	}
}

func TestOtherFormatsThatAreDamaged(t *testing.T) {
	for _, c := range [][4]string{
		{gib, "STO 0 4 2 0 18", "STO 0 4 2 0", "line 11, column 1: want a move"},
		{gib, "0 18", "0 19", "move 3: off the board"},
		{gib, "INI 0 1 3", "INI 0 1 30", "no fixed handicap"},
		{gib, `\GE`, strings.Repeat("SKI\n", goban.MaxMoves), "65536"},
		{ngf, "PMADBBJJB", "PMAD", "line 15, column 1: want a move"},
		{ngf, "\n9\n", "\nnine\n", `line 2, column 1: "nine" is not a board size`},
		{ugf, "Crypt=0", "Crypt=1", "encrypted"},
		{gib, "STO 0 4 2 0 18\n\\GE\n", "", "cut short after 2 moves"},
		{ngf, "PMADBBJJB", "", "cut short after 2 moves: its header says 3"},
		{ugf, "AA,W1", "AK,W1", "off the board"},
	} {
		file, err := Parse([]byte(strings.Replace(c[0], c[1], c[2], 1)))
		if err == nil { // the moves before the damage stay
			require.Len(t, file.Warnings, 1)
			require.Equal(t, 2, file.Games[0].Moves())
			err = file.Warnings[0]
		}
		assert.ErrorContains(t, err, c[3])
	}
}

func TestSGFThatQuotesAnotherFormatIsSGF(t *testing.T) {
	assert.Equal(t, 1, mustParse(t, "(;C[\nPMABBFFFF\n];B[aa])").Games[0].Moves())
}

func TestHabitsOfServers(t *testing.T) {
	assert.Equal(t, 6.5, positionOf(t, "(;\nTE[Cup]\nKO[6.5]\n;B[pd])", End).Komi)
	assert.Equal(t, 7.0, positionOf(t, "(;KM[7]KO[6.5];B[pd]KO[])", End).Komi)
	assert.Equal(t, goban.White.Pass(), positionOf(t, "(;SZ[18];B[dd];W[ss];B[ff])", End).Moves[1])
	assert.Equal(t, goban.White.Pass(), positionOf(t, "(;SZ[9:7];B[dd];W[jh])", End).Moves[1])
	assert.Equal(t, goban.White, positionOf(t, "(;SZ[9]HA[1]AB[ee])", End).Next())
	assert.Equal(t, goban.Black, positionOf(t, "(;SZ[9]HA[1]AB[ee]PL[B])", End).Next())
}
