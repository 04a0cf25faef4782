package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

func init() { register(newRecordCommand) }

// A recordJSON is a position of a record, as the bindings take it.
type recordJSON struct {
	Version  int        `json:"version"`
	Game     int        `json:"game"`
	Games    int        `json:"games"`
	Width    int        `json:"width"`
	Height   int        `json:"height"`
	Komi     float64    `json:"komi"`
	Handicap int        `json:"handicap"`
	Rules    rulesJSON  `json:"rules"`
	Moves    [][]string `json:"moves"`
	ToMove   string     `json:"to_move"`
	Warnings []string   `json:"warnings"`
}

// A rulesJSON has the numbers of gke.h.
type rulesJSON struct {
	Name        string `json:"name"`
	Area        bool   `json:"area"`
	Ko          int    `json:"ko"`
	Suicide     bool   `json:"suicide"`
	Bonus       int    `json:"bonus"`
	CaptureDead bool   `json:"capture_dead"`
}

func newRecordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record FILE.sgf",
		Short: "Print the settings and moves of a game record as JSON",
		Long: `Print the settings and the main line of a game record as one line of JSON, as
the other commands read them. It needs no engine. - stands for standard input.`,
		Example: `  gke record examples/game.sgf --move 60
  gke record old.gib --charset euc-kr`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles(recordFiles),
	}
	charset := addCharsetFlag(cmd)
	move := cmd.Flags().Uint("move", 0, "stop after move `N` (default: the last)")
	game := cmd.Flags().Uint("game", 0, "take game `N` of a collection (default: the first that can be used)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r := record{path: args[0]}
		file, err := r.read(cmd.InOrStdin(), *charset)
		if err != nil {
			return err
		}
		moves := sgf.End
		if cmd.Flags().Changed("move") {
			moves = int(min(*move, goban.MaxMoves+1))
		}
		object, err := describeRecord(file, *game, moves)
		if err != nil {
			return fmt.Errorf("%v: %w", r, err)
		}
		return printJSON(cmd.OutOrStdout(), object)
	}
	return cmd
}

// describeRecord takes a game from 1, or with 0 the first that can be used.
func describeRecord(file *sgf.File, game uint, moves int) (recordJSON, error) {
	out := recordJSON{Version: 1, Game: int(game), Games: len(file.Games), Moves: [][]string{}, Warnings: []string{}}
	warn := func(warning error) {
		if warning != nil {
			out.Warnings = append(out.Warnings, warning.Error())
		}
	}
	for _, warning := range file.Warnings {
		warn(warning)
	}
	if game > uint(len(file.Games)) {
		return out, fmt.Errorf("there is no game %d: the file has %d", game, len(file.Games))
	} else if game == 0 {
		index, warning := file.FirstGame()
		warn(warning)
		out.Game = index + 1
	}
	root := file.Games[out.Game-1]
	if moves == sgf.End {
		playable, warning := root.Playable()
		warn(warning)
		moves = playable
	}
	p, err := root.Position(moves)
	if err != nil {
		return out, err
	}
	out.Width, out.Height, out.Komi, out.Handicap, out.ToMove = p.Size.Width, p.Size.Height, p.Komi, p.Handicap, p.Next().Letter()
	out.Rules = rulesJSON{
		sgf.New(goban.Position{Rules: p.Rules}).Get("RU"), p.Rules.Scoring == goban.AreaScoring, int(p.Rules.Ko),
		p.Rules.Suicide, int(p.Rules.HandicapBonus), p.Rules.CaptureDead,
	}
	for _, m := range p.Moves {
		if m.Kind == goban.Setup {
			color := [...]string{goban.Empty: "E", goban.Black: "B", goban.White: "W"}[m.Color]
			out.Moves = append(out.Moves, []string{color, p.Size.Vertex(m.Point), "setup"})
		} else {
			out.Moves = append(out.Moves, []string{m.Color.Letter(), p.Size.MoveName(m)})
		}
	}
	return out, nil
}

// A charsetFlag is the value of --charset. It is a pflag.Value.
type charsetFlag sgf.Charset

func (c *charsetFlag) String() string { return string(*c) }
func (c *charsetFlag) Type() string   { return "charset" }

func (c *charsetFlag) Set(name string) error {
	*c = charsetFlag(name)
	return sgf.Charset(name).Validate()
}

func addCharsetFlag(cmd *cobra.Command) *sgf.Charset {
	charset := new(sgf.Charset)
	cmd.Flags().Var((*charsetFlag)(charset), "charset", "read a record that is not UTF-8 in the charset `NAME`, such as gbk or shift_jis")
	completeWords(cmd, "charset", "gbk", "big5", "shift_jis", "euc-jp", "euc-kr", "latin1", "windows-1251")
	return charset
}
