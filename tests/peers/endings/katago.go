//go:build peers

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

const config = `reportAnalysisWinratesAs = BLACK
numAnalysisThreads = 1
numSearchThreads = 1
numEigenThreadsPerModel = 1
nnMaxBatchSize = 1
nnCacheSizePowerOfTwo = 18
maxBoardXSizeForNNBuffer = 9
maxBoardYSizeForNNBuffer = 9
requireMaxBoardSize = true
wideRootNoise = 0
nnRandSeed = 1
`

// katago is KataGo's analysis engine. It remembers the first query that failed.
type katago struct {
	cmd *exec.Cmd
	dir string
	in  io.WriteCloser
	out *json.Decoder
	err error
}

type answer struct {
	Error, Warning string
	RootInfo       struct{ WinRate float64 }
	Ownership      []float64
}

func startKataGo(program, model string) (*katago, error) {
	dir, err := os.MkdirTemp("", "endings")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "analysis.cfg")
	cmd := exec.Command(program, "analysis", "-model", model, "-config", path)
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, os.WriteFile(path, []byte(config), 0o666), cmd.Start()); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return &katago{cmd: cmd, dir: dir, in: in, out: json.NewDecoder(out)}, nil
}

func (k *katago) close() error { return errors.Join(k.in.Close(), k.cmd.Wait(), os.RemoveAll(k.dir)) }

func (k *katago) ask(p goban.Position, visits int) (a answer) {
	stones, moves := [][2]string{}, [][2]string{}
	for _, m := range p.Moves {
		if m.Kind == goban.Setup {
			stones = append(stones, [2]string{m.Color.Letter(), p.Size.Vertex(m.Point)})
		} else {
			moves = append(moves, [2]string{m.Color.Letter(), p.Size.MoveName(m)})
		}
	}
	err := json.NewEncoder(k.in).Encode(map[string]any{
		"id": "a", "boardXSize": p.Size.Width, "boardYSize": p.Size.Height, "rules": gtp.FormatRules(p.Rules), "komi": p.Komi,
		"initialStones": stones, "moves": moves, "maxVisits": visits, "includeOwnership": true,
	})
	if err = errors.Join(err, k.out.Decode(&a)); k.err == nil && (err != nil || a.Error+a.Warning != "") {
		k.err = errors.Join(fmt.Errorf("KataGo: %s%s", a.Error, a.Warning), err)
	}
	return a
}

func (k *katago) winRate(p goban.Position, of goban.Color) float64 {
	root := k.ask(p, *glance).RootInfo
	if math.Abs(root.WinRate-0.5) < 0.45 {
		root = k.ask(p, *visits).RootInfo
	}
	return 0.5 + (root.WinRate-0.5)*of.Sign()
}

// dead returns the stones that KataGo gives to the opponent, if the board is set
// up without its history and dead stones go by agreement.
func (k *katago) dead(b *goban.Board) (dead []goban.Point) {
	p := goban.Position{Size: b.Size(), Rules: goban.Chinese, Komi: 7.5}
	for q := range p.Size.Points() {
		if b.At(q) != goban.Empty {
			p.Moves = append(p.Moves, b.At(q).Setup(q))
		}
	}
	for i, owner := range k.ask(p, *glance).Ownership {
		if q := p.Size.Point(i); owner*b.At(q).Sign() < -0.5 {
			dead = append(dead, q)
		}
	}
	return dead
}
