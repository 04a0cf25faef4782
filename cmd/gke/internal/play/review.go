package play

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/userdata"
)

const (
	// defaultReviewTime is for engines that would search for as long as they are let.
	defaultReviewTime = 500 * time.Millisecond
	mostReviewTime    = time.Minute

	// The graph's size, in about the pixels that the page gives it.
	graphWidth, graphHeight = 470, 140
)

func (s *Session) reviewing() bool { return s.reviewOn[s.index] && estimates(s.player.Info()) }

// gameReview returns the review of the game itself, once it has come to its end.
func (s *Session) gameReview() *analysis.Study { return s.studies[s.end()] }

func (s *Session) setReviewTime(a action) error {
	if a.N < 0 || int64(a.N) > mostReviewTime.Milliseconds() {
		return errors.New("the time for a position must be from 0 to 60 seconds")
	}
	s.reviewTime = time.Duration(a.N) * time.Millisecond
	s.forget()
	return nil
}

// reviewLimits are those of the dialog, or else of the command line.
func (s *Session) reviewLimits() gkeabi.Limits {
	if s.reviewTime > 0 {
		return gkeabi.Limits{Time: s.reviewTime}
	} else if s.request.Limits == (gkeabi.Limits{}) && s.player.Info().Supports(gkeabi.FeatureProgress) {
		return gkeabi.Limits{Time: defaultReviewTime}
	}
	return s.request.Limits
}

// openJournal returns the answers that this very engine has given about a document.
func (s *Session) openJournal(ctx context.Context, id string) (*analysis.Journal, error) {
	identity, err := s.player.Identity(ctx)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(string(s.store), ".reviews")
	if err := os.MkdirAll(dir, userdata.DirMode); err != nil {
		return nil, err
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", id, title(s.player.Info()), identity.Key()))
	return analysis.OpenJournal(filepath.Join(dir, fmt.Sprintf("%.16x.jsonl", key)))
}

// reviewJob reviews the game, or a variation from where it leaves the game. The
// journal has the answers that were given before.
func (s *Session) reviewJob(t task) job {
	line, plan := s.mainLine(), analysis.Plan{Move: sgf.End, All: true}
	if t.kind == taskVariation {
		line = s.line
		plan.From = min(straighten(line[:s.fork()+1]).Moves()+1, straighten(line).Moves())
	}
	if s.regionName() == analysis.AutoRegion { // a rectangle is for one position, not for a game
		plan.Region = analysis.AutoRegion
	}
	places, reviewed, journal, id := places(line), s.reviewed, s.journal, s.id
	s.player.Request.Limits = s.reviewLimits()
	study, err := analysis.New(straighten(line), plan)
	if err != nil {
		return func(context.Context) (func(), error) { return nil, err }
	}
	return func(ctx context.Context) (func(), error) {
		var unkept error
		if journal == nil {
			if journal, unkept = s.openJournal(ctx, id); unkept != nil {
				journal = new(analysis.Journal)
			}
		}
		study.Journal = journal
		err := study.Run(ctx, s.player, func(e *analysis.Evaluation) error {
			s.update(func() {
				if ctx.Err() == nil {
					reviewed[line[places[e.Number()]]], s.journal = e, journal
				}
			})
			return nil
		})
		return func() {
			if study.Last() != nil && t.kind == taskReview {
				s.studies[t.node] = study
			}
			if unkept = errors.Join(unkept, journal.Err()); unkept != nil {
				s.notify("this review is not kept: " + unkept.Error())
			}
		}, err
	}
}

// mistake goes to the game's next mistake, or with a negative N to the one before.
func (s *Session) mistake(a action) error {
	line, here := s.mainLine(), s.fork()
	places := places(line)
	if a.N < 0 {
		if slices.Reverse(places); !s.onMainLine() {
			here++ // the move at the fork lies behind a variation
		}
	}
	for _, at := range places {
		if e := s.reviewed[line[at]]; e != nil && e.Grade() != analysis.Sound && at != here && (at < here) == (a.N < 0) {
			return s.goTo(line[:at+1])
		}
	}
	return errors.New("the review has found no further mistake")
}

// reviewView is of the game, but for the verdict, which is on the move at the cursor.
func (s *Session) reviewView() *reviewView {
	var review analysis.Review
	line := s.mainLine()
	places := places(line)
	v := &reviewView{Moves: len(places) - 1, Time: s.reviewTime.Milliseconds(), Players: []summaryView{}}
	places = slices.Compact(places)
	for _, at := range places {
		if e := s.reviewed[line[at]]; e != nil {
			review = append(review, e)
		}
	}
	if len(review) < len(places) {
		v.Progress = fmt.Sprintf("%d of %d", len(review), len(places))
	}
	graph := review.Graph()
	if graph == nil {
		graph = analysis.ScoreGraph()
	}
	graph.First, graph.Last, graph.Cursor = 0, v.Moves, new(straighten(s.line[:s.fork()+1]).Moves())
	v.Graph = graph.SVG(graphWidth, graphHeight)
	if e := s.reviewed[s.node()]; e != nil {
		v.Verdict, v.Grade = e.Verdict(), e.Grade().String()
	}
	for _, c := range []goban.Color{goban.Black, goban.White} {
		if summary := review.Summary(c); summary.Moves > 0 {
			v.Players = append(v.Players, summaryView{c.String(), summary.String(), summary.Worst})
		}
	}
	return v
}
