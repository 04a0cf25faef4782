package analysis

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/journal"
)

// A Journal keeps one engine's answers, so that a review which was cut short goes
// on where it was. The zero Journal keeps them in memory. It is for one goroutine.
type Journal struct {
	answers map[string]host.Result
	file    *journal.Journal
	err     error
}

// An entry is a line of a journal's file.
type entry struct {
	Version int         `json:"version"`
	Key     string      `json:"key"`
	Result  host.Result `json:"result"`
}

// OpenJournal reads a journal's file, which it makes if need be, and adds each
// new answer to it at once.
func OpenJournal(path string) (*Journal, error) {
	j := &Journal{answers: map[string]host.Result{}, file: &journal.Journal{Path: path}}
	err := j.file.Resume("remove that file", func(line []byte) error {
		if e := new(entry); journal.Decode(line, e) == nil { // what cannot be read is asked again
			j.answers[e.Key] = e.Result
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return j, nil
}

// Len returns how many answers the journal has.
func (j *Journal) Len() int { return len(j.answers) }

// Err reports the first answer that could not be written to the file.
func (j *Journal) Err() error { return j.err }

// run returns the answer that it has, or else does the job and keeps a whole answer.
func (j *Journal) run(ctx context.Context, player *host.Player, request gkeabi.Request) (host.Result, error) {
	key := requestKey(request)
	if result, known := j.answers[key]; known {
		return result, nil
	}
	result, err := player.Run(ctx, request, nil)
	if err != nil || ctx.Err() != nil {
		return result, err
	}
	if j.answers == nil {
		j.answers = map[string]host.Result{}
	}
	j.answers[key] = result
	if j.err == nil {
		j.err = j.file.Append(entry{journal.Version, key, result})
	}
	return result, nil
}

// Key is a name for the study's questions, and for the engine that it describes.
func (s *Study) Key(engine string) string {
	plan := fmt.Sprint(s.plan.From, s.plan.Region, engine)
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(requestKey(gkeabi.Request{Position: s.position(s.plan.Move + 1)})+plan)))
}

func requestKey(r gkeabi.Request) string {
	p := r.Position
	data := fmt.Appendf(nil, "%d %v %v %v %d %v %d %d %d %d %d ", r.Kind,
		p.Size, p.Rules, p.Komi, p.Handicap, p.Prisoners, p.Next(), r.Limits.Time, r.Limits.Nodes, r.Seed, r.Threads)
	for _, moves := range [][]goban.Move{p.Moves, r.Restriction.Allow} {
		for _, m := range moves {
			data = append(data, byte(m.Kind)<<2|byte(m.Color), byte(m.Point.X), byte(m.Point.Y))
		}
		data = append(data, 0)
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(data))
}
