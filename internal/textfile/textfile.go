// Package textfile reads text files as people save them.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/gkekit/gkekit/internal/textfile/internal/xtext/encoding/unicode"
	"github.com/gkekit/gkekit/internal/textfile/internal/xtext/transform"
)

// Read returns a file's text, from UTF-8 or from UTF-16 with a byte-order mark,
// with \n at the ends of its lines. A file of more than limit bytes is refused,
// and so are bytes that are no text, unless their line is a comment.
func Read(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s is larger than %d KiB", path, limit>>10)
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return "", tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return "", err
	} else if int64(len(data)) > limit {
		return "", tooLarge
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(Unmark(data)))
	number := 0
	for line := range strings.Lines(text) {
		comment := strings.IndexAny(strings.TrimSpace(line), "#;") == 0
		if number++; !comment && !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", fmt.Errorf("%s:%d: this is not UTF-8 text, nor UTF-16 with a byte-order mark: save the file as UTF-8", path, number)
		}
	}
	return text, nil
}

// Unmark turns bytes that begin with a byte-order mark into UTF-8 without one,
// and leaves all others as they are.
func Unmark(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces bad bytes and never fails
	return text
}

// Unquote trims spaces, and then one pair of double quotes, as Explorer's "Copy as
// path" adds.
func Unquote(text string) string {
	text = strings.TrimSpace(text)
	if len(text) >= 2 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2 {
		return text[1 : len(text)-1]
	}
	return text
}
