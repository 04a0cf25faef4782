package gtpengine

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// rawNetwork is KataGo's command for one evaluation. Only KataGo itself has it.
const rawNetwork = "kata-raw-nn"

// policy asks KataGo for its network's policy. It comes after the analysis, which
// has told KataGo whose turn it is.
func (p *program) policy(ctx context.Context, job *gkeabi.Job) ([]float64, error) {
	size, mover := job.Position.Size, job.Position.Next()
	text, err := p.ask(ctx, "%s 0", rawNetwork)
	if err != nil {
		return nil, optional(err)
	}
	words := strings.Fields(text)
	points, pass := slices.Index(words, "policy")+1, slices.Index(words, "policyPass")+1
	if points == 0 || pass == 0 || max(points+size.Area(), pass+1) > len(words) {
		return nil, nil
	}
	return gkeabi.PolicyMap(job.Board(), mover, func(m goban.Move) float64 {
		word := words[pass]
		if m.Kind == goban.Play {
			word = words[points+size.Index(m.Point)]
		}
		x, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(x) { // a move that KataGo holds to be illegal
			return 0
		}
		return min(max(x, 0), 1)
	}), nil
}
