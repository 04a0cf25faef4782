package child

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

const (
	tailBytes = 256 << 10 // enough to hold the start of a Go crash with all its goroutines
	tailLines = 12
	lineRunes = 200
)

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.data = append(t.data, data...); len(t.data) > 2*tailBytes {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-tailBytes:])]
	}
	return len(data), nil
}

// A Go crash tells its cause first, and then goes on for pages.
var crashStart = regexp.MustCompile(`^(panic: |fatal error: |runtime: |SIG[A-Z]+: |Exception 0x)`)

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.FieldsFunc(string(t.data), func(r rune) bool { return r == '\n' || r == '\r' })
	first := max(len(lines)-tailLines, 0)
	for i, line := range lines {
		if crashStart.MatchString(line) {
			first = max(i-tailLines/3, 0)
			break
		}
	}
	lines = lines[first:min(first+tailLines, len(lines))]
	for i, line := range lines {
		runes := []rune(strings.Map(Printable, line))
		lines[i] = string(runes[max(len(runes)-lineRunes, 0):])
	}
	return strings.Join(lines, "\n")
}

// Printable is a mapping for strings.Map that keeps an engine's words from
// steering the user's terminal.
func Printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return '?'
	}
	return r
}
