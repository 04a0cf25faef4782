package host

import (
	"fmt"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

// Caveats says, in a sentence each, what of a request the engine cannot honor
// and the host cannot wholly make up for. Show them to the user.
func (i Info) Caveats(request gkeabi.Request) (caveats []string) {
	if request.Position.Rules.CaptureDead && request.Kind != gkeabi.KindScore && !i.Supports(gkeabi.FeatureCaptureDead) {
		caveats = append(caveats, i.Name+" does not know that these rules count the board as it stands, so it may pass before it has captured the dead stones")
	}
	if !request.Restriction.IsZero() && !i.Supports(gkeabi.FeatureRestriction) {
		caveats = append(caveats, i.Name+" cannot be kept to some moves, so it searched them all and its answer was filtered")
	}
	return caveats
}

// simplify returns the nearest request that the engine takes.
func (i Info) simplify(request gkeabi.Request) gkeabi.Request {
	p := &request.Position
	if !i.Supports(gkeabi.FeatureHandicapBonus) {
		bonus := p.Rules.Bonus(p.Handicap)
		p.Rules.HandicapBonus = goban.BonusN
		if owed := bonus - p.Rules.Bonus(p.Handicap); owed != 0 {
			p.Komi = max(p.Komi+float64(owed), -goban.MaxKomi)
		}
	}
	p.Rules.CaptureDead = p.Rules.CaptureDead && i.Supports(gkeabi.FeatureCaptureDead)
	request.MoveOwnership = request.MoveOwnership && i.Supports(gkeabi.FeatureMoveOwnership)
	if !i.Supports(gkeabi.FeatureRestriction) {
		request.Restriction = gkeabi.Restriction{}
	}
	return request
}

// amend makes up for what simplify took out of a request, as far as it can.
func (i Info) amend(r Result, request gkeabi.Request) Result {
	p := request.Position
	ended := request.Kind == gkeabi.KindScore || request.Kind == gkeabi.KindAnalyze && p.Passes() >= 2
	if ended && p.Rules.CaptureDead && !i.Supports(gkeabi.FeatureCaptureDead) {
		// Two passes in an open game are still analyzed.
		board, err := goban.NewBoard(p)
		if err == nil && (request.Kind == gkeabi.KindScore || r.Finished() || board.Closed(r.DeadStones(p.Size))) {
			policy := r.Policy
			r.Report, r.Territory = gkeabi.FinalReport(board, nil), board.Territory(nil)
			r.Move, r.Policy = p.Next().Pass(), policy
			return r
		}
	}
	if only := request.Restriction; !only.IsZero() {
		listed := len(r.BestMoves)
		r.BestMoves = slices.DeleteFunc(r.BestMoves, func(c gkeabi.Candidate) bool { return !only.Permits(c.Move) })
		if listed > 0 && len(r.BestMoves) == 0 {
			r.BestMoves = nil // unknown, since an empty list would end the game
		}
		if (r.Move.Kind == goban.Play || r.Move.Kind == goban.Pass) && !only.Permits(r.Move) {
			r.Move, r.Labels, r.Explanation = firstPermitted(r.BestMoves, request), nil, ""
		}
	}
	return r
}

// firstPermitted returns the best of the moves, or else any that obeys the request.
func firstPermitted(best []gkeabi.Candidate, request gkeabi.Request) goban.Move {
	if len(best) > 0 {
		return best[0].Move
	}
	p := request.Position
	pass := p.Next().Pass()
	if board, err := goban.NewBoard(p); err == nil && !request.Restriction.Permits(pass) {
		for point := range p.Size.Points() {
			if m := pass.Color.Play(point); request.Restriction.Permits(m) && board.Legal(m) {
				return m
			}
		}
	}
	return pass
}

// jobError returns the error of a job that failed.
func jobError(report *wire.Report) error {
	kind := gkeabi.FailureOther
	if 0 < report.Failure && report.Failure <= int32(gkeabi.FailureHang) {
		kind = gkeabi.Failure(report.Failure)
	}
	return kind.Wrap(fmt.Errorf("%w: %s", ErrFailed, report.Text))
}

// Option returns the option of a name.
func (i Info) Option(name string) (gkeabi.Option, error) {
	for _, o := range i.Options {
		if o.Name == name {
			return o, nil
		}
	}
	return gkeabi.Option{}, fmt.Errorf("%s has no option %.60q", i.Name, name)
}
