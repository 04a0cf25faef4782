package playout

import (
	"encoding/binary"
	"fmt"
	"iter"
	"strings"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A weights file is the magic, which ends in the format's version, then a hash
// of the features that it was trained on, then the weights. With other features
// the engine would still run, and only play badly.
const (
	magic      = "gkew\x00\x00\x00\x01"
	headerSize = len(magic) + 8
)

// File returns the contents of a weights file.
func File(featureHash uint64, weights []byte) []byte {
	return append(binary.BigEndian.AppendUint64([]byte(magic), featureHash), weights...)
}

// Weights returns what follows a file's header.
func Weights(file string) string { return file[min(headerSize, len(file)):] }

// CheckFile says why the named weights file is not for these features.
func CheckFile(name, file string, featureHash uint64) error {
	if !strings.HasPrefix(file, string(File(featureHash, nil))) {
		return fmt.Errorf("the %s weights were trained on other features: run refengine/train again", name)
	}
	return nil
}

// A Hash is FNV-1a over numbers.
type Hash uint64

// NewHash returns the hash of some numbers.
func NewHash(numbers ...int) *Hash {
	h := Hash(0xcbf29ce484222325)
	h.Add(numbers...)
	return &h
}

// Add takes in more numbers.
func (h *Hash) Add(numbers ...int) {
	for _, n := range numbers {
		*h = (*h ^ Hash(uint32(n))) * 0x100000001b3
	}
}

// Sum returns the hash so far.
func (h *Hash) Sum() uint64 { return uint64(*h) }

// SamplePositions yields the positions of a fixed random game, which is full of
// ataris and captures. It needs no weights.
func SamplePositions() iter.Seq[*board.Board] {
	return func(yield func(*board.Board) bool) {
		size, b, random := goban.Square(9), new(board.Board), board.Rand(1)
		empty, _ := goban.NewBoard(goban.Position{Size: size})
		b.Load(empty, goban.Black)
		for range 2 * size.Area() {
			if p := board.From(size.Point(int(random.Below(uint32(size.Area()))))); b.At(p) == goban.Empty && b.Legal(p) {
				if b.Play(p); !yield(b) {
					return
				}
			}
		}
	}
}
