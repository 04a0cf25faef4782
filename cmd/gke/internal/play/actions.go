package play

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// An action is what the page asks for. Each kind reads the fields that it needs.
type action struct {
	Do       string
	ID       string // of the document that the action is meant for, or empty for any
	Place    int    // the view's, for an action on the position
	Point    goban.Point
	Color    string
	N        int
	Name     string
	Text     string
	Settings settings
	Options  map[string]string
}

var errStale = errors.New("the board has changed meanwhile")

// actions are by the name that the page sends.
var actions = map[string]func(*Session, action) error{
	// Playing.
	"new":    (*Session).newGame,
	"click":  (*Session).click,
	"pass":   func(s *Session, a action) error { return s.move(a, s.game.Next().Pass()) },
	"resign": (*Session).resign,
	"undo":   (*Session).undo,
	"redo":   (*Session).redo,
	"accept": (*Session).accept,
	"hint":   func(s *Session, _ action) error { s.hinted = toggled(s.hinted, s.node()); return nil },
	"count":  (*Session).toggleCount,

	// Walking the record.
	"step":     (*Session).step,
	"move":     func(s *Session, a action) error { return s.goToMove(s.line, a.N) },
	"gameMove": func(s *Session, a action) error { return s.goToMove(s.mainLine(), a.N) },
	"branch":   (*Session).branch,
	"aside":    func(s *Session, a action) error { return s.turnAside(a.N) },
	"back":     (*Session).back,
	"mistake":  (*Session).mistake,
	"game":     (*Session).pickGame,
	"saved":    (*Session).openSaved,

	// Changing it.
	"stone":   (*Session).stone,
	"turn":    (*Session).otherTurn,
	"mark":    (*Session).mark,
	"comment": (*Session).comment,
	"rename":  (*Session).rename,

	// The engine.
	"live":       func(s *Session, _ action) error { s.live = !s.live; return nil },
	"review":     func(s *Session, _ action) error { s.reviewOn[s.index] = !s.reviewing(); return nil },
	"reviewTime": (*Session).setReviewTime,
	"region":     (*Session).setRegion,
	"options":    (*Session).setOptions,
	"retry":      (*Session).retry,
	"dismiss":    func(s *Session, _ action) error { s.notices, s.optionsError = nil, nil; return nil },
}

// saving are the actions after which the game is saved. A move of the game saves itself.
var saving = []string{"new", "click", "pass", "undo", "redo", "accept", "stone", "turn", "mark", "comment", "rename", "game", "review", "reviewTime"}

func (s *Session) do(a action) (err error) {
	act := actions[a.Do]
	if act == nil {
		return fmt.Errorf("there is no action %.40q", a.Do)
	}
	s.update(func() {
		if a.ID != "" && a.ID != s.id {
			err = errors.New("another game is on the board by now")
			return
		}
		s.tendClock() // a move that comes too late finds the game over
		_, counting := s.countHere()
		moves := s.inGame() && !counting && (a.Do == "click" || a.Do == "pass")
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

func (s *Session) newGame(a action) error {
	if a.Settings.FromHere && a.Place != s.place {
		return errStale
	}
	if rank, err := s.player.Info().Option(rankOption); err == nil && slices.Contains(rank.Choices, a.Settings.Rank) {
		a.Options = map[string]string{rankOption: a.Settings.Rank}
	} else {
		a.Options, a.Settings.Rank = nil, ""
	}
	if err := s.start(a.Settings, ""); err != nil {
		return err
	}
	if err := s.setOptions(a); err != nil {
		return err
	}
	s.settings = a.Settings
	if err := s.store.remember(s.settings); err != nil {
		s.notify("the settings are not kept: " + err.Error())
	}
	return nil
}

// toggleCount starts from dead stones that are settled, if there are any: the
// user's corrections, those of the accepted result, or those that the record marks.
func (s *Session) toggleCount(action) error {
	node := s.node()
	s.counted, s.count = toggled(s.counted, node), s.notes[node].Count
	switch {
	case s.count != nil:
	case s.atHead() && s.contest.Count != nil:
		s.count = &count{Dead: slices.Clone(s.contest.Count.Dead)}
	case (node.Values("TB") != nil || node.Values("TW") != nil) && !s.game.Position().Rules.CaptureDead:
		s.count = &count{Dead: markedCount(node, s.game.Board()).Dead}
	}
	return nil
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
		if count.toggle(s.game.Board(), a.Point); count == s.count {
			s.notes[s.node()] = note{s.notes[s.node()].Added, count}
		}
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
	return s.try(m)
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

// mayUndo reports whether undo has anything to take back. Outside a game that is only what the user has added.
func (s *Session) mayUndo() bool {
	if s.atHead() {
		return s.contest.undoDepth() >= 0
	}
	return s.mayRemove()
}

func (s *Session) undo(action) error {
	if !s.mayUndo() {
		return errors.New("there is no move to take back")
	} else if !s.atHead() {
		return s.remove()
	}
	restore, err := s.contest.undo()
	if err != nil {
		return err
	}
	s.undone = append(s.undone, func() error {
		restore()
		return s.cut(s.contest.path)
	})
	return s.cut(s.contest.path)
}

func (s *Session) redo(action) error {
	last := len(s.undone) - 1
	if last < 0 {
		return errors.New("there is nothing to redo")
	}
	redo := s.undone[last]
	s.undone = s.undone[:last]
	return redo()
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
	return s.cut(s.line[:s.fork()+1])
}

// pickGame takes another game of a collection.
func (s *Session) pickGame(a action) error {
	if a.N < 1 || a.N > len(s.games) {
		return fmt.Errorf("there is no game %d: the file has %d", a.N, len(s.games))
	}
	r, err := newRecord(s.games, a.N-1, s.notes)
	if err == nil && a.N-1 != s.index {
		s.record, s.contest, s.region = r, nil, nil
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

// upload puts a record on the board, with any earlier work on it, and saves a copy.
func (s *Session) upload(name string, data []byte) error {
	file, err := s.charset.Parse(data)
	if err != nil {
		return err
	}
	copied := s.store.copyPath(name, file)
	d, err := newDocument(file)
	if err != nil || copied == s.File() {
		return err
	}
	d, warnings, err := s.store.openCopy(copied, d, file.Warnings, s.charset)
	if err == nil {
		s.update(func() {
			s.replace(d, warnings)
			s.keep()
		})
	}
	return err
}

// setRegion keeps the analysis to the rectangle that Name gives, or with none to the whole board.
func (s *Session) setRegion(a action) error {
	if _, err := analysis.NewQuestion(s.game.Position(), a.Name); err != nil {
		return err
	}
	s.region = &a.Name
	s.forget()
	return nil
}

// retry lets the tasks that have failed run again.
func (s *Session) retry(action) error {
	maps.DeleteFunc(s.ended, func(_ task, err error) bool { return err != nil })
	s.notices = nil
	return nil
}
