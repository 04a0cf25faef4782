package gtp

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

// MaxLine is the most bytes in a line, and in a reply that is not a stream.
// KataGo's analysis of every move of a 19x19 board takes a tenth of it.
const MaxLine = 1 << 20

// ErrTooLong is the error for input past MaxLine.
var ErrTooLong = errors.New("too long: the limit for a GTP line or reply is 1 MiB")

// A Reader reads commands or replies.
type Reader struct {
	in       *bufio.Reader
	skipping bool // the rest of a line that was too long
}

// NewReader returns a Reader of r.
func NewReader(r io.Reader) *Reader { return &Reader{in: bufio.NewReader(r)} }

// ReadLine returns the next line without its end or a byte-order mark. Of a
// line that is too long it returns the start and ErrTooLong, without waiting
// for the rest; the next call goes on with the line after it.
func (r *Reader) ReadLine() (string, error) {
	var line []byte
	for {
		part, err := r.in.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if r.skipping && (more || err == nil) {
			r.skipping = more
			continue
		} else if r.skipping {
			return "", err
		}
		line = append(line, part...)
		if more && len(line) <= MaxLine+len("\r") {
			continue
		}
		text := strings.TrimSuffix(strings.TrimSuffix(string(line), "\n"), "\r")
		if more || len(text) > MaxLine {
			r.skipping = more
			return text[:MaxLine], ErrTooLong
		}
		if err != nil && len(line) == 0 {
			return "", err
		}
		return strings.TrimPrefix(text, "\ufeff"), nil
	}
}

// ReadReply returns the next reply, and skips what programs print before it,
// such as a banner. If stream is not nil, it is handed each line of a
// successful reply as that arrives, and the reply's Text stays empty.
func (r *Reader) ReadReply(stream func(line string)) (Reply, error) {
	reply, line, err := r.readHead()
	var text strings.Builder
	for ; err == nil; line, err = r.ReadLine() {
		if text.Len() > 0 && line == "" {
			reply.Text = strings.TrimSpace(text.String())
			return reply, nil
		}
		if stream != nil && !reply.Failed {
			stream(line)
			text.Reset()
			line = ""
		}
		if text.Len()+len(line) > MaxLine {
			return Reply{}, ErrTooLong
		}
		text.WriteString(line + "\n")
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return Reply{}, err
}

// readHead reads the first line of a reply, and returns the text on it too.
func (r *Reader) readHead() (Reply, string, error) {
	for {
		line, err := r.ReadLine()
		if err != nil {
			return Reply{}, "", err
		}
		if line == "" || line[0] != '=' && line[0] != '?' {
			continue
		}
		text := strings.TrimLeft(line[1:], digits)
		if !strings.HasPrefix(text, "=") { // else a banner's ruler
			return Reply{ID: line[1 : len(line)-len(text)], Failed: line[0] == '?'}, strings.TrimSpace(text), nil
		}
	}
}
