package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"unicode"
)

// ownEscape stands for the start of an escape sequence that gke itself prints. No
// file's or engine's text can guess it, and tables still measure it as one.
var ownEscape = fmt.Sprintf("\x1b[%d;", rand.Uint64())

// A textWriter is where all commands print. It keeps the text of files, engines
// and other players from steering a terminal, so that no command has to.
type textWriter struct{ to io.Writer }

func (w textWriter) Write(text []byte) (int, error) {
	parts := strings.Split(string(text), ownEscape)
	for i, part := range parts {
		parts[i] = printable(part)
	}
	if _, err := io.WriteString(w.to, strings.Join(parts, "\x1b[")); err != nil {
		return 0, err
	}
	return len(text), nil
}

// unfiltered returns the writer behind a textWriter, for a protocol or a progress bar.
func unfiltered(w io.Writer) io.Writer {
	if text, ok := w.(textWriter); ok {
		return text.to
	}
	return w
}

func steersTerminal(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' && r != '\t'
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if steersTerminal(r) {
			return ' '
		}
		return r
	}, text)
}
