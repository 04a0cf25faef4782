package sgf

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\x00", "")

// decode turns a file into UTF-8 with \n for line ends. It comes before
// parsing, because in Shift-JIS, GBK and Big5 half a character may be "]".
func decode(data []byte) (text string, notes []string) {
	if wide := wideEncoding(data); wide != nil {
		text = convert(wide, data)
	} else {
		var out strings.Builder
		for _, part := range splitByCharset(data) {
			text, note := part.decode()
			if out.WriteString(text); note != "" {
				notes = append(notes, note)
			}
		}
		text = out.String()
	}
	if strings.ContainsAny(text, "\r\x00") {
		text = lineEnds.Replace(text)
	}
	return strings.TrimPrefix(text, "\uFEFF"), notes
}

// wideEncoding tells UTF-16 and UTF-32 by their mark, or by the zeros of an
// ASCII character at the start.
func wideEncoding(data []byte) encoding.Encoding {
	if len(data) < 4 {
		return nil
	}
	switch head := string(data[:4]); {
	case head == "\xff\xfe\x00\x00" || head[0] != 0 && head[1:] == "\x00\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case head == "\x00\x00\xfe\xff" || head[3] != 0 && head[:3] == "\x00\x00\x00":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case head[:2] == "\xff\xfe" || head[0] != 0 && head[1] == 0 && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case head[:2] == "\xfe\xff" || head[1] != 0 && head[0] == 0 && head[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func convert(from encoding.Encoding, data []byte) string {
	text, _ := from.NewDecoder().Bytes(data) // decoders replace bad bytes and never fail
	return string(text)
}

// A part is a run of games that name the same charset.
type part struct {
	data    []byte
	charset string
}

var charsetProperty = regexp.MustCompile(`CA\s*\[\s*([\w.:-]{1,40})\s*\]`)

// splitByCharset serves collections that were made by joining files.
func splitByCharset(data []byte) []part {
	var parts []part
	charset, start, searched := "", 0, 0
	for _, match := range charsetProperty.FindAllSubmatchIndex(data, -1) {
		name := string(data[match[2]:match[3]])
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

var charsetAliases = map[string]string{
	"cp932": "shift_jis", "shiftjis": "shift_jis", "cp936": "gbk", "euc-cn": "gbk", "gb-2312": "gbk",
	"cp949": "euc-kr", "euckr": "euc-kr", "eucjp": "euc-jp", "cp950": "big5", "latin-1": "latin1",
	"macroman": "macintosh",
}

// decode believes the bytes before the label: editors save in their own
// charset and leave CA as it was.
func (p part) decode() (text, note string) {
	name := strings.Replace(strings.ToLower(p.charset), "iso8859_", "iso-8859-", 1) // Java's names
	if name == "" && bytes.Contains(p.data, []byte("\x1b$B")) && bytes.Contains(p.data, []byte("\x1b(")) && utf8.Valid(p.data) {
		name = "iso-2022-jp" // the charset of Japanese mail, which passes for ASCII
	}
	if alias, ok := charsetAliases[name]; ok {
		name = alias
	}
	declared, _ := htmlindex.Get(name)
	name, _ = htmlindex.Name(declared)
	if name == "iso-2022-jp" && bytes.Contains(p.data, []byte("\x1b$")) {
		return convert(declared, p.data), ""
	}
	usable := name != "" && name != "replacement" && !strings.HasPrefix(name, "utf-")
	if utf8.Valid(p.data) && (!usable || !accidentalUTF8(p.data, name)) {
		return string(p.data), ""
	}
	data := fenceBrackets(p.data)
	// Latin-1 is the format's default, which programs write over any text.
	if usable && name != "windows-1252" {
		if text := convert(declared, data); !strings.Contains(text, "\uFFFD") {
			return text, ""
		}
	}
	from, guessed, rival := guessCharset(data, name)
	text = convert(from, data)
	switch {
	case strings.Contains(text, "\uFFFD"):
		note = fmt.Sprintf("some bytes are not %s text, and were replaced", guessed)
	case p.charset != "" && guessed != name:
		note = fmt.Sprintf("the text is not in %s, as CA says: it was read as %s", p.charset, guessed)
	case rival != "":
		note = fmt.Sprintf("the text was read as %s, but may be %s: if it is garbled, save the file as UTF-8", guessed, rival)
	}
	return text, note
}

// afterValue matches what can only be SGF, and not the rest of a text.
var afterValue = regexp.MustCompile(`^\][\s;()]*([A-Z]+\[|\)\s*$)`)

// fenceBrackets puts a NUL before each "]" that clearly ends a value of
// foreign text, so that no decoder takes it for half a character. Servers do
// cut names in the middle of one. The NULs go when line ends are fixed.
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

// accidentalUTF8 reports whether valid UTF-8 is more likely the East Asian
// charset that it claims to be. A short name can be both, but real text of
// those languages takes three bytes a character.
func accidentalUTF8(data []byte, charset string) bool {
	switch charset {
	case "gbk", "gb18030", "big5", "euc-kr", "euc-jp", "shift_jis":
		return !bytes.ContainsFunc(data, func(r rune) bool { return r >= 0x800 })
	}
	return false
}
