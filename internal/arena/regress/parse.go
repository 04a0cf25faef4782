package regress

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/goban/sgf"
)

// A parser adds one file to a suite.
type parser struct {
	suite      *Suite
	path, name string
	records    map[string]*record // by path
	hash       hash.Hash

	line     int
	section  *section
	settings []*step
	values   map[string][]string // of the latest setting of each name
	last     *step               // that a #? may follow
	ids      map[string]int

	previous  string  // the line before
	nearMiss  int     // the last line with what may be a misspelt #?
	unchecked []*step // problems without a #?
	faults    []error
}

// A record is an SGF file that problems are set in.
type record struct {
	game   *sgf.Node
	sha256 string
	err    error // why there is no game

	playable            int   // moves
	skipped, impossible error // why this is not the first game, or not all of it
}

// A load is the meaning of a loadsgf.
type load struct {
	*record
	path   string
	before int // the number of the first move that is left out, or 0 for none
}

func (p *parser) parse(text string) (faults []error) {
	p.hash.Write([]byte(text))
	for line := range strings.Lines(text) {
		p.line++
		if expectation, ok := strings.CutPrefix(strings.TrimSpace(line), "#?"); ok {
			p.fail(p.line, p.expect(strings.TrimSpace(expectation)))
		} else if command, ok := gtp.ParseCommand(strings.ReplaceAll(line, "\u00a0", " ")); ok {
			p.endProblem()
			p.fail(p.line, p.command(command))
		}
		if p.previous = line; nearMiss.MatchString(line) {
			p.nearMiss = p.line
		}
	}
	if p.endProblem(); p.unchecked != nil {
		p.line = p.unchecked[0].line
		p.warn("this problem has no line with #?, so any answer passes (%d such in the file)", len(p.unchecked))
	}
	return p.faults
}

func (p *parser) fail(line int, err error) {
	if err != nil {
		p.faults = append(p.faults, fmt.Errorf("%s:%d: %w", p.path, line, err))
	}
}

func (p *parser) warn(format string, args ...any) {
	p.suite.Warnings = append(p.suite.Warnings, fmt.Sprintf("%s:%d: ", p.path, p.line)+fmt.Sprintf(format, args...))
}

var commandName = regexp.MustCompile(`^[a-z_][a-z0-9_.-]*$`)

func (p *parser) command(c gtp.Command) (err error) {
	s := &step{line: p.line, name: strings.ToLower(c.Name), args: c.Args}
	if last := p.last; last != nil && last.isSetting() {
		// Each position hears all settings, so one that only repeats a value is dropped.
		if len(last.args) == 0 || !slices.Equal(p.values[last.name], last.args) {
			p.settings, p.values[last.name] = append(p.settings, last), last.args
		}
	}
	p.last = s
	switch {
	case c.Name == "":
		return fmt.Errorf("problem %.20s has no command", c.ID)
	case !commandName.MatchString(s.name):
		return fmt.Errorf("%.40q is not a GTP command; a comment starts with #, and an expected answer with #?", c.Name)
	case s.name == "quit":
		p.last = nil
		return nil
	case s.name == "loadsgf":
		s.load, err = p.load(c.Args)
	default:
		err = checkArguments(s)
	}
	if c.ID != "" {
		s.problem = p.newProblem(c.ID)
	}
	if p.section == nil || s.name == "loadsgf" || s.name == "boardsize" {
		p.section = &section{file: p.name, settings: slices.Clip(p.settings)}
		p.suite.sections = append(p.suite.sections, p.section)
	}
	p.section.steps = append(p.section.steps, s)
	return err
}

// checkArguments finds slips in the commands that most problems use.
func checkArguments(s *step) (err error) {
	usage := map[string]string{
		"boardsize": "SIZE", "komi": "NUMBER", "black": "VERTEX", "white": "VERTEX", "play": "COLOR VERTEX",
		"genmove": "COLOR", "reg_genmove": "COLOR", "gg_genmove": "COLOR", "restricted_genmove": "COLOR VERTEX",
	}[s.name]
	kinds := strings.Fields(usage)
	if len(s.args) < len(kinds) {
		return fmt.Errorf("want %s %s", s.name, usage)
	}
	for strings.HasSuffix(usage, "VERTEX") && len(kinds) < len(s.args) {
		kinds = append(kinds, "VERTEX")
	}
	for i, kind := range kinds {
		switch arg := s.args[i]; kind {
		case "SIZE":
			_, err = strconv.ParseUint(arg, 10, 8)
		case "NUMBER":
			_, err = strconv.ParseFloat(arg, 64)
		case "COLOR":
			_, err = goban.ParseColor(arg)
		case "VERTEX":
			_, err = goban.Square(goban.MaxSize).ParseMove(goban.Black, arg)
		}
		if err != nil {
			return fmt.Errorf("%.20q is not a %s", s.args[i], strings.ToLower(kind))
		}
	}
	return nil
}

func (p *parser) newProblem(id string) *problem {
	if p.ids[id]++; p.ids[id] > 1 {
		again := fmt.Sprintf("%s.%d", id, p.ids[id])
		p.warn("there is a problem %s already, so this one is called %s", id, again)
		id = again
	}
	return &problem{id: id}
}

// load reads the arguments of loadsgf: a file, and perhaps the number or the
// vertex of the move before which to stop.
func (p *parser) load(args []string) (*load, error) {
	if len(args) == 0 {
		return nil, errors.New("want loadsgf FILE, or loadsgf FILE MOVE")
	}
	l, until := &load{path: beside(p.path, strings.Join(args, " "))}, ""
	if _, err := os.Stat(l.path); err != nil && len(args) > 1 {
		l.path, until = beside(p.path, strings.Join(args[:len(args)-1], " ")), args[len(args)-1]
	}
	if l.record = p.records[l.path]; l.record == nil {
		l.record = readRecord(l.path)
		if p.records[l.path] = l.record; l.err != nil { // GNU Go's own suite lacks one
			p.warn("%v; each problem in that record will be an error", l.err)
		} else if l.skipped != nil {
			p.warn("%s: %v", l.path, l.skipped)
		}
	}
	p.hash.Write([]byte(l.sha256))
	if number, err := strconv.ParseUint(until, 10, 31); err == nil {
		l.before = max(int(number), 1)
	} else if until != "" && l.err == nil {
		if l.before = l.find(until); l.before == 0 {
			return nil, fmt.Errorf("%.20q is neither a number nor a move of %s", until, l.path)
		}
	}
	if l.impossible != nil && (l.before == 0 || l.before > l.game.Moves()) {
		p.warn("%s: %v", l.path, l.impossible)
		l.before = l.playable + 1
	}
	return l, nil
}

func readRecord(path string) *record {
	file, err := sgf.ReadFile(path)
	if err != nil {
		return &record{err: err}
	}
	index, skipped := file.FirstGame()
	r := &record{game: file.Games[index], skipped: skipped}
	sum := sha256.Sum256(sgf.Marshal(r.game))
	r.sha256 = hex.EncodeToString(sum[:])
	r.playable, r.impossible = r.game.Playable()
	return r
}

// find returns the number of the first move at a vertex, or 0.
func (r *record) find(vertex string) (number int) {
	position, _ := r.game.Position(r.playable)
	for _, m := range position.Moves {
		if m.Kind == goban.Setup {
			continue
		}
		if number++; strings.EqualFold(position.Size.MoveName(m), vertex) {
			return number
		}
	}
	return 0
}

// position returns what the record holds. Without a komi it has GNU Go's, for
// which the expected answers of its suites are meant.
func (l *load) position() (goban.Position, error) {
	if l.err != nil {
		return goban.Position{}, l.err
	}
	moves := l.playable
	if 0 < l.before && l.before <= l.game.Moves() {
		moves = l.before - 1
	}
	position, err := l.game.Position(moves)
	if l.game.Get("KM") == "" {
		if position.Komi = 5.5; position.Handicap > 0 {
			position.Komi = 0.5
		}
	}
	return position, err
}
