package gtpengine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

// A program is a GTP engine: what it can do, and what it has been told.
type program struct {
	client
	name, version    string
	knows            map[string]bool
	minSize, maxSize int
	defaults         map[string]string // its own values of KataGo's search limits
	avoids           bool              // its analysis stream obeys "avoid"
	namesDead        *bool             // whether it ever calls a stone dead; nil until that is known

	held     goban.Position    // zero if not known
	rejected []goban.Move      // a record up to a move that it would not play
	settings map[string]string // the last command sent for each setting
}

// A starter starts a program afresh.
type starter func() (*process, error)

// launch starts a program and learns what it can do.
func launch(ctx context.Context, start starter, timeout time.Duration, log *slog.Logger) (*program, error) {
	p, err := connect(ctx, start, timeout, log)
	if err != nil {
		return nil, err
	}
	if err := p.probeSizes(ctx); errors.Is(err, gtp.ErrCrashed) {
		// Some die of a size that they do not take.
		if p, err = connect(ctx, start, timeout, log); err != nil {
			return nil, err
		}
	} else if err != nil {
		return nil, err
	}
	if err := p.probeAvoid(ctx); err != nil { // it may still serve for all else
		again, err := connect(ctx, start, timeout, log)
		if err == nil {
			again.minSize, again.maxSize = p.minSize, p.maxSize
		}
		return again, err
	}
	return p, nil
}

func connect(ctx context.Context, start starter, timeout time.Duration, log *slog.Logger) (*program, error) {
	process, err := start()
	if err != nil {
		return nil, fmt.Errorf("cannot start the GTP program: %w", err)
	}
	process.stderr.setLog(log)
	p := &program{
		client: client{process: process, replies: gtp.NewReader(process.stdout), timeout: timeout, log: log},
		knows:  map[string]bool{}, defaults: map[string]string{}, settings: map[string]string{},
	}
	if err := p.introduce(ctx); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *program) introduce(ctx context.Context) error {
	var commands string
	for _, q := range []struct {
		command string
		answer  *string
	}{{"name", &p.name}, {"version", &p.version}, {"list_commands", &commands}} {
		var err error
		if *q.answer, err = p.ask(ctx, "%s", q.command); optional(err) != nil {
			return err
		}
	}
	for _, name := range strings.Fields(commands) {
		p.knows[name] = true
	}
	if p.knows["kata-get-param"] && p.knows["kata-set-param"] {
		for _, name := range []string{maxTime, maxVisits} {
			value, err := p.ask(ctx, "kata-get-param %s", name)
			if optional(err) != nil {
				return err
			}
			p.defaults[name], _, _ = strings.Cut(value, "\n")
		}
	}
	return nil
}

// probeSizes finds the largest and the smallest board, which GTP has no way to ask for.
func (p *program) probeSizes(ctx context.Context) error {
	for size := goban.MaxSize; size >= goban.MinSize && p.maxSize == 0; size-- {
		if err := p.tell(ctx, "boardsize %d", size); err == nil {
			p.maxSize = size
		} else if !refused(err) {
			return err
		}
	}
	if p.knows[rawNetwork] { // KataGo takes all, and loads its network again for each
		return nil
	}
	for size := goban.MinSize; size <= p.maxSize && p.minSize == 0; size++ {
		if err := p.tell(ctx, "boardsize %d", size); err == nil {
			p.minSize = size
		} else if !refused(err) {
			return err
		}
	}
	return nil
}

// dialect returns the richest analysis stream that the program has, if any.
func (p *program) dialect() gtp.Dialect {
	for _, d := range []gtp.Dialect{gtp.KataGo, gtp.LeelaZero} {
		if p.knows[string(d)+"-analyze"] {
			return d
		}
	}
	return ""
}

// describe fills in what d leaves open.
func (p *program) describe(d gkeabi.Descriptor) gkeabi.Descriptor {
	d.Name, _, _ = strings.Cut(cmp.Or(d.Name, p.name, Name), "\n")
	d.Version, _, _ = strings.Cut(cmp.Or(d.Version, p.version), "\n")
	d.MinSize, d.MaxSize, d.Features = cmp.Or(d.MinSize, p.minSize), cmp.Or(d.MaxSize, p.maxSize), slices.Clone(d.Features)
	add := func(can bool, features ...gkeabi.Feature) {
		for _, feature := range features {
			if can && !slices.Contains(d.Features, feature) {
				d.Features = append(d.Features, feature)
			}
		}
	}
	streams, kata := p.dialect() != "", p.dialect() == gtp.KataGo
	counts := p.knows["final_status_list"] || p.knows["final_score"]
	add(streams || p.knows["top_moves"], gkeabi.FeatureBestMoves)
	add(streams, gkeabi.FeatureVariations, gkeabi.FeatureWinRate, gkeabi.FeatureProgress)
	add(counts && (kata || !streams && p.knows["estimate_score"]), gkeabi.FeatureScore)
	add(kata, gkeabi.FeatureOwnership)
	// Other programs copy these dialects without having such numbers.
	add(p.knows[rawNetwork], gkeabi.FeaturePrior, gkeabi.FeatureLCB, gkeabi.FeatureScoreStdev, gkeabi.FeaturePolicy, gkeabi.FeatureMoveOwnership)
	add(true, gkeabi.FeatureHandicapBonus)
	add(p.knows["kata-set-rules"] || p.knows[cleanup], gkeabi.FeatureCaptureDead)
	add(p.avoids || p.knows[restricted], gkeabi.FeatureRestriction)
	add(p.knows["final_status_list"], gkeabi.FeatureDeadStones)
	add(p.knows["time_settings"] && p.knows["time_left"], gkeabi.FeatureClock)
	add(p.knows["kata-set-rules"], gkeabi.FeatureSuperko)
	add(p.knows["rectangular_boardsize"], gkeabi.FeatureRectangular)
	return d
}

// set sends the command for a setting, unless it was the last one sent for it.
// A program that refuses keeps its own value.
func (p *program) set(ctx context.Context, setting, command string) error {
	if p.settings[setting] == command {
		return nil
	}
	p.settings[setting] = command
	return optional(p.tell(ctx, "%s", command))
}
