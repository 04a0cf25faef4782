package judge

import (
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// hopelessTurns is how many turns in a row must be hopeless before a resignation.
const hopelessTurns = 3

// A Resigner remembers the hopeless turns of a game. An engine keeps one, and
// tells it of each move that it chooses. The zero value is ready.
type Resigner struct {
	// turns holds each color's latest turns in a row that were hopeless.
	turns [goban.White + 1][]turn
}

type turn struct {
	position goban.Position
	deficit  float64 // the points that the mover expects to lose by
}

// Resigns notes what a search expects of its best move, and reports whether to
// resign in place of that. A turn is hopeless if the mover's win rate is below
// the threshold. Asking again about the same position replaces the last note.
func (r *Resigner) Resigns(request gkeabi.Request, expected Value, threshold float64) bool {
	if request.Kind != gkeabi.KindMove || !request.Restriction.IsZero() {
		return false
	}
	p := request.Position
	mover := p.Next()
	if 0.5+(expected.WinRate-0.5)*mover.Sign() >= threshold {
		r.turns[mover] = nil
		return false
	}
	turns := append(turnsBefore(p, r.turns[mover]), turn{p.With(), -expected.Score * mover.Sign()})
	r.turns[mover] = turns[max(len(turns)-hopelessTurns, 0):]
	return len(turns) >= hopelessTurns && len(p.Moves) >= p.Size.Area()/5 && !catchingUp(r.turns[mover])
}

// turnsBefore returns the turns that lead up to a position without a gap.
func turnsBefore(p goban.Position, turns []turn) []turn {
	for ; len(turns) > 0; turns = turns[:len(turns)-1] {
		change := p.Since(turns[len(turns)-1].position)
		switch {
		case change.Restart || len(change.Play) > 2:
			return nil
		case change.Undo == 0 && len(change.Play) > 0:
			return turns
		}
	}
	return nil
}

// catchingUp reports whether the mover began the game behind, and may yet make
// that up. A search takes the opponent for as strong as itself, but one who got
// a head start is weaker.
func catchingUp(turns []turn) bool {
	const slack = 10 // points, for a rough HeadStart and a bad opening
	first, now := turns[0], turns[len(turns)-1]
	p := now.position
	behind := -HeadStart(p) * p.Next().Sign()
	if behind < slack/2 || behind >= float64(p.Size.Area()) {
		return false
	}
	early := len(p.Moves) < p.Size.Area()*3/5
	return early && now.deficit < behind+slack || now.deficit < first.deficit-1
}

// HeadStart returns about how many points the handicap and komi give Black.
func HeadStart(p goban.Position) float64 {
	const fairKomi, perStone = 7, 14
	stones := 0 // a record may state no handicap
	for stones < len(p.Moves) && p.Moves[stones].Color == goban.Black && p.Moves[stones].Kind != goban.Pass {
		stones++
	}
	if stones < len(p.Moves) && p.Moves[stones].Kind == goban.Setup {
		stones = 0 // a diagram
	}
	return fairKomi - p.Komi + perStone*float64(max(stones, p.Handicap, 1)-1)
}
