package sgf

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/gkekit/gkekit/internal/textfile"
)

// A Charset is the name of the encoding in which to read records that are not in
// UTF-8, whatever their CA says. The empty one leaves that to each record.
type Charset string

// Validate reports whether the charset is known.
func (c Charset) Validate() error {
	if c != "" && c.encoding() == nil {
		return fmt.Errorf("unknown charset %.40q: want a name such as gbk, big5, shift_jis, euc-kr or latin1", string(c))
	}
	return nil
}

// charsetAliases are the names that Windows, Java and old editors write.
var charsetAliases = strings.NewReplacer(
	"cp932", "shift_jis", "shiftjis", "shift_jis", "cp936", "gbk", "euc-cn", "gbk", "gb-2312", "gbk",
	"cp949", "euc-kr", "euckr", "euc-kr", "eucjp", "euc-jp", "cp950", "big5", "latin-1", "latin1",
	"macroman", "macintosh", "iso8859_", "iso-8859-")

// encoding returns nil for an unknown name.
func (c Charset) encoding() encoding.Encoding {
	if e, err := htmlindex.Get(charsetAliases.Replace(strings.ToLower(string(c)))); err == nil && e != encoding.Replacement {
		return e
	}
	return nil
}

func (c Charset) canonical() string {
	name, _ := htmlindex.Name(c.encoding()) // empty if unknown
	return name
}

// convert replaces bad bytes. Without an encoding, that is all but ASCII.
func (c Charset) convert(data []byte) string {
	if c.encoding() == nil {
		return string(foreignBytes.ReplaceAll(data, []byte("\uFFFD")))
	}
	text, _ := c.encoding().NewDecoder().Bytes(data) // decoders never fail
	return string(text)
}

var (
	foreignBytes = regexp.MustCompile(`[^\x00-\x7f]+`)
	lineEnds     = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\x00", "")
)

// decode turns a file into UTF-8 with \n for line ends. It comes before
// parsing, because in Shift-JIS, GBK and Big5 half a character may be "]".
func (c Charset) decode(data []byte) (text string, doubts []string) {
	unmarked := textfile.Unmark(data)
	if text = string(unmarked); bytes.Equal(unmarked, data) || !utf8.Valid(unmarked) {
		var out strings.Builder
		for _, part := range splitByCharset(unmarked) {
			text, doubt := part.decode(c)
			if out.WriteString(text); doubt != "" {
				doubts = append(doubts, doubt+": if it is garbled, name its charset in the record's CA, or with --charset to gke analyze, play or record")
			}
		}
		text = out.String()
	}
	if strings.ContainsAny(text, "\r\x00") {
		text = lineEnds.Replace(text)
	}
	return strings.TrimPrefix(text, "\uFEFF"), doubts
}

// A part is a run of games that name the same charset.
type part struct {
	data    []byte
	charset Charset
}

var charsetProperty = regexp.MustCompile(`CA\s*\[\s*([\w.:-]{1,40})\s*\]`)

// splitByCharset serves collections that were made by joining files.
func splitByCharset(data []byte) []part {
	var parts []part
	charset, start, searched := Charset(""), 0, 0
	for _, match := range charsetProperty.FindAllSubmatchIndex(data, -1) {
		name := Charset(data[match[2]:match[3]])
		if charset == "" {
			charset = name
		} else if game := bytes.LastIndex(data[searched:match[0]], []byte("(;")); game >= 0 && name != charset {
			parts = append(parts, part{data[start : searched+game], charset})
			charset, start = name, searched+game
		}
		searched = match[1]
	}
	return append(parts, part{data[start:], charset})
}

func (p part) decode(chosen Charset) (text, doubt string) {
	// UTF-16, and the ISO-2022 of Japanese mail, can pass for ASCII.
	wide := bytes.IndexByte(p.data[:min(len(p.data), 2)], 0) >= 0
	disguised := wide || bytes.Contains(p.data, []byte("\x1b$")) && !foreignBytes.Match(p.data)
	if utf8.Valid(p.data) && !disguised && !accidentalUTF8(p.data, cmp.Or(p.charset, chosen)) {
		return string(p.data), "" // editors save in UTF-8 and leave CA as it was
	}
	data, named := p.data, cmp.Or(chosen, p.charset)
	if !wide {
		data = fenceBrackets(data)
	}
	if named.encoding() == nil || strings.HasPrefix(named.canonical(), "utf-16") && !wide {
		named = "utf-8"
	}
	text = named.convert(data)
	switch bad := strings.Count(text, "\uFFFD"); {
	case chosen == "" && (!fits(text, bad, named) || disguised && named.canonical() == "utf-8"): // to the detector
	case bad > 0:
		return guardBrackets(text), fmt.Sprintf("some bytes of the text are not %s, and were replaced", named.canonical())
	default:
		return text, ""
	}
	sample := p.data[:min(len(p.data), maxSample)]
	if !disguised {
		sample = foreignText(p.data)
	}
	guess := Charset(chardet.Detect(sample).Encoding)
	if doubt = "the text's charset is guessed to be " + guess.canonical(); guess.encoding() == nil {
		doubt = "the text's charset is unknown"
	}
	if p.charset != "" {
		doubt = fmt.Sprintf("CA[%s] does not fit, and %s", p.charset, doubt)
	}
	return guardBrackets(guess.convert(data)), doubt
}

// foreignWord is what no language of Latin-1 writes.
var foreignWord = regexp.MustCompile(`[^\x00-\x7f\xa0]{4}`)

// fits reports whether text came out of the right charset. Servers cut names in
// the middle of a character, and write SGF's default, Latin-1, over any text.
func fits(text string, bad int, charset Charset) bool {
	foreign := 0
	for _, r := range text {
		if r >= utf8.RuneSelf {
			foreign++
		}
	}
	return bad*5 <= foreign && (charset.canonical() != "windows-1252" || !foreignWord.MatchString(text))
}

// accidentalUTF8 reports whether valid UTF-8 is more likely the East Asian
// charset that it claims to be. A short name can be both, but real text of
// those languages takes three bytes a character.
func accidentalUTF8(data []byte, charset Charset) bool {
	switch charset.canonical() {
	case "gbk", "gb18030", "big5", "euc-kr", "euc-jp", "shift_jis":
		return !bytes.ContainsFunc(data, func(r rune) bool { return r >= 0x800 })
	}
	return false
}

const maxSample = 16 << 10

// foreignText returns the words that are not ASCII. Moves would drown them.
func foreignText(data []byte) []byte {
	sample := []byte(" ") // so that no word passes for a byte-order mark
	for word := range bytes.FieldsFuncSeq(fenceBrackets(data), func(r rune) bool { return r <= ' ' }) {
		// What comes before a "[" is SGF, unless that is half a character.
		start := bytes.IndexFunc(word, func(r rune) bool { return r >= utf8.RuneSelf })
		if start >= 0 {
			sample = append(append(sample, word[bytes.LastIndexByte(word[:start], '[')+1:]...), ' ')
		}
		if len(sample) >= maxSample {
			return sample[:maxSample]
		}
	}
	return sample
}

// afterValue matches what can only be SGF, and not the rest of a text.
var afterValue = regexp.MustCompile(`^\][\s;()]*([A-Z]+\[|\)\s*$)`)

// fenceBrackets puts a NUL before each "]" that clearly ends a value of
// foreign text, so that no decoder takes it for half a character. The NULs go
// when line ends are fixed.
func fenceBrackets(data []byte) []byte {
	fenced := make([]byte, 0, len(data))
	for i, c := range data {
		if c == ']' && i >= 2 && (data[i-1] >= utf8.RuneSelf || data[i-1] == '\\' && data[i-2] >= utf8.RuneSelf) &&
			afterValue.Match(data[i:min(i+64, len(data))]) {
			fenced = append(fenced, 0)
		}
		fenced = append(fenced, c)
	}
	return fenced
}

// halfCharacter matches a "]" or `\` that a wrong charset has left of a character.
var halfCharacter = regexp.MustCompile(`([^\x00-\x7f])(?:\\(\x00)|\]([^\x00-\x7f\pZ]|\]))`)

// guardBrackets keeps garbled text from ending its value early or late.
func guardBrackets(text string) string {
	for range 2 { // neighbors overlap
		text = halfCharacter.ReplaceAllString(text, "$1\uFFFD$2$3")
	}
	return text
}
