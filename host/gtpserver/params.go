package gtpserver

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
)

// KataGo's names for the limits of a move, which come after the engine's options.
const (
	maxTime   = "maxTime"
	maxVisits = "maxVisits"
)

func (s *server) listParams(context.Context, *call) (string, error) {
	var names []string
	for _, o := range s.info.Options {
		names = append(names, o.Name)
	}
	return strings.Join(append(names, maxTime, maxVisits), " "), nil
}

func (s *server) getParam(ctx context.Context, c *call) (string, error) {
	return s.param(ctx, c.Args[0])
}

func (s *server) param(ctx context.Context, name string) (string, error) {
	switch name {
	case maxTime:
		return fmt.Sprint(s.config.Limits.Time.Seconds()), nil
	case maxVisits:
		return fmt.Sprint(s.config.Limits.Nodes), nil
	}
	// An option may be why the engine does not start, so it can be read all the same.
	errStart := s.player.Prepare(ctx)
	value, err := s.player.Option(name)
	if err != nil {
		return "", errors.Join(err, errStart)
	}
	return oneLine(value), nil
}

func (s *server) setParam(_ context.Context, c *call) (string, error) {
	name, value := c.Args[0], strings.Join(c.Args[1:], " ")
	s.known = known{}
	if name != maxTime && name != maxVisits {
		if unquoted, ok := strings.CutPrefix(value, `"`); ok {
			value = strings.TrimSuffix(unquoted, `"`)
		}
		return "", s.player.SetOption(name, value)
	}
	x, err := parseNumber(value)
	switch {
	case err != nil || x < 0:
		return "", fmt.Errorf("syntax error: %s takes a number, or 0 for no limit", name)
	case name == maxTime:
		s.config.Limits.Time = duration(x)
	default:
		s.config.Limits.Nodes = int64(min(x, 1<<50))
	}
	return "", nil
}

// options lists the options for GoGui's parameter dialog, which then sends a name and a value.
func (s *server) options(ctx context.Context, c *call) (string, error) {
	if len(c.Args) > 0 {
		return s.setParam(ctx, c)
	}
	var lines []string
	for _, o := range s.info.Options {
		value, err := s.param(ctx, o.Name)
		if err != nil {
			return "", err
		}
		kind := "string"
		if o.Type == gkeabi.TypeChoice {
			kind = "list/" + strings.Join(o.Choices, "/")
		} else if on, _ := strconv.ParseBool(value); o.Type == gkeabi.TypeBool {
			kind, value = "bool", map[bool]string{false: "0", true: "1"}[on]
		}
		lines = append(lines, fmt.Sprintf("[%s] %s %s", kind, o.Name, value))
	}
	return strings.Join(lines, "\n"), nil
}
