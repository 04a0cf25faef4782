package gtp_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban/gtp"
)

func TestParseCommand(t *testing.T) {
	for line, want := range map[string]gtp.Command{
		"name":                      {Name: "name", Args: []string{}},
		"  007\tplay  B \x01d4 # x": {ID: "007", Name: "play", Args: []string{"B", "d4"}},
		"12":                        {ID: "12"},
		"1a b":                      {Name: "1a", Args: []string{"b"}},
		"loadsgf caf\xe9\u3000.sgf": {Name: "loadsgf", Args: []string{"caf\xe9\u3000.sgf"}},
	} {
		got, ok := gtp.ParseCommand(line)
		assert.True(t, ok, line)
		assert.Equal(t, want, got, line)
	}
	for _, line := range []string{"", " \t\r", "# quit", "\x00"} {
		_, ok := gtp.ParseCommand(line)
		assert.False(t, ok, "%q", line)
	}
}

func TestReplyHoldsNoEmptyLine(t *testing.T) {
	assert.Equal(t, "= \n\n", gtp.Reply{}.String())
	assert.Equal(t, "?7 no\n\n", gtp.Reply{ID: "7", Failed: true, Text: "no"}.String())
	assert.Equal(t, "=1 \na\nb c\n\n", gtp.Reply{ID: "1", Text: "\n\na\r\n\r\n \t\nb\tc\n\n"}.String())
}

func TestReadReply(t *testing.T) {
	const input = "\ufeffWelcome\r\n=======\r\n\r\n=3 a\r\nb\r\n\r\n\n? no\n\n=\n\n=PASS\n\n= cut\n"
	r := gtp.NewReader(iotest.OneByteReader(strings.NewReader(input)))
	for _, want := range []gtp.Reply{{ID: "3", Text: "a\nb"}, {Failed: true, Text: "no"}, {}, {Text: "PASS"}} {
		got, err := r.ReadReply(nil)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := r.ReadReply(nil)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestOnlyAStreamMayPassTheLimitInAll(t *testing.T) {
	input := "=\n" + strings.Repeat(strings.Repeat("x", 1023)+"\n", 1025) + "\n"
	_, err := gtp.NewReader(strings.NewReader(input)).ReadReply(nil)
	assert.ErrorIs(t, err, gtp.ErrTooLong)

	lines := 0
	reply, err := gtp.NewReader(strings.NewReader(input)).ReadReply(func(string) { lines++ })
	require.NoError(t, err)
	assert.Equal(t, 1+1025, lines)
	assert.Empty(t, reply.Text)
}

func TestLineLimit(t *testing.T) {
	longest := strings.Repeat("x", gtp.MaxLine)
	r := gtp.NewReader(strings.NewReader(longest + "\r\n" + longest + "y\n" + longest + longest + "\nlast"))
	for _, wantErr := range []error{nil, gtp.ErrTooLong, gtp.ErrTooLong} {
		line, err := r.ReadLine()
		assert.Equal(t, wantErr, err)
		assert.Len(t, line, gtp.MaxLine)
	}
	line, err := r.ReadLine()
	assert.NoError(t, err)
	assert.Equal(t, "last", line)
	_, err = r.ReadLine()
	assert.Equal(t, io.EOF, err)
}

func TestALongLineIsRefusedBeforeItsEnd(t *testing.T) {
	input := strings.NewReader(strings.Repeat("x", 3*gtp.MaxLine))
	_, err := gtp.NewReader(input).ReadLine()
	assert.ErrorIs(t, err, gtp.ErrTooLong)
	assert.Greater(t, input.Len(), gtp.MaxLine)
}

func TestParseScore(t *testing.T) {
	for text, want := range map[string]float64{"0": 0, "B+3.5": 3.5, "w+12": -12} {
		got, err := gtp.ParseScore(text)
		assert.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "B+R", "B+NaN", "W+1e99", "3.5", "X+1"} {
		_, err := gtp.ParseScore(text)
		assert.Error(t, err, text)
	}
}

func FuzzCommand(f *testing.F) {
	f.Add("1 play b d4 # good\r\n\tname\n\n12\n\xef\xbb\xbfquit")
	f.Fuzz(func(t *testing.T, input string) {
		r := gtp.NewReader(strings.NewReader(input))
		for line, err := r.ReadLine(); err == nil; line, err = r.ReadLine() {
			if command, ok := gtp.ParseCommand(line); ok {
				clean := strings.Join(append([]string{command.ID, command.Name}, command.Args...), " ")
				again, _ := gtp.ParseCommand(clean)
				require.Equal(t, command, again)
				require.False(t, strings.ContainsAny(clean, "#\n\r\t\x00"))
			}
		}
	})
}

// FuzzReply takes the input both as a program's output and as a reply's text.
func FuzzReply(f *testing.F) {
	f.Add("=1 a\n\n? b\r\nc\r\n\r\n")
	f.Add("===")
	f.Fuzz(func(t *testing.T, input string) {
		r := gtp.NewReader(strings.NewReader(input))
		for reply, err := r.ReadReply(nil); err == nil; reply, err = r.ReadReply(nil) {
			require.NotContains(t, reply.Text, "\n\n")
		}

		r = gtp.NewReader(strings.NewReader(gtp.Reply{ID: "1", Text: input}.String() + gtp.Reply{ID: "2"}.String()))
		for _, id := range []string{"1", "2"} {
			reply, err := r.ReadReply(nil)
			require.NoError(t, err)
			require.Equal(t, id, reply.ID)
		}
	})
}
