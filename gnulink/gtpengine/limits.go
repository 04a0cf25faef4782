package gtpengine

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
)

// KataGo's parameters for the limits of a search.
const (
	maxTime   = "maxTime"
	maxVisits = "maxVisits"
)

// limit tells the program how long it may think about the next move.
func (p *program) limit(ctx context.Context, job *gkeabi.Job) error {
	limits, clock := job.Limits, job.Limits.Clock
	allowed, nodes := p.defaults[maxTime], p.defaults[maxVisits]
	switch {
	case limits.Time > 0 && allowed != "":
		allowed = seconds(limits.Time)
	case limits.Time > 0 && (clock == nil || limits.Time < clock.Budget(job.Position)):
		clock = &gkeabi.Clock{Period: limits.Time, Periods: 1}
	}
	if limits.Nodes > 0 && nodes != "" {
		nodes = strconv.FormatInt(limits.Nodes, 10)
	}
	for _, param := range [][2]string{{maxTime, allowed}, {maxVisits, nodes}} {
		if name, value := param[0], param[1]; value != p.defaults[name] || p.settings[name] != "" {
			if err := p.set(ctx, name, "kata-set-param "+name+" "+value); err != nil {
				return err
			}
		}
	}
	if job.Seed != 0 && p.knows["set_random_seed"] {
		if err := p.set(ctx, "seed", fmt.Sprint("set_random_seed ", job.Seed&math.MaxInt32)); err != nil {
			return err
		}
	}
	return p.setClock(ctx, clock, job.Position.Next().Letter())
}

func (p *program) setClock(ctx context.Context, clock *gkeabi.Clock, color string) error {
	if !p.knows["time_settings"] || clock == nil && p.settings["clock"] == "" {
		return nil
	}
	if clock == nil {
		return p.set(ctx, "clock", "time_settings 0 1 0") // GTP's "no limit"
	}
	// GTP has whole seconds, and no negative ones. KataGo's command has fractions.
	unit, named, plain := time.Second, "kgs-time_settings", "time_settings"
	if p.knows["kata-time_settings"] {
		unit, named, plain = time.Millisecond, "kata-time_settings", "kata-time_settings canadian"
	}
	main, period, stones := max(clock.Main, 0).Truncate(unit), max(clock.Period.Truncate(unit), unit), max(clock.Stones, 1)
	settings := fmt.Sprintf("%s %s %s %d", plain, seconds(main), seconds(period), stones)
	switch {
	case clock.Periods == 0 && unit < time.Second:
		settings = fmt.Sprintf("%s fischer %s %s", named, seconds(max(main, unit)), seconds(max(clock.Increment, 0)))
	case clock.Periods == 0:
		settings = fmt.Sprintf("%s %s 0 0", plain, seconds(max(main, unit)))
	case clock.Periods > 1 && stones == 1 && p.knows[named]:
		settings, stones = fmt.Sprintf("%s byoyomi %s %s %d", named, seconds(main), seconds(period), clock.Periods), clock.Periods
	}
	// A job knows only what is left, so each move is the first of a shorter game.
	if err := p.set(ctx, "clock", settings); err != nil || !p.knows["time_left"] {
		return err
	}
	if main > 0 || clock.Periods == 0 {
		period, stones = main, 0
	}
	return optional(p.tell(ctx, "time_left %s %s %d", color, seconds(period), stones))
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }
