package sgf

import (
	"cmp"
	"fmt"
	"io"
	"os"
)

// MaxFileSize is the most bytes that a file may have.
const MaxFileSize = 32 << 20

const (
	maxNodes      = 4_000_000 // in a file
	maxProperties = 256       // with different names, in a node
	maxDamaged    = 20        // games in a file, each of which may cost a pass over the rest
	maxWarnings   = 20
)

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)

// A File is a collection of games.
type File struct {
	// Games holds the root of each game, and is never empty.
	Games []*Node
	// Warnings say what had to be fixed or guessed. Show them to the user.
	Warnings []*Error
	// Garbled says that the charset was guessed, or that bytes were replaced. Only
	// the original has the true text then, so do not write over it.
	Garbled bool
}

// FirstGame returns the index of the first game that has a position, or 0 if
// none has. If it passed over any, the warning says why.
func (f *File) FirstGame() (index int, warning error) {
	for i, game := range f.Games {
		if _, err := game.Position(0); err != nil {
			warning = cmp.Or(warning, err)
		} else if i > 0 {
			return i, fmt.Errorf("taking game %d, since the first cannot be used: %w", i+1, warning)
		} else {
			break
		}
	}
	return 0, nil
}

// ReadFile reads a record from disk. Its errors name the file.
func ReadFile(path string) (*File, error) { return Charset("").ReadFile(path) }

// ReadFile is [ReadFile] for a record in this charset.
func (c Charset) ReadFile(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > MaxFileSize {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	data, err := io.ReadAll(io.LimitReader(f, MaxFileSize+1)) // a pipe has no size
	if err != nil {
		return nil, err
	}
	file, err := c.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Parse reads a record in SGF, GIB, NGF or UGF. It judges only the syntax: an
// impossible move is an error of [Node.Position], and so is a damaged game among
// sound ones. Every tree that it returns says CA[UTF-8], and has its komi in
// points, at most one move in a node, and empty values for passes.
func Parse(data []byte) (*File, error) { return Charset("").Parse(data) }

// Parse is [Parse] for a record in this charset.
func (c Charset) Parse(data []byte) (*File, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if len(data) > MaxFileSize {
		return nil, errTooLarge
	}
	p := &parser{file: &File{}, cursor: place{1, 1}}
	text, notes := c.decode(data)
	p.text, p.file.Garbled = text, notes != nil
	for _, note := range notes {
		p.warn(place{}.errorf("%s", note))
	}
	known, err := p.foreign()
	if !known {
		err = p.collection()
	}
	if err != nil {
		return nil, err
	}
	for _, game := range p.file.Games {
		game.Set("CA", "UTF-8")
		assumed := game.standardize()
		_, doubts, _ := game.settings()
		for _, doubt := range append(assumed, doubts...) {
			p.warn(doubt)
		}
	}
	return p.file, nil
}
