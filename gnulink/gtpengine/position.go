package gtpengine

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

// show brings the program to a position with as few commands as it can.
func (p *program) show(ctx context.Context, position goban.Position) error {
	cut := 0
	if n := len(p.rejected); n <= len(position.Moves) && slices.Equal(p.rejected, position.Moves[:n]) {
		cut = n
	}
	for {
		told, diagram, err := p.translate(position, cut)
		if err != nil {
			return err
		}
		left, err := p.reach(ctx, told)
		if !refused(err) || left == 0 || left > len(position.Moves)-diagram {
			return err
		}
		// A record may hold a ko or a suicide that the program will not play.
		// It then gets the stones as they stand after that move.
		cut = len(position.Moves) - left + 1
		p.rejected = slices.Clone(position.Moves[:cut])
	}
}

// translate rewrites a position in what GTP can say: handicap stones, which
// stay Setup steps, then plays and passes. The first cut steps, and all up to
// the last other setup, become a diagram that is played stone by stone; it
// returns how many did. Points that the program cannot know of go into komi.
func (p *program) translate(position goban.Position, cut int) (told goban.Position, diagram int, err error) {
	told = goban.Position{Size: position.Size, Rules: position.Rules, Komi: position.Komi}
	prisoners, moves := position.Prisoners, position.Moves
	handicap := handicapStones(position)
	if !p.knows["set_free_handicap"] && (!p.knows["fixed_handicap"] || !isFixed(position.Size, handicap)) {
		handicap = nil
	}
	for i, m := range moves {
		if m.Kind == goban.Setup && i >= len(handicap) {
			cut = max(cut, i+1)
		}
	}
	if cut > 0 {
		position.Moves = moves[:cut]
		board, err := goban.NewBoard(position)
		if err != nil {
			return told, 0, err
		}
		if told.Moves, err = stoneByStone(board); err != nil {
			return told, 0, err
		}
		prisoners, handicap = board.Prisoners(), nil
	}
	told.Handicap = len(handicap)
	told.Moves = slices.Concat(told.Moves, handicap, moves[cut+len(handicap):])
	if position.Rules.Scoring == goban.TerritoryScoring {
		told.Komi += float64(prisoners.ByWhite - prisoners.ByBlack)
	}
	if !p.knows["kata-set-rules"] && !p.knows["kgs-rules"] {
		told.Rules.HandicapBonus = goban.BonusN // as GNU Go counts
	} else if !p.knows["kata-set-rules"] {
		told.Rules.HandicapBonus = nearestKGSRules(told.Rules).rules.HandicapBonus
	}
	told.Komi += float64(position.Rules.Bonus(position.Handicap) - told.Rules.Bonus(told.Handicap))
	return told, cut, nil
}

// handicapStones returns the handicap as Setup steps, if the moves begin with it.
func handicapStones(position goban.Position) []goban.Move {
	if position.Handicap < 2 || position.Handicap > len(position.Moves) {
		return nil
	}
	var stones []goban.Move
	for _, m := range position.Moves[:position.Handicap] {
		stone := goban.Black.Setup(m.Point)
		if m.Color != goban.Black || m.Kind == goban.Pass || slices.Contains(stones, stone) {
			return nil
		}
		stones = append(stones, stone)
	}
	return stones
}

func isFixed(size goban.Size, stones []goban.Move) bool {
	points, err := size.HandicapPoints(len(stones))
	return err == nil && !slices.ContainsFunc(stones, func(m goban.Move) bool { return !slices.Contains(points, m.Point) })
}

// stoneByStone returns plays that build a board and capture nothing. White
// begins, since programs take a run of black moves for a handicap.
func stoneByStone(board *goban.Board) ([]goban.Move, error) {
	if stones := board.Breathless(); stones != nil {
		return nil, fmt.Errorf("GTP cannot set up the stone at %s, which has no liberty", board.Size().Vertex(stones[0]))
	}
	var plays []goban.Move
	for _, color := range []goban.Color{goban.White, goban.Black} {
		for point := range board.Size().Points() {
			if board.At(point) == color {
				plays = append(plays, color.Play(point))
			}
		}
	}
	return plays, nil
}

// reach sends the difference to a translated position. If the program refuses
// a move, left counts the moves from that one on.
func (p *program) reach(ctx context.Context, told goban.Position) (left int, err error) {
	change := told.Since(p.held)
	// Taking back more than stays means a new game, or at least more commands.
	restart := change.Restart || change.Undo > 0 && (!p.knows["undo"] || 2*change.Undo > len(p.held.Moves))
	p.held = goban.Position{}
	for i := 0; i < change.Undo && !restart; i++ {
		err := p.tell(ctx, "undo")
		if restart = refused(err); optional(err) != nil {
			return 0, err
		}
	}
	if restart {
		if err := p.newGame(ctx, told); err != nil {
			return 0, err
		}
		change.Play = told.Moves[told.Handicap:]
	}
	for i, m := range change.Play {
		if err := p.tell(ctx, "play %s %s", m.Color.Letter(), told.Size.MoveName(m)); err != nil {
			return len(change.Play) - i, err
		}
	}
	p.held = told
	return 0, nil
}

func (p *program) newGame(ctx context.Context, told goban.Position) error {
	size := told.Size
	commands := []string{fmt.Sprint("boardsize ", size.Width), "clear_board", "komi " + strconv.FormatFloat(told.Komi, 'f', -1, 32)}
	if size.Width != size.Height {
		commands[0] = fmt.Sprint("rectangular_boardsize ", size.Width, size.Height)
	}
	if stones := told.Moves[:told.Handicap]; len(stones) > 0 {
		commands = append(commands, p.handicapCommand(size, stones))
	}
	if command := p.rulesCommand(told); command != "" {
		if err := p.set(ctx, "rules", command); err != nil {
			return err
		}
	}
	for _, command := range commands {
		if err := p.tell(ctx, "%s", command); err != nil {
			return err
		}
	}
	delete(p.settings, "seed") // GNU Go draws a new one for each game
	if p.settings["clock"] != "" {
		p.settings["clock"] = "unknown" // some keep it, but Pachi forgets it, and then dies of time_left
	}
	return nil
}

func (p *program) handicapCommand(size goban.Size, stones []goban.Move) string {
	if !p.knows["set_free_handicap"] {
		return fmt.Sprint("fixed_handicap ", len(stones))
	}
	words := []string{"set_free_handicap"}
	for _, m := range stones {
		words = append(words, size.Vertex(m.Point))
	}
	return strings.Join(words, " ")
}

// rulesCommand returns nothing for a program that cannot be told the rules.
func (p *program) rulesCommand(told goban.Position) string {
	rules := told.Rules
	switch {
	case p.knows["kata-set-rules"]:
		if told.Handicap == 0 { // or it would find one in a diagram
			rules.HandicapBonus = goban.NoBonus
		}
		return "kata-set-rules " + gtp.FormatRules(rules)
	case !p.knows["kgs-rules"]:
		return ""
	}
	return "kgs-rules " + nearestKGSRules(rules).name
}

type namedRules struct {
	name  string
	rules goban.Rules
}

func nearestKGSRules(rules goban.Rules) namedRules {
	switch {
	case rules.Scoring != goban.AreaScoring:
		return namedRules{"japanese", goban.Japanese}
	case rules.Suicide:
		return namedRules{"new_zealand", goban.NewZealand}
	case rules.Ko == goban.SituationalSuperko:
		return namedRules{"aga", goban.AGA}
	}
	return namedRules{"chinese", goban.Chinese}
}
