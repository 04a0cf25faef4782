// Train makes the weights of the reference engine. It has KataGo play games,
// and learns from them which moves to expect:
//
//	go run ./refengine/train play -size 9 -games 500 -model b6c96.bin.gz > 9.jsonl
//	go run ./refengine/train prior -out refengine/internal/prior/weights.bin *.jsonl
//	go run ./refengine/train playout -out refengine/internal/playout/weights.bin *.jsonl
//	go run ./refengine/train balance -weights refengine/internal/playout/weights.bin *.jsonl
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("train: ", err)
	}
}

var errUsage = errors.New("want play, prior, playout or balance, and then flags; -h lists them")

func run(args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	random := rand.New(rand.NewPCG(1, 1))
	switch args[0] {
	case "play":
		return playCommand(flags, args[1:])
	case "prior":
		return learnCommand(flags, args[1:], newPriorLearner(random), random)
	case "playout":
		return learnCommand(flags, args[1:], newPlayoutLearner(), random)
	case "balance":
		return balanceCommand(flags, args[1:], random)
	}
	return errUsage
}

func playCommand(flags *flag.FlagSet, args []string) error {
	size := flags.Int("size", 9, "lines of the board")
	games := flags.Int("games", 100, "how many games to write to standard output")
	katago := flags.String("katago", "katago", "the KataGo program")
	model := flags.String("model", "", "KataGo's network file")
	if err := errors.Join(flags.Parse(args), goban.Square(*size).Validate()); err != nil {
		return err
	}
	if *model == "" {
		return errors.New("play needs -model")
	}
	return play(os.Stdout, *size, *games, *katago, *model)
}

func learnCommand(flags *flag.FlagSet, args []string, l learner, random *rand.Rand) error {
	out := flags.String("out", "weights.bin", "the file to write")
	epochs := flags.Int("epochs", 3, "how often to go through the games")
	if err := flags.Parse(args); err != nil {
		return err
	}
	training, validation, err := readPositions(flags.Args())
	if err != nil {
		return err
	}
	learn(l, training, validation, *epochs, random)
	return save(*out, playout.File(l.featureHash(), l.weights()))
}

func balanceCommand(flags *flag.FlagSet, args []string, random *rand.Rand) error {
	path := flags.String("weights", "weights.bin", "the file of playout weights to improve")
	steps := flags.Int("steps", 40000, "how many positions to play out")
	if err := flags.Parse(args); err != nil {
		return err
	}
	training, validation, err := readPositions(flags.Args())
	if err != nil {
		return err
	}
	weights, err := os.ReadFile(*path)
	if err != nil {
		return err
	}
	// Games may lack the teacher's forecasts, which only balancing needs.
	blind := func(p position) bool { return p.game.Turns[p.turn].Owners == nil }
	if training, validation = slices.DeleteFunc(training, blind), slices.DeleteFunc(validation, blind); len(training) == 0 {
		return errors.New("no game has owners")
	}
	if playout.CheckFile("playout", string(weights), playout.FeatureHash()) != nil {
		return fmt.Errorf("%s: not a file of playout weights for these features", *path)
	}
	b, err := newBalancer([]byte(playout.Weights(string(weights))))
	if err != nil {
		return fmt.Errorf("%s: %w", *path, err)
	}
	b.balance(training, validation, *steps, random)
	return save(*path, playout.File(b.featureHash(), b.weights()))
}

// save replaces a file in one step, so that no build embeds half of it.
func save(path string, data []byte) error {
	if err := os.WriteFile(path+".new", data, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
