package regress

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/gkekit/gkekit/goban/gtp"
)

var (
	trailingComment  = regexp.MustCompile(`\][*&\s]*(#)`)
	commentedProblem = regexp.MustCompile(`^\s*#+\s*\d+\s+[a-z]`)
	// nearMiss matches "# ? [D4]", "#[D4]", and "#? [D4]" behind a command.
	nearMiss = regexp.MustCompile(`#\s*\??\s*\[`)
)

// endProblem is called at the next command. A problem that is still without its
// #? would pass whatever the engine says.
func (p *parser) endProblem() {
	switch s := p.last; {
	case s == nil || s.problem == nil:
	case p.nearMiss >= s.line:
		p.fail(p.nearMiss, errors.New("an expected answer has a line of its own, which starts with #?"))
	default:
		p.unchecked = append(p.unchecked, s)
	}
}

// expect reads what follows a #?.
func (p *parser) expect(text string) error {
	s := p.last
	if p.last = nil; s == nil && commentedProblem.MatchString(p.previous) {
		return nil
	} else if s == nil {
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
	var err error
	problem.pattern, err = compile(body)
	if cause, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("the expected answer is not a regular expression: %v in %.40q", cause.Code, cause.Expr)
	}
	return err
}

var (
	looseBar  = regexp.MustCompile(`\s*\|\s*`)
	plainPlus = regexp.MustCompile(`(?i)\b([BW])\+([\dR])`)
)

// compile returns a pattern for whole answers, in either case as GTP has them. It
// also takes what "D4 | W+6.5" is meant to, which as an expression it would not.
func compile(body string) (*regexp.Regexp, error) {
	if _, err := syntax.Parse(body, syntax.Perl); err != nil {
		return nil, err
	}
	meant := plainPlus.ReplaceAllString(looseBar.ReplaceAllString(strings.TrimSpace(body), "|"), `$1\+$2`)
	if _, err := syntax.Parse(meant, syntax.Perl); err == nil && meant != body {
		body = "(?:" + body + ")|" + meant
	}
	return regexp.Compile(`(?is)\A(?:` + body + `)\z`)
}

// accepts reports whether an answer is right.
func (p *problem) accepts(answer string) bool {
	if p.pattern == nil {
		return true
	}
	matches := p.pattern.MatchString(answer)
	if _, err := gtp.ParseScore(answer); err == nil && answer != "0" && !strings.Contains(answer, ".") {
		matches = matches || p.pattern.MatchString(answer+".0") // as GNU Go writes a score
	}
	return matches != p.negated
}
