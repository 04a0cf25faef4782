//go:build peers

// Endings has the neural engine play itself on 9x9, at 2 to 64 nodes and under
// each rule set, and has KataGo look for faults in how the games end: a pass or a
// resignation that gave away the game, and dead stones left where they must be
// captured. It writes the games with a fault as SGF:
//
//	go run -tags peers ./tests/peers/endings -katago PROGRAM -model FILE -games 500 > faults.sgf
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/engine/judge"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/refengine/neural"
)

var (
	program  = flag.String("katago", "katago", "the KataGo program")
	model    = flag.String("model", "", "its network")
	network  = flag.String("network", "", "the engine's network, if it is another")
	strength = flag.String("strength", "9", "the engine's option of that name")
	games    = flag.Int("games", 500, "how many to play")
	first    = flag.Int("first", 0, "the number of the first, which is its seed")
	only     = flag.String("rules", "", "play only the games under these rules, with commas between them")
	visits   = flag.Int("visits", 1000, "KataGo's visits for a position that is in doubt after a glance")
	glance   = flag.Int("glance", 128, "its visits for that first look")
)

var (
	ruleSets = []string{"japanese", "chinese", "aga", "nz", "tromp-taylor", "cgos"}
	nodes    = []int64{2, 4, 8, 16, 32, 64}
)

// The kinds of fault.
const (
	badPass        = "a pass gave away the game"
	badResignation = "a resignation gave away the game"
	deadLeft       = "dead stones were left"
	endless        = "the game did not end"
)

const (
	mostMoves = 400
	// winning is the win rate from which KataGo holds a game to be won.
	winning = 0.7
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	d := neural.Descriptor()
	job := d.NewJob(gkeabi.Request{})
	job.Options["network"], job.Options["strength"] = cmp.Or(*network, *model), *strength
	engine, err := d.New(gkeabi.Env{Options: job.Options, Log: job.Log})
	if err != nil {
		return err
	}
	k, err := startKataGo(*program, *model)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, k.close()) }()

	totals := map[string]int{badPass: 0, badResignation: 0, deadLeft: 0, endless: 0}
	for number := *first; number < *first+*games; number++ {
		if *only != "" && !slices.Contains(strings.Split(*only, ","), ruleSets[number%len(ruleSets)]) {
			continue
		}
		game, err := play(engine, *job, number)
		if err != nil {
			return err
		}
		faults := review(k, game)
		if k.err != nil {
			return k.err
		}
		totals["games"]++
		if game.Result().By == goban.ByResignation {
			totals["resignations"]++
		}
		var notes []string
		for kind, detail := range faults {
			totals[kind]++
			notes = append(notes, kind+": "+detail)
		}
		record := sgf.New(game.Position())
		log.Printf("game %d, %s, %d nodes, %d moves, %v %s", number, ruleSets[number%len(ruleSets)], nodesOf(number),
			len(game.Position().Moves), game.Result(), strings.Join(notes, "; "))
		if notes != nil {
			record.Set("GN", fmt.Sprint(number))
			record.Set("RE", game.Result().String())
			record.Set("GC", strings.Join(notes, "\n"))
			os.Stdout.Write(sgf.Marshal(record))
		}
	}
	log.Print(totals)
	return nil
}

func nodesOf(number int) int64 { return nodes[number/len(ruleSets)%len(nodes)] }

// play begins with two random moves. Every other round of all rules and nodes is
// played without resignation, so that lost games are ended by passes too.
func play(engine gkeabi.Engine, job gkeabi.Job, number int) (*goban.Game, error) {
	rules, _ := goban.ParseRules(ruleSets[number%len(ruleSets)])
	game, err := goban.NewGame(goban.Position{Size: goban.Square(9), Rules: rules, Komi: rules.DefaultKomi(0)})
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(uint64(number), 0))
	for len(game.Position().Moves) < 2 {
		_ = game.Play(game.Next().Play(goban.Point{X: 2 + random.IntN(5), Y: 2 + random.IntN(5)})) // or it draws again
	}
	job.Options["resign"] = "0"
	if number/len(ruleSets)/len(nodes)%2 == 1 {
		job.Options["resign"] = gkeabi.Defaults(neural.Descriptor().Options)["resign"]
	}
	for game.Result() == (goban.Result{}) && len(game.Position().Moves) < mostMoves {
		job.Request = gkeabi.Request{
			Kind: gkeabi.KindMove, Position: game.Position(), Threads: 1, Seed: uint32(number), Limits: gkeabi.Limits{Nodes: nodesOf(number)},
		}
		if job.Position.Passes() >= 2 {
			job.Kind = gkeabi.KindScore
		}
		report, err := engine.Think(context.Background(), &job)
		if err != nil {
			return nil, err
		}
		if job.Kind == gkeabi.KindScore {
			game.End(goban.Counted(*report.Score))
		} else if err := game.Play(report.Move); err != nil {
			return nil, err
		}
	}
	return game, nil
}

// review returns the faults of a game, each with its evidence.
func review(k *katago, game *goban.Game) map[string]string {
	p, result, faults := game.Position(), game.Result(), map[string]string{}
	upTo := func(moves int) goban.Position {
		earlier := p
		earlier.Moves = p.Moves[:moves]
		return earlier
	}
	for i, m := range p.Moves {
		if m.Kind != goban.Pass {
			continue
		}
		before := func() float64 { return k.winRate(upTo(i), m.Color) }
		after := func() float64 {
			if upTo(i+1).Passes() >= 2 {
				return judge.WinRate(result.Winner.Sign() * m.Color.Sign())
			}
			return k.winRate(upTo(i+1), m.Color)
		}
		// One question is mostly enough: the loser had no game to give, and the winner kept it.
		if m.Color != result.Winner && before() <= winning || after() >= 0.5 {
			continue
		}
		if rate := before(); rate > winning {
			faults[badPass] = fmt.Sprintf("move %d, at %.0f%%", i+1, 100*rate)
		}
	}
	switch {
	case result.By == 0:
		faults[endless] = fmt.Sprint(mostMoves, " moves")
	case result.By == goban.ByResignation:
		if before := k.winRate(p, p.Next()); before > 0.5 {
			faults[badResignation] = fmt.Sprintf("at %.0f%%", 100*before)
		}
	case p.Rules.CaptureDead:
		if dead := k.dead(game.Board()); dead != nil {
			faults[deadLeft] = fmt.Sprint(p.Size.Vertices(dead))
		}
	}
	return faults
}
