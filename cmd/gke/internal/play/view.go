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
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/reportjson"
)

// A view is all that a page shows. static/types.d.ts has the same for the script.
// Board and Graph are markup from package draw; every other string is plain text.
type view struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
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
	About    string       `json:"about"`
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

	Options  []reportjson.Option `json:"options"`
	Refusal  string              `json:"refusal"` // of the last options
	Settings settings            `json:"settings"`
	Notices  []string            `json:"notices"`
}

type playerView struct {
	Color     string     `json:"color"`
	Name      string     `json:"name"`
	Written   string     `json:"written"` // the name as the record has it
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
	Sum   string `json:"sum"`
	Note  string `json:"note"`
}

type reviewView struct {
	Graph    string        `json:"graph"`
	Moves    int           `json:"moves"`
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
		Version: s.version, ID: s.id, Place: s.place, Engine: title(info), About: about(s.root()), File: s.file.Path,
		Size: [2]int{position.Size.Width, position.Size.Height}, Turn: position.Next().String(), Legal: []bool{},
		Status: s.status(), Terms: terms(position), Number: s.number(), Moves: len(places(s.line)) - 1, Branches: []string{},
		Comment: draw.Printable(strings.TrimSpace(strings.Join(s.node().Values("C"), "\n"))), Game: s.index + 1, Games: len(s.games),
		Options: reportjson.Options(info.Options, s.chosenOptions()), Settings: s.settings, Notices: append([]string{}, s.notices...),
	}
	if s.optionsError != nil {
		v.Refusal = draw.Printable(s.optionsError.Error())
		v.Notices = append(v.Notices, v.Refusal)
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
	if s.reviewing() {
		v.Review = s.reviewView()
	}
	return v, s.news
}

// A heading tells one game from another in a list.
type heading struct {
	Players string `json:"players"`
	Date    string `json:"date"`
	Result  string `json:"result"`
}

// brief returns a property as a short line.
func brief(root *sgf.Node, name string) string {
	return fmt.Sprintf("%.100s", strings.Join(strings.Fields(draw.Printable(root.Get(name))), " "))
}

func headingOf(root *sgf.Node) heading {
	h := heading{Players: brief(root, "GN"), Date: brief(root, "DT"), Result: brief(root, "RE")}
	if black, white := analysis.PlayerName(root, goban.Black), analysis.PlayerName(root, goban.White); black != "" || white != "" {
		h.Players = fmt.Sprintf("%.100s – %.100s", cmp.Or(black, "Black"), cmp.Or(white, "White"))
	}
	return h
}

// headings lists the games of the file.
func (s *Session) headings() (list []heading) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, game := range s.games {
		list = append(list, headingOf(game))
	}
	return list
}

func about(root *sgf.Node) string {
	var parts []string
	for _, name := range []string{"GN", "EV", "RO", "DT", "PC"} {
		if part := brief(root, name); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " · ")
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
	result := brief(s.root(), "RE")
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
	v := playerView{Color: color.String(), Name: analysis.PlayerName(s.root(), color), Written: s.root().Get("P" + color.Letter()), Prisoners: prisoners.ByBlack}
	if color == goban.White {
		v.Prisoners = prisoners.ByWhite
	}
	if v.Name == "" && c != nil && c.Engine == color.Opponent() {
		v.Name = "You"
	} else if engine := title(s.player.Info()); c.open() && c.Engine == color && c.Name != engine {
		v.Name = engine
	}
	if v.Name = cmp.Or(v.Name, v.Color); c == nil || c.Clocks[color] == nil {
		return v
	}
	if c.Clocks[color].Fallen {
		v.Clock = new(clockView)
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

func estimates(engine host.Info) bool {
	return engine.Supports(gkeabi.FeatureScore) || engine.Supports(gkeabi.FeatureWinRate)
}

// controls leaves out what the engine lacks, and what makes no sense here.
func (s *Session) controls(v *view) {
	info, c := s.player.Info(), s.contest
	count, counting := s.countHere()
	v.On = map[string]bool{
		"live": s.live, "review": s.reviewing(), "hint": s.hinted == s.node(), "count": counting,
		"busy": s.running != task{}, "playing": s.inGame(), "applying": len(s.newOptions) > 0, "saved": s.saveError == nil,
	}
	v.Can = map[string]bool{"undo": s.mayUndo(), "pass": s.mayMove(), "hint": s.mayMove() && !s.live, "region": s.regionName() != ""}
	offer := func(name string, offered bool) {
		if offered {
			v.Can[name] = true
		}
	}
	offer("redo", len(s.undone) > 0)
	offer("review", estimates(info))
	offer("live", estimates(info) || slices.ContainsFunc(
		[]gkeabi.Feature{gkeabi.FeatureBestMoves, gkeabi.FeatureOwnership, gkeabi.FeatureExplanation, gkeabi.FeatureLabels}, info.Supports))
	offer("ownership", info.Supports(gkeabi.FeatureOwnership))
	offer("options", len(info.Options) > 0)
	offer("resign", s.inGame() && !c.counting())
	offer("count", !s.inGame() || !c.counting())
	offer("accept", s.inGame() && c.counting() && count != nil)
	offer("back", c.open() && !s.atHead() || !s.onMainLine())
	offer("page", s.gameReview() != nil)
	for _, err := range s.ended {
		offer("retry", err != nil)
	}
}

// evaluation returns the engine's view of the cursor, if the user has asked for one.
func (s *Session) evaluation() *analysis.Evaluation {
	node := s.node()
	if e := s.seen[node]; e != nil && (s.live || s.hinted == node) {
		return e
	} else if s.reviewing() {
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
		v.Count = s.countView(b.Count, count.Doubt)
	} else if e := s.evaluation(); e != nil {
		shown := e.Beside(labelsOf(node, size))
		b, v.Analysis, v.Report = shown.Board(), new(shown.View()), e.JSON(s.file.Path, s.index+1)
		if s.hinted == node && !s.live && !s.reviewing() { // a hint is about the move
			b.Ownership, b.Count = nil, goban.Count{}
		}
	} else {
		b.Labels, b.Count = labelsOf(node, size), markedCount(node, s.game.Board())
	}
	for _, kind := range shapeNames {
		for _, p := range pointsOf(node.Values(kind), size) {
			b.Shapes = append(b.Shapes, draw.Shape{Point: p, Kind: kind})
		}
	}
	if s.region != nil && *s.region != "" {
		question, _ := analysis.NewQuestion(s.game.Position(), *s.region) // setRegion has checked it
		b.Region = question.Corners()
	}
	if e := s.reviewed[node]; e != nil && s.reviewing() {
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

func (s *Session) countView(counted goban.Count, doubt string) *countView {
	position := s.game.Position()
	rules := sgf.New(goban.Position{Size: position.Size, Rules: position.Rules}).Get("RU")
	v := &countView{goban.FormatScore(counted.Score), counted.Sum.String() + "\nRules: " + rules, doubt + " Click a group to mark it dead or alive."}
	if result := brief(s.root(), "RE"); result != "" {
		v.Sum += "\nThe record's result: " + result
	}
	if position.Rules.CaptureDead {
		v.Note = "Under these rules the board counts as it stands."
	}
	return v
}

func labelsOf(node *sgf.Node, size goban.Size) (labels []gkeabi.Label) {
	values := node.Values("LB")
	for _, label := range values[:min(len(values), size.Area())] {
		point, text, _ := strings.Cut(label, ":")
		for _, p := range pointsOf([]string{point}, size) {
			labels = append(labels, gkeabi.Label{Point: p, Text: fmt.Sprintf("%.8s", text)})
		}
	}
	return labels
}

// markedCount returns the territory that a node marks, and the stones that are dead by it.
func markedCount(node *sgf.Node, board *goban.Board) goban.Count {
	size := board.Size()
	c := goban.Count{Territory: make([]goban.Color, size.Area())}
	for _, owner := range []goban.Color{goban.Black, goban.White} {
		for _, p := range pointsOf(node.Values("T"+owner.Letter()), size) {
			if c.Territory[size.Index(p)] = owner; board.At(p) == owner.Opponent() {
				c.Dead = append(c.Dead, p)
			}
		}
	}
	return c
}
