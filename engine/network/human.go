package network

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/engine/network/internal/kernel"
	"github.com/gkekit/gkekit/goban"
)

// The inputs of a human-style network's metadata encoder. Those not named here
// are for players without a rank, and for clocks that no profile has.
const (
	metaHuman       = 0 // to 1: the mover, and the opponent
	metaRanks       = 6 // for each of them, a run of ones that grows as the rank falls
	metaRankLength  = 34
	metaUnrated     = 74
	metaNoClock     = 75
	metaByoYomi     = 79
	metaMainTime    = 82
	metaPeriodTime  = 83
	metaPeriods     = 84
	metaPeriodMoves = 85
	metaArea        = 86
	metaDate        = 87 // cosines and sines, with periods from a week up
	metaDateWaves   = 32
	metaSource      = 151
	metaInputs      = 192
)

// Where the games that it learned from came from.
const sourceKGS, sourceGoGoD, sourceGo4Go = 2, 5, 6

var errNoProfile = errors.New("a human-style network needs a profile, such as rank_5k")

// A Profile tells a human-style network whom to imitate.
type Profile struct {
	ranks  [goban.White + 1]int // 1 is 9d, and 29 is 20k
	date   time.Time
	source int
}

// ParseProfile reads a name as KataGo's humanSLProfile has it: rank_5k for players
// of today, preaz_5k for those before AlphaGo, rank_5k_1d for Black's and White's
// own ranks, or proyear_1950. Ranks run from 20k to 9d, and years from 1800 to 2023.
func ParseProfile(name string) (Profile, error) {
	day := func(year int, month time.Month) time.Time { return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC) }
	kind, rest, _ := strings.Cut(name, "_")
	black, white, differ := strings.Cut(rest, "_")
	if !differ {
		white = black
	}
	p := Profile{ranks: [...]int{goban.Black: rankNumber(black), goban.White: rankNumber(white)}, source: sourceKGS}
	switch year, _ := strconv.Atoi(rest); {
	case kind == "rank":
		p.date = day(2020, time.March)
	case kind == "preaz":
		p.date = day(2016, time.September)
	case kind == "proyear" && year >= 1800 && year <= 2023:
		if p = (Profile{[...]int{goban.Black: 1, goban.White: 1}, day(year, time.June), sourceGoGoD}); year > 2020 {
			p.source = sourceGo4Go
		}
	}
	if p.date.IsZero() || p.ranks[goban.Black] == 0 || p.ranks[goban.White] == 0 {
		return Profile{}, fmt.Errorf("%.40q is no profile: want rank_ or preaz_ and a rank from 20k to 9d, or proyear_ and a year from 1800 to 2023", name)
	}
	return p, nil
}

// rankNumber returns 0 for what is no rank.
func rankNumber(rank string) int {
	for n := 1; n <= 29; n++ {
		if n <= 9 && rank == fmt.Sprint(10-n, "d") || n > 9 && rank == fmt.Sprint(n-9, "k") {
			return n
		}
	}
	return 0
}

func (p Profile) describe(in []float32, mover goban.Color, area int) {
	clear(in)
	for i, c := range []goban.Color{mover, mover.Opponent()} {
		in[metaHuman+i] = 1
		for j := range p.ranks[c] {
			in[metaRanks+i*metaRankLength+j] = 1
		}
	}
	var main, period, periods float64
	if p.source == sourceKGS {
		in[metaUnrated], in[metaByoYomi] = 0.5, 1 // it is not known whether the game is rated
		main, period, periods = 1200, 30, 5
	} else {
		in[metaNoClock] = 1
	}
	in[metaMainTime] = float32(0.4 * (math.Log(main+60) - 6.5))
	in[metaPeriodTime] = float32(0.3 * (math.Log(period+1) - 3))
	in[metaPeriods] = float32(0.5 * (math.Log(periods+2) - 1.5))
	in[metaPeriodMoves] = float32(0.25 * (math.Log(2) - 1.5))
	in[metaArea] = float32(0.5 * math.Log(float64(area)/361))
	weeks := float64(p.date.Unix()) / (7 * 24 * 3600)
	for i := range metaDateWaves {
		sin, cos := math.Sincos(2 * math.Pi * weeks / math.Pow(80000, float64(i)/(metaDateWaves-1)))
		in[metaDate+2*i], in[metaDate+2*i+1] = float32(cos), float32(sin)
	}
	in[metaSource+p.source] = 1
}

// encoder reads the three layers that turn a profile into a bias of the trunk.
func (p *parser) encoder(channels int) (layers []dense) {
	p.name()
	p.expect("the number of metadata inputs", metaInputs)
	in := metaInputs
	for range 2 {
		m := p.matrix(in, anyCount)
		layers, in = append(layers, dense{p.arrange(m), p.bias(m.out), p.activation()}), m.out
	}
	return append(layers, dense{Weights: p.arrange(p.matrix(in, channels))})
}

// addProfile adds what the encoder makes of the profile to a board's biases.
func (e *Evaluator) addProfile(biases []float32, mover goban.Color) {
	layers := e.network.encoder
	m := kernel.Dense(e.pooled, 1, metaInputs)
	e.Profile.describe(m.Data, mover, e.area)
	for i := range layers {
		m = layers[i].apply(e.vectors[i], m)
	}
	for i := range biases {
		biases[i] += m.Data[i]
	}
}
