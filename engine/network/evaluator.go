package network

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network/internal/kernel"
	"github.com/gkekit/gkekit/goban"
)

// maxPoints bounds the boards that go through the layers together, and so the
// memory. More than four of 19x19 are slower, as they leave the cache.
const maxPoints = 4 * 19 * 19

// An Evaluator is the working memory for one thread. It allocates only when it
// meets another size of board, or a larger batch than before.
type Evaluator struct {
	// Optimism is the least that any question gets. It mixes in the optimistic
	// policy of a model from version 12 on.
	Optimism float32
	// Advantage is that of the questions that have none. KataGo calls it the playout
	// doubling advantage.
	Advantage float32
	// Profile is whom a human-style network imitates.
	Profile Profile

	network *Network
	ctx     context.Context // of the running call
	boards  int             // in the running batch
	room    int             // for so many boards
	size    goban.Size
	area    int
	tiling

	inputs inputs
	own    workspace
	step   step
	pile   pile
	rest   time.Duration // see Help

	trunks        [maxNesting + 1][]float32
	middle, terms []float32
	// For one board:
	blank             []float32 // the stem's output before any stone
	normalized, frame []float32
	frameChannels     int // for which the frame's border is zero
	keys, values      []float32
	rotations         [][]float32
	// With a row for each board:
	pooled, biases []float32
	vectors        [3][]float32
}

// NewEvaluator returns an engine.Evaluator for the network.
func (n *Network) NewEvaluator() *Evaluator {
	return &Evaluator{network: n, rotations: make([][]float32, len(n.attentions))}
}

// Evaluate answers a batch of questions. An answer does not depend on the rest
// of the batch, but several at once take much less time than one by one. If ctx
// ends, it returns that error after the layer that is running.
func (e *Evaluator) Evaluate(ctx context.Context, batch []engine.Evaluation) error {
	if len(batch) == 0 {
		return nil
	}
	if e.network.Human && e.Profile == (Profile{}) {
		return errNoProfile
	}
	size := batch[0].Game.Size
	if err := size.Validate(); err != nil {
		return err
	}
	for i := range batch {
		if other := batch[i].Game.Size; other != size {
			return fmt.Errorf("a batch mixes boards of %v and %v", size, other)
		}
	}
	most := min(maxPoints/size.Area(), 32)
	if err := e.reserve(size, min(len(batch), most)); err != nil {
		return err
	}
	e.ctx = ctx
	e.pile.wanted.Store(e.network.helpersFor(min(len(batch), most) * e.area))
	defer e.pile.wanted.Store(0)
	for part := range slices.Chunk(batch, most) {
		e.boards = len(part)
		trunk := e.begin(part)
		e.run(e.network.blocks, trunk)
		if err := e.network.heads.answer(e, trunk, part); err != nil {
			return err
		}
	}
	return nil
}

// begin returns the trunk as the stem leaves it.
func (e *Evaluator) begin(batch []engine.Evaluation) tensor {
	stem := &e.network.stem
	trunk, blank := e.tensor(e.trunks[0], stem.global.Out), kernel.Dense(e.blank, e.area, stem.global.Out)
	global, bias := kernel.Dense(e.pooled, 1, stem.global.In), kernel.Dense(e.biases, 1, stem.global.Out)
	for i := range batch {
		e.inputs.describe(&batch[i], cmp.Or(batch[i].Advantage, e.Advantage), e.network.suicideForAreas)
		clear(global.Data[copy(global.Data, e.inputs.global[:]):])
		kernel.Multiply(bias, global, stem.global)
		if e.network.Human {
			e.addProfile(bias.Data, batch[i].Game.ToMove)
		}
		kernel.Activate(e.board(trunk, i), blank, ones, bias.Data, kernel.Identity)
		var points [board.MaxArea]uint32
		for p := range board.Points(e.size) {
			points[e.row(p, batch[i].Symmetry)] = e.inputs.points[p]
		}
		stem.apply(e.board(trunk, i), e.size.Width, points[:e.area])
	}
	return trunk
}

func (e *Evaluator) run(blocks []block, trunk tensor) {
	for _, b := range blocks {
		if e.ctx.Err() == nil {
			b.run(e, trunk)
		}
	}
}

// row returns the row of a point in its board's tensor. A board that is not
// square is only flipped, so that a batch keeps one shape.
func (e *Evaluator) row(p board.Point, s board.Symmetry) int {
	if e.size.Width != e.size.Height {
		s &^= board.Transpose
	}
	return e.size.Index(s.Apply(p, e.size).Goban())
}

func (e *Evaluator) tensor(memory []float32, channels int) tensor {
	return kernel.Dense(memory, e.boards*e.area, channels)
}

func (e *Evaluator) board(t tensor, i int) tensor { return t.Slice(i*e.area, e.area) }

// reserve makes room for so many boards of a size.
func (e *Evaluator) reserve(size goban.Size, boards int) (err error) {
	if size == e.size && boards <= e.room {
		return nil
	}
	e.size, e.area, e.room, e.frameChannels, e.tiling = size, size.Area(), 0, 0, newTiling(size)
	grow := func(floats int, buffers ...*[]float32) {
		for _, buffer := range buffers {
			if len(*buffer) < floats && err == nil {
				*buffer, err = allocate[float32](floats)
			}
		}
	}
	n := e.network
	err = e.own.reserve(n)
	for i := range n.depth + 1 {
		grow(boards*e.area*n.widest, &e.trunks[i])
	}
	grow(boards*e.area*n.widest, &e.middle)
	grow(kernel.Terms*slotSize(boards*len(e.tiles), n.widest), &e.terms)
	grow(e.area*n.widest, &e.blank, &e.normalized)
	grow(framedSide(size.Width)*framedSide(size.Height)*n.widest, &e.frame)
	grow(boards*n.widest, &e.pooled, &e.biases, &e.vectors[0], &e.vectors[1], &e.vectors[2])
	for i, a := range n.attentions {
		grow(kernel.Pad(e.area)*a.keyHeads*max(a.keySize, a.valueSize), &e.keys, &e.values)
		if a.frequencies == nil {
			continue
		}
		if grow(e.area*a.keyHeads*a.keySize, &e.rotations[i]); err == nil {
			a.tabulate(e)
		}
	}
	if err != nil {
		return err
	}
	blank := kernel.Dense(e.blank, e.area, n.stem.global.Out)
	clear(blank.Data)
	n.stem.apply(blank, size.Width, slices.Repeat([]uint32{1 << planeOnBoard}, e.area))
	e.room = boards
	return nil
}
