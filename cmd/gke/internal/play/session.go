// Package play is the board in the browser: a session holds the game and drives
// the engine, and a page shows what the session draws.
package play

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/outfile"
)

// mostNotices is how many messages the page shows at a time.
const mostNotices = 4

// A Session is one board and one engine. All pages that are open show the same.
type Session struct {
	// Vary gives each move of the engine's a new seed, so that games differ. Studies and
	// reviews keep the player's, so that they can be taken up again. Set it before serving.
	Vary bool

	charset sgf.Charset  // of records that are not UTF-8
	player  *host.Player // only the worker calls it, Info and Close aside
	request gkeabi.Request
	store   store

	mu sync.Mutex
	*document
	findings
	journal *analysis.Journal // of the document and the options, once a review has opened it
	live    bool              // the user has turned Analyze on
	region  *string           // that the user has chosen; empty for the whole board
	hinted  *sgf.Node         // where a hint was asked for
	counted *sgf.Node         // where a count was, outside the game
	count   *count            // and its answer

	settings            settings // of the last new game
	options, newOptions map[string]string
	optionsError        error // why the engine did not take the last ones
	notices             []string
	saveError           error

	running task
	stop    func()      // ends the running task
	flag    *time.Timer // falls when a person's time is up
	viewers int
	version int           // grows with each change,
	place   int           // and this with each change of the position on the board
	news    chan struct{} // is closed at the next change
	shown   *goban.Game
}

// findings are what the engine has said of a record, with its present options.
type findings struct {
	seen     map[*sgf.Node]*analysis.Evaluation // by live analysis, hints and the engine's moves
	reviewed map[*sgf.Node]*analysis.Evaluation
	studies  map[*sgf.Node]*analysis.Study // the reviews that came to their end, by their line's leaf
	ended    map[task]error                // the tasks that need not run again
	epoch    int                           // tells these findings from earlier ones
}

// forget drops the findings, which no longer hold.
func (s *Session) forget() {
	s.findings = findings{
		seen: map[*sgf.Node]*analysis.Evaluation{}, reviewed: map[*sgf.Node]*analysis.Evaluation{},
		studies: map[*sgf.Node]*analysis.Study{}, ended: map[task]error{}, epoch: s.epoch + 1,
	}
}

// New returns a session for a player that has been prepared, and takes over its
// Warn. It opens the record at path or, without one, the newest game in dir. If
// there is no such game, it starts one. A game goes on with the options that it
// had, but for the player's Options and those that the engine was started with.
func New(player *host.Player, dir, path string, charset sgf.Charset) (*Session, error) {
	s := &Session{
		player: player, request: player.Request, store: store(dir), charset: charset, news: make(chan struct{}), stop: func() {},
		newOptions: map[string]string{},
	}
	s.options, s.settings = s.readOptions(), s.store.recall(s.defaults())
	player.Warn = func(message string) { s.update(func() { s.notify(message) }) }
	if err := s.begin(path); err != nil {
		return nil, err
	}
	s.resumeOptions(func(o gkeabi.Option) bool {
		_, given := player.Options[o.Name]
		return given || s.options[o.Name] != o.Default
	})
	return s, nil
}

func (s *Session) begin(path string) error {
	first := s.defaults()
	first.Name = s.settings.Name
	if path == "" {
		for _, game := range s.store.list() {
			if err := s.open(filepath.Join(string(s.store), game.Name)); err == nil {
				return nil
			} else if !errors.Is(err, errOpenElsewhere) {
				s.notify("a newer saved game cannot be opened: " + err.Error())
			}
		}
		return s.start(first, "")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && strings.EqualFold(filepath.Ext(path), ".sgf") {
		s.notify(fmt.Sprintf("there was no %s, so this is a new game", filepath.Base(path)))
		return s.start(first, path)
	}
	return s.open(path)
}

// File returns where the game is saved.
func (s *Session) File() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.file.Path
}

func (s *Session) defaults() settings {
	info := s.player.Info()
	return settings{Size: fmt.Sprint(max(min(19, info.MaxSize), info.MinSize)), Color: "B", Rules: "japanese", Komi: goban.Japanese.DefaultKomi(0)}
}

func (s *Session) open(path string) error {
	d, warnings, err := s.store.open(path, s.charset)
	if err == nil {
		s.replace(d, warnings)
	}
	return err
}

// start begins a game. It is saved in the file that is given, or else in a new one.
func (s *Session) start(chosen settings, file string) error {
	position, err := chosen.position()
	if chosen.FromHere {
		position, err = s.game.Position(), nil
	}
	if err != nil {
		return err
	}
	contest, root, err := newContest(chosen, position, s.player.Info())
	if err != nil {
		return err
	}
	d := blankDocument()
	d.record, d.contest = &record{games: []*sgf.Node{root}, notes: map[*sgf.Node]note{}}, contest
	switch err = d.goTo(contest.path); {
	case err != nil:
	case file != "":
		err = s.store.claim(d, &outfile.File{Path: file})
	case s.document != nil && s.empty() && filepath.Dir(s.file.Path) != string(s.store):
		d.file, d.unlock, s.unlock = s.file, s.unlock, func() {}
	default:
		if err = s.store.claimNew(d, position.Size.String()); err == nil && s.document != nil && s.empty() {
			s.file.Remove() // it holds nothing
		}
	}
	if err == nil {
		s.replace(d, nil)
	}
	return err
}

// replace puts another document on the board.
func (s *Session) replace(d *document, warnings []*sgf.Error) {
	old := s.document
	s.document, s.hinted, s.counted, s.region, s.journal = d, nil, nil, nil, nil
	if old != nil {
		old.unlock()
		if s.notices, s.optionsError = nil, nil; d.contest.open() {
			s.resumeOptions(func(gkeabi.Option) bool { return false })
		}
	}
	s.live = s.live && !d.contest.open()
	s.forget()
	for _, warning := range warnings {
		s.notify(warning.Error())
	}
}

func (s *Session) notify(message string) {
	message = draw.Printable(message)
	s.notices = append(slices.DeleteFunc(s.notices, func(old string) bool { return old == message }), message)
	s.notices = s.notices[max(len(s.notices)-mostNotices, 0):]
}

// update makes a change, and then lets the clock, the engine and the pages follow.
func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.tendClock()
	if s.wanted() != s.running {
		s.stop()
	}
	if s.version++; s.shown != s.game {
		s.shown, s.place = s.game, s.place+1
	}
	close(s.news)
	s.news = make(chan struct{})
}

// keep saves the game. If that fails the page says so, and play goes on.
func (s *Session) keep() {
	if c := s.contest; c != nil {
		c.run(!c.started.IsZero()) // brings Used up to date
	}
	s.kept = s.optionsToKeep()
	var note string
	if note, s.saveError = s.save(); note != "" {
		s.notify(note)
		s.unlock()
		s.unlock = func() {}
		_ = s.store.claim(s.document, s.file) // saving is safe without the lock too
	}
}

// tendClock runs the clock while a page is open, and ends the game when a person's time is up.
func (s *Session) tendClock() {
	if s.flag != nil {
		s.flag.Stop()
	}
	c := s.contest
	if c == nil {
		return
	}
	turn := c.turn()
	c.run(turn != goban.Empty && s.viewers > 0)
	clock := c.Clocks[turn]
	if clock == nil || turn == c.Engine {
		return
	}
	if left := clock.Allowance() - c.Used; left < 0 {
		clock.Charge(c.Used)
		c.end(goban.Result{Winner: turn.Opponent(), By: goban.ByTime})
		c.run(false)
		s.keep()
	} else if s.viewers > 0 {
		s.flag = time.AfterFunc(left+time.Millisecond, func() { s.update(func() {}) })
	}
}

// saveClock saves each second while a person's clock runs, so that a kill gives no time back.
func (s *Session) saveClock(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		s.mu.Lock()
		if c := s.contest; c != nil && len(c.Clocks) > 0 && !c.started.IsZero() && !c.enginesTurn() {
			s.keep()
		}
		s.mu.Unlock()
	}
}

// regionName returns what the analysis keeps to, as analysis.Plan has it. A problem needs no choice.
func (s *Session) regionName() string {
	if s.region != nil {
		return *s.region
	} else if s.contest != nil || s.root().Get("RE") != "" {
		return ""
	} else if start, err := straighten(s.line[:places(s.line)[0]+1]).Position(0); err != nil || !analysis.IsProblem(start) {
		return ""
	}
	return analysis.AutoRegion
}

// atHead reports whether the board shows the last position of a game that is played here.
func (s *Session) atHead() bool { return s.contest != nil && s.node() == s.contest.head() }

// inGame reports whether a click on the board belongs to the game.
func (s *Session) inGame() bool { return s.contest.open() && s.atHead() }

// advance makes a move of the game, and saves it. The board follows unless it shows another position.
func (s *Session) advance(m goban.Move) error {
	path := s.path()
	follow := s.atHead()
	if err := s.contest.play(m); err != nil {
		return err
	}
	if s.undone = nil; m.Color == s.contest.Engine && m.Kind != goban.Resign {
		s.contest.credit(title(s.player.Info()))
	}
	defer s.keep()
	if follow {
		return s.cut(s.contest.path)
	}
	shown := s.game
	err := s.goTo(path)
	s.game = shown // it is the same position, and a click on it still counts
	return err
}

// countHere returns the count that the board shows, which is nil until the engine has answered.
func (s *Session) countHere() (c *count, counting bool) {
	if s.atHead() && s.contest.counting() {
		return s.contest.Count, true
	} else if s.counted == s.node() {
		return s.count, true
	}
	return nil, false
}

// watch counts a page that opens or closes.
func (s *Session) watch(by int) { s.update(func() { s.viewers += by }) }

// close saves the cursor and the clocks too, if there is a file yet, and lets go of it.
func (s *Session) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.unlock()
	if _, err := os.Stat(s.file.Path); err == nil || s.saveError != nil {
		s.keep()
	}
	return s.saveError
}
