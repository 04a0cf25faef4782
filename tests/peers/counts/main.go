//go:build peers

// Counts has KataGo play games under each rule set, and compares its counts
// with goban's. KataGo's score after two passes is an estimate. It counts
// exactly only after a cleanup, in which it captures what it can, so goban
// takes the stones that fall there for dead. The games are written as SGF, with
// KataGo's count in RE and the dead stones in MA:
//
//	go run -tags peers ./tests/peers/counts -katago PROGRAM -model FILE -games 200 > games.sgf
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/goban/sgf"
)

const config = `logAllGTPCommunication = false
logSearchInfo = false
logToStderr = false
rules = japanese
allowResignation = false
resignThreshold = -0.9
maxVisits = 3
numSearchThreads = 1
ponderingEnabled = false
preventCleanupPhase = false
searchRandSeed = 1
nnRandSeed = 1
`

// sekis are corners that hold one, since KataGo seldom makes any: with an eye
// each, with none, and with a large eye.
var sekis = []string{
	".X.O.OX XXXOOOX OOOXXXX",
	".XXX.OX OOOOOOX XXXXXXX",
	"X.X.O.OX .XXXOOOX OOOOXXXX",
}

func main() {
	program, model := flag.String("katago", "katago", "the KataGo program"), flag.String("model", "", "its network")
	games, records := flag.Int("games", 200, "how many to play"), flag.String("records", "", "count the games of this SGF file instead")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*program, *model, *records, *games); err != nil {
		log.Fatal(err)
	}
}

func run(program, model, records string, games int) error {
	dir, err := os.MkdirTemp("", "counts")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "gtp.cfg"), []byte(config), 0o666); err != nil {
		return err
	}
	cmd := exec.Command(program, "gtp", "-model", model, "-config", filepath.Join(dir, "gtp.cfg"))
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return err
	}
	k := &katago{in: in, out: gtp.NewReader(out)}
	if records != "" {
		file, err := sgf.ReadFile(records)
		if games, k.err = 0, err; err == nil {
			for number, record := range file.Games {
				k.compare(number, k.load(record))
			}
		}
	}
	for number := 0; number < games && k.err == nil; number++ {
		k.compare(number, k.play(number, games))
	}
	return errors.Join(k.err, in.Close(), cmd.Wait())
}

// katago remembers the first command that failed.
type katago struct {
	in  io.Writer
	out *gtp.Reader
	err error
}

func (k *katago) ask(format string, args ...any) string {
	command := fmt.Sprintf(format, args...)
	fmt.Fprintln(k.in, command)
	reply, err := k.out.ReadReply(nil)
	if k.err == nil && (err != nil || reply.Failed) {
		k.err = errors.Join(fmt.Errorf("%s: %s", command, reply.Text), err)
	}
	return reply.Text
}

// play starts a third of the games with a handicap, and a third with a seki.
func (k *katago) play(number, games int) *goban.Game {
	rules, _ := goban.ParseRules([]string{"japanese", "chinese", "aga", "new-zealand", "tromp-taylor", "korean", "japanese"}[number%7])
	// KataGo loads its network again for each size, so the sizes come in runs.
	p := goban.Position{Size: goban.Square([]int{9, 9, 9, 9, 9, 9, 9, 9, 9, 13}[number%games*10/games]), Rules: rules, Komi: rules.DefaultKomi(0)}
	random := rand.New(rand.NewPCG(uint64(number), 0))
	if number%3 == 1 {
		p, _ = p.WithHandicap(2 + random.IntN(3)) // every size here has the points
		p.Komi = 0.5 + float64(12*(p.Handicap-1)) // or White would never live
	}
	if number%3 == 2 {
		for y, row := range strings.Fields(sekis[random.IntN(len(sekis))]) {
			for x, sign := range row {
				if c := map[rune]goban.Color{'X': goban.Black, 'O': goban.White}[sign]; c != goban.Empty {
					p.Moves = append(p.Moves, c.Setup(goban.Point{X: x, Y: y}))
				}
			}
		}
	}
	game := k.start(p)
	for turn := 0; game.Position().Passes() < 2 && k.err == nil; turn++ {
		move := game.Next().Play(goban.Point{X: 2 + random.IntN(p.Size.Width-4), Y: 4 + random.IntN(p.Size.Height-6)})
		if turn < 2 && game.Board().Legal(move) {
			k.ask("play %s %s", move.Color.Letter(), p.Size.MoveName(move))
		} else {
			move, _ = p.Size.ParseMove(game.Next(), k.ask("genmove %s", game.Next().Letter()))
		}
		k.err = errors.Join(k.err, game.Apply(move))
	}
	return game
}

func (k *katago) load(record *sgf.Node) *goban.Game {
	p, err := record.Position(record.Moves())
	k.err = errors.Join(k.err, err)
	return k.start(p)
}

func (k *katago) start(p goban.Position) *goban.Game {
	k.ask("boardsize %d", p.Size.Width)
	k.ask("clear_board")
	k.ask("kata-set-rules %s", gtp.FormatRules(p.Rules))
	k.ask("komi %v", p.Komi)
	var stones, moves []string
	for _, m := range p.Moves {
		if text := m.Color.Letter() + " " + p.Size.MoveName(m); m.Kind == goban.Setup {
			stones = append(stones, text)
		} else {
			moves = append(moves, text)
		}
	}
	k.ask("set_position %s", strings.Join(stones, " "))
	for _, move := range moves {
		k.ask("play %s", move)
	}
	game, err := goban.NewGame(p)
	k.err = errors.Join(k.err, err)
	return game
}

// phase has KataGo play until two passes.
func (k *katago) phase(game *goban.Game) {
	for passes := 0; passes < 2 && k.err == nil; {
		move, _ := game.Board().Size().ParseMove(game.Next(), k.ask("genmove %s", game.Next().Letter()))
		if passes++; move.Kind != goban.Pass {
			passes = 0
		}
		if move.Kind == goban.Play && game.Board().At(move.Point) != goban.Empty {
			move = move.Color.Pass() // that is how KataGo passes for a ko
		}
		k.err = errors.Join(k.err, game.Apply(move))
	}
}

// cleanUp returns the stones that KataGo captures before it counts. Under
// territory scoring a first phase comes before that, whose moves cost points
// as ordinary ones do; they become part of the game.
func (k *katago) cleanUp(game *goban.Game) (dead []goban.Point) {
	switch rules := game.Position().Rules; {
	case rules.CaptureDead:
		return nil
	case rules.Scoring == goban.AreaScoring:
		k.ask("undo")
		k.ask("undo")
		k.ask("kata-set-rule friendlyPassOk false")
	default:
		k.phase(game)
	}
	cleaned, _ := goban.NewGame(game.Position())
	k.phase(cleaned)
	// It leaves those that lie in pass-alive territory.
	size, end := game.Board().Size(), cleaned.Board()
	var left []goban.Point
	for vertex := range strings.FieldsSeq(k.ask("final_status_list dead")) {
		p, _ := size.ParseVertex(vertex)
		left = append(left, p)
	}
	for i, owner := range end.Territory(left) {
		p := size.Point(i)
		if c := game.Board().At(p); c != goban.Empty && cmp.Or(owner, end.At(p)) == c.Opponent() {
			dead = append(dead, p)
		}
	}
	return dead
}

func (k *katago) compare(number int, game *goban.Game) {
	if k.err != nil {
		return
	}
	dead := k.cleanUp(game)
	theirs, err := gtp.ParseScore(k.ask("final_score"))
	k.err = errors.Join(k.err, err)
	record := sgf.New(game.Position())
	for _, p := range dead {
		record.Last().Add("MA", sgf.FormatPoint(p))
	}
	record.Set("GN", fmt.Sprint(number))
	record.Set("RE", goban.FormatScore(theirs))
	os.Stdout.Write(sgf.Marshal(record))
	ours := game.Board().Count(dead)
	log.Printf("game %d, %s, handicap %d, %d stones in seki: ours %s, KataGo's %s, difference %v", number, record.Get("RU"),
		game.Position().Handicap, len(ours.Seki), goban.FormatScore(ours.Score), goban.FormatScore(theirs), ours.Score-theirs)
	if ours.Score != theirs {
		log.Printf("%vdead: %v\n%s", game.Board(), game.Board().Size().Vertices(dead), k.ask("showboard"))
	}
}
