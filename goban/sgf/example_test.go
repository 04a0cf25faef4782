package sgf_test

import (
	"fmt"
	"log"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

func Example() {
	file, err := sgf.Parse([]byte("(;SZ[9]KM[6,5];B[cc];W[gg];B[tt]"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Warnings)

	position, err := file.Games[0].Position(sgf.End)
	if err != nil {
		log.Fatal(err)
	}
	game := sgf.New(position)
	game.Last().Append(goban.White.Pass()).AddComment("over [at last]")
	fmt.Printf("%s", sgf.Marshal(game))
	// Output:
	// [line 1, column 1: this "(" is never closed: the file may be cut short]
	// (;GM[1]FF[4]CA[UTF-8]SZ[9]KM[6.5]RU[Japanese];B[cc];W[gg];B[];W[]C[over [at last\]])
}
