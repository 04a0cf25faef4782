package sgf

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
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

func TestCharsetsThatAreNamed(t *testing.T) {
	for charset, texts := range samples {
		for _, text := range texts {
			body := "C[" + text + "];B[aa]C[" + text + "];W[bb])"
			for label, chosen := range map[string]string{"CA[" + charset + "]": "", "": charset, "CA[UTF-8]": charset, "CA[nonsense]": charset} {
				file, err := Charset(chosen).Parse([]byte(encode(t, charset, "(;"+label+body)))
				require.NoError(t, err, "%s %s %s", charset, label, text)
				assert.Equal(t, "(;"+body, outline(file.Games...), "%s labelled %q", charset, label)
				assert.Empty(t, file.Warnings)
				assert.False(t, file.Garbled)
			}
		}
	}
	_, err := Charset("klingon").Parse([]byte("(;)"))
	assert.ErrorContains(t, err, `unknown charset "klingon"`)
}

func requireGuessed(t *testing.T, file *File) {
	t.Helper()
	require.True(t, file.Garbled)
	require.ErrorContains(t, file.Warnings[0], "--charset")
}

func TestAGuessOrItsLackIsReported(t *testing.T) {
	for charset, texts := range samples {
		for _, label := range []string{"", "CA[UTF-8]", "CA[nonsense]"} {
			for _, text := range texts {
				if file := mustParse(t, encode(t, charset, "(;"+label+"TE["+text+"];B[aa]C["+text+"];W[bb])")); charset != "UTF-8" {
					requireGuessed(t, file)
					assert.Equal(t, 2, file.Games[0].Moves(), text)
				}
			}
		}
	}
}

func TestASentenceIsEnoughForAGuess(t *testing.T) {
	for charset, text := range map[string]string{
		"shift_jis": "黒の手は可能ですが、白がここに打つと形勢は分からなくなります。", "euc-kr": "흑이 이곳에 두면 백은 살기가 어렵습니다. 좋은 수입니다.",
		"gbk": "这一手很严厉，白棋的大龙已经没有办法做活了，黑棋中盘胜。", "windows-1251": "Это очень хороший ход, после которого белые не могут жить.",
		"iso-2022-jp": "ぽいぼ", // with the bytes of "]" and `\`
	} {
		for _, label := range []string{"", "CA[UTF-8]", "CA[ISO-8859-1]"} { // servers write these over any text
			if charset != "iso-2022-jp" || label == "" {
				file := mustParse(t, encode(t, charset, "(;"+label+"C["+text+"];B[aa])"))
				requireGuessed(t, file)
				assert.Equal(t, "(;C["+text+"];B[aa])", outline(file.Games...))
			}
		}
	}
}

// A guess may get a rare character wrong, but never at the cost of a move.
func TestMovesLoadWhateverTheCharacter(t *testing.T) {
	assert.Equal(t, 1, mustParse(t, "(;PB[\xff\xfe\xfd];B[aa])").Games[0].Moves())
	for lead := 0x81; lead <= 0xfe; lead++ {
		for _, text := range []string{"\\", "]", "\xa1", "]\xa1\xa1", "]\xa1]\xa1]", "\\\xa1\\"} {
			text = string([]byte{byte(lead)}) + text
			file := mustParse(t, "(;TE["+text+"]PB["+text+"];B[aa]C["+text+"];W[bb])")
			assert.Equal(t, 2, file.Games[0].Moves(), "%q", text)
		}
		file := mustParse(t, "(;PB[x"+string([]byte{byte(lead)})+"];B[aa];W[bb])")
		assert.Equal(t, 2, file.Games[0].Moves(), "%x", lead)
	}
}

func TestWideCharsets(t *testing.T) {
	const game = "(;PB[李昌鎬];B[aa])"
	for _, charset := range []string{"utf-16le", "utf-16be"} {
		assert.Equal(t, game, outline(mustParse(t, encode(t, charset, "\uFEFF"+game)).Games...))
		unmarked := encode(t, charset, game)
		assert.Equal(t, 1, mustParse(t, unmarked).Games[0].Moves())
		requireGuessed(t, mustParse(t, unmarked))
		file, err := Charset(charset).Parse([]byte(unmarked))
		require.NoError(t, err)
		assert.Equal(t, game, outline(file.Games...))
	}
}

func TestLabelLeftBehindByAnEditor(t *testing.T) {
	assert.Equal(t, "古力", mustParse(t, "(;CA[GB2312]PB[古力])").Games[0].Get("PB"))
	assert.Equal(t, "René", mustParse(t, "(;CA[ISO-8859-1]PB[René])").Games[0].Get("PB"))
	assert.Equal(t, "谢", mustParse(t, encode(t, "gbk", "(;CA[GB2312]PB[谢])")).Games[0].Get("PB"), "also valid UTF-8")
}

func TestOlderCharsets(t *testing.T) {
	for _, c := range [][3]string{
		{"latin1", "CA[ISO8859_1]", "René"}, {"latin2", "CA[ISO8859_2]", "Łukasz"}, {"macintosh", "CA[MacRoman]", "José"},
		{"iso-2022-jp", "CA[ISO-2022-JP]", "ぽいぼ"}, // with the bytes of "]" and `\`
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
