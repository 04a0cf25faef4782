package sgf

import (
	"regexp"
	"slices"
	"strings"
)

// textProperties hold free text, in which careless writers leave a bare "]".
var textProperties = strings.Fields("C N GC GN EV RO PC PB PW BR WR BT WT AN CP SO US ON OT DT RE")

// swallowedMove matches a value that has run on to the "]" of a move.
var swallowedMove = regexp.MustCompile(`;\s*[BW]\[([a-z]{2})?$`)

// swallowedProperty matches the end of a value that has run on to the "]" of
// another property on which the position depends.
var swallowedProperty = regexp.MustCompile(`(?:([BW])\[(?:[a-z]{2})?|(SZ|KM|HA|RU|PL|A[BWE])\[[^\[\]]+)$`)

// value reads from a "[" to the "]" that ends it.
func (p *parser) value(name string) (string, error) {
	at, start := p.place(), p.pos+1
	bare := false
	for p.pos = start; ; p.pos++ {
		from := p.pos
		for p.pos < len(p.text) && p.text[p.pos] != ']' {
			if p.text[p.pos] == '\\' {
				p.pos++
			}
			p.pos++
		}
		if p.pos >= len(p.text) {
			return "", at.errorf(`the value of %.20s has no closing "]": the file may be cut short`, name)
		}
		piece := p.text[from:p.pos]
		move := strings.Contains(piece, "[") && swallowedMove.MatchString(piece)
		if move && bare {
			return "", at.errorf(`cannot tell where the value of %s ends: a "]" in text needs a backslash`, name)
		} else if move {
			p.warn(at.errorf(`the value of %.20s ends in what looks like a move: its own "]" may be missing`, name))
		}
		if !slices.Contains(textProperties, name) || p.endsValue() {
			if other := lastProperty(piece); other != "" && !move {
				p.warn(at.errorf(`the value of %.20s ends in what looks like the property %s: its own "]" may be missing`, name, other))
			}
			break
		}
		if !bare {
			p.warn(p.place().errorf(`this "]" lacks its backslash, and is read as part of the text of %s`, name))
		}
		bare = true
	}
	p.pos++
	return tidy(p.text[start : p.pos-1]), nil
}

// lastProperty names the property that a value seems to have swallowed, if any.
func lastProperty(value string) string {
	if tail := value[max(len(value)-40, 0):]; strings.Contains(tail, "[") {
		if match := swallowedProperty.FindStringSubmatch(tail); match != nil {
			return match[1] + match[2]
		}
	}
	return ""
}

// endsValue reports whether what follows the "]" at p.pos reads as SGF.
func (p *parser) endsValue() bool {
	i := skipSpace(p.text, p.pos+1)
	if strings.HasPrefix(p.text[i:], "[") {
		return true
	}
	depth := len(p.open)
	for ; i < len(p.text) && strings.IndexByte(";()", p.text[i]) >= 0; i = skipSpace(p.text, i+1) {
		switch p.text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	if startsProperty(p.text, i) {
		return true
	}
	next := strings.IndexAny(p.text[i:], "[]")
	// Any text may follow a game, so there only another bare "]" tells.
	return next < 0 || depth <= 0 && p.text[i+next] == '['
}

// tidy drops soft line breaks and needless backslashes, and adds missing ones.
func tidy(value string) string {
	if !strings.ContainsAny(value, `\]`) {
		return value
	}
	var out strings.Builder
	for i := 0; i < len(value); i++ {
		escaped := value[i] == '\\'
		if escaped {
			i++
		}
		switch c := value[i]; {
		case c == '\n' && escaped:
		case c == ']' || c == '\\' || c == ':' && escaped:
			out.WriteByte('\\')
			fallthrough
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}
