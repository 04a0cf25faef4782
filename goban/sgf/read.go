package sgf

import (
	"fmt"
	"io"
	"os"
)

// MaxFileSize is the most bytes that a file may have.
const MaxFileSize = 32 << 20

const (
	maxNodes      = 4_000_000 // in a file
	maxProperties = 256       // with different names, in a node
	maxWarnings   = 20
)

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)

// A File is a collection of games.
type File struct {
	// Games holds the root of each game, and is never empty.
	Games []*Node
	// Warnings say what had to be fixed or guessed. Show them to the user.
	Warnings []*Error
}

// ReadFile reads a record from disk. Its errors name the file.
func ReadFile(path string) (*File, error) {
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
	file, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Parse reads a record in SGF, GIB, NGF or UGF. It judges only the syntax: an
// impossible move is an error of [Node.Position]. Every tree that it returns
// says CA[UTF-8], and has at most one move in a node,
// and empty values for passes.
func Parse(data []byte) (*File, error) {
	if len(data) > MaxFileSize {
		return nil, errTooLarge
	}
	p := &parser{file: &File{}, cursor: place{1, 1}}
	text, notes := decode(data)
	p.text = text
	for _, note := range notes {
		p.warn(place{}.errorf("%s", note))
	}
	game, err := foreign(text)
	if game != nil {
		p.file.Games = []*Node{game}
	} else {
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
