package analysis

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// journalVersion is part of every key, so a journal of another format has no answers.
const journalVersion = 1

// A Journal keeps one engine's answers, so that a review which was cut short goes
// on where it was. The zero Journal keeps them in memory. It is for one goroutine.
type Journal struct {
	answers map[string]host.Result
	file    *os.File
	err     error
}

// An entry is a line of a journal's file.
type entry struct {
	Key    string
	Result host.Result
}

// OpenJournal reads a journal's file, which it makes if need be, and adds each
// new answer to it at once.
func OpenJournal(path string) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	j := &Journal{answers: map[string]host.Result{}, file: file}
	data, _ := os.ReadFile(path) // what cannot be read is asked again
	for line := range bytes.Lines(data) {
		if e := new(entry); json.Unmarshal(line, e) == nil {
			j.answers[e.Key] = e.Result
		}
	}
	return j, nil
}

// Len returns how many answers the journal has.
func (j *Journal) Len() int { return len(j.answers) }

// Close closes the file, and reports the first answer that could not be written to it.
func (j *Journal) Close() error {
	if err := j.file.Close(); j.err == nil {
		return err
	}
	return j.err
}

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
	if j.file != nil && j.err == nil {
		var line []byte
		if line, j.err = json.Marshal(entry{key, result}); j.err == nil {
			// The line break comes first, in case the last line was cut off.
			_, j.err = j.file.Write(append([]byte{'\n'}, line...))
		}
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
	data := fmt.Appendf(nil, "%d %d %v %v %v %d %v %d %d %d %d %d ", journalVersion, r.Kind,
		p.Size, p.Rules, p.Komi, p.Handicap, p.Prisoners, p.Next(), r.Limits.Time, r.Limits.Nodes, r.Seed, r.Threads)
	for _, moves := range [][]goban.Move{p.Moves, r.Restriction.Allow} {
		for _, m := range moves {
			data = append(data, byte(m.Kind)<<2|byte(m.Color), byte(m.Point.X), byte(m.Point.Y))
		}
		data = append(data, 0)
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(data))
}
