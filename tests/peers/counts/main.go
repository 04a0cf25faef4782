//go:build peers

// Counts has KataGo play games under each rule set. At two passes, goban counts
// the stones that KataGo calls dead. KataGo's own score there is an estimate, so
// it then plays on until nothing is left to agree on, and counts exactly. The
// games are written as SGF, with that count in RE and the dead stones in MA:
//
//	go run -tags peers ./tests/peers/counts -katago PROGRAM -model FILE -games 200 > games.sgf
package main

import (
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
	games, first := flag.Int("games", 200, "how many to play"), flag.Int("first", 0, "number of the first game")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*program, *model, *first, *games); err != nil {
		log.Fatal(err)
	}
}

func run(program, model string, first, games int) error {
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
	for number := first; number < first+games && k.err == nil; number++ {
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
	name := []string{"japanese", "chinese", "aga", "new-zealand", "tromp-taylor", "korean", "japanese"}[number%7]
	rules, _ := goban.ParseRules(name)
	// KataGo loads its network again for each size, so the sizes come in runs.
	p := goban.Position{Size: goban.Square([]int{9, 9, 9, 9, 9, 9, 9, 9, 9, 13}[number%games*10/games]), Rules: rules, Komi: rules.DefaultKomi(0)}
	random := rand.New(rand.NewPCG(uint64(number), 0))
	if number%3 == 1 {
		p.Handicap, p.Komi = 2+random.IntN(3), 0.5
		points, _ := p.Size.HandicapPoints(p.Handicap)
		for _, point := range points {
			p.Moves = append(p.Moves, goban.Black.Setup(point))
		}
		p.Komi += float64(12 * (p.Handicap - 1)) // or White would never live
	}
	k.ask("boardsize %d", p.Size.Width)
	k.ask("clear_board")
	k.ask("kata-set-rules %s", name)
	k.ask("komi %v", p.Komi)
	var stones []string
	if number%3 == 2 {
		for y, row := range strings.Fields(sekis[random.IntN(len(sekis))]) {
			for x, sign := range row {
				if c := map[rune]goban.Color{'X': goban.Black, 'O': goban.White}[sign]; c != goban.Empty {
					p.Moves = append(p.Moves, c.Setup(goban.Point{X: x, Y: y}))
				}
			}
		}
	}
	for _, m := range p.Moves {
		stones = append(stones, m.Color.Letter(), p.Size.Vertex(m.Point))
	}
	k.ask("set_position %s", strings.Join(stones, " "))

	game, _ := goban.NewGame(p)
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

// playOut returns KataGo's count after it has captured what it can: under
// territory scoring, in its two phases of cleanup.
func (k *katago) playOut(game *goban.Game) float64 {
	position, turn, phases := game.Position(), game.Next(), 2
	if position.Rules.Scoring == goban.AreaScoring && !position.Rules.CaptureDead {
		k.ask("undo")
		k.ask("undo")
		k.ask("kata-set-rule friendlyPassOk false")
		phases = 1
	} else if position.Rules.CaptureDead {
		phases = 0
	}
	for range phases {
		for passes := 0; passes < 2 && k.err == nil; turn = turn.Opponent() {
			if passes++; k.ask("genmove %s", turn.Letter()) != "pass" {
				passes = 0
			}
		}
	}
	score, err := gtp.ParseScore(k.ask("final_score"))
	k.err = errors.Join(k.err, err)
	return score
}

func (k *katago) compare(number int, game *goban.Game) {
	record, size := sgf.New(game.Position()), game.Board().Size()
	var dead []goban.Point
	for vertex := range strings.FieldsSeq(k.ask("final_status_list dead")) {
		point, _ := size.ParseVertex(vertex)
		dead = append(dead, point)
		record.Last().Add("MA", sgf.FormatPoint(point))
	}
	theirs := k.playOut(game)
	record.Set("GN", fmt.Sprint(number))
	record.Set("RE", goban.FormatScore(theirs))
	os.Stdout.Write(sgf.Marshal(record))
	ours := game.Board().Count(dead)
	log.Printf("game %d, %s, handicap %d, %d stones in seki: ours %s, KataGo's %s, difference %v", number, record.Get("RU"),
		game.Position().Handicap, len(ours.Seki), goban.FormatScore(ours.Score), goban.FormatScore(theirs), ours.Score-theirs)
	if ours.Score != theirs {
		log.Printf("%vdead: %v", game.Board(), size.Vertices(dead))
	}
}
