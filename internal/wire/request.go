package wire

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A Refusal is an error code with its cause in words.
type Refusal struct {
	Code   Code
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// Refuse formats a Refusal.
func Refuse(code Code, format string, args ...any) *Refusal {
	return &Refusal{code, CleanText(fmt.Sprintf(format, args...))}
}

// newCount splits n, which counts as 0 if negative.
func newCount(n int64) Count {
	n = max(n, 0)
	return Count{uint32(n), uint32(n >> 32)}
}

// Int64 joins the words, up to the most that fits.
func (c Count) Int64() int64 { return int64(min(uint64(c.Hi)<<32|uint64(c.Lo), math.MaxInt64)) }

// encodeMove converts a move, with the fields that its kind lacks set to 0.
func encodeMove(m goban.Move) Move {
	switch m.Kind {
	case goban.NoMove:
		return Move{}
	case goban.Pass, goban.Resign:
		m.Point = goban.Point{}
	}
	return Move{int32(m.Kind), int32(m.Color), narrow(m.Point.X), narrow(m.Point.Y)}
}

// Decode converts a move. One of an unknown kind or color becomes no move.
func (m Move) Decode() goban.Move {
	if m.Kind <= 0 || m.Kind > int32(goban.Setup) || !isColor(m.Color) {
		return goban.Move{}
	}
	move := goban.Move{Kind: goban.MoveKind(m.Kind), Color: goban.Color(m.Color)}
	if move.Kind == goban.Play || move.Kind == goban.Setup {
		move.Point = goban.Point{X: int(m.X), Y: int(m.Y)}
	}
	return move
}

func isColor(c int32) bool { return 0 <= c && c <= int32(goban.White) }

// narrow keeps a number that is out of range from wrapping into range.
func narrow(n int) int32 { return int32(min(max(n, math.MinInt32), math.MaxInt32)) }

// milliseconds rounds up, so that a short limit does not become no limit.
func milliseconds(d time.Duration) uint32 {
	return uint32((min(max(d, 0), math.MaxUint32*time.Millisecond) + time.Millisecond - 1) / time.Millisecond)
}

func duration(ms uint32) time.Duration { return time.Duration(ms) * time.Millisecond }

// EncodeRequest returns the arguments of gke_start.
func EncodeRequest(r gkeabi.Request) (Request, []Move) {
	p := r.Position
	out := New[Request]()
	out.Kind, out.Seed, out.Threads = int32(r.Kind), r.Seed, narrow(r.Threads)
	out.Width, out.Height = narrow(p.Size.Width), narrow(p.Size.Height)
	out.ToMove, out.Komi, out.Handicap = int32(p.ToMove), float32(p.Komi), narrow(p.Handicap)
	out.Scoring, out.Ko = int32(p.Rules.Scoring), int32(p.Rules.Ko)
	out.HandicapBonus, out.RestrictionDepth = int32(p.Rules.HandicapBonus), narrow(r.Restriction.Depth)
	out.PrisonersByBlack, out.PrisonersByWhite = narrow(p.Prisoners.ByBlack), narrow(p.Prisoners.ByWhite)
	out.TimeMs, out.Nodes = milliseconds(r.Limits.Time), newCount(r.Limits.Nodes)
	if r.Limits.Time < 0 { // time that has run out is not the absence of a limit
		out.TimeMs = 1
	}
	if p.Rules.Suicide {
		out.Flags |= FlagSuicide
	}
	if p.Rules.CaptureDead {
		out.Flags |= FlagCaptureDead
	}
	if r.MoveOwnership {
		out.Flags |= FlagMoveOwnership
	}
	if r.Limits.UntilStopped {
		out.Flags |= FlagUntilStopped
	}
	if c := r.Limits.Clock; c != nil {
		out.Flags |= FlagClock
		out.ClockMainMs, out.ClockIncrementMs = milliseconds(c.Main), milliseconds(c.Increment)
		out.ClockPeriodMs, out.ClockPeriods, out.ClockStones = milliseconds(c.Period), narrow(c.Periods), narrow(c.Stones)
	}
	items := make([]Move, len(p.Moves))
	for i, m := range p.Moves {
		items[i] = encodeMove(m)
	}
	for _, m := range r.Restriction.Allow {
		items = append(items, encodeRestricted(MoveAllow, m))
	}
	for _, m := range r.Restriction.Avoid {
		items = append(items, encodeRestricted(MoveAvoid, m))
	}
	return *out, items
}

func encodeRestricted(kind int32, m goban.Move) Move {
	if m.Kind == goban.Pass {
		return Move{kind, int32(m.Color), -1, -1}
	}
	return Move{kind, int32(m.Color), narrow(m.Point.X), narrow(m.Point.Y)}
}

// restrict adds an allowed or avoided move to a list.
func restrict(list *[]goban.Move, item Move, size goban.Size) *Refusal {
	m := goban.Color(item.Color).Play(goban.Point{X: int(item.X), Y: int(item.Y)})
	switch {
	case m.Color == goban.Empty:
		return Refuse(EPosition, "an allowed or avoided move has no color")
	case item.X == -1 && item.Y == -1:
		m = m.Color.Pass()
	case !size.Contains(m.Point):
		return Refuse(EPosition, "the allowed or avoided move at %d,%d is off the %v board", item.X, item.Y, size)
	}
	*list = append(*list, m)
	return nil
}

// Decode checks the arguments of gke_start and converts them. Whether the
// items can be played is for goban.NewBoard to say.
func (r Request) Decode(items []Move) (gkeabi.Request, *Refusal) {
	if refusal := r.check(); refusal != nil {
		return gkeabi.Request{}, refusal
	}
	out := gkeabi.Request{
		Kind: gkeabi.Kind(r.Kind), Seed: r.Seed, Threads: max(int(r.Threads), 1), MoveOwnership: r.Flags&FlagMoveOwnership != 0,
		Position: goban.Position{
			Size: r.boardSize(),
			Rules: goban.Rules{
				Scoring: goban.Scoring(r.Scoring), Ko: goban.KoRule(r.Ko), Suicide: r.Flags&FlagSuicide != 0,
				HandicapBonus: goban.HandicapBonus(r.HandicapBonus), CaptureDead: r.Flags&FlagCaptureDead != 0,
			},
			Komi: widen(r.Komi), Handicap: int(r.Handicap), ToMove: goban.Color(r.ToMove),
			Prisoners: goban.Prisoners{ByBlack: int(r.PrisonersByBlack), ByWhite: int(r.PrisonersByWhite)},
			Moves:     make([]goban.Move, 0, len(items)),
		},
		Restriction: gkeabi.Restriction{Depth: int(r.RestrictionDepth)},
		Limits: gkeabi.Limits{
			Time: duration(r.TimeMs), Nodes: r.Nodes.Int64(), UntilStopped: r.Flags&FlagUntilStopped != 0,
		},
	}
	if r.Flags&FlagClock != 0 {
		out.Limits.Clock = &gkeabi.Clock{
			Main: duration(r.ClockMainMs), Increment: duration(r.ClockIncrementMs),
			Period: duration(r.ClockPeriodMs), Periods: int(r.ClockPeriods), Stones: max(int(r.ClockStones), 1),
		}
	}
	for i, item := range items {
		var refusal *Refusal
		switch {
		case item.Kind < int32(goban.Play) || item.Kind > MoveAvoid || item.Kind == int32(goban.Resign):
			refusal = Refuse(EUnsupported, "item %d has kind %d: want a play, a pass, a setup stone, or an allowed or avoided move", i, item.Kind)
		case !isColor(item.Color):
			refusal = Refuse(EPosition, "item %d has color %d: want black, white or, in setup, empty", i, item.Color)
		case item.Kind == MoveAllow:
			refusal = restrict(&out.Restriction.Allow, item, r.boardSize())
		case item.Kind == MoveAvoid:
			refusal = restrict(&out.Restriction.Avoid, item, r.boardSize())
		default:
			out.Position.Moves = append(out.Position.Moves, item.Decode())
		}
		if refusal != nil {
			return out, refusal
		}
	}
	return out, nil
}

func (r Request) boardSize() goban.Size {
	return goban.Size{Width: int(r.Width), Height: int(r.Height)}
}

func (r Request) check() *Refusal {
	within := func(n, low, high int32) bool { return low <= n && n <= high }
	sizeErr, komiErr := r.boardSize().Validate(), goban.ValidateKomi(widen(r.Komi))
	switch unknown := r.Flags &^ (FlagSuicide | FlagClock | FlagUntilStopped | FlagCaptureDead | FlagMoveOwnership); {
	case !within(r.Kind, int32(gkeabi.KindPrepare), int32(gkeabi.KindScore)):
		return Refuse(EUnsupported, "unknown job kind %d", r.Kind)
	case !within(r.Scoring, 0, int32(goban.AreaScoring)):
		return Refuse(EUnsupported, "unknown scoring %d", r.Scoring)
	case !within(r.Ko, 0, int32(goban.SituationalSuperko)):
		return Refuse(EUnsupported, "unknown ko rule %d", r.Ko)
	case !within(r.HandicapBonus, 0, int32(goban.NoBonus)):
		return Refuse(EUnsupported, "unknown handicap bonus %d", r.HandicapBonus)
	case unknown != 0:
		return Refuse(EUnsupported, "unknown flags %#x", unknown)
	case sizeErr != nil:
		return Refuse(EPosition, "%v", sizeErr)
	case !isColor(r.ToMove):
		return Refuse(EArgument, "the side to move is %d, which is not a color", r.ToMove)
	case komiErr != nil:
		return Refuse(EArgument, "%v", komiErr)
	case !within(r.Handicap, 0, r.Width*r.Height):
		return Refuse(EArgument, "a handicap of %d does not fit a %v board", r.Handicap, r.boardSize())
	case !within(r.PrisonersByBlack, 0, MaxItems) || !within(r.PrisonersByWhite, 0, MaxItems):
		return Refuse(EArgument, "prisoners %d and %d are not between 0 and %d", r.PrisonersByBlack, r.PrisonersByWhite, MaxItems)
	case r.RestrictionDepth < 0:
		return Refuse(EArgument, "the restriction has a depth of %d", r.RestrictionDepth)
	case r.Threads < 0:
		return Refuse(EArgument, "%d threads are offered", r.Threads)
	case r.ClockPeriods < 0 || r.ClockStones < 0:
		return Refuse(EArgument, "the clock has %d periods of %d stones", r.ClockPeriods, r.ClockStones)
	}
	return nil
}

// Needs returns the features without which an engine cannot take a request.
func Needs(r gkeabi.Request) (features []gkeabi.Feature) {
	if r.Position.Rules.HandicapBonus != goban.BonusN {
		features = append(features, gkeabi.FeatureHandicapBonus)
	}
	if r.Position.Rules.CaptureDead {
		features = append(features, gkeabi.FeatureCaptureDead)
	}
	if !r.Restriction.IsZero() {
		features = append(features, gkeabi.FeatureRestriction)
	}
	if r.MoveOwnership {
		features = append(features, gkeabi.FeatureMoveOwnership)
	}
	return features
}

// CheckSize says why an engine, as it describes itself, cannot play on a board.
func CheckSize(name string, minSize, maxSize int, features []gkeabi.Feature, size goban.Size) error {
	if min(size.Width, size.Height) < minSize || max(size.Width, size.Height) > maxSize {
		return fmt.Errorf("%s cannot play on %v: its boards have %d to %d lines", name, size, minSize, maxSize)
	}
	if size.Width != size.Height && !slices.Contains(features, gkeabi.FeatureRectangular) {
		return fmt.Errorf("%s cannot play on %v: its boards are square", name, size)
	}
	return nil
}
