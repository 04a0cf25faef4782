package play

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// An action is what the page asks for. Each kind reads the fields that it needs.
type action struct {
	Do       string
	Place    int // the view's, for an action on the position
	Point    goban.Point
	Color    string
	N        int
	Name     string
	Settings settings
	Options  map[string]string
}

var errStale = errors.New("the board has changed meanwhile")

// actions are by the name that the page sends.
var actions = map[string]func(*Session, action) error{
	// Playing.
	"new":    func(s *Session, a action) error { return s.start(a.Settings, "") },
	"click":  (*Session).click,
	"pass":   func(s *Session, a action) error { return s.move(a, s.game.Next().Pass()) },
	"resign": (*Session).resign,
	"undo":   (*Session).undo,
	"accept": (*Session).accept,
	"hint":   func(s *Session, _ action) error { s.hinted = toggled(s.hinted, s.node()); return nil },
	"count":  func(s *Session, _ action) error { s.counted, s.count = toggled(s.counted, s.node()), nil; return nil },

	// Walking the record.
	"step":    (*Session).step,
	"move":    func(s *Session, a action) error { p := s.places(); return s.seek(p[max(0, min(a.N, len(p)-1))]) },
	"branch":  (*Session).branch,
	"aside":   func(s *Session, a action) error { return s.turnAside(a.N) },
	"back":    (*Session).back,
	"mistake": (*Session).mistake,
	"game":    (*Session).pickGame,
	"saved":   (*Session).openSaved,

	// Setting up.
	"stone": (*Session).stone,
	"turn": func(s *Session, _ action) error {
		turn := s.game.Next().Opponent().Letter()
		return s.edit(func(node *sgf.Node) { node.Set("PL", turn) })
	},

	// The engine.
	"live":       func(s *Session, _ action) error { s.live = !s.live; return nil },
	"review":     func(s *Session, _ action) error { s.reviewing = !s.reviewing; return nil },
	"reviewTime": (*Session).setReviewTime,
	"options":    (*Session).setOptions,
	"retry":      (*Session).retry,
	"dismiss":    func(s *Session, _ action) error { s.notices = nil; return nil },
}

// saving are the actions after which the game is saved. A move of the game saves itself.
var saving = []string{"new", "click", "pass", "undo", "accept", "stone", "turn", "game"}

func (s *Session) do(a action) (err error) {
	act := actions[a.Do]
	if act == nil {
		return fmt.Errorf("there is no action %.40q", a.Do)
	}
	s.update(func() {
		s.tendClock() // a move that comes too late finds the game over
		moves := s.inGame() && !s.contest.counting() && (a.Do == "click" || a.Do == "pass")
		if err = act(s, a); err == nil && !moves && slices.Contains(saving, a.Do) {
			s.keep()
		}
	})
	return err
}

func toggled(old, node *sgf.Node) *sgf.Node {
	if old == node {
		return nil
	}
	return node
}

func (s *Session) click(a action) error {
	if !s.game.Position().Size.Contains(a.Point) {
		return goban.ErrOffBoard
	}
	switch count, counting := s.countHere(); {
	case !counting:
		return s.move(a, s.game.Next().Play(a.Point))
	case a.Place != s.place:
		return errStale
	case s.game.Position().Rules.CaptureDead:
		return errors.New("under these rules no stones are taken off")
	case count != nil:
		count.toggle(s.game.Board(), a.Point)
	}
	return nil
}

// mayMove reports whether a person may move on the board. That includes a move
// for an engine that has failed to make one.
func (s *Session) mayMove() bool {
	_, counting := s.countHere()
	return !counting && (!s.inGame() || !s.contest.enginesTurn() || s.ended[s.task(taskMove, s.node())] != nil)
}

func (s *Session) move(a action, m goban.Move) error {
	switch {
	case a.Place != s.place:
		return errStale
	case !s.mayMove():
		return errors.New("it is not your turn")
	case s.inGame():
		return s.advance(m)
	}
	return s.try(m, s.closed())
}

func (s *Session) resign(action) error {
	if !s.inGame() {
		return errors.New("no game is being played here")
	}
	person := s.contest.Engine.Opponent()
	if person == goban.Empty {
		person = s.game.Next()
	}
	return s.advance(person.Resign())
}

// mayUndo reports whether undo has anything to take back. Outside a game that is the end of a side line.
func (s *Session) mayUndo() bool {
	if s.atHead() {
		return s.contest.undoDepth() >= 0
	}
	return s.at > 0 && len(branches(s.node())) == 0 && (!s.closed() || !s.onMainLine())
}

func (s *Session) undo(action) error {
	if !s.mayUndo() {
		return errors.New("there is no move to take back")
	} else if !s.atHead() {
		return s.removeLeaf()
	} else if err := s.contest.undo(); err != nil {
		return err
	}
	return s.cut(s.contest.path)
}

func (s *Session) accept(action) error {
	if !s.contest.counting() || s.contest.Count == nil {
		return errors.New("there is no count to accept")
	}
	s.contest.accept()
	return nil
}

func (s *Session) step(a action) error {
	if a.N == 1 && s.at == len(s.line)-1 {
		return s.branch(action{})
	}
	return s.seek(s.at + max(-s.at, min(a.N, len(s.line))))
}

func (s *Session) branch(a action) error {
	if children := branches(s.node()); 0 <= a.N && a.N < len(children) {
		return s.goTo(append(s.path(), children[a.N]))
	}
	return nil
}

// back leaves a side line, for the game that is going on or else for the main line.
func (s *Session) back(action) error {
	if s.contest.open() {
		return s.cut(s.contest.path)
	}
	return s.toMainLine()
}

// mistake goes to the next mistake that the review has found, or with a negative N to the one before.
func (s *Session) mistake(a action) error {
	places := s.places()
	if a.N < 0 {
		slices.Reverse(places)
	}
	for _, at := range places {
		if e := s.reviewed[s.line[at]]; e != nil && e.Grade() != analysis.Sound && at != s.at && (at < s.at) == (a.N < 0) {
			return s.seek(at)
		}
	}
	return errors.New("the review has found no further mistake")
}

// pickGame takes another game of a collection.
func (s *Session) pickGame(a action) error {
	if a.N < 1 || a.N > len(s.games) {
		return fmt.Errorf("there is no game %d: the file has %d", a.N, len(s.games))
	}
	r, err := newRecord(s.games, a.N-1)
	if err == nil && a.N-1 != s.index {
		s.record, s.contest, s.reviewing = r, nil, false
		s.forget()
	}
	return err
}

func (s *Session) openSaved(a action) error {
	if !slices.ContainsFunc(s.store.list(), func(g savedGame) bool { return g.Name == a.Name }) {
		return fmt.Errorf("there is no saved game %.80q", a.Name)
	}
	if path := filepath.Join(string(s.store), a.Name); path != s.file.Path {
		if err := s.open(path); err != nil {
			return err
		}
		s.keep() // which makes it the newest
	}
	return nil
}

// upload puts a record on the board, and saves a copy.
func (s *Session) upload(name string, data []byte) (err error) {
	file, err := s.charset.Parse(data)
	if err != nil {
		return err
	}
	d, err := newDocument(file)
	if err != nil {
		return err
	}
	if err := s.store.claimNew(d, name); err != nil {
		return err
	}
	s.update(func() {
		s.replace(d, file.Warnings)
		s.keep()
	})
	return nil
}

// stone sets up a stone of a color, or takes away one that is there.
func (s *Session) stone(a action) error {
	color, err := goban.ParseColor(a.Color)
	if err != nil {
		return err
	} else if !s.game.Position().Size.Contains(a.Point) {
		return goban.ErrOffBoard
	}
	if s.game.Board().At(a.Point) == color {
		color = goban.Empty
	}
	return s.edit(func(node *sgf.Node) { setStone(node, a.Point, color) })
}

func (s *Session) edit(change func(*sgf.Node)) error {
	if s.contest != nil && s.empty() { // no game has begun, so this is a position to study
		s.contest = nil
		s.root().Set("PB")
		s.root().Set("PW")
	}
	node := s.node()
	err := s.setUp(s.closed(), change)
	if node == s.node() { // what was found there is of another position
		delete(s.seen, node)
		delete(s.reviewed, node)
		clear(s.ended)
		s.epoch, s.count = s.epoch+1, nil
	}
	return err
}

func (s *Session) setReviewTime(a action) error {
	if a.N < 0 || a.N > 60_000 {
		return errors.New("the time for a position must be from 0 to 60 seconds")
	}
	s.reviewTime = time.Duration(a.N) * time.Millisecond
	s.forget()
	return nil
}

// setOptions checks the values, and leaves them for the worker to set.
func (s *Session) setOptions(a action) error {
	changed := map[string]string{}
	for name, value := range a.Options {
		option, err := s.player.Info().Option(name)
		if err != nil {
			return err
		}
		if value, err = option.Parse(value); err != nil {
			return err
		}
		if value != s.options[name] {
			changed[name] = value
		}
	}
	if len(changed) > 0 {
		maps.Copy(s.newOptions, changed)
		maps.Copy(s.options, changed)
		s.forget()
	}
	return nil
}

// retry lets the tasks that have failed run again.
func (s *Session) retry(action) error {
	maps.DeleteFunc(s.ended, func(_ task, err error) bool { return err != nil })
	s.notices = nil
	return nil
}
