package rows

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/journal"
)

const defaultHangAfter = 2 * time.Minute

func (s *session) newTeacher() *host.Player {
	return &host.Player{Open: s.Teacher.Open, Timeout: cmp.Or(s.HangAfter, defaultHangAfter), Retries: 1, Warn: s.warnOnce}
}

// identify starts the engine, checks that it can teach, and notes what it is.
func (s *session) identify(ctx context.Context, p *host.Player) (m manifest, err error) {
	if err := p.Prepare(ctx); err != nil {
		return m, err
	}
	s.info = p.Info()
	var lacks []string
	for _, f := range []gkeabi.Feature{gkeabi.FeatureBestMoves, gkeabi.FeatureWinRate, gkeabi.FeatureScore, gkeabi.FeatureOwnership} {
		if !s.info.Supports(f) && (f != gkeabi.FeatureBestMoves || !s.info.Supports(gkeabi.FeaturePolicy)) {
			lacks = append(lacks, string(f))
		}
	}
	if lacks != nil {
		return m, fmt.Errorf("%s cannot teach, since it does not report %s; the engine neural can", s.info.Name, strings.Join(lacks, ", "))
	}
	if err := arena.ListAllMoves(p, s.Teacher); err != nil {
		return m, err
	}
	// Node limits promise the same rows however the games are shared out. An engine
	// that can forget its searches need not start afresh for that.
	s.restarts = s.Request.Limits.Nodes > 0
	if o, _ := s.info.Option("reuse_tree"); o.Type == gkeabi.TypeBool && s.Teacher.Options()[o.Name] == "" {
		s.restarts, err = false, p.SetOption(o.Name, "false")
	}
	if err == nil {
		s.identity, err = p.Identity(ctx)
	}
	s.Teacher = s.Teacher.With(host.WithOptions(p.Options))
	m = manifest{
		Version: journal.Version, Shard: s.Shard, Komi: s.Komi, Seed: s.Request.Seed,
		Engine: arena.NewEngine(s.info.Name, s.info.Version, s.Teacher, s.identity, s.Request.Threads, s.Request.Limits),
	}
	if s.Rules != nil {
		m.Rules = sgf.New(goban.Position{Size: goban.Square(19), Rules: *s.Rules}).Get("RU")
	}
	return m, err
}

// study asks about each position of a game, but for one that two passes have ended.
func (s *session) study(ctx context.Context, teacher *host.Player, g task) (*table, error) {
	if last, err := s.position(g.root, g.moves); err != nil || idOf(last) != g.id {
		return nil, errRewritten
	}
	t := &table{side: s.Size, id: g.id, raw: s.Request.Limits.Nodes == 1}
	request := s.Request
	request.Kind, request.Seed = gkeabi.KindAnalyze, request.Seed^binary.LittleEndian.Uint32(g.id[8:])
	for turn := range g.moves + 1 {
		var err error
		if request.Position, err = s.position(g.root, turn); err != nil {
			return nil, err
		}
		if turn < g.moves && len(request.Position.Moves) < request.Position.Handicap {
			continue // Black is still placing its handicap
		}
		if t.last, err = board.NewGame(request.Position); err != nil {
			return nil, err
		}
		if turn == g.moves && t.last.Passes() >= 2 {
			break
		}
		result, err := teacher.Run(ctx, request, nil)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, fmt.Errorf("after move %d: %w", turn, err)
		}
		t.lessons = append(t.lessons, lesson{t.last, turn, result.Report})
	}
	if t.lessons == nil {
		return nil, errors.New("it has no position to learn from")
	}
	return t, nil
}
