package sgf

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode/utf32"
)

func encode(t *testing.T, charset, text string) string {
	t.Helper()
	to, err := htmlindex.Get(charset)
	require.NoError(t, err)
	return encodeWith(t, to, text)
}

func encodeWith(t *testing.T, to encoding.Encoding, text string) string {
	t.Helper()
	data, err := to.NewEncoder().String(text)
	require.NoError(t, err)
	return data
}

// Among these, 表, 能, ソ, 功 and 許 end in the byte of `\`, and ゾ, 評 and 也 in that of "]".
var samples = map[string][]string{
	"UTF-8":        {"井山裕太 é"},
	"Shift_JIS":    {"黒の手は可能", "白番です。発表", "好評のゾーンとソ", "本因坊秀策"},
	"EUC-JP":       {"黒の手は良い", "これは定石です"},
	"GB2312":       {"黑棋中盘胜", "古力九段", "这一手很严厉"},
	"Big5":         {"黑棋成功", "這手棋也許", "周俊勳九段也"},
	"EUC-KR":       {"이창호", "흑 불계승", "좋은 수입니다"},
	"ISO-8859-1":   {"René", "Jürgen Müller", "très bien joué", "Åsa", "5½"},
	"windows-1251": {"Хороший ход", "Иван Петров"},
}

func TestCharsetsDeclaredOrNot(t *testing.T) {
	for charset, texts := range samples {
		for _, text := range texts {
			for _, label := range []string{"CA[" + charset + "]", "", "CA[UTF-8]", "CA[nonsense]"} {
				body := "C[" + text + "];B[aa]C[" + text + "];W[bb])"
				file, err := Parse([]byte(encode(t, charset, "(;"+label+body)))
				if assert.NoError(t, err, "%s %s %s", charset, label, text) {
					assert.Equal(t, "(;"+body, outline(file.Games...), "%s labelled %q", charset, label)
					mislabelled := charset != "UTF-8" && label != "" && label != "CA["+charset+"]"
					assert.Equal(t, mislabelled, len(file.Warnings) > 0, "%s labelled %q: %v", charset, label, file.Warnings)
				}
			}
		}
	}
}

// A guess may get a rare character wrong, but never at the cost of a move.
func TestMovesLoadWhateverTheCharacter(t *testing.T) {
	for lead := 0x81; lead <= 0xfe; lead++ {
		for _, text := range []string{"\\", "]", "\xa1"} {
			text = string([]byte{byte(lead)}) + text
			file := mustParse(t, "(;PB["+text+"];B[aa]C["+text+"];W[bb])")
			assert.Equal(t, 2, file.Games[0].Moves(), "%q", text)
		}
		file := mustParse(t, "(;PB[x"+string([]byte{byte(lead)})+"];B[aa];W[bb])")
		assert.Equal(t, 2, file.Games[0].Moves(), "%x", lead)
	}
}

func TestWideCharsets(t *testing.T) {
	const game = "(;PB[李昌鎬];B[aa])"
	for _, mark := range []string{"\uFEFF", ""} {
		for _, data := range []string{
			encode(t, "utf-16le", mark+game), encode(t, "utf-16be", mark+game),
			encodeWith(t, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), mark+game),
			encodeWith(t, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), mark+game),
		} {
			assert.Equal(t, game, outline(mustParse(t, data).Games...))
		}
	}
}

func TestLabelLeftBehindByAnEditor(t *testing.T) {
	assert.Equal(t, "古力", mustParse(t, "(;CA[GB2312]PB[古力])").Games[0].Get("PB"))
	assert.Equal(t, "René", mustParse(t, "(;CA[ISO-8859-1]PB[René])").Games[0].Get("PB"))
	assert.Equal(t, "谢", mustParse(t, encode(t, "gbk", "(;CA[GB2312]PB[谢])")).Games[0].Get("PB"), "also valid UTF-8")
	// A server's default label, over text that is not Latin at all.
	assert.Equal(t, "黒の手は可能", mustParse(t, encode(t, "sjis", "(;CA[ISO-8859-1]C[黒の手は可能];B[aa])")).Games[0].Get("C"))
}

func TestOlderCharsets(t *testing.T) {
	for _, c := range [][3]string{
		{"latin1", "CA[ISO8859_1]", "René"}, {"latin2", "CA[ISO8859_2]", "Łukasz"}, {"macintosh", "CA[MacRoman]", "José"},
		{"iso-2022-jp", "", "ぽいぼ"}, // with the bytes of "]" and `\`
	} {
		file := mustParse(t, encode(t, c[0], "(;"+c[1]+"PB["+c[2]+"];B[aa])"))
		assert.Equal(t, "(;PB["+c[2]+"];B[aa])", outline(file.Games...))
		assert.Empty(t, file.Warnings)
	}
}

func TestJoinedFilesKeepTheirCharsets(t *testing.T) {
	file := mustParse(t, encode(t, "gbk", "(;CA[gb2312]PB[古力])")+encode(t, "euc-kr", "(;PB[이창호]CA[cp949])")+"(;CA[UTF-8]PB[é])")
	assert.Equal(t, "(;PB[古力])(;PB[이창호])(;PB[é])", outline(file.Games...))
}

func TestNameCutInsideACharacter(t *testing.T) {
	for _, charset := range []string{"UTF-8", "GB2312"} {
		name := encode(t, charset, "古力九段")
		file := mustParse(t, "(;CA["+charset+"]PW["+name+"]PB["+name[:len(name)-1]+"];B[aa];W[bb])")
		assert.Equal(t, "古力九段", file.Games[0].Get("PW"))
		assert.Equal(t, 2, file.Games[0].Moves())
		assert.Contains(t, fmt.Sprint(file.Warnings), "were replaced")
	}
}
