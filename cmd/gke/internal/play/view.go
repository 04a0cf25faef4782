package play

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/reportjson"
)

// The graph's size, in about the pixels that the page gives it.
const graphWidth, graphHeight = 470, 140

// A view is all that a page shows. static/types.d.ts has the same for the script.
// Board and Graph are markup from package draw; every other string is plain text.
type view struct {
	Version int    `json:"version"`
	Place   int    `json:"place"`
	Engine  string `json:"engine"`
	File    string `json:"file"`

	Board    string       `json:"board"`
	Size     [2]int       `json:"size"`
	Turn     string       `json:"turn"`
	Legal    []bool       `json:"legal"` // a map of where a click plays a stone
	Players  []playerView `json:"players"`
	Status   string       `json:"status"`
	Terms    string       `json:"terms"`
	Number   int          `json:"number"`
	Moves    int          `json:"moves"`
	Branches []string     `json:"branches"`
	Comment  string       `json:"comment"`
	Game     int          `json:"game"`
	Games    int          `json:"games"`

	// Can has the page's parts that are shown, and whether each is enabled. On has the switches.
	Can map[string]bool `json:"can"`
	On  map[string]bool `json:"on"`

	Count    *countView     `json:"count"`
	Analysis *analysis.View `json:"analysis"`
	Report   any            `json:"report"`
	Review   *reviewView    `json:"review"`

	Options []reportjson.Option `json:"options"`
	Sizes   [2]int              `json:"sizes"`
	Notices []string            `json:"notices"`
}

type playerView struct {
	Color     string     `json:"color"`
	Name      string     `json:"name"`
	Prisoners int        `json:"prisoners"`
	Clock     *clockView `json:"clock"`
}

// A clockView has its times in seconds.
type clockView struct {
	Main    float64 `json:"main"`
	Period  float64 `json:"period"`
	Periods int     `json:"periods"`
	Stones  int     `json:"stones"` // 0 unless it is Canadian
	Used    float64 `json:"used"`
	Running bool    `json:"running"`
}

type countView struct {
	Score string `json:"score"`
	Note  string `json:"note"`
}

type reviewView struct {
	Graph    string        `json:"graph"`
	Progress string        `json:"progress"`
	Verdict  string        `json:"verdict"`
	Grade    string        `json:"grade"`
	Time     int64         `json:"time"` // in milliseconds
	Players  []summaryView `json:"players"`
}

type summaryView struct {
	Color string `json:"color"`
	Words string `json:"words"`
	Worst []int  `json:"worst"`
}

// view returns what to show, and a channel that is closed when that has changed.
func (s *Session) view() (*view, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	info, position := s.player.Info(), s.game.Position()
	v := &view{
		Version: s.version, Place: s.place, Engine: strings.TrimSpace(info.Name + " " + info.Version), File: s.file.Path,
		Size: [2]int{position.Size.Width, position.Size.Height}, Turn: position.Next().String(), Legal: []bool{},
		Status: s.status(), Terms: terms(position), Number: s.number(), Moves: len(s.places()) - 1, Branches: []string{},
		Comment: draw.Printable(strings.TrimSpace(strings.Join(s.node().Values("C"), "\n"))), Game: s.index + 1, Games: len(s.games),
		Options: reportjson.Options(info.Options, s.options), Sizes: [2]int{info.MinSize, info.MaxSize}, Notices: append([]string{}, s.notices...),
	}
	if s.saveError != nil {
		v.Notices = append(v.Notices, "the game is not saved: "+s.saveError.Error())
	}
	for _, c := range []goban.Color{goban.Black, goban.White} {
		v.Players = append(v.Players, s.playerView(c))
	}
	if s.mayMove() {
		for p := range position.Size.Points() {
			v.Legal = append(v.Legal, s.game.Board().Legal(position.Next().Play(p)))
		}
	}
	s.controls(v)
	v.Board = s.board(v).SVG(true)
	if s.reviewing {
		v.Review = s.reviewView(v.Number, v.Moves)
	}
	return v, s.news
}

func terms(p goban.Position) string {
	text := fmt.Sprintf("%v, komi %v, %s", p.Size, p.Komi, [...]string{goban.TerritoryScoring: "territory", goban.AreaScoring: "area"}[p.Rules.Scoring])
	if p.Handicap > 0 {
		return fmt.Sprintf("%s scoring, handicap %d", text, p.Handicap)
	}
	return text + " scoring"
}

// status says in a line what is going on.
func (s *Session) status() string {
	c, last := s.contest, moveOf(s.node(), s.game.Position().Size)
	passed := ""
	if last.Kind == goban.Pass {
		passed = last.Color.String() + " passed. "
	}
	count, counting := s.countHere()
	result := strings.Join(strings.Fields(draw.Printable(s.root().Get("RE"))), " ")
	switch {
	case counting && count == nil:
		return "Counting…"
	case counting:
		return "Counting"
	case s.inGame() && c.enginesTurn() && s.mayMove():
		return "The engine has failed. Try again, or move for it."
	case s.inGame() && c.enginesTurn():
		return passed + "The engine is thinking…"
	case s.inGame() && c.Engine != goban.Empty:
		return passed + "Your move"
	case result != "" && s.onMainLine() && s.at == len(s.line)-1:
		return resultWords(result)
	case !s.onMainLine():
		return fmt.Sprintf("Variation. %s%v to play", passed, s.game.Next())
	}
	return fmt.Sprintf("%s%v to play", passed, s.game.Next())
}

func resultWords(result string) string {
	letter, way, _ := strings.Cut(result, "+")
	winner, err := goban.ParseColor(letter)
	if result == "0" {
		return "A draw"
	} else if err != nil || way == "" {
		return "Result: " + result
	}
	ways := map[byte]string{'R': "by resignation", 'T': "on time", 'F': "by forfeit"}
	return fmt.Sprintf("%v wins %s", winner, cmp.Or(ways[way[0]], "by "+way))
}

func (s *Session) playerView(color goban.Color) playerView {
	c, prisoners := s.contest, s.game.Board().Prisoners()
	v := playerView{Color: color.String(), Name: analysis.PlayerName(s.root(), color), Prisoners: prisoners.ByBlack}
	if color == goban.White {
		v.Prisoners = prisoners.ByWhite
	}
	if v.Name == "" && c != nil && c.Engine == color.Opponent() {
		v.Name = "You"
	}
	if v.Name = cmp.Or(v.Name, v.Color); c == nil || c.Clocks[color] == nil {
		return v
	}
	left := c.Clocks[color].Reading()
	v.Clock = &clockView{Main: left.Main.Seconds(), Period: left.Period.Seconds(), Periods: left.Periods}
	if c.Clocks[color].Rule.Stones > 1 {
		v.Clock.Stones = left.Stones
	}
	if c.turn() == color {
		v.Clock.Used, v.Clock.Running = c.used().Seconds(), !c.started.IsZero()
	}
	return v
}

// controls leaves out what the engine lacks, and what makes no sense here.
func (s *Session) controls(v *view) {
	info, c := s.player.Info(), s.contest
	count, counting := s.countHere()
	v.On = map[string]bool{
		"live": s.live, "review": s.reviewing, "hint": s.hinted == s.node(), "count": counting,
		"busy": s.running != task{}, "playing": s.inGame(),
	}
	v.Can = map[string]bool{"undo": s.mayUndo(), "pass": s.mayMove(), "hint": s.mayMove() && !s.live}
	offer := func(name string, offered bool) {
		if offered {
			v.Can[name] = true
		}
	}
	estimates := info.Supports(gkeabi.FeatureScore) || info.Supports(gkeabi.FeatureWinRate)
	offer("review", estimates)
	offer("live", estimates || slices.ContainsFunc(
		[]gkeabi.Feature{gkeabi.FeatureBestMoves, gkeabi.FeatureOwnership, gkeabi.FeatureExplanation, gkeabi.FeatureLabels}, info.Supports))
	offer("ownership", info.Supports(gkeabi.FeatureOwnership))
	offer("options", len(info.Options) > 0)
	offer("resign", s.inGame() && !c.counting())
	offer("count", !s.inGame() || !c.counting())
	offer("accept", s.inGame() && c.counting() && count != nil)
	offer("back", c.open() && !s.atHead() || !s.onMainLine())
	offer("page", s.studies[s.leaf()] != nil)
	for _, err := range s.ended {
		offer("retry", err != nil)
	}
}

// evaluation returns the engine's view of the cursor, if the user has asked for one.
func (s *Session) evaluation() *analysis.Evaluation {
	node := s.node()
	if e := s.seen[node]; e != nil && (s.live || s.hinted == node) {
		return e
	} else if s.reviewing {
		return s.reviewed[node]
	}
	return nil
}

// board returns the drawing, and adds to the view the words that go with it.
func (s *Session) board(v *view) draw.Board {
	node, size := s.node(), s.game.Position().Size
	b := draw.Board{Size: size, Stones: draw.Stones(s.game.Board())}
	if count, counting := s.countHere(); counting && count != nil {
		b.Count = s.game.Board().Count(count.Dead)
		v.Count = &countView{goban.FormatScore(b.Count.Score), count.Doubt + " Click a group to mark it dead or alive."}
		if s.game.Position().Rules.CaptureDead {
			v.Count.Note = "Under these rules the board counts as it stands."
		}
	} else if e := s.evaluation(); e != nil {
		b, v.Analysis, v.Report = e.Board(), new(e.View()), e.JSON(s.file.Path, s.index+1)
		if s.hinted == node && !s.live && !s.reviewing { // a hint is about the move
			b.Ownership, b.Count = nil, goban.Count{}
		}
	} else {
		markUp(&b, node)
	}
	if e := s.reviewed[node]; e != nil && s.reviewing {
		b.Flag, b.Missed = e.Grade().Color(), e.Missed()
	}
	b.Last = moveOf(node, size)
	if children := branches(node); len(children) > 1 || len(children) == 1 && s.at == len(s.line)-1 {
		for _, child := range children[:min(len(children), 26)] {
			m := moveOf(child, size)
			b.Next, v.Branches = append(b.Next, m), append(v.Branches, strings.Replace(size.MoveName(m), "none", "setup", 1))
		}
	}
	return b
}

// markUp adds a node's own labels, shapes and territory.
func markUp(b *draw.Board, node *sgf.Node) {
	labels := node.Values("LB")
	for _, label := range labels[:min(len(labels), b.Size.Area())] {
		point, text, _ := strings.Cut(label, ":")
		for _, p := range pointsOf([]string{point}, b.Size) {
			b.Labels = append(b.Labels, gkeabi.Label{Point: p, Text: fmt.Sprintf("%.8s", text)})
		}
	}
	for _, kind := range []string{"TR", "SQ", "CR", "MA"} {
		for _, p := range pointsOf(node.Values(kind), b.Size) {
			b.Shapes = append(b.Shapes, draw.Shape{Point: p, Kind: kind})
		}
	}
	b.Count.Territory = make([]goban.Color, b.Size.Area())
	for _, owner := range []goban.Color{goban.Black, goban.White} {
		for _, p := range pointsOf(node.Values("T"+owner.Letter()), b.Size) {
			if b.Count.Territory[b.Size.Index(p)] = owner; b.Stones[b.Size.Index(p)] == owner.Opponent() {
				b.Count.Dead = append(b.Count.Dead, p)
			}
		}
	}
}

func (s *Session) reviewView(number, moves int) *reviewView {
	var review analysis.Review
	places := slices.Compact(s.places())
	for _, at := range places {
		if e := s.reviewed[s.line[at]]; e != nil {
			review = append(review, e)
		}
	}
	v := &reviewView{Time: s.reviewTime.Milliseconds(), Players: []summaryView{}}
	if len(review) < len(places) {
		v.Progress = fmt.Sprintf("%d of %d", len(review), len(places))
	}
	graph := review.Graph()
	if graph == nil {
		graph = analysis.ScoreGraph()
	}
	graph.First, graph.Last, graph.Cursor = 0, moves, &number
	v.Graph = graph.SVG(graphWidth, graphHeight)
	if e := s.reviewed[s.node()]; e != nil {
		v.Verdict, v.Grade = e.Verdict(), e.Grade().String()
	}
	for _, c := range []goban.Color{goban.Black, goban.White} {
		if summary := review.Summary(c); summary.Moves > 0 {
			v.Players = append(v.Players, summaryView{c.String(), summary.String(), summary.Worst})
		}
	}
	return v
}
