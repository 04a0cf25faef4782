// Command digest prints, for each model file, a hash of its answers in one game.
package main

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/goban"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	for _, path := range os.Args[1:] {
		net, err := network.Load(path)
		check(err)
		game, err := board.NewGame(goban.Position{Size: goban.Size{Width: 9, Height: 12}, Rules: goban.Chinese, Komi: 7})
		check(err)
		e, hash, batch := net.NewEvaluator(), sha256.New(), []engine.Evaluation{{Game: game}}
		for range 20 {
			check(e.Evaluate(context.Background(), batch))
			check(binary.Write(hash, binary.LittleEndian, &batch[0].Answer))
			policy := batch[0].Policy[:]
			game.Play(board.Point(slices.Index(policy, slices.Max(policy))))
		}
		fmt.Printf("%x\n", hash.Sum(nil))
	}
}
