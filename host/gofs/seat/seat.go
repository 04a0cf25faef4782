// Package seat plays Go in a gofs room, for an engine or a person.
//
// Each write is one GTP vertex, "pass" or "resign". The room holds the whole
// game, so a seat keeps no state: it always begins by reading what was played.
package seat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host/gofs"
	"github.com/gkekit/gkekit/internal/outfile"
)

// ErrForfeit is the error of a game that ended because a side wrote something
// other than a legal move. The game has its result, and is saved.
var ErrForfeit = errors.New("forfeit")

// An Occupant is whoever sits in a seat.
type Occupant interface {
	// Name returns the name of the engine, or "" for a person.
	Name() string
	// Prepare makes ready for a game, or says why it cannot be played.
	Prepare(ctx context.Context, start goban.Position) error
	// Move returns a play, a pass or a resignation.
	Move(ctx context.Context, p goban.Position) (goban.Move, error)
	// Count returns the score from Black's side, and the dead stones. Nobody is
	// asked under rules that count the board as it stands.
	Count(ctx context.Context, p goban.Position) (score float64, dead []goban.Point, err error)
}

// A Seat is one side of a room.
type Seat struct {
	Server     gofs.Address
	Room, User string
	Color      goban.Color
	Terms      Settings

	Create bool   // make the room, unless User already has
	Invite string // give the other side to this user
	Remove bool   // remove the room when the game is over

	// Record is the path of the SGF file, or of a folder for the default,
	// ROOM-B.sgf or ROOM-W.sgf. If the file holds anything but this game as a seat saved it, a
	// number is added to the name.
	Record string
	// Watch, if set, is called once the seat has caught up with the room, and
	// after each later move.
	Watch func(Game)
	// Reconnect is for how long the seat tries to get back to a server that it
	// has lost during the game.
	Reconnect time.Duration
	// Warn, if set, hears of a lost connection, and of a saved game that the
	// server no longer has.
	Warn func(message string)
}

// A Game is what a seat knows of the game in its room.
type Game struct {
	Position     goban.Position
	Black, White string        // the players' names
	Result       string        // as in SGF, such as "B+3.5" or "W+R"; "?" or "B+" if the winner or the margin is disputed; "" until the end
	Remark       string        // how the result came about
	Dead         []goban.Point // in the opinion of this seat's player
	Record       string        // where the game is saved; "" if it is not
}

// Play takes the seat and plays until the game is over. After an error, the
// game is as far as it got, and a new call goes on from there.
func (s Seat) Play(ctx context.Context, player Occupant) (Game, error) {
	t := &table{Seat: s, player: player}
	err := t.sit(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx) // and not the broken connection that follows
	}
	return t.game, err
}

// A table is a seat in use.
type table struct {
	Seat
	player  Occupant
	room    *room
	played  *goban.Game
	game    Game
	file    *outfile.File // nil until the game is first saved
	counted bool          // the room has this seat's count
}

func (t *table) sit(ctx context.Context) (err error) {
	if t.Color != goban.Black && t.Color != goban.White {
		return errors.New("a seat must be Black's or White's")
	}
	if t.room, err = connect(ctx, t.Server, t.User, t.Room); err != nil {
		return err
	}
	defer func() { t.room.close() }() // it may be another by then
	if err := t.enter(ctx); err != nil {
		return err
	}
	err = t.play(ctx)
	if t.game.Result == "" {
		return err
	}
	finish := func() error {
		if !t.counted {
			if failure := t.room.announce(t.game.Result + " " + t.game.Remark); failure != nil {
				return failure
			}
		}
		if t.Remove && t.game.Record != "" && (err == nil || errors.Is(err, ErrForfeit)) {
			return t.room.remove()
		}
		return nil
	}
	if failure := t.persist(ctx, finish); t.Remove && !errors.Is(failure, errGone) {
		return errors.Join(err, failure)
	} else if failure != nil {
		t.warn("the room has not been told the result: %v", failure)
	}
	return err
}

// enter settles the settings, and changes nothing on the server until the player
// has accepted them.
func (t *table) enter(ctx context.Context) error {
	creator, err := t.room.creator()
	switch {
	case err != nil:
		return err
	case creator == "" && !t.Create:
		if _, lost := t.choosePath(); lost != "" {
			return fmt.Errorf("there is no room %q on %v any more, so the game in %s cannot go on", t.Room, t.Server, lost)
		}
		return fmt.Errorf("there is no room %q on %v: it must be created first", t.Room, t.Server)
	case creator != "" && creator != t.User && (t.Create || t.Remove || t.Invite != ""):
		return fmt.Errorf("room %q belongs to %s: nobody else can create it, invite to it or remove it", t.Room, creator)
	}
	stated, err := t.room.settings()
	if err != nil {
		return err
	}
	start, err := t.Terms.agree(stated)
	if err != nil {
		return err
	}
	if t.played, err = goban.NewGame(start); err != nil {
		return err
	}
	if err := t.player.Prepare(ctx, start); err != nil {
		return err
	}
	if creator == "" {
		if err := t.room.create(); err != nil {
			return err
		}
	}
	if t.Create && stated == nil {
		if err := t.room.state(formatTerms(start)); err != nil {
			return err
		}
	}
	if t.Invite != "" {
		if err := t.room.invite(t.Color.Opponent(), t.Invite); err != nil {
			return err
		}
	}
	t.game.Position = start
	return t.room.open(t.Color)
}

// confirmSettings looks again, as settings can be stated until the first move.
func (t *table) confirmSettings() error {
	stated, err := t.room.settings()
	if err != nil || stated == nil {
		return err
	}
	start, err := t.Terms.agree(stated)
	if err == nil && !bytes.Equal(formatTerms(start), formatTerms(t.game.Position)) {
		return fmt.Errorf("room %q has since been set to %s: join it again", t.Room, Describe(start))
	}
	return err
}

func (t *table) play(ctx context.Context) error {
	if err := t.catchUp(ctx); err != nil {
		return err
	}
	for t.game.Result == "" && t.game.Position.Passes() < 2 {
		if err := t.publish(); err != nil {
			return err
		}
		if t.game.Position.Next() == t.Color {
			if err := t.move(ctx); err != nil {
				return err
			}
		}
		// Our own move too is taken from the room, as everyone else sees it.
		if err := t.follow(ctx); err != nil {
			return err
		}
	}
	if t.game.Result != "" {
		return t.save()
	}
	if err := t.publish(); err != nil {
		return err
	}
	return t.count(ctx)
}

// catchUp reads the moves that were made before the seat was taken.
func (t *table) catchUp(ctx context.Context) error {
	var moves int
	err := t.persist(ctx, func() (err error) {
		moves, err = t.countMoves()
		return err
	})
	for ; err == nil && moves > 0 && t.game.Result == "" && t.game.Position.Passes() < 2; moves-- {
		err = t.follow(ctx)
	}
	return err
}

// countMoves returns how many moves the room holds, before any has been read.
// The server lets either side begin, and Go does not.
func (t *table) countMoves() (int, error) {
	first := t.game.Position.Next()
	// In this order, a move between the two looks cannot seem out of turn.
	answers, err := t.room.written(first.Opponent())
	if err != nil {
		return 0, err
	}
	leads, err := t.room.written(first)
	if err != nil {
		return 0, err
	}
	if answers > leads {
		return 0, t.forfeit(first.Opponent(), fmt.Errorf("%v moved first, out of turn", first.Opponent()))
	}
	return leads + answers, nil
}

func (t *table) move(ctx context.Context) error {
	m, err := t.player.Move(ctx, t.game.Position)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err() // the move was cut short
	}
	if m.Color == t.Color.Opponent() {
		return fmt.Errorf("the player's move was not sent: it is %v's, and the seat is %v's", m.Color, t.Color)
	}
	if m.Color = t.Color; m.Kind != goban.Resign {
		if err := t.played.Board().Clone().Play(m); err != nil {
			return fmt.Errorf("the player's move was not sent: %w", err)
		}
	}
	tries := 0
	return t.persist(ctx, func() error {
		if tries++; t.room.movesRead() == 0 {
			if _, err := t.countMoves(); err != nil {
				return err
			}
			if err := t.confirmSettings(); err != nil {
				return err
			}
		}
		return t.room.write(t.Color, t.game.Position.Size.MoveName(m), tries > 1)
	})
}

// follow waits for the next move, judges it and plays it.
func (t *table) follow(ctx context.Context) error {
	c, text := t.game.Position.Next(), ""
	err := t.persist(ctx, func() (err error) {
		text, err = t.room.read(c)
		return err
	})
	if err == nil && t.room.movesRead() == 1 {
		err = t.persist(ctx, t.confirmSettings)
	}
	if err != nil {
		return err
	}
	m, err := t.game.Position.Size.ParseMove(c, text)
	if err == nil {
		err = t.played.Play(m)
	}
	if err != nil {
		return t.forfeit(c, err)
	}
	if t.game.Position = t.played.Position(); m.Kind == goban.Resign {
		t.game.Result, t.game.Remark = t.played.Result().String(), c.String()+" resigned."
	}
	return nil
}

func (t *table) forfeit(c goban.Color, reason error) error {
	t.game.Result = goban.Result{Winner: c.Opponent(), By: goban.ByForfeit}.String()
	t.game.Remark = fmt.Sprintf("%v forfeited: %v.", c, reason)
	return errors.Join(fmt.Errorf("%w by %v: %w", ErrForfeit, c, reason), t.save())
}

func (t *table) count(ctx context.Context) error {
	if t.game.Position.Rules.CaptureDead {
		t.game.Result, t.game.Remark = goban.FormatScore(t.played.Board().Score(nil)), "Counted as the board stands."
		return t.save()
	}
	score, dead, err := t.player.Count(ctx, t.game.Position)
	if err != nil {
		return fmt.Errorf("counting the game: %w", err)
	}
	if ctx.Err() != nil {
		return ctx.Err() // the count was cut short
	}
	t.game.Result, t.game.Dead = goban.FormatScore(score), dead
	t.game.Remark = fmt.Sprintf("Counted by %s. Dead stones: %s.", t.name(t.Color), listPoints(t.game.Position.Size, dead))
	if err := t.compareCounts(ctx); err != nil {
		t.game.Result, t.game.Remark = "", ""
		return err
	}
	return t.save()
}

var aResult = regexp.MustCompile(`^(0|[BW]\+[\w.]*)$`)

// compareCounts tells the room this seat's count, and leaves as the result only
// what every count says.
func (t *table) compareCounts(ctx context.Context) error {
	own := t.game.Result + " " + t.game.Remark
	var counts []string
	err := t.persist(ctx, func() (err error) {
		if err = t.room.announce(own); err == nil {
			counts, err = t.room.results()
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("comparing the counts: %w", err)
	}
	if len(counts) < 2 && !slices.Contains(counts, own) {
		counts = append(counts, own)
	}
	var results []string
	for _, count := range counts {
		if word, _, _ := strings.Cut(strings.ToUpper(count), " "); aResult.MatchString(word) {
			results = append(results, word)
		}
	}
	switch both := strings.Join(counts, " Against that: "); {
	case len(results) < 2:
	case results[0] == results[1]:
		if results[0] != t.game.Result { // before this player took over
			t.game.Result, t.game.Remark, t.game.Dead = results[0], "Both sides had counted already.", nil
		}
	case results[0][0] == results[1][0]:
		t.game.Result, t.game.Remark = results[0][:2], "The margin is disputed: "+both
	default:
		t.game.Result, t.game.Remark = "?", "The result is disputed: "+both
	}
	t.counted = true
	return nil
}

func (t *table) publish() error {
	if err := t.save(); err != nil {
		return err
	}
	if t.Watch != nil {
		t.Watch(t.game)
	}
	return nil
}

func (t *table) name(c goban.Color) string {
	if engine := t.player.Name(); c == t.Color && engine != "" {
		return t.room.sides[c].user + " (" + engine + ")"
	}
	return t.room.sides[c].user
}
