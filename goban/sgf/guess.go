package sgf

import (
	"bytes"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// A language is a charset, and a sense of what people write in it.
type language struct {
	charset string
	// common lists the lead bytes of its everyday double-byte characters.
	common [2]byte
	// familiar holds characters that game records are full of.
	familiar string
}

// In a tie, the earlier one wins.
var languages = []language{
	{charset: "utf-8"},
	{charset: "windows-1252"},
	{"gb18030", [2]byte{0xb0, 0xd7}, "的是不了在有这手黑白棋局段级胜负盘中围赛届第轮王李张陈刘杨赵周古柯常马聂贴目子先"},
	{"euc-kr", [2]byte{0xb0, 0xc8}, "이김박최조신서유한는을의에다가고수흑백단급승패집불계바둑국전기회결선호세창훈진정"},
	{"shift_jis", [2]byte{0x88, 0x98}, "黒白段級勝目半局碁棋戦本因坊名人山田井藤村林第期回手先番中押"},
	{"big5", [2]byte{0xa4, 0xc6}, "的是不了在有這手黑白棋局段級勝負盤中圍賽屆第輪王李張陳劉楊趙周林貼目子先"},
	{"euc-jp", [2]byte{0xb0, 0xcf}, "黒白段級勝目半局碁棋戦本因坊名人山田井藤村林第期回手先番中押"},
	{charset: "windows-1251"},
}

// guessCharset returns the charset in which data reads most like language,
// with a preference for the one that was declared. If another reads almost as
// well, it is named as the rival.
func guessCharset(data []byte, declared string) (from encoding.Encoding, best, rival string) {
	sample := sampleText(data)
	bestScore, rivalScore := math.Inf(-1), math.Inf(-1)
	for _, l := range languages {
		score := l.score(sample)
		if l.charset == declared || l.charset == "gb18030" && declared == "gbk" {
			score += math.Abs(score) * 0.3
		}
		if score > bestScore {
			rival, rivalScore, best, bestScore = best, bestScore, l.charset, score
		} else if score > rivalScore {
			rival, rivalScore = l.charset, score
		}
	}
	if best == declared || bestScore-rivalScore > math.Abs(bestScore)*0.05 {
		rival = ""
	}
	from, _ = htmlindex.Get(best)
	return from, best, rival
}

// sampleText returns the first few thousand bytes that are not ASCII, with
// their neighbors.
func sampleText(data []byte) []byte {
	var sample []byte
	for i := 0; i < len(data) && len(sample) < 8192; i++ {
		if bytes.ContainsFunc(data[max(i-2, 0):min(i+2, len(data))], func(r rune) bool { return r >= utf8.RuneSelf }) {
			sample = append(sample, data[i])
		}
	}
	return sample
}

// score gives about a point for each byte that is part of a likely character.
func (l language) score(sample []byte) float64 {
	charset, _ := htmlindex.Get(l.charset)
	encoder := charset.NewEncoder()
	text := []rune(" " + convert(charset, sample) + " ")
	score := 0.0
	for i := 1; i < len(text)-1; i++ {
		r, before, after := text[i], text[i-1], text[i+1]
		touchesASCII := isASCIILetter(before) || isASCIILetter(after)
		switch {
		case r == '\\' && after == 0: // it would escape the end of a value: see fenceBrackets
			score -= 10
		case r < utf8.RuneSelf:
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Co):
			score -= 3
		case l.charset == "utf-8":
			score += 2 * float64(utf8.RuneLen(r)) // chance seldom makes valid UTF-8
		case l.charset == "windows-1252": // accents stand among plain letters
			if touchesASCII && unicode.IsLetter(r) || before < utf8.RuneSelf && after < utf8.RuneSelf {
				score += 1.2
			}
		case l.charset == "windows-1251": // whole words, with capitals only in front
			if 'А' <= r && r <= 'я' && !touchesASCII && (unicode.IsLower(r) || !unicode.IsLetter(before)) {
				score += 1.05
			}
		case strings.ContainsRune(l.familiar, r):
			score += 3
		case unicode.In(r, unicode.Hiragana, unicode.Katakana) && r < 0xff00:
			if l.charset == "shift_jis" || l.charset == "euc-jp" {
				score += 3
			}
		case 0x3000 <= r && r <= 0x303f || 0xff01 <= r && r <= 0xff5e: // punctuation
			score += 2
		case !touchesASCII:
			if code, _ := encoder.String(string(r)); len(code) == 2 && l.common[0] <= code[0] && code[0] <= l.common[1] &&
				(code[1] > 0xa0 || l.charset == "shift_jis" || l.charset == "big5") {
				score += 2
			}
		}
	}
	return score
}

func isASCIILetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }
