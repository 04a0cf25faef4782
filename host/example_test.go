package host_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/refengine"
)

func Example() {
	// For a library, write host.Spawn("refengine.dll") instead.
	engine, err := host.New(refengine.Descriptor())
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	position := goban.Position{Size: goban.Square(5), Rules: goban.Chinese, Komi: 23.5}
	result, err := engine.Run(context.Background(), gkeabi.Request{
		Kind: gkeabi.KindAnalyze, Position: position, Threads: 1, Limits: gkeabi.Limits{Nodes: 500},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	board, _ := goban.NewBoard(position)
	fmt.Println(result.Move.Color, "has a legal move:", board.Legal(result.Move))
	// Output: Black has a legal move: true
}

// Ending the context stops a job, which gives its best answer so far.
func ExampleEngine_Run_stop() {
	engine, err := host.New(refengine.Descriptor())
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	request := gkeabi.Request{
		Kind: gkeabi.KindAnalyze, Position: goban.Position{Size: goban.Square(9)}, Limits: gkeabi.Limits{UntilStopped: true},
	}
	result, err := engine.Run(ctx, request, func(progress host.Result) {
		if progress.Nodes >= 100 {
			stop()
		}
	})
	fmt.Println(result.Stopped, len(result.BestMoves) > 0, err)
	// Output: true true <nil>
}

func ExampleSpawn_errors() {
	_, err := host.Spawn("absent.dll")
	fmt.Println(errors.Is(err, fs.ErrNotExist), err)
	// Output: true absent.dll: no such file
}
