package tune

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/match"
)

// The exponents and the stability constant of SPSA, as fishtest has them.
const (
	spsaAlpha     = 0.602
	spsaGamma     = 0.101
	spsaStability = 0.1 // of all iterations
)

// checkpoints is about how many points a plot has.
const checkpoints = 200

// A plan is the part of tuning.json that a match does not have.
type plan struct {
	Params map[string]axis `json:"params"`
	CEnd   float64         `json:"c_end"`
	REnd   float64         `json:"r_end,omitempty"` // zero lets it follow the number of games
}

// An axis is the range of an option. SPSA works on places along it, from 0 to 1.
type axis struct {
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Log   bool    `json:"log,omitempty"`
	Whole bool    `json:"whole,omitempty"`
	Start float64 `json:"start"`
}

func (p *plan) validate() error {
	if len(p.Params) == 0 {
		return errors.New("there is no option to tune")
	}
	for name, a := range p.Params {
		if err := (Param{name, a.Low, a.High, a.Log}).validate(); err != nil {
			return err
		}
	}
	if inRange := 0 < p.CEnd && p.CEnd <= 0.5; !inRange {
		return fmt.Errorf("c-end must be above 0 and at most 0.5, not %v", p.CEnd)
	}
	if inRange := 0 <= p.REnd && p.REnd <= 1; !inRange {
		return fmt.Errorf("r-end must be above 0 and at most 1, not %v", p.REnd)
	}
	return nil
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

func (a axis) place(value float64) float64 {
	if value = clamp(value, a.Low, a.High); a.Log {
		return math.Log(value/a.Low) / math.Log(a.High/a.Low)
	}
	return (value - a.Low) / (a.High - a.Low)
}

func (a axis) value(place float64) float64 {
	if a.Log {
		return clamp(a.Low*math.Pow(a.High/a.Low, place), a.Low, a.High)
	}
	return clamp(a.Low+place*(a.High-a.Low), a.Low, a.High)
}

// option spells the value at a place. A whole number is rounded down after
// adding dither, so a random dither makes it right on average.
func (a axis) option(place, dither float64) string {
	value, span := a.value(place), a.High-a.Low
	if a.Whole {
		return strconv.Itoa(int(min(math.Floor(value+dither), a.High)))
	}
	if a.Log {
		span = min(span, value)
	}
	// Finer digits than a thousandth of the range would only be noise.
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', max(3-int(math.Floor(math.Log10(span))), 0), 64), 64)
	return strconv.FormatFloat(clamp(value, a.Low, a.High), 'f', -1, 64)
}

// An spsa is the state of a tuning. It follows from the results alone, so a
// folder needs nothing else to resume.
type spsa struct {
	*plan
	names      []string
	seed       uint32
	shards     int
	iterations int // pairs that this shard plans

	theta   map[string]float64   // places
	open    map[int]*match.Trial // of pairs that have begun and are not complete
	pairs   int                  // that are complete
	history []map[string]float64
}

func newSPSA(p *plan, seed uint32, games int, shard arena.Shard) *spsa {
	s := &spsa{
		plan: p, names: slices.Sorted(maps.Keys(p.Params)), seed: seed, shards: shard.Count,
		iterations: (match.Planned(games, shard) + 1) / 2, theta: map[string]float64{}, open: map[int]*match.Trial{},
	}
	for name, a := range s.Params {
		s.theta[name] = a.place(a.Start)
	}
	s.history = append(s.history, maps.Clone(s.theta))
	return s
}

// gains returns the size of the perturbation and of the step at iteration k,
// counted from 1.
func (s *spsa) gains(k float64) (c, step float64) {
	n, rEnd := float64(s.iterations), s.REnd
	if rEnd == 0 { // fishtest's 0.002 at 10,000 pairs; fewer must move faster to arrive at all
		rEnd = min(20/n, 0.1)
	}
	c = s.CEnd * math.Pow(n/k, spsaGamma)
	a := rEnd * s.CEnd * s.CEnd * math.Pow((spsaStability*n+n)/(spsaStability*n+k), spsaAlpha)
	return c, a / c
}

// Trial returns a pair's options. A new pair starts from all results so far.
func (s *spsa) Trial(pair int) *match.Trial {
	if t := s.open[pair]; t != nil {
		return t
	}
	t := &match.Trial{A: map[string]string{}, B: map[string]string{}, Step: map[string]float64{}}
	c, step := s.gains(float64(pair/s.shards + 1))
	for i, name := range s.names {
		bits := match.Settings{Seed: s.seed}.Draw("trial", pair, i)
		flip, dither := float64(bits&1)*2-1, match.Uniform(bits)
		t.A[name] = s.Params[name].option(s.theta[name]+flip*c, dither)
		t.B[name] = s.Params[name].option(s.theta[name]-flip*c, dither)
		t.Step[name] = flip * step
	}
	s.open[pair] = t
	return t
}

// Add takes a game.
func (s *spsa) Add(r match.Result, lead int, complete bool) {
	if !complete {
		s.open[match.PairOf(r.Game)] = r.Trial
		return
	}
	delete(s.open, match.PairOf(r.Game))
	for _, name := range s.names {
		s.theta[name] = clamp(s.theta[name]+r.Trial.Step[name]*float64(lead), 0, 1)
	}
	if s.pairs++; s.pairs%(s.iterations/checkpoints+1) == 0 {
		s.history = append(s.history, maps.Clone(s.theta))
	}
}
