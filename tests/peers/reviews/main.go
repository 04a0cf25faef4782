//go:build peers

// Reviews says how many of KataGo's ten worst moves of a game are among the ten
// worst of a review by gke analyze. KataGo's loss is the fall in its score lead
// over the move, as its own analysis engine gives that. Its answers are kept
// beside each game, as GAME.sgf.katago.
//
//	go run -tags peers ./tests/peers/reviews -model FILE -engine "neural --nodes 100" GAME.sgf...
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

var (
	katago = flag.String("katago", "katago", "the KataGo program")
	model  = flag.String("model", "", "its network")
	visits = flag.Int("visits", 100, "its visits for each position")
	gke    = flag.String("gke", "gke", "the gke program")
	engine = flag.String("engine", "", "the engine and flags for gke analyze")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	for _, path := range flag.Args() {
		if err := compare(path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func compare(path string) error {
	file, err := sgf.ReadFile(path)
	if err != nil {
		return err
	}
	position, err := file.Games[0].Position(sgf.End)
	if err != nil {
		return err
	}
	moves := slices.DeleteFunc(position.With().Moves, func(m goban.Move) bool { return m.Kind == goban.Setup })
	answers, err := askKataGo(path+".katago", position, len(moves))
	if err != nil {
		return err
	}
	leads := map[int]float64{}
	for line := range bytes.Lines(answers) {
		var answer struct {
			TurnNumber int
			RootInfo   *struct{ ScoreLead float64 }
		}
		if err := json.Unmarshal(line, &answer); err != nil || answer.RootInfo == nil {
			return fmt.Errorf("KataGo said %s", line)
		}
		leads[answer.TurnNumber] = answer.RootInfo.ScoreLead
	}
	wanted := worst(falls(leads, moves))

	review := exec.Command(*gke, append(append([]string{"analyze"}, strings.Fields(*engine)...), path, "--all", "--json")...)
	review.Stderr = os.Stderr
	output, err := review.Output()
	if err != nil {
		return err
	}
	scores, losses := map[int]float64{}, map[int]float64{}
	for line := range bytes.Lines(output) {
		var e struct {
			Number      int `json:"move_number"`
			Score, Loss float64
		}
		if err := json.Unmarshal(line, &e); err != nil {
			return err
		}
		scores[e.Number], losses[e.Number] = e.Score, e.Loss
	}
	fmt.Printf("%s, %d moves: %s; by the fall in score it would be %s\n",
		filepath.Base(path), len(moves), judge(losses, wanted), judge(falls(scores, moves), wanted))
	return nil
}

// falls returns how much each move lowered its player's score.
func falls(scores map[int]float64, moves []goban.Move) map[int]float64 {
	losses := map[int]float64{}
	for i, m := range moves {
		losses[i+1] = (scores[i] - scores[i+1]) * m.Color.Sign()
	}
	return losses
}

func worst(losses map[int]float64) []int {
	numbers := slices.SortedFunc(maps.Keys(losses), func(a, b int) int { return cmp.Or(cmp.Compare(losses[b], losses[a]), a-b) })
	return numbers[:min(len(numbers), 10)]
}

func judge(losses map[int]float64, wanted []int) string {
	gains := 0
	for _, loss := range losses {
		if loss < 0 {
			gains++
		}
	}
	found := slices.DeleteFunc(worst(losses), func(number int) bool { return !slices.Contains(wanted, number) })
	return fmt.Sprintf("%d of 10 found, %d gains", len(found), gains)
}

func askKataGo(cache string, position goban.Position, moves int) ([]byte, error) {
	if answers, err := os.ReadFile(cache); err == nil {
		return answers, nil
	}
	steps := map[bool][][2]string{true: {}, false: {}}
	for _, m := range position.Moves {
		setup := m.Kind == goban.Setup
		name := position.Size.MoveName(m)
		if setup {
			name = position.Size.Vertex(m.Point)
		}
		steps[setup] = append(steps[setup], [2]string{m.Color.Letter(), name})
	}
	turns := make([]int, moves+1)
	for i := range turns {
		turns[i] = i
	}
	rules := map[goban.Scoring]string{goban.AreaScoring: "chinese", goban.TerritoryScoring: "japanese"}
	query, err := json.Marshal(map[string]any{
		"id": "game", "initialStones": steps[true], "moves": steps[false], "analyzeTurns": turns, "maxVisits": *visits,
		"rules": rules[position.Rules.Scoring], "komi": position.Komi, "boardXSize": position.Size.Width, "boardYSize": position.Size.Height,
	})
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(*katago, "analysis", "-model", *model, "-config", os.DevNull, "-override-config",
		"numAnalysisThreads=2,numSearchThreadsPerAnalysisThread=1,numEigenThreadsPerModel=1,nnMaxBatchSize=4,nnCacheSizePowerOfTwo=18,reportAnalysisWinratesAs=BLACK")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(append(query, '\n')), os.Stderr
	answers, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	return answers, os.WriteFile(cache, answers, 0o666)
}
