package goban

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// The reasons why a move is refused. Test for them with errors.Is.
var (
	ErrOffBoard = errors.New("off the board")
	ErrOccupied = errors.New("on a stone")
	ErrSuicide  = errors.New("suicide")
	ErrKo       = errors.New("forbidden by the ko rule")
	ErrNotAMove = errors.New("not a play or pass by Black or White")
)

// A Board is the state of a game. Methods other than Play and Apply only
// read, so they may run at the same time.
type Board struct {
	size      Size
	rules     Rules
	komi      float64
	handicap  int
	stones    []Color
	prisoners Prisoners
	ko        Move  // the recapture that simple ko forbids
	next      Color // whose turn it is, which decides who fills the first neutral point
	hash      uint64
	seen      map[uint64]turns // earlier boards, kept only for superko
}

// turns is a set of players who had the move.
type turns uint8

func turnOf(c Color) turns { return 1 << c }

// NewBoard plays a position out. It takes the moves as Apply does.
func NewBoard(p Position) (*Board, error) {
	if err := p.Size.Validate(); err != nil {
		return nil, err
	}
	b := &Board{
		size: p.Size, rules: p.Rules, komi: p.Komi, handicap: p.Handicap,
		stones: make([]Color, p.Size.Area()), prisoners: p.Prisoners,
	}
	if p.Rules.Ko != SimpleKo {
		b.seen = make(map[uint64]turns, len(p.Moves))
	}
	number := 0
	for _, m := range p.Moves {
		if m.Kind != Setup {
			number++
		}
		if err := b.Apply(m); err != nil && m.Kind == Setup {
			return nil, fmt.Errorf("setup after move %d: %w", number, err)
		} else if err != nil {
			return nil, fmt.Errorf("move %d: %w", number, err)
		}
	}
	b.next = p.Next()
	return b, nil
}

// Clone returns a board that changes independently of b.
func (b *Board) Clone() *Board {
	c := *b
	c.stones, c.seen = slices.Clone(b.stones), maps.Clone(b.seen)
	return &c
}

// Size returns the board's shape.
func (b *Board) Size() Size { return b.size }

// At returns what stands at p, which must be on the board.
func (b *Board) At(p Point) Color { return b.stones[b.size.Index(p)] }

// Prisoners returns the stones captured so far.
func (b *Board) Prisoners() Prisoners { return b.prisoners }

// Ko returns the recapture that simple ko forbids now, or the zero Move.
func (b *Board) Ko() Move { return b.ko }

// String draws the board, with X for Black and O for White.
func (b *Board) String() string {
	return b.size.Draw(func(p Point) string { return [...]string{".", "X", "O"}[b.At(p)] })
}

// Legal reports whether the rules allow m, whoever's turn it is.
func (b *Board) Legal(m Move) bool { return b.judge(m) == nil }

// Play makes a play or a pass, or says which rule forbids it.
func (b *Board) Play(m Move) error {
	if err := b.judge(m); err != nil {
		return b.refusal(m, err)
	}
	return b.Apply(m)
}

// Apply takes a step of a record as it was written: setup stones, a ko taken
// back at once and suicide all go. It refuses only what cannot be done.
func (b *Board) Apply(m Move) error {
	if err := b.possible(m); err != nil {
		return b.refusal(m, err)
	}
	b.ko = Move{}
	if m.Kind == Setup {
		b.set(m.Point, m.Color)
		return nil
	}
	b.remember(m.Color)
	if m.Kind == Play {
		b.place(m)
	}
	b.next = m.Color.Opponent()
	b.remember(b.next)
	return nil
}

func (b *Board) refusal(m Move, reason error) error {
	return fmt.Errorf("%v %s is %w", m.Color, b.size.MoveName(m), reason)
}

func (b *Board) possible(m Move) error {
	isTurn := (m.Kind == Play || m.Kind == Pass) && m.Color != Empty
	switch {
	case m.Color > White || !isTurn && m.Kind != Setup:
		return ErrNotAMove
	case m.Kind != Pass && !b.size.Contains(m.Point):
		return ErrOffBoard
	case m.Kind == Play && b.At(m.Point) != Empty:
		return ErrOccupied
	}
	return nil
}

func (b *Board) judge(m Move) error {
	if m.Kind == Setup {
		return ErrNotAMove
	}
	if err := b.possible(m); err != nil || m.Kind == Pass {
		return err
	}
	if m == b.ko {
		return ErrKo
	}
	removed, suicide := b.casualties(m, make([]Point, 0, 8))
	if suicide && (!b.rules.Suicide || len(removed) == 1) {
		return ErrSuicide
	}
	hash := b.hash ^ stoneHash(m.Point, m.Color)
	for _, p := range removed {
		hash ^= stoneHash(p, victim(m, suicide))
	}
	earlier := b.seen[hash]
	if b.rules.Ko == SituationalSuperko {
		earlier &= turnOf(m.Color.Opponent())
	}
	if earlier != 0 {
		return ErrKo
	}
	return nil
}

func (b *Board) place(m Move) {
	removed, suicide := b.casualties(m, make([]Point, 0, 8))
	b.set(m.Point, m.Color)
	for _, p := range removed {
		b.set(p, Empty)
	}
	if victim(m, suicide) == White {
		b.prisoners.ByBlack += len(removed)
	} else {
		b.prisoners.ByWhite += len(removed)
	}
	if len(removed) == 1 && !suicide && b.isKoStone(m.Point) {
		b.ko = m.Color.Opponent().Play(removed[0])
	}
}

// victim returns the color of the stones that m takes off the board.
func victim(m Move, suicide bool) Color {
	if suicide {
		return m.Color
	}
	return m.Color.Opponent()
}

func (b *Board) set(p Point, c Color) {
	b.hash ^= stoneHash(p, b.At(p)) ^ stoneHash(p, c)
	b.stones[b.size.Index(p)] = c
}

func (b *Board) remember(toMove Color) {
	if b.seen != nil {
		b.seen[b.hash] |= turnOf(toMove)
	}
}

// stoneHash is a Zobrist key, mixed on demand so that no table is needed.
func stoneHash(p Point, c Color) uint64 {
	if c == Empty {
		return 0
	}
	h := uint64((p.Y*MaxSize+p.X)*2+int(c)) * 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
