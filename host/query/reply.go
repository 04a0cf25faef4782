package query

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/reportjson"
)

// A reply is what is known of one position.
type reply struct {
	ID           string       `json:"id"`
	DuringSearch bool         `json:"isDuringSearch"`
	TurnNumber   int          `json:"turnNumber"`
	NoResults    bool         `json:"noResults,omitempty"`
	MoveInfos    []moveInfo   `json:"moveInfos,omitzero"`
	RootInfo     *rootInfo    `json:"rootInfo,omitempty"`
	Ownership    []float64    `json:"ownership,omitempty"`
	Policy       []float64    `json:"policy,omitempty"`
	HumanPolicy  []float64    `json:"humanPolicy,omitempty"`
	Report       *wholeReport `json:"gke,omitempty"`
}

// A wholeReport adds what the JSON of other commands leaves out.
type wholeReport struct {
	*reportjson.Report
	Policy     []float64 `json:"policy"`
	RootVisits int64     `json:"root_visits"`
}

// values are what the root and a move have in common.
type values struct {
	Visits        int64   `json:"visits"`
	Weight        float64 `json:"weight"`
	WinRate       float64 `json:"winrate"`
	Utility       float64 `json:"utility"`
	ScoreLead     float64 `json:"scoreLead"`
	ScoreSelfplay float64 `json:"scoreSelfplay"`
	ScoreStdev    float64 `json:"scoreStdev"`
}

type rootInfo struct {
	values
	CurrentPlayer string `json:"currentPlayer"`
	ThisHash      string `json:"thisHash"`
	SymHash       string `json:"symHash"`
}

type moveInfo struct {
	Move  string `json:"move"`
	Order int    `json:"order"`
	values
	EdgeVisits         int64     `json:"edgeVisits"`
	EdgeWeight         float64   `json:"edgeWeight"`
	PlaySelectionValue float64   `json:"playSelectionValue"`
	ScoreMean          float64   `json:"scoreMean"`
	Prior              float64   `json:"prior"`
	HumanPrior         *float64  `json:"humanPrior,omitempty"`
	LCB                float64   `json:"lcb"`
	UtilityLCB         float64   `json:"utilityLcb"`
	PV                 []string  `json:"pv"`
	Ownership          []float64 `json:"ownership,omitempty"`
}

func (t *task) noResults() reply { return reply{ID: t.id, TurnNumber: t.turn, NoResults: true} }

func (t *task) failure(err error) complaint {
	return complaint{Error: err.Error(), Field: "gke", ID: &t.id, TurnNumber: &t.turn, Failure: failureName(err)}
}

// search does a task, and returns its last reply.
func (s *server) search(ctx context.Context, player *host.Player, t *task, threads int) any {
	request := t.requestAt(t.turn)
	request.Threads = cmp.Or(request.Threads, threads)
	var progress func(host.Result)
	if due := time.Now().Add(t.firstAfter); t.firstAfter > 0 {
		progress = func(r host.Result) {
			if now := time.Now(); now.After(due) {
				if reply := t.reply(request.Position, r); !reply.NoResults {
					reply.DuringSearch, due = true, now.Add(cmp.Or(t.every, longestTime))
					s.send(reply)
				}
			}
		}
	}
	var result host.Result
	var err error
	if t.human, err = humanPolicy(ctx, player, request, t.profile); err == nil {
		result, err = player.Run(ctx, request, progress)
	}
	switch {
	case errors.Is(err, context.Canceled):
		return t.noResults()
	case err != nil:
		return t.failure(err)
	}
	return t.reply(request.Position, result)
}

// humanPolicy asks in a job of its own, since a report has one policy.
func humanPolicy(ctx context.Context, player *host.Player, request gkeabi.Request, profile string) ([]float64, error) {
	if profile == "" {
		return nil, nil
	}
	if err := player.Prepare(ctx); err != nil {
		return nil, err
	}
	before, err := player.Option(profileOption)
	if err == nil {
		err = player.SetOption(profileOption, profile)
	}
	if err != nil {
		return nil, err
	}
	request.Kind, request.Limits = gkeabi.KindAnalyze, gkeabi.Limits{Nodes: 1}
	result, err := player.Run(ctx, request, nil)
	return result.Policy, cmp.Or(err, player.SetOption(profileOption, before))
}

func failureName(err error) string {
	for _, kind := range []struct {
		error
		name string
	}{
		{host.ErrCrashed, "crash"}, {host.ErrHung, "hang"}, {host.ErrRefused, "refused"}, {gkeabi.FailureMemory, "memory"},
		{host.ErrStart, "start"}, {gkeabi.FailureStart, "start"}, {gkeabi.FailureBug, "bug"}, {gkeabi.FailureMove, "move"},
	} {
		if errors.Is(err, kind.error) {
			return kind.name
		}
	}
	return "other"
}

func (t *task) reply(p goban.Position, r host.Result) reply {
	out := reply{ID: t.id, TurnNumber: t.turn}
	if t.whole {
		out.Report = &wholeReport{reportjson.New(r.Report, r.Territory, p.Size), r.Policy, r.RootVisits}
		out.Report.Stopped, out.Report.Seconds = r.Stopped, r.Elapsed.Seconds()
	}
	if out.NoResults = r.Move.Kind == goban.NoMove && r.BestMoves == nil && r.Score == nil && r.WinRate == nil; out.NoResults || t.alone {
		return out
	}
	board, _ := goban.NewBoard(p) // the moves were checked
	v := view{p.Size, cmp.Or(t.side, p.Next()).Sign()}
	root := gkeabi.Candidate{Visits: r.Visits(), WinRate: r.WinRate, Score: r.Score, ScoreStdev: r.ScoreStdev}
	if root.ScoreStdev == nil && r.Range != nil {
		root.ScoreStdev = new((r.Range.High - r.Range.Low) / 2)
	}
	out.MoveInfos = []moveInfo{}
	var listed int64
	for i, c := range candidates(r.Report, root, p.Next()) {
		if i == 0 && c.Ownership == nil && t.request.MoveOwnership {
			c.Ownership = r.Ownership // the position's is that of its best move
		}
		out.MoveInfos = append(out.MoveInfos, v.moveInfo(i, c, t.pvLength))
		if at := p.Size.Area(); t.human != nil {
			if c.Move.Kind == goban.Play {
				at = p.Size.Index(c.Move.Point)
			}
			out.MoveInfos[i].HumanPrior = &t.human[at]
		}
		listed += out.MoveInfos[i].Visits
	}
	root.Visits = max(root.Visits, listed) // a move without visits is shown with one
	out.RootInfo = &rootInfo{values: v.values(root), CurrentPlayer: p.Next().Letter()}
	out.RootInfo.ThisHash, out.RootInfo.SymHash = hashes(board, p.Next())
	if t.ownership {
		out.Ownership = v.owners(r.Ownership)
	}
	if t.policy {
		out.Policy, out.HumanPolicy = r.Policy, t.human
	}
	return out
}

// candidates returns the moves that were searched. Where one lacks a number,
// the root's stands in, less what the engine's own measure puts it behind.
func candidates(r gkeabi.Report, root gkeabi.Candidate, mover goban.Color) (list []gkeabi.Candidate) {
	if len(r.BestMoves) == 0 {
		if root.Move = r.Move; r.Move.Kind != goban.Play {
			root.Move = mover.Pass()
		}
		return []gkeabi.Candidate{root}
	}
	for _, c := range r.BestMoves {
		if c.Visits == 0 && c.Prior != nil && list != nil {
			continue // only the policy has it
		}
		if best := r.BestMoves[0]; c.Score == nil && root.Score != nil && c.Value != nil && best.Value != nil {
			c.Score = new(*root.Score - (*best.Value-*c.Value)*mover.Sign())
		} else if c.Score == nil && c.WinRate == nil {
			c.Score, c.WinRate = root.Score, root.WinRate
		}
		c.ScoreStdev = cmp.Or(c.ScoreStdev, root.ScoreStdev)
		list = append(list, c)
	}
	return list
}

// A view turns numbers from Black's side to the client's.
type view struct {
	size goban.Size
	sign float64
}

func (v view) rate(black float64) float64 { return 0.5 + (black-0.5)*v.sign }

func (v view) owners(black []float64) (owners []float64) {
	for _, owner := range black {
		owners = append(owners, reportjson.Round(owner*v.sign))
	}
	return owners
}

// values guesses a win rate from a score, and a score from a win rate, since
// clients need both.
func (v view) values(c gkeabi.Candidate) values {
	scale := math.Sqrt(float64(v.size.Area())) / 2 // points that make the odds e to 1
	rate, score := 0.5, 0.0
	if c.Score != nil {
		rate, score = 1/(1+math.Exp(-*c.Score/scale)), *c.Score
	}
	if c.WinRate != nil {
		if rate = *c.WinRate; c.Score == nil {
			score = scale * math.Log((rate+0.001)/(1.001-rate))
		}
	}
	rate, score, visits := v.rate(rate), score*v.sign+0, max(c.Visits, 1)
	return values{visits, float64(visits), rate, 2*rate - 1, score, score, *cmp.Or(c.ScoreStdev, new(0.0))}
}

func (v view) moveInfo(order int, c gkeabi.Candidate, pvLength int) moveInfo {
	m := moveInfo{Move: v.size.MoveName(c.Move), Order: order, values: v.values(c), Prior: *cmp.Or(c.Prior, new(0.0))}
	m.EdgeVisits, m.EdgeWeight, m.PlaySelectionValue, m.ScoreMean, m.LCB = m.Visits, m.Weight, m.Weight, m.ScoreLead, m.WinRate
	m.Ownership = v.owners(c.Ownership)
	if c.LCB != nil {
		m.LCB = v.rate(*c.LCB)
	}
	m.UtilityLCB, m.PV = 2*m.LCB-1, []string{m.Move}
	for _, next := range c.Variation[:min(len(c.Variation), pvLength)] {
		m.PV = append(m.PV, v.size.MoveName(next))
	}
	return m
}

// hashes name the stones, the ko and the player to move: as they are, and
// however the board is turned or mirrored.
func hashes(board *goban.Board, mover goban.Color) (this, symmetric string) {
	size := board.Size()
	var all []string
	for symmetry := range 8 {
		turned := size
		if symmetry&4 != 0 {
			turned = goban.Size{Width: size.Height, Height: size.Width}
		}
		data := append(make([]byte, size.Area()), byte(mover), byte(turned.Width))
		for p := range size.Points() {
			q, content := p, byte(board.At(p))
			if board.Ko() == mover.Play(p) {
				content = 3
			}
			if symmetry&1 != 0 {
				q.X = size.Width - 1 - q.X
			}
			if symmetry&2 != 0 {
				q.Y = size.Height - 1 - q.Y
			}
			if symmetry&4 != 0 {
				q.X, q.Y = q.Y, q.X
			}
			data[turned.Index(q)] = content
		}
		all = append(all, fmt.Sprintf("%.16X", sha256.Sum256(data)))
	}
	return all[0], slices.Min(all)
}

// describe has the keys of gke info --json.
func describe(info host.Info, values map[string]string) map[string]any {
	return map[string]any{
		"name": info.Name, "version": info.Version, "author": info.Author, "abi_revision": info.Revision,
		"min_size": info.MinSize, "max_size": info.MaxSize, "max_threads": info.MaxThreads,
		"features": append([]gkeabi.Feature{}, info.Features...), "options": reportjson.Options(info.Options, values),
	}
}
