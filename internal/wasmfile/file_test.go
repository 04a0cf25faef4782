package wasmfile

import (
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample imports gke.due, exports f, whose stack check is missing, and has three pieces of data.
func sample() []byte {
	piece := func(data string, address ...byte) []byte {
		return appendSized(slices.Concat([]byte{0, opI32Const}, address, []byte{opEnd}), []byte(data))
	}
	return (&File{sections: []section{
		{importSection, []byte("\x01\x03gke\x03due\x00\x00")},
		{functionSection, []byte{2, 0, 0}},
		{globalSection, []byte{0}},
		{exportSection, []byte("\x02\x01f\x00\x01\x06memory\x02\x00")},
		{codeSection, []byte{2, 2, 0, opEnd, 2, 0, opEnd}},
		{dataSection, slices.Concat([]byte{3}, piece("ab", 1), piece("c", 5), piece("d", 0x80, 0x20))},
	}}).Bytes()
}

func TestDataIsJoinedAcrossShortGaps(t *testing.T) {
	f, err := Parse(sample())
	require.NoError(t, err)
	assert.Equal(t, []string{"f"}, f.Exports)
	require.NoError(t, f.JoinData())
	assert.Equal(t, "\x02\x00\x41\x01\x0b\x05ab\x00\x00c\x00\x41\x80\x20\x0b\x01d", string(f.section(dataSection).data))
}

// tests/wasm holds that a real module is preempted.
func TestUnknownStackChecksAreRefused(t *testing.T) {
	f, err := Parse(sample())
	require.NoError(t, err)
	assert.ErrorContains(t, f.Preempt(), "could not be stopped")
}

func TestDamageIsNoPanic(t *testing.T) {
	_, err := Parse(sample()[:len(sample())-1])
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		data := sample()
		for range 3 {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		require.NotPanics(t, func() { _, _ = Parse(data) })
	}
}
