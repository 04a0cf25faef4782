package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

// A record is a game, one line of a games file. A move is an index into a map
// of the board, and the one just past the map is a pass.
type record struct {
	Size  int    `json:"size"`
	Turns []turn `json:"turns"`
}

type turn struct {
	Played int `json:"played"`
	// Liked holds the teacher's chances to play each move, if not tiny.
	Liked map[int]float32 `json:"liked"`
	// Owners is a map of the teacher's forecast, from -100 for White to 100.
	Owners []int8 `json:"owners"`
}

func pointOf(size goban.Size, index int) board.Point {
	if index < 0 || index >= size.Area() {
		return board.Pass
	}
	return board.From(size.Point(index))
}

// blunderRate is the share of moves that a playout makes instead of the
// teacher. A search meets bad moves all the time, and must know the answers.
const blunderRate = 0.1

// A teacher is KataGo's analysis engine, asked for its first impression.
type teacher struct {
	questions *json.Encoder
	answers   *json.Decoder
}

// play writes games of the teacher against itself.
func play(out io.Writer, size, games int, katago, model string) error {
	settings := fmt.Sprintf("numAnalysisThreads=1,numSearchThreads=1,numEigenThreadsPerModel=1,nnMaxBatchSize=1,"+
		"nnCacheSizePowerOfTwo=16,nnMutexPoolSizePowerOfTwo=8,requireMaxBoardSize=true,reportAnalysisWinratesAs=BLACK,"+
		"maxBoardXSizeForNNBuffer=%d,maxBoardYSizeForNNBuffer=%[1]d", size)
	cmd := exec.Command(katago, "analysis", "-config", os.DevNull, "-model", model, "-override-config", settings)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	t := teacher{json.NewEncoder(stdin), json.NewDecoder(stdout)}
	for i := 0; i < games && err == nil; i++ {
		var game record
		if game, err = t.playGame(goban.Square(size)); err == nil {
			err = json.NewEncoder(out).Encode(game)
		}
	}
	return errors.Join(err, stdin.Close(), cmd.Wait())
}

func (t teacher) playGame(size goban.Size) (record, error) {
	game := record{Size: size.Width}
	var b, scratch board.Board
	b.Reset(size)
	player := playout.Player{Policy: playout.Default(), Rand: board.Rand(rand.Uint64())}
	moves := [][2]string{}
	for len(moves) < 2*size.Area() && (len(moves) < 2 || b.Last != board.Pass || b.Before != board.Pass) {
		a, err := t.ask(size, moves)
		if err != nil {
			return record{}, err
		}
		next := a.turn()
		if b.Last != board.Pass && len(moves) > 4 && rand.Float64() < blunderRate {
			scratch.CopyFrom(&b)
			if p := player.Finish(&scratch, make([]board.Point, 0, 1))[0]; p != board.Pass && a.Policy[size.Index(p.Goban())] >= 0 {
				next.Played = size.Index(p.Goban())
			}
		}
		p := pointOf(size, next.Played)
		game.Turns = append(game.Turns, next)
		moves = append(moves, [2]string{b.ToMove.String()[:1], size.MoveName(p.Move(b.ToMove))})
		b.Play(p)
	}
	return game, nil
}

type answer struct {
	Policy    []float64 // the chance of each move; negative if it is illegal
	Ownership []float64
	Error     string
}

func (t teacher) ask(size goban.Size, moves [][2]string) (a answer, err error) {
	err = t.questions.Encode(map[string]any{
		"id": "1", "moves": moves, "komi": 7.5, "boardXSize": size.Width, "boardYSize": size.Height,
		"maxVisits": 1, "includePolicy": true, "includeOwnership": true,
		// Dead stones must be captured, as in a playout.
		"rules": map[string]any{"ko": "POSITIONAL", "scoring": "AREA", "suicide": false, "friendlyPassOk": false},
	})
	if err == nil {
		err = t.answers.Decode(&a)
	}
	if err != nil {
		return a, fmt.Errorf("asking KataGo: %w", err)
	}
	if len(a.Policy) != size.Area()+1 {
		return a, fmt.Errorf("KataGo gave no policy: %s", a.Error)
	}
	return a, nil
}

// turn picks a move by its chance.
func (a answer) turn() turn {
	next, sum := turn{Liked: map[int]float32{}}, 0.0
	for i, chance := range a.Policy {
		if chance < 0.001 {
			continue
		}
		next.Liked[i] = float32(math.Round(chance*1e4) / 1e4)
		if sum += chance; rand.Float64()*sum < chance {
			next.Played = i
		}
	}
	for _, owner := range a.Ownership {
		next.Owners = append(next.Owners, int8(math.Round(owner*100)))
	}
	return next
}
