package gkeabi_test

import (
	"context"
	"fmt"
	"log"
	"sync/atomic"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// counter takes every stone to be alive, and counts the board.
type counter struct{}

func (counter) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	board := job.Board()
	return gkeabi.Report{
		Move:   job.Position.Next().Pass(),
		Score:  new(board.Score(nil)),
		Status: gkeabi.StatusMap(board, nil),
	}, nil
}

// An engine is one method. A test can call it with a bare Job.
func ExampleEngine() {
	position := goban.Position{Size: goban.Square(5), Komi: 0.5}.With(goban.Black.Play(goban.Point{X: 2, Y: 2}))
	job := &gkeabi.Job{Request: gkeabi.Request{Kind: gkeabi.KindScore, Position: position}}
	report, err := counter{}.Think(context.Background(), job)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(goban.FormatScore(*report.Score))
	// Output: B+23.5
}

// Workers take work from a common pile, so that one does it all if no other comes.
func ExampleJob_Parallel() {
	job := &gkeabi.Job{} // in an engine, the argument of Think
	var next, sum atomic.Int64
	job.Parallel(func(int) {
		for n := next.Add(1); n <= 100; n = next.Add(1) {
			sum.Add(n)
		}
	})
	fmt.Println(sum.Load())
	// Output: 5050
}

func ExampleIntOption() {
	options := []gkeabi.Option{gkeabi.IntOption("depth", 3, 1, 9, "How many moves to read ahead")}
	fmt.Println(gkeabi.Defaults(options).Int("depth"))
	_, err := options[0].Parse("12")
	fmt.Println(err)
	// Output:
	// 3
	// option depth takes a whole number from 1 to 9, not "12"
}
