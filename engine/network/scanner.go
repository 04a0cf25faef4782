package network

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/gkekit/gkekit/gkeabi"
)

// A scanner reads the words and the arrays of a model file. It and the parser
// give up by a panic with a refusal, which read turns into an error.
type scanner struct {
	in    *bufio.Reader
	layer string // the one being read
	text  []byte
}

type refusal struct{ error }

// maxWord bounds a word, and the white space before it.
const maxWord = 256

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func (s *scanner) damaged(format string, args ...any) {
	if s.layer == "" {
		refuse("this is not a KataGo model: "+format, args...)
	}
	refuse("the file is damaged at layer %.60q: %s", s.layer, fmt.Sprintf(format, args...))
}

func readError(err error) error {
	var corrupt flate.CorruptInputError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file is cut short")
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader), errors.As(err, &corrupt):
		return fmt.Errorf("the file is damaged: %w", err)
	}
	return err
}

func mustRead(err error) {
	if err != nil {
		panic(refusal{readError(err)})
	}
}

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

// skipSpace returns the next byte that is not white space, and leaves it unread.
func (s *scanner) skipSpace() byte {
	for range maxWord {
		c, err := s.in.ReadByte()
		if mustRead(err); !isSpace(c) {
			mustRead(s.in.UnreadByte())
			return c
		}
	}
	s.damaged("a long run of white space")
	return 0
}

// word returns the next word, which is valid until the one after it.
func (s *scanner) word() []byte {
	s.skipSpace()
	for s.text = s.text[:0]; len(s.text) < maxWord; {
		c, err := s.in.ReadByte()
		if errors.Is(err, io.EOF) || isSpace(c) {
			return s.text
		}
		mustRead(err)
		s.text = append(s.text, c)
	}
	s.damaged("a word of more than %d bytes", maxWord)
	return nil
}

func (s *scanner) name() { s.layer = string(s.word()) }

func (s *scanner) integer(what string, low, high int) int {
	n, err := strconv.Atoi(string(s.word()))
	switch {
	case err != nil:
		s.damaged("%s is %.20q, not a number", what, s.text)
	case low == high && n != low:
		s.damaged("%s is %d, not %d", what, n, low)
	case n < low || n > high:
		s.damaged("%s is %d, not from %d to %d", what, n, low, high)
	}
	return n
}

func (s *scanner) expect(what string, n int) { s.integer(what, n, n) }

func (s *scanner) flag(what string) bool { return s.integer(what, 0, 1) == 1 }

// reserved skips fields that later releases of KataGo may give a meaning.
func (s *scanner) reserved(n int) {
	for range n {
		if s.integer("a reserved field", math.MinInt32, math.MaxInt32) != 0 {
			refuse("the model uses an option that is newer than KataGo 1.17")
		}
	}
}

func (s *scanner) number() float32 {
	x, err := strconv.ParseFloat(string(s.word()), 32)
	if err != nil {
		s.damaged("%.20q is not a number", s.text)
	}
	return s.weight(float32(x))
}

func (s *scanner) positive(what string) float32 {
	x := s.number()
	if x <= 0 {
		s.damaged("%s is %g", what, x)
	}
	return x
}

func (s *scanner) weight(x float32) float32 {
	const tiny, infinite = 127 - 80, 255 // exponents
	switch exponent := math.Float32bits(x) >> 23 & 255; {
	case exponent == infinite:
		s.damaged("a weight is %g", x)
	case exponent < tiny: // it would lead to subnormal numbers, which are slow
		return 0
	}
	return x
}

// floats reads an array. The memory grows with what has arrived, so a header
// alone cannot claim much.
func (s *scanner) floats(n int) []float32 {
	const mark, chunk = "@BIN@", 1 << 13
	isBinary := s.skipSpace() == mark[0]
	if isBinary {
		if string(s.take(len(mark))) != mark {
			s.damaged("no %s before the weights", mark)
		}
	}
	var data []float32
	for len(data) < n {
		more := min(n-len(data), chunk)
		if len(data)+more > cap(data) {
			larger, err := gkeabi.Allocate[float32](min(n, 8*(len(data)+more)))
			if err != nil {
				refuse("%w", err)
			}
			data = larger[:copy(larger, data)]
		}
		if !isBinary {
			data = append(data, s.number())
			continue
		}
		for raw := s.take(4 * more); len(raw) > 0; raw = raw[4:] {
			data = append(data, s.weight(math.Float32frombits(binary.LittleEndian.Uint32(raw))))
		}
	}
	return data
}

// take returns the next bytes, which are valid until the next read.
func (s *scanner) take(n int) []byte {
	data, err := s.in.Peek(n)
	mustRead(err)
	_, err = s.in.Discard(n)
	mustRead(err)
	return data
}

// end reads to the end of the file, where gzip keeps its checksum.
func (s *scanner) end() {
	for range maxWord {
		c, err := s.in.ReadByte()
		if errors.Is(err, io.EOF) {
			return
		}
		if mustRead(err); !isSpace(c) {
			break
		}
	}
	s.damaged("more follows the last layer")
}
