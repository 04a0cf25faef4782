package match

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// ReadOpenings reads an SGF file, or those of a folder in order of name. Each
// game gives one opening: its main line, cut after so many moves unless that is
// sgf.End, and without closing passes. A game that has no position is left out,
// unless all are such. The warnings are for the user.
func ReadOpenings(path string, moves int) (openings []goban.Position, warnings []string, err error) {
	paths := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if paths, err = listRecords(path); err != nil {
			return nil, nil, err
		}
	}
	var unusable error
	for _, path := range paths {
		file, err := sgf.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		for _, warning := range file.Warnings {
			warnings = append(warnings, fmt.Sprintf("%s: %v", path, warning))
		}
		for i, game := range file.Games {
			name := fmt.Sprintf("%s, game %d", path, i+1)
			playable, impossible := game.Playable()
			if moves != sgf.End && moves <= playable {
				playable, impossible = moves, nil
			}
			p, err := game.Position(playable)
			if err != nil {
				unusable = cmp.Or(unusable, fmt.Errorf("%s: %w", name, err))
				warnings = append(warnings, fmt.Sprintf("%s is left out: %v", name, err))
				continue
			} else if impossible != nil {
				warnings = append(warnings, fmt.Sprintf("%s: %v", name, impossible))
			}
			if len(paths) == 1 && len(file.Games) == 1 && slices.ContainsFunc(game.MainLine(), hasVariations) {
				warnings = append(warnings, path+": only the main line is an opening; for more, put several games in the file")
			}
			if !slices.ContainsFunc(game.MainLine(), func(n *sgf.Node) bool { return n.Get("HA") != "" }) {
				p.Handicap = 0 // a book's black moves in a row are a set-up, and stored matches rely on that
			}
			p.Moves = p.Moves[:len(p.Moves)-p.Passes()]
			openings = append(openings, p)
		}
	}
	if openings == nil {
		return nil, nil, unusable
	}
	return openings, warnings, nil
}

func hasVariations(n *sgf.Node) bool { return len(n.Children) > 1 }

func listRecords(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		// Hidden files include the ._ twins that macOS leaves.
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".sgf") && name[0] != '.' && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("there is no .sgf file in %s", dir)
	}
	return paths, nil
}

func (s Settings) validateOpenings() error {
	if len(s.Openings) == 0 && s.Handicap != 0 {
		_, err := s.Size.HandicapPoints(s.Handicap)
		return err
	}
	for i, p := range s.Openings {
		if p.Size != s.Size {
			return fmt.Errorf("opening %d is on %v, and the match on %v", i+1, p.Size, s.Size)
		}
		if p.Handicap != s.Handicap {
			return fmt.Errorf("opening %d has a handicap of %d, and the match of %d", i+1, p.Handicap, s.Handicap)
		}
		if _, err := goban.NewBoard(p); err != nil {
			return fmt.Errorf("opening %d: %w", i+1, err)
		}
		if n := countMoves(p); n >= s.MaxMoves {
			return fmt.Errorf("opening %d has %d moves, and the move limit is %d", i+1, n, s.MaxMoves)
		}
	}
	return nil
}

func countMoves(p goban.Position) (n int) {
	for _, m := range p.Moves {
		if m.Kind != goban.Setup {
			n++
		}
	}
	return n
}

// opening returns the position from which both games of a pair start. It
// depends on the settings alone, and stored matches rely on it never changing.
func (s Settings) opening(pair int) (*goban.Game, error) {
	p := goban.Position{Size: s.Size, Rules: s.Rules, Komi: s.Komi, Handicap: s.Handicap}
	if len(s.Openings) > 0 {
		from := s.Openings[pair%len(s.Openings)]
		p.Moves, p.ToMove = slices.Clone(from.Moves), from.ToMove
	} else {
		var err error
		if p, err = p.WithHandicap(s.Handicap); err != nil {
			return nil, err
		}
	}
	game, err := goban.NewGame(p)
	if err != nil {
		return nil, err
	}
	// A stone near the edge is a wasted move, so keep off as many lines as the
	// board can spare.
	edge := min((min(s.Size.Width, s.Size.Height)-1)/4, 2)
	for number := range s.RandomMoves {
		var choices []goban.Move
		for q := range s.Size.Points() {
			inside := min(q.X, q.Y, s.Size.Width-1-q.X, s.Size.Height-1-q.Y) >= edge
			if m := game.Next().Play(q); inside && game.Board().Legal(m) {
				choices = append(choices, m)
			}
		}
		if len(choices) == 0 {
			break
		}
		m := choices[s.Draw("opening", pair, number)%uint64(len(choices))]
		if err := game.Play(m); err != nil {
			return nil, err
		}
	}
	return game, nil
}

// gameSeed is positive in 32 signed bits, as GTP programs want it.
func (s Settings) gameSeed(game int) uint32 { return uint32(s.Draw("game", game, 0)%(1<<31-1)) + 1 }

// Draw returns a random number that only the seed and the arguments decide.
func (s Settings) Draw(purpose string, i, j int) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, purpose, s.Seed, i, j))
	return binary.BigEndian.Uint64(sum[:])
}

// fingerprint hashes whichever of a game's mirror images sorts first.
func fingerprint(p goban.Position) string {
	images := make([][]byte, 4, 8)
	if p.Size.Width == p.Size.Height {
		images = images[:8]
	}
	for symmetry := range images {
		images[symmetry] = appendMoves(nil, p.Moves, p.Size, symmetry)
	}
	sum := sha256.Sum256(slices.MinFunc(images, bytes.Compare))
	return hex.EncodeToString(sum[:8])
}

// appendMoves encodes moves. The bits of symmetry flip left to right, top to
// bottom, and along the diagonal.
func appendMoves(data []byte, moves []goban.Move, size goban.Size, symmetry int) []byte {
	for _, m := range moves {
		x, y := m.Point.X, m.Point.Y
		if symmetry&1 != 0 {
			x = size.Width - 1 - x
		}
		if symmetry&2 != 0 {
			y = size.Height - 1 - y
		}
		if symmetry&4 != 0 {
			x, y = y, x
		}
		if m.Kind == goban.Pass {
			x, y = 0, 0
		}
		data = append(data, byte(m.Kind), byte(m.Color), byte(x), byte(y))
	}
	return data
}
