package match

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
)

// The defaults of Settings.HangAfter.
const (
	hangAfterTimed   = 10 * time.Second
	hangAfterUntimed = 2 * time.Minute
)

// A seat is the place of one Player at one board. It starts the engine when
// that is needed, and again after it was lost.
type seat struct {
	Player
	role     string
	settings *Settings
	build    os.FileInfo // File, as it was when the match began
	engine   *host.Engine
}

// identify starts the engine, checks that it can play, and says what it is.
func (s *seat) identify(ctx context.Context) (entrant, error) {
	e := entrant{
		Command: s.Command, Options: s.Options, Threads: max(s.Threads, 1),
		TimeSeconds: s.Limits.Time.Seconds(), Nodes: s.Limits.Nodes,
	}
	if c := s.Limits.Clock; c != nil {
		e.Clock = &timeControl{c.Main.Seconds(), c.Increment.Seconds(), c.Period.Seconds(), c.Periods, c.Stones}
	}
	if err := s.start(ctx); err != nil {
		return e, err
	}
	info, size := s.engine.Info(), s.settings.Size
	e.Name, e.Version = info.Name, info.Version
	if min(size.Width, size.Height) < info.MinSize || max(size.Width, size.Height) > info.MaxSize ||
		size.Width != size.Height && !info.Supports(gkeabi.FeatureRectangular) {
		return e, fmt.Errorf("%s, %s, cannot play on %v", s.role, e.title(), size)
	}
	if s.File == "" {
		return e, nil
	}
	file, err := os.Open(s.File)
	if err != nil {
		return e, err
	}
	defer file.Close()
	if s.build, err = file.Stat(); err != nil {
		return e, err
	}
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	e.SHA256 = hex.EncodeToString(digest.Sum(nil))
	return e, err
}

// start makes sure that the engine is running and has been constructed.
func (s *seat) start(ctx context.Context) (err error) {
	if s.engine != nil {
		return nil
	}
	defer func() {
		if err != nil {
			s.leave()
			err = fmt.Errorf("cannot start %s: %w", s.role, err)
		}
	}()
	if err := s.checkBuild(); err != nil {
		return err
	}
	if s.engine, err = s.Open(host.WithGrace(s.settings.Margin + cmp.Or(s.settings.HangAfter, hangAfterTimed))); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		if err := s.engine.SetOption(name, s.Options[name]); err != nil {
			return err
		}
	}
	// A short wait for moves says nothing of how long weights take to load.
	_, err = s.run(ctx, gkeabi.Request{Kind: gkeabi.KindPrepare}, max(s.settings.HangAfter, hangAfterUntimed))
	return err
}

// checkBuild fails if the engine's file is not what the match began with.
func (s *seat) checkBuild() error {
	if s.build == nil {
		return nil
	}
	if now, err := os.Stat(s.File); err != nil || now.Size() != s.build.Size() || !now.ModTime().Equal(s.build.ModTime()) {
		return fmt.Errorf("%s has changed during the match, which resumes only with the old build", s.File)
	}
	return nil
}

// leave ends the engine, if there is one.
func (s *seat) leave() {
	if s != nil && s.engine != nil {
		s.engine.Close()
		s.engine = nil
	}
}

// patience returns how long to wait for a job that may take limit, or that has
// no time limit if that is zero.
func (s *seat) patience(limit time.Duration) time.Duration {
	if limit == 0 {
		return cmp.Or(s.settings.HangAfter, hangAfterUntimed)
	}
	return limit + cmp.Or(s.settings.HangAfter, hangAfterTimed)
}

// run does a job, and gives up on an engine that outlasts patience. After any
// error the engine is gone.
func (s *seat) run(ctx context.Context, request gkeabi.Request, patience time.Duration) (host.Result, error) {
	request.Threads = max(s.Threads, 1)
	job, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	engine := s.engine
	defer context.AfterFunc(ctx, func() { engine.Close() })() // the match has no use for a last answer
	result, err := engine.Run(job, request, nil)
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if job.Err() != nil && !errors.Is(err, host.ErrHung) {
		err = fmt.Errorf("%w: no answer in %v", host.ErrHung, patience.Round(time.Millisecond))
	}
	if err != nil {
		s.leave()
		// Copying over a loaded library crashes it, through no fault of its own.
		err = cmp.Or(ctx.Err(), s.checkBuild(), err)
	}
	return result, err
}

// notAMove matches the failures by which the kit and gtpengine stop an answer
// that is off the board, or no move at all, before it reaches us.
var notAMove = regexp.MustCompile(`answer to genmove:|a move at \S+ is off the|asked for a move, and its report has none`)

// fault says which end of a game an engine's error is. It is false for one
// that would spoil every game, or is not the engine's doing.
func fault(err error) (End, bool) {
	// Across the ABI a failure is only a text. Its first line is the cause, and
	// the rest is the engine's own output.
	cause, _, _ := strings.Cut(err.Error(), "\n")
	failed := errors.Is(err, host.ErrFailed)
	switch {
	case errors.Is(err, host.ErrHung), failed && strings.Contains(cause, gtp.ErrHung.Error()):
		return EndHang, true
	case failed && notAMove.MatchString(cause):
		return EndIllegalMove, true
	case errors.Is(err, host.ErrCrashed), failed:
		return EndCrash, true
	}
	return "", false
}

// merelyFailed reports whether an engine turned a job down and lived.
func merelyFailed(err error) bool {
	end, _ := fault(err)
	return errors.Is(err, host.ErrFailed) && end != EndHang && !strings.Contains(err.Error(), gtp.ErrCrashed.Error())
}
