package rows

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// maxMoves bounds the memory that a game's rows take.
const maxMoves = 2500

// A Record is a file of games. It is read twice, so that only those in use are in memory.
type Record struct {
	Name string
	Read func() (*sgf.File, error)
}

// A gameID is a hash of a game's settings and moves. It names the game's file and
// picks its shard, so records may be moved, reordered and added to between runs.
type gameID [16]byte

func idOf(p goban.Position) gameID {
	r, digest := p.Rules, sha256.New()
	fmt.Fprintf(digest, "%v %d %d %t %d %t %g %d %d ", p.Size, r.Scoring, r.Ko, r.Suicide, r.HandicapBonus, r.CaptureDead, p.Komi, p.Handicap, p.Next())
	for _, m := range p.Moves {
		digest.Write([]byte{byte(m.Kind), byte(m.Color), byte(m.Point.X), byte(m.Point.Y)})
	}
	return gameID(digest.Sum(nil))
}

func (id gameID) file() string { return dataFolder + "/" + hex.EncodeToString(id[:]) + ".npz" }

// A game is the main line of one in a record.
type game struct {
	id     gameID
	record *Record
	number int // in the record, from 1
	moves  int // that can be played
	side   int // the longer one of its board
}

func (g game) String() string { return fmt.Sprintf("%s, game %d", g.record.Name, g.number) }

// position returns that of a game after so many moves, under the run's rules and komi.
func (s *session) position(root *sgf.Node, moves int) (goban.Position, error) {
	p, err := root.Position(moves)
	if s.Rules != nil {
		p.Rules = *s.Rules
	}
	if s.Komi != nil {
		p.Komi = *s.Komi
	}
	return p, err
}

// survey lists the shard's games, and finds the longest side among those of all shards.
func (s *session) survey(records []Record, stopped func() error) (games []game, side int, err error) {
	seen := map[gameID]bool{}
	for i := range records {
		if err := stopped(); err != nil {
			return nil, 0, err
		}
		file, err := records[i].Read()
		if err != nil {
			s.fail(err)
			continue
		}
		for _, warning := range file.Warnings {
			s.Warn(fmt.Sprintf("%s: %v", records[i].Name, warning))
		}
		for n, root := range file.Games {
			g := game{record: &records[i], number: n + 1}
			if err := s.examine(&g, root); err != nil {
				s.fail(fmt.Errorf("%v: %w", g, err))
				continue
			}
			switch side = max(side, g.side); {
			case int(binary.LittleEndian.Uint32(g.id[:])>>1)%s.Shard.Count != s.Shard.Index-1:
			case seen[g.id]:
				s.summary.Duplicates++
			default:
				games, seen[g.id] = append(games, g), true
			}
		}
	}
	return games, side, nil
}

// examine fills in a game, or says why it can have no rows.
func (s *session) examine(g *game, root *sgf.Node) error {
	if moves := root.Moves(); moves > maxMoves {
		return fmt.Errorf("it has %d moves, and the limit is %d", moves, maxMoves)
	}
	moves, warning := root.Playable()
	last, err := s.position(root, moves)
	if err != nil {
		return err
	}
	if warning != nil {
		s.Warn(fmt.Sprintf("%v: %v", g, warning))
	}
	g.id, g.moves, g.side = idOf(last), moves, max(last.Size.Width, last.Size.Height)
	return s.info.CheckSize(last.Size)
}
