package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host/gofs"
	"github.com/gkekit/gkekit/host/gofs/seat"
	"github.com/gkekit/gkekit/internal/peer"
)

func init() { register(newJoinCommand) }

// personArgument stands in for ENGINE to seat whoever is at the terminal.
const personArgument = "-"

func newJoinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join ROOM ENGINE --as B|W",
		Short: "Seat an engine, or with - yourself, in a room of gke serve",
		Long: `Seat an engine, or with - yourself, in a room of gke serve, and play one game.

Whoever creates the room sets its size, handicap, komi and rules, and the guest
takes them from there. The game is saved as SGF after every move. A seat that
loses the server connects again. After any other interruption, run the same
command again, and the game goes on where it was.`,
		Example: `  gke join lunch dist/windows-386/refengine.dll --as B --create --invite bob --size 9 --time 1s
  gke join lunch - --as W --user bob`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeFiles(libraryFiles),
	}
	places, requests := addSeatFlags(cmd), addRequestFlags(cmd)
	engines, asJSON := addEngineFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		place, err := places.seat(cmd, args[0], requests.rules)
		if err != nil {
			return err
		}
		request, err := requests.request()
		if err != nil {
			return err
		}
		request.Seed = *cmp.Or(requests.chosenSeed(cmd), new(rand.Uint32()))
		show := &gamePrinter{out: cmd.OutOrStdout(), asJSON: *asJSON}
		var player seat.Occupant
		if args[1] == personArgument {
			player, show.boards = seat.Person(cmd.InOrStdin(), cmd.ErrOrStderr()), true
		} else {
			engine, err := engines.player(args[1], request)
			if err != nil {
				return err
			}
			defer engine.Close()
			player = seat.Hosted(engine)
		}
		show.color, place.Watch = place.Color, show.progress
		place.Warn = warner(cmd)
		game, err := place.Play(cmd.Context(), player)
		if game.Result != "" {
			show.result(game)
		} else if game.Record != "" {
			cmd.PrintErrf("The game so far is saved in %s.\n", game.Record)
		}
		return cmp.Or(err, show.err)
	}
	return cmd
}

type seatFlags struct {
	seat.Seat
	server, as, size string
	komi             float64
}

func addSeatFlags(cmd *cobra.Command) *seatFlags {
	f, flags := new(seatFlags), cmd.Flags()
	flags.StringVar(&f.as, "as", "", "the side to play: B or W")
	flags.StringVar(&f.server, "server", defaultRoomsAddress(), "the server: unix:PATH or tcp:HOST:PORT")
	flags.StringVar(&f.User, "user", "", "your name on the server (default: your login name)")
	flags.BoolVar(&f.Create, "create", false, "create the room, unless you already have")
	flags.StringVar(&f.Invite, "invite", "", "give the other side to this `user`")
	flags.BoolVar(&f.Remove, "remove", false, "remove your room when the game is over")
	flags.StringVar(&f.size, "size", "", "board size, such as 9 or 9x13 (default: the room's, or 19)")
	flags.Float64Var(&f.komi, "komi", 0, "komi (default: the room's, or 6.5, or 7.5 with area scoring, or 0.5 with a handicap)")
	flags.IntVar(&f.Terms.Handicap, "handicap", 0, "Black's `stones` on the fixed points, from 2 (default: the room's, or none)")
	flags.DurationVar(&f.Reconnect, "reconnect", time.Minute, "how long to try to get back to a lost server")
	flags.StringVar(&f.Record, "sgf", "", "save the game in the file or folder at `path` (default: ROOM-B.sgf or ROOM-W.sgf)")
	cobra.CheckErr(cmd.MarkFlagRequired("as"))
	completeWords(cmd, "as", "B", "W")
	return f
}

func (f *seatFlags) seat(cmd *cobra.Command, room string, rules rulesFlag) (s seat.Seat, err error) {
	s = f.Seat
	s.Room, s.User = room, cmp.Or(s.User, peer.Self().Name())
	if s.Color, err = goban.ParseColor(f.as); err != nil {
		return s, usageErrorf("--as: %w", err)
	}
	if s.Server, err = gofs.ParseAddress(f.server); err != nil {
		return s, usageErrorf("--server: %w", err)
	}
	if cmd.Flags().Changed("size") {
		if s.Terms.Size, err = goban.ParseSize(f.size); err != nil {
			return s, usageErrorf("--size: %w", err)
		}
	}
	if cmd.Flags().Changed("komi") {
		if err := goban.ValidateKomi(f.komi); err != nil {
			return s, usageErrorf("--%w", err)
		}
		s.Terms.Komi = &f.komi
	}
	if h := s.Terms.Handicap; h < 0 || h == 1 {
		return s, usageErrorf("--handicap must be 0, or at least 2")
	}
	if cmd.Flags().Changed("rules") {
		s.Terms.Rules = &rules.rules
	}
	return s, nil
}

// A gamePrinter tells of a game as it goes.
type gamePrinter struct {
	out            io.Writer
	color          goban.Color
	asJSON, boards bool

	begun        bool
	steps, moves int // printed so far; steps include setup stones
	err          error
}

// print writes the fields as JSON, or else the text.
func (p *gamePrinter) print(fields map[string]any, format string, args ...any) {
	var err error
	if p.asJSON {
		err = printJSON(p.out, fields)
	} else {
		_, err = fmt.Fprintf(p.out, format+"\n", args...)
	}
	p.err = cmp.Or(p.err, err)
}

func (p *gamePrinter) progress(game seat.Game) {
	p.catchUp(game.Position)
	if !p.boards || p.asJSON {
		return
	}
	board, err := goban.NewBoard(game.Position)
	if p.err = cmp.Or(p.err, err); err != nil {
		return
	}
	taken := board.Prisoners()
	p.print(nil, "\n%vX %s has taken %d, O %s has taken %d.", p.diagram(board, game.Position), game.Black, taken.ByBlack, game.White, taken.ByWhite)
	if next := game.Position.Next(); next != p.color && game.Position.Passes() < 2 {
		p.print(nil, "Waiting for %v.", next)
	} else if game.Position.Passes() >= 2 {
		p.print(nil, "The result follows when both sides have counted.")
	}
}

// diagram points at the last move from the margins, which needs no color.
func (p *gamePrinter) diagram(board *goban.Board, position goban.Position) string {
	moves := position.Moves
	if len(moves) == 0 || moves[len(moves)-1].Kind == goban.Setup {
		return board.String()
	}
	last := moves[len(moves)-1]
	caption := fmt.Sprintf("Last move: %v %s\n", last.Color, position.Size.MoveName(last))
	if last.Kind != goban.Play {
		return board.String() + caption
	}
	lines := strings.SplitAfter(board.String(), "\n")
	row, column := &lines[1+last.Point.Y], 3+2*last.Point.X
	*row = (*row)[:column] + paint(p.out, inverse, (*row)[column:column+1]) + strings.TrimSuffix((*row)[column+1:], "\n") + " <\n"
	return strings.Join(lines, "") + strings.Repeat(" ", column) + "^\n" + caption
}

func (p *gamePrinter) catchUp(position goban.Position) {
	if !p.begun {
		p.begun = true
		p.print(map[string]any{"event": "seated", "color": p.color.Letter(), "size": position.Size.String(), "komi": position.Komi, "handicap": position.Handicap},
			"Playing %v on %s.", p.color, seat.Describe(position))
	}
	for ; p.steps < len(position.Moves); p.steps++ {
		if m := position.Moves[p.steps]; m.Kind != goban.Setup {
			p.moves++
			name := position.Size.MoveName(m)
			p.print(map[string]any{"event": "move", "move_number": p.moves, "color": m.Color.Letter(), "move": name},
				"%3d. %v %s", p.moves, m.Color, name)
		}
	}
}

func (p *gamePrinter) result(game seat.Game) {
	p.catchUp(game.Position)
	dead := game.Position.Size.Vertices(game.Dead)
	p.print(map[string]any{"event": "result", "result": game.Result, "dead": dead, "remark": game.Remark, "sgf": game.Record},
		"Result: %s. %s", paint(p.out, bold, game.Result), game.Remark)
	if game.Record != "" && !p.asJSON {
		p.print(nil, "Saved in %s.", game.Record)
	}
}
