package regress

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"os"
	"regexp"
	"regexp/syntax"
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
}

// A record is an SGF file that problems are set in.
type record struct {
	game   *sgf.Node
	sha256 string
	err    error // why there is no game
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
		var err error
		if expectation, ok := strings.CutPrefix(strings.TrimSpace(line), "#?"); ok {
			err = p.expect(strings.TrimSpace(expectation))
		} else if command, ok := gtp.ParseCommand(strings.ReplaceAll(line, "\u00a0", " ")); ok {
			err = p.command(command)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s:%d: %w", p.path, p.line, err))
		}
	}
	return faults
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
func checkArguments(s *step) error {
	usage, known := map[string]string{
		"play": "COLOR VERTEX", "genmove": "COLOR", "reg_genmove": "COLOR", "gg_genmove": "COLOR", "restricted_genmove": "COLOR VERTEX",
	}[s.name]
	if !known {
		return nil
	}
	if len(s.args) < len(strings.Fields(usage)) {
		return fmt.Errorf("want %s %s", s.name, usage)
	}
	color, err := goban.ParseColor(s.args[0])
	if strings.HasSuffix(usage, "VERTEX") {
		for _, vertex := range s.args[1:] {
			_, errVertex := goban.Square(goban.MaxSize).ParseMove(color, vertex)
			err = cmp.Or(err, errVertex)
		}
	}
	return err
}

func (p *parser) newProblem(id string) *problem {
	if p.ids[id]++; p.ids[id] > 1 {
		again := fmt.Sprintf("%s.%d", id, p.ids[id])
		p.warn("there is a problem %s already, so this one is called %s", id, again)
		id = again
	}
	return &problem{id: id}
}

var trailingComment = regexp.MustCompile(`\][*&\s]*(#)`)

// expect reads what follows a #?.
func (p *parser) expect(text string) error {
	s := p.last
	if p.last = nil; s == nil {
		return errors.New("this expected answer follows no command")
	}
	if s.problem == nil {
		s.problem = p.newProblem(fmt.Sprint("line", s.line))
	}
	if text == "" {
		return nil
	}
	body, opened := strings.CutPrefix(text, "[")
	if !opened {
		return fmt.Errorf("the expected answer must be in brackets, as in #? [D4], not %.40q", text)
	}
	marks := ""
	if comment := trailingComment.FindStringSubmatchIndex(body); comment != nil {
		body = body[:comment[2]]
	}
	if end := strings.LastIndex(body, "]"); end >= 0 {
		body, marks = body[:end], body[end+1:]
	} else { // GNU Go's own files have such lines
		p.warn("the expected answer has no closing bracket")
	}
	if strings.Trim(marks, "*& \t") != "" {
		return fmt.Errorf("only * or & may follow the expected answer, not %.40q", strings.TrimSpace(marks))
	}
	if strings.Contains(marks, "&") { // the answer is only to be seen
		return nil
	}
	problem := s.problem
	problem.expected, problem.fails = strings.TrimSpace(body), strings.Contains(marks, "*")
	body, problem.negated = strings.CutPrefix(problem.expected, "!")
	_, err := syntax.Parse(body, syntax.Perl)
	if err == nil { // GTP's vertices and colors come in either case
		problem.pattern, err = regexp.Compile(`(?is)\A(?:` + body + `)\z`)
	}
	if cause, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("the expected answer is not a regular expression: %v in %.40q", cause.Code, cause.Expr)
	}
	return err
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
	return l, nil
}

func readRecord(path string) *record {
	file, err := sgf.ReadFile(path)
	if err != nil {
		return &record{err: err}
	}
	sum := sha256.Sum256(sgf.Marshal(file.Games[0]))
	return &record{game: file.Games[0], sha256: hex.EncodeToString(sum[:])}
}

// find returns the number of the first move at a vertex, or 0.
func (r *record) find(vertex string) (number int) {
	position, _ := r.game.Position(sgf.End)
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
	moves := sgf.End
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
