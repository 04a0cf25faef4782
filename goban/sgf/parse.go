package sgf

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// A game begins with a property, so that a smiley in a mail header is not
	// one. Some servers leave out the first semicolon.
	gameStart = regexp.MustCompile(`\([\s\pZ]*(;[\s\pZ;(]*[a-z]*[A-Z][A-Za-z]*[\s\pZ]*|(GM|FF|SZ)[\s\pZ]*|[A-Z]{2})\[`)
	// Unlike a variation, a root names the game, the format or the board.
	rootStart = regexp.MustCompile(`\(\s*;\s*([A-Za-z]+\s*(\[[^\]]*\]\s*)+)*(GM|FF|SZ)\[`)
	emptyGame = regexp.MustCompile(`\(\s*;[\s;()]*$`)
	anyMove   = regexp.MustCompile(`;\s*[BW]\s*\[([a-z]{2})?\]`)
)

// A parser builds trees without recursion, since some servers nest once a move.
type parser struct {
	text string // UTF-8, with \n for line ends
	pos  int
	file *File

	open      []branch
	last      *Node // the node that the next one follows
	newest    *Node
	inNode    bool // properties go to last: no parenthesis has come since
	nodes     int
	rootsLike []branch // variations of this game that may be games of their own

	cursor    place // of text[cursorPos]
	cursorPos int
}

// A branch is a tree between parentheses.
type branch struct {
	parent, first *Node
	at            place
}

// place returns where the parser is. It only ever counts forwards.
func (p *parser) place() place {
	for _, r := range p.text[p.cursorPos:p.pos] {
		if p.cursor.column++; r == '\n' {
			p.cursor = place{p.cursor.line + 1, 1}
		}
	}
	p.cursorPos = p.pos
	return p.cursor
}

func (p *parser) warn(w *Error) {
	switch n := len(p.file.Warnings); {
	case n < maxWarnings:
		p.file.Warnings = append(p.file.Warnings, w)
	case n == maxWarnings:
		p.file.Warnings = append(p.file.Warnings, place{}.errorf("further warnings are left out"))
	}
}

// collection reads every game. One that is damaged keeps its place, so that the
// others keep their numbers.
func (p *parser) collection() error {
	var damage []error
	for p.pos < len(p.text) {
		p.place()
		before, file := *p, *p.file
		err := p.gameAndText()
		if err == nil {
			continue
		}
		if damage = append(damage, err); len(damage) > maxDamaged || p.nodes > maxNodes {
			return err
		}
		*p, *p.file = before, file
		p.skipDamaged(err)
	}
	if damage != nil && len(damage) == len(p.file.Games) {
		return damage[0]
	}
	switch {
	case len(p.file.Games) > 0:
		return nil
	case emptyGame.MatchString(p.text):
		p.file.Games = []*Node{{}}
		return nil
	case strings.HasPrefix(p.text, "PK\x03\x04"):
		return errors.New("not an SGF file but a zip archive: unpack it first")
	case strings.TrimSpace(p.text) == "":
		return errors.New("the file is empty")
	}
	return errors.New(`not an SGF file, nor GIB, NGF or UGF: no game begins with "(;"`)
}

// gameAndText reads a game with the text up to the next, and the first game
// with the text before it too.
func (p *parser) gameAndText() error {
	start := p.pos
	if found, err := p.skipToGame(); !found {
		return err
	}
	before, first := ownLines(p.text[start:p.pos]), len(p.file.Games)
	if err := p.game(); err != nil {
		return err
	}
	end := p.pos
	if _, err := p.skipToGame(); err != nil {
		return err
	}
	if after := ownLines(p.text[end:p.pos]); before+after != "" {
		p.file.Games[first].source = &source{before: before, after: after}
	}
	return nil
}

// ownLines returns text with a line end after it, or nothing if it is blank.
func ownLines(text string) string {
	if skipSpace(text, 0) == len(text) {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

// skipDamaged takes all up to the next root for a game that cannot be read.
func (p *parser) skipDamaged(damage error) {
	from, end := p.pos+1, len(p.text)
	if own := gameStart.FindStringIndex(p.text[p.pos:]); own != nil && !anyMove.MatchString(p.text[p.pos:p.pos+own[0]]) {
		from += own[0]
	}
	if next := rootStart.FindStringIndex(p.text[from:]); next != nil {
		end = from + next[0]
	}
	p.file.Games = append(p.file.Games, &Node{source: &source{damage: damage, text: ownLines(p.text[p.pos:end])}})
	p.warn(place{}.errorf("game %d cannot be read: %w", len(p.file.Games), damage))
	p.pos = end
}

// skipToGame passes over the text around games, unless that would lose moves.
func (p *parser) skipToGame() (found bool, err error) {
	end := len(p.text)
	if match := gameStart.FindStringIndex(p.text[p.pos:]); match != nil {
		end, found = p.pos+match[0], true
	}
	if move := anyMove.FindStringIndex(p.text[p.pos:end]); move != nil {
		p.pos += move[0]
		return false, p.place().errorf(`this move is outside any game: a "(" is missing, or a "]" in earlier text lacks its backslash`)
	}
	p.pos = end
	return found, nil
}

func (p *parser) game() error {
	p.last, p.rootsLike = nil, nil
	for {
		p.pos = skipSpace(p.text, p.pos)
		if p.pos == len(p.text) {
			p.closeAll()
			return nil
		}
		var err error
		switch p.text[p.pos] {
		case '(':
			p.openBranch()
		case ')':
			if p.closeBranch(); len(p.open) == 0 && !p.goesOn() {
				return nil
			}
		case ';':
			err = p.newNode()
			p.pos++
		default:
			err = p.property()
		}
		if err != nil {
			return err
		}
	}
}

func (p *parser) openBranch() {
	p.open = append(p.open, branch{parent: p.last, at: p.place()})
	p.inNode = false
	p.pos++
}

func (p *parser) closeBranch() {
	b := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	if b.parent != nil {
		p.last = b.parent
	}
	p.inNode = false
	p.pos++
}

// goesOn reports whether the game that was just closed has more nodes.
func (p *parser) goesOn() bool {
	for p.pos = skipSpace(p.text, p.pos); strings.HasPrefix(p.text[p.pos:], ")"); p.pos = skipSpace(p.text, p.pos+1) {
		p.warn(p.place().errorf(`skipped an extra ")"`))
	}
	if !strings.HasPrefix(p.text[p.pos:], ";") || !startsProperty(p.text, skipSpace(p.text, p.pos+1)) {
		return false
	}
	p.open = append(p.open, branch{first: p.last, at: p.place()})
	return true
}

// closeAll ends a game that the file left open. Games that follow such a one
// have been read as its variations, and become games again.
func (p *parser) closeAll() {
	p.warn(p.open[len(p.open)-1].at.errorf(`this "(" is never closed: the file may be cut short`))
	games := map[*Node]bool{}
	for _, b := range p.rootsLike {
		if !games[b.first] {
			games[b.first] = true
			p.file.Games = append(p.file.Games, b.first)
		}
	}
	cleaned := map[*Node]bool{}
	for _, b := range p.rootsLike {
		if !cleaned[b.parent] {
			cleaned[b.parent] = true
			b.parent.Children = slices.DeleteFunc(b.parent.Children, func(n *Node) bool { return games[n] })
		}
	}
}

func (p *parser) newNode() error {
	if p.nodes++; p.nodes > maxNodes {
		return p.place().errorf("the file has more than the limit of %d nodes", maxNodes)
	}
	b := &p.open[len(p.open)-1]
	switch {
	case p.last == nil:
		p.last = &Node{}
		p.file.Games = append(p.file.Games, p.last)
	case !p.inNode && b.first != nil:
		p.warn(p.place().errorf(`the ")" before this node is taken for an extra one`))
		p.last = p.newest.newChild()
	default:
		p.last = p.last.newChild()
	}
	if b.first == nil {
		b.first = p.last
	}
	p.newest, p.inNode = p.last, true
	return nil
}

func (p *parser) property() error {
	at := p.place()
	if !startsProperty(p.text, p.pos) {
		return p.skipStray(at)
	}
	end := skipLetters(p.text, p.pos)
	name := strings.Map(dropLower, p.text[p.pos:end]) // FF[3] wrote SiZe for SZ
	if !p.inNode {
		p.warn(at.errorf(`added the ";" that is missing before %.20s`, name))
		if err := p.newNode(); err != nil {
			return err
		}
	}
	if b := p.open[len(p.open)-1]; b.parent != nil && b.first == p.last && (name == "GM" || name == "FF" || name == "SZ") {
		p.rootsLike = append(p.rootsLike, b)
	}
	for p.pos = skipSpace(p.text, end); strings.HasPrefix(p.text[p.pos:], "["); p.pos = skipSpace(p.text, p.pos) {
		value, err := p.value(name)
		if err != nil {
			return err
		}
		if (name == "B" || name == "W") && p.last.moveProperty() != nil {
			p.warn(at.errorf("a second move in one node was given a node of its own"))
			if err := p.newNode(); err != nil {
				return err
			}
		}
		if p.last.add(name, value, at); len(p.last.props) > maxProperties {
			return at.errorf("a node has more than the limit of %d properties", maxProperties)
		}
	}
	return nil
}

// skipStray passes over text between properties, such as a line of dashes or a
// signature, unless it may be what is left of a property or a move.
func (p *parser) skipStray(at place) error {
	rest := p.text[p.pos:]
	end := strings.IndexAny(rest, ";()[]\n")
	if end < 0 {
		end = len(rest)
	}
	if end == 0 || end < len(rest) && (rest[end] == '[' || rest[end] == ']') {
		line, _, _ := strings.Cut(rest, "\n")
		return at.errorf("want a property such as B[dd], not %.20q", line)
	}
	p.warn(at.errorf("skipped %.20q, which is no property", rest[:end]))
	p.pos += end
	return nil
}

func dropLower(r rune) rune {
	if r >= 'a' {
		return -1
	}
	return r
}

// skipSpace also skips what editors leave between tokens: no-break spaces,
// byte-order marks, padding, and the end-of-file mark of DOS.
func skipSpace(text string, i int) int {
	for i < len(text) {
		r, width := utf8.DecodeRuneInString(text[i:])
		if r > ' ' && (r < utf8.RuneSelf || !unicode.IsSpace(r) && r != '\uFEFF' && r != '\u200B') {
			break
		}
		i += width
	}
	return i
}

func skipLetters(text string, i int) int {
	for i < len(text) && 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z' {
		i++
	}
	return i
}

// startsProperty reports whether a name with a capital, then "[", is at i.
func startsProperty(text string, i int) bool {
	end := skipLetters(text, i)
	return strings.ContainsFunc(text[i:end], unicode.IsUpper) && strings.HasPrefix(text[skipSpace(text, end):], "[")
}
