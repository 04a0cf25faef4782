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

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/board"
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
		"nnCacheSizePowerOfTwo=16,nnMutexPoolSizePowerOfTwo=8,requireMaxBoardSize=true,"+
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
		policy, err := t.ask(size, moves)
		if err != nil {
			return record{}, err
		}
		next := draw(policy)
		if b.Last != board.Pass && len(moves) > 4 && rand.Float64() < blunderRate {
			scratch.CopyFrom(&b)
			if p := player.Finish(&scratch, make([]board.Point, 0, 1))[0]; p != board.Pass && policy[size.Index(p.Goban())] >= 0 {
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

// ask returns the chance of each move, which is negative if it is illegal.
func (t teacher) ask(size goban.Size, moves [][2]string) ([]float64, error) {
	err := t.questions.Encode(map[string]any{
		"id": "1", "moves": moves, "komi": 7.5, "boardXSize": size.Width, "boardYSize": size.Height,
		"maxVisits": 1, "includePolicy": true,
		// Dead stones must be captured, as in a playout.
		"rules": map[string]any{"ko": "POSITIONAL", "scoring": "AREA", "suicide": false, "friendlyPassOk": false},
	})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Policy []float64
		Error  string
	}
	if err := t.answers.Decode(&answer); err != nil {
		return nil, fmt.Errorf("reading from KataGo: %w", err)
	}
	if len(answer.Policy) != size.Area()+1 {
		return nil, fmt.Errorf("KataGo gave no policy: %s", answer.Error)
	}
	return answer.Policy, nil
}

// draw picks a move by its chance.
func draw(policy []float64) turn {
	next, sum := turn{Liked: map[int]float32{}}, 0.0
	for i, chance := range policy {
		if chance < 0.001 {
			continue
		}
		next.Liked[i] = float32(math.Round(chance*1e4) / 1e4)
		if sum += chance; rand.Float64()*sum < chance {
			next.Played = i
		}
	}
	return next
}
