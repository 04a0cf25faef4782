// Problems reads the JSON lines of gke analyze, and says how many problems the
// engine solved. Its move solves one if a comment in that branch of the record
// begins with "Correct" or "Also correct", as in gogameguru/go-problems.
//
//	gke analyze neural easy/ --region auto --time 2s --json | go run ./tests/bench/problems
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

var praise = regexp.MustCompile(`(?i)^\s*(also )?correct`)

func main() {
	log.SetFlags(0)
	solved, total := 0, 0
	for lines := json.NewDecoder(os.Stdin); lines.More(); total++ {
		var answer struct {
			File, Move string
			Size       [2]int
		}
		if err := lines.Decode(&answer); err != nil {
			log.Fatal(err)
		}
		file, err := sgf.ReadFile(answer.File)
		if err != nil {
			log.Fatal(err)
		}
		p, err := goban.Size{Width: answer.Size[0], Height: answer.Size[1]}.ParseVertex(answer.Move)
		if err == nil && slices.ContainsFunc(file.Games[0].Children, func(first *sgf.Node) bool {
			return first.Get("B")+first.Get("W") == sgf.FormatPoint(p) && isCorrect(first)
		}) {
			solved++
		} else {
			fmt.Printf("%s: %s is wrong\n", answer.File, answer.Move)
		}
	}
	fmt.Printf("%d of %d solved\n", solved, total)
}

func isCorrect(n *sgf.Node) bool {
	return praise.MatchString(n.Get("C")) || slices.ContainsFunc(n.Children, isCorrect)
}
