package gtpserver

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// longestTime keeps a time within the 32 bits of milliseconds that gke has.
const longestTime = 30 * 24 * time.Hour

// clocks follows each player's time, since not every controller sends time_left.
type clocks struct {
	settings gkeabi.Clock // zero for no limit
	japanese bool         // time_left counts periods, not stones
	left     map[goban.Color]*host.Clock
}

func (k *clocks) resetClocks() {
	k.left = map[goban.Color]*host.Clock{}
	if k.settings != (gkeabi.Clock{}) {
		k.left[goban.Black], k.left[goban.White] = host.NewClock(k.settings), host.NewClock(k.settings)
	}
}

func (k *clocks) timeSettings(_ context.Context, c *call) (string, error) {
	return "", k.setTime("canadian", c.Args)
}

func (k *clocks) namedTimeSettings(_ context.Context, c *call) (string, error) {
	return "", k.setTime(strings.ToLower(c.Args[0]), c.Args[1:])
}

func (k *clocks) setTime(kind string, args []string) error {
	want, known := map[string]int{"none": 0, "absolute": 1, "fischer": 2, "canadian": 3, "byoyomi": 3}[kind]
	if !known || len(args) != want {
		return errors.New("syntax error: want none, absolute MAIN, fischer MAIN INCREMENT, canadian MAIN PERIOD STONES or byoyomi MAIN PERIOD PERIODS")
	}
	var numbers [3]float64
	for i, arg := range args {
		var err error
		if numbers[i], err = parseNumber(arg); err != nil {
			return err
		}
	}
	settings, extra, n := gkeabi.Clock{Main: duration(numbers[0])}, duration(numbers[1]), count(numbers[2])
	switch {
	case kind == "fischer":
		settings.Increment = extra
	case extra == 0:
	case kind == "canadian" && n == 0: // GTP's way to say "no limit"
		settings.Main = 0
	case kind == "canadian":
		settings.Period, settings.Periods, settings.Stones = extra, 1, n
	case n > 0:
		settings.Period, settings.Periods, settings.Stones = extra, n, 1
	}
	k.settings, k.japanese = settings, kind == "byoyomi"
	k.resetClocks()
	return nil
}

func (k *clocks) timeLeft(_ context.Context, c *call) (string, error) {
	color, err := parseColor(c.Args[0])
	if err != nil {
		return "", err
	}
	seconds, err := parseNumber(c.Args[1])
	if err != nil {
		return "", err
	}
	stones, err := parseNumber(c.Args[2])
	if err != nil {
		return "", err
	}
	clock := k.settings
	switch n := count(stones); {
	case n == 0 && seconds <= 0 && clock == (gkeabi.Clock{}):
		return "", nil // some controllers send zeros in a game without a clock
	case n == 0:
		clock.Main = duration(seconds)
	case k.japanese:
		clock.Main, clock.Period, clock.Periods = 0, duration(seconds), n
	default:
		clock.Main, clock.Period, clock.Periods, clock.Stones = 0, duration(seconds), 1, n
	}
	k.left[color] = &host.Clock{Rule: k.settings, Left: clock}
	if k.settings.Periods == 0 && clock.Periods > 0 { // overtime that was never announced
		k.left[color].Rule = clock
	}
	return "", nil
}

// duration takes a negative time, which servers send under lag, as none.
func duration(seconds float64) time.Duration {
	return time.Duration(min(max(seconds, 0), longestTime.Seconds()) * float64(time.Second))
}

func count(x float64) int { return int(min(max(x, 0), goban.MaxMoves)) }
