// Package textfile reads text files as people save them.
package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf16"
)

// Read returns a file's text, from UTF-8 or UTF-16, with \n at the ends of its
// lines. A file of more than limit bytes is refused.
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
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decode(data)), nil
}

// decode knows UTF-16 by its byte-order mark, or by a first character from ASCII.
func decode(data []byte) string {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), len(data) > 1 && data[0] == 0 && data[1] != 0:
		order = binary.BigEndian
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), len(data) > 1 && data[0] != 0 && data[1] == 0:
		order = binary.LittleEndian
	default:
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return strings.TrimPrefix(string(utf16.Decode(units)), "\ufeff")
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
