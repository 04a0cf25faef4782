package playout

import (
	_ "embed" // for the weights
	"sync"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// weights has a byte for each class of Classes, the logarithm of its weight in
// eighths of a doubling. It comes from refengine/train.
var weights = Weights(file)

//go:embed weights.bin
var file string

// Values of those bytes. The limits keep every sum within 32 bits.
const (
	Usual          = 11 * 8 // of a move with nothing for it or against it
	MaxShapeWeight = 20 * 8
	MaxLocalWeight = 25 * 8
)

type shapeWeights struct {
	anywhere pair
	// reply is the weight of answering a last move on each neighbor. The
	// color of that stone tells whose weight it is.
	reply [8]uint32
}

// A Policy holds the weights of playout moves.
type Policy struct {
	index      [1 << 16]uint16 // into shapes; few of all bit patterns can occur
	shapes     []shapeWeights
	candidates [256]uint32
}

func (p *Policy) shape(s board.Shape) *shapeWeights { return &p.shapes[p.index[s]] }

// Default returns the built-in policy.
var Default = sync.OnceValue(func() *Policy { return NewPolicy(weights) })

// NewPolicy makes a policy from the Weights of a file.
func NewPolicy(weights string) *Policy {
	weight := func(class int) uint32 {
		eighths := [8]uint64{256, 279, 304, 332, 362, 395, 431, 470}
		return uint32(eighths[weights[class]%8] << (weights[class] / 8) >> 8)
	}
	p := &Policy{shapes: make([]shapeWeights, 1, 1<<13)}
	entry := func(s board.Shape) *shapeWeights {
		if p.index[s] == 0 {
			p.index[s] = uint16(len(p.shapes))
			p.shapes = append(p.shapes, shapeWeights{})
		}
		return p.shape(s)
	}
	for variant := range Variants {
		p.candidates[variant] = weight(variant)
	}
	Classes(func(class int, s board.Shape, last int) {
		if last == Anywhere {
			entry(s).anywhere += only(goban.Black, weight(class))
			entry(s.Swapped()).anywhere += only(goban.White, weight(class))
		} else {
			entry(s).reply[last] = weight(class)
			entry(s.Swapped()).reply[last] = weight(class)
		}
	})
	return p
}

// Anywhere stands in Classes for a shape whatever the last move was.
const Anywhere = len(board.Around)

// Classes numbers the things that have a weight, and returns their count. The
// first are the variants of candidates. Then come Black's moves by their shape, and
// by the neighbor that holds White's last move; visit is called once for each.
// Turned and mirrored shapes share a class. Shapes with no class are played
// only for a feature: Black's eyes, and points that White encloses.
func Classes(visit func(class int, s board.Shape, last int)) int {
	count := Variants
	var done [1 << 16]uint16 // a bit for each value of last
	for i := range done {
		s := board.Shape(i)
		if !occurs(s) || s.IsEye(goban.Black) || s.Enclosed(goban.White) {
			continue
		}
		for last := Anywhere; last >= 0; last-- {
			if done[s]>>last&1 != 0 || last != Anywhere && s.At(last) != goban.White {
				continue
			}
			for symmetry := range 8 {
				image, imageLast := transform(s, last, symmetry)
				if done[image]>>imageLast&1 == 0 {
					done[image] |= 1 << imageLast
					visit(count, image, imageLast)
				}
			}
			count++
		}
	}
	return count
}

// occurs reports whether a point of some board can have the shape.
func occurs(s board.Shape) bool {
	edges := s.Where(board.Edge)
	sides := edges & board.SideMask
	corners := (sides | sides>>2 | sides<<6) & board.SideMask // each lies after its side
	return edges>>8 == corners && sides&(sides>>4) == 0
}

func transform(s board.Shape, last, symmetry int) (image board.Shape, imageLast int) {
	imageLast = last
	for i := range board.Around {
		ring, place := i/4, i%4
		if symmetry >= 4 {
			place = 4 - ring - place
		}
		j := ring*4 + (place+symmetry)%4
		image |= board.Shape(s.At(i)) << (2 * j)
		if i == last {
			imageLast = j
		}
	}
	return image, imageLast
}

// Prepare checks the built-in policy, and unpacks it ahead of its first use.
func Prepare() error { return prepare() }

var prepare = sync.OnceValue(func() error {
	err := CheckFile("playout", file, FeatureHash())
	if err == nil {
		Default()
	}
	return err
})

// FeatureHash changes whenever the classes or the tactical candidates do.
func FeatureHash() uint64 {
	h := NewHash(Variants, Usual)
	Classes(func(class int, s board.Shape, last int) { h.Add(class, int(s), last) })
	var tactics Tactics
	for b := range SamplePositions() {
		for _, c := range tactics.Find(b) {
			h.Add(int(c.Point), int(c.Variant))
		}
	}
	return h.Sum()
}
