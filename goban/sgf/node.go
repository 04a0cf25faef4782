// Package sgf reads and writes game records in the Smart Game Format. It reads
// records as people have them, in any common charset and with the usual
// damage, says what it had to fix, and writes clean UTF-8.
//
// A game is the [Node] at the root of its tree:
//
//	file, err := sgf.ReadFile("game.sgf")
//	position, err := file.Games[0].Position(sgf.End)
//
//	game := sgf.New(position)
//	game.Set("RE", "B+R")
//	data := sgf.Marshal(game)
package sgf

import (
	"fmt"
	"slices"
	"strings"
)

// A Node is a set of properties, and the nodes that may follow it. The first
// child continues the main line. Values go in and come out as plain text:
// escaping is the package's business.
type Node struct {
	Children []*Node
	props    []property
	source   *source // only in a root, and seldom there
}

// A source is what a file had around a game, or in place of one.
type source struct {
	before, after string
	damage        error  // why the game could not be read,
	text          string // and all of it
}

type property struct {
	name   string
	values []string // escaped, so that `\:` stays apart from the colon of a pair
	at     place
}

// A place is a line and column of a file. It is zero for what was not read.
type place struct{ line, column int32 }

// An Error is a fault at a place in a file. Line and Column count from 1, in
// characters, and are 0 for a property that was not read from a file.
type Error struct {
	Line, Column int
	Err          error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

func (p place) errorf(format string, args ...any) *Error {
	return &Error{int(p.line), int(p.column), fmt.Errorf(format, args...)}
}

// excerpt shortens a value for a message, where it must not steer a terminal.
func excerpt(value string) string {
	quoted := fmt.Sprintf("%.20q", value)
	return quoted[1 : len(quoted)-1]
}

func (n *Node) find(name string) *property {
	for i := range n.props {
		if n.props[i].name == name {
			return &n.props[i]
		}
	}
	return nil
}

// Names returns the names of the node's properties, in order.
func (n *Node) Names() []string {
	names := make([]string, len(n.props))
	for i, p := range n.props {
		names[i] = p.name
	}
	return names
}

// Get returns the first value of a property, or "" if the node lacks it.
func (n *Node) Get(name string) string {
	if p := n.find(name); p != nil {
		return unescape(p.values[0])
	}
	return ""
}

// Values returns every value of a property, or nil if the node lacks it.
func (n *Node) Values(name string) []string {
	var values []string
	if p := n.find(name); p != nil {
		for _, v := range p.values {
			values = append(values, unescape(v))
		}
	}
	return values
}

// Set replaces the values of a property. With none, it removes the property.
// The name must be capital letters; any other is a bug, and panics.
func (n *Node) Set(name string, values ...string) {
	if len(values) == 0 {
		n.props = slices.DeleteFunc(n.props, func(p property) bool { return p.name == name })
	} else if p := n.find(name); p != nil {
		*p = property{name: name}
	}
	n.Add(name, values...)
}

// Add appends values to a property, which it makes if need be.
func (n *Node) Add(name string, values ...string) {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		panic(fmt.Sprintf("sgf: property name %q is not capital letters", name))
	}
	for _, v := range values {
		n.add(name, escape(name, v), place{})
	}
}

func (n *Node) add(name, escaped string, at place) {
	if p := n.find(name); p != nil {
		p.values = append(p.values, escaped)
	} else {
		n.props = append(n.props, property{name, []string{escaped}, at})
	}
}

// AddComment adds a paragraph to the node's comment.
func (n *Node) AddComment(text string) {
	if text != "" {
		old := slices.DeleteFunc(n.Values("C"), func(v string) bool { return v == "" })
		n.Set("C", strings.Join(append(old, text), "\n\n"))
	}
}

// MainLine returns n and the chain of first children below it.
func (n *Node) MainLine() []*Node {
	line := []*Node{n}
	for len(n.Children) > 0 {
		n = n.Children[0]
		line = append(line, n)
	}
	return line
}

// Last returns the node at the end of the main line.
func (n *Node) Last() *Node {
	for len(n.Children) > 0 {
		n = n.Children[0]
	}
	return n
}

func (n *Node) newChild() *Node {
	child := &Node{}
	n.Children = append(n.Children, child)
	return child
}

var (
	escaper   = strings.NewReplacer(`\`, `\\`, `]`, `\]`, "\r\n", "\n", "\r", "\n", "\x00", "")
	unescaper = strings.NewReplacer(`\\`, `\`, `\]`, `]`, `\:`, `:`)
)

func escape(name, text string) string {
	text = escaper.Replace(strings.ToValidUTF8(text, "\uFFFD"))
	if first, second, ok := strings.Cut(text, ":"); ok && (name == "LB" || name == "AP" || name == "FG") {
		return first + ":" + strings.ReplaceAll(second, ":", `\:`)
	}
	return text
}

func unescape(value string) string {
	if !strings.Contains(value, `\`) {
		return value
	}
	return unescaper.Replace(value)
}
