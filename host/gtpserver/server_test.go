package gtpserver_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

func TestEveryReplyRepeatsTheID(t *testing.T) {
	input := "\ufeff1 protocol_version\r\n\n# note\n2 bogus\n3 play\n4\n5 komi " + strings.Repeat("1", gtp.MaxLine) + "\n6 quit\n7 name\n"
	assert.Equal(t, "=1 2\n\n?2 unknown command\n\n?3 syntax error: want play COLOR VERTEX\n\n?4 unknown command\n\n"+
		"?5 "+gtp.ErrTooLong.Error()+"\n\n=6 \n\n", talk(t, fullEngine(), input))
}

func TestTheLastCommandNeedsNoLineEnd(t *testing.T) {
	assert.Equal(t, "= A19\n\n", talk(t, fullEngine(), "genmove b"))
}

func TestNameAndVersion(t *testing.T) {
	config := fullEngine()
	assert.Equal(t, "= Stub\n\n= 7.0\n\n", talk(t, config, "name\nversion"))
	config.Name, config.Version = "Leela\n\nZero", "0.17"
	assert.Equal(t, "= Leela Zero\n\n= 0.17\n\n", talk(t, config, "name\nversion"))
}

func TestOnlyWhatTheEngineCanDoIsListed(t *testing.T) {
	bare, full := start(t, over(optimist)), start(t, fullEngine())
	for _, name := range strings.Fields(`protocol_version name version known_command list_commands quit boardsize
		clear_board komi play genmove fixed_handicap place_free_handicap set_free_handicap undo time_settings
		time_left kgs-time_settings loadsgf reg_genmove showboard`) {
		assert.Contains(t, strings.Fields(bare.ask("list_commands")), name)
	}
	for _, name := range strings.Fields(`final_score final_status_list lz-analyze lz-genmove_analyze kata-analyze
		kata-genmove_analyze kgs-genmove_cleanup restricted_genmove gke-territory rectangular_boardsize`) {
		assert.NotContains(t, bare.ask("list_commands"), name)
		bare.expect("known_command " + name + " -> false\n" + name + " -> ? unknown command")
		full.expect("known_command " + name + " -> true")
	}
}

func TestPlaying(t *testing.T) {
	start(t, fullEngine()).expect(`
		boardsize 20 -> ? unacceptable size
		boardsize 1 -> ? unacceptable size
		boardsize nine -> ? syntax error: "nine"...
		komi NaN -> ? syntax error...
		komi 1e9 -> ? komi must be from -1000 to 1000, not 1e+09
		boardsize 9 9 9 -> ? syntax error...
		boardsize 9 7
		play b a8 -> ? illegal move
		boardsize 9
		undo -> ? cannot undo
		PLAY black j9
		play W J9 -> ? illegal move
		play w I9 -> ? syntax error: "I9" is not a vertex...
		play w K1 -> ? illegal move
		play red A1 -> ? syntax error...
		play w resign -> ? illegal move
		play White PASS
		reg_genmove b -> A9
		genmove B -> A9
		genmove b -> B9
		undo
		genmove w -> B9
		rectangular_boardsize 3 2
		komi -0.5
		play w a1
		play b a2
		play b b1
		play w a1 -> ? illegal move
		showboard -> A B C| 2 X . . 2| 1 . X . 1|   A B C|White to move. Komi -0.5. Black (X) has captured 1, White (O) 0.
		undo
		showboard -> A B C| 2 X . . 2| 1 O . . 1|   A B C|Black to move. Komi -0.5. Black (X) has captured 0, White (O) 0.`)
}

func TestResigningIsNotAMove(t *testing.T) {
	start(t, over(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
		return gkeabi.Report{Move: goban.Move{Kind: goban.Resign}}, nil
	})).expect("genmove b -> resign\nundo -> ? cannot undo")
}

func TestAMoveAgainstSuperkoIsNotPlayed(t *testing.T) {
	s := start(t, over(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
		return gkeabi.Report{Move: goban.Move{Kind: goban.Play, Point: goban.Point{X: 1, Y: 4}}}, nil
	}))
	s.expect(`
		boardsize 5
		play b a2
		play w b2
		play b b1
		play w c1
		play w a1
		play b pass
		play w pass
		reg_genmove b -> B1
		kgs-rules chinese
		genmove b -> pass`)
}

func TestGamesDifferUnlessSeeded(t *testing.T) {
	config, requests := spy()
	talk(t, config, "genmove b\nclear_board\ngenmove b\nset_random_seed 5\nclear_board\ngenmove b")
	assert.NotEqual(t, (<-requests).Seed, (<-requests).Seed)
	assert.EqualValues(t, 5, (<-requests).Seed)
}

func TestHandicap(t *testing.T) {
	config, requests := spy()
	s := start(t, config)
	s.expect(`
		fixed_handicap 10 -> ? invalid number of stones
		fixed_handicap 3 -> D4 Q16 D16
		fixed_handicap 2 -> ? board not empty
		undo -> ? cannot undo
		boardsize 9
		set_free_handicap A1 -> ? bad vertex list
		set_free_handicap A1 a1 -> ? bad vertex list
		set_free_handicap A1 pass -> ? bad vertex list
		place_free_handicap 81 -> ? invalid number of stones
		set_free_handicap A9 b9
		genmove w -> C9`)
	assert.Equal(t, 2, (<-requests).Position.Handicap)

	for size, n := range map[int]int{2: 3, 5: 2, 8: 6, 19: 360} {
		s.ask(fmt.Sprint("boardsize ", size))
		stones := s.ask(fmt.Sprint("place_free_handicap ", n))
		assert.Len(t, strings.Fields(stones), n)
		s.expect("clear_board\nset_free_handicap " + stones)
	}
}

func TestFinalScoreAgreesWithFinalStatusList(t *testing.T) {
	asked := 0
	start(t, over(func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		board, err := goban.NewBoard(job.Position)
		var dead []goban.Point
		if asked++; asked == 1 { // it would change its mind
			dead = []goban.Point{{X: 0, Y: 4}, {X: 1, Y: 4}}
		}
		return gkeabi.Report{Score: new(-99.0), Status: gkeabi.StatusMap(board, dead)}, err
	}, gkeabi.FeatureDeadStones)).expect(`
		boardsize 5
		play b c3
		play w a1
		play b e5
		play w b1
		final_status_list dead -> A1 B1
		final_status_list ALIVE -> E5|C3
		final_status_list seki
		final_status_list odd -> ? syntax error...
		final_score -> B+18.5
		play b pass
		final_score -> W+6.5`)
}

func TestLoadSGF(t *testing.T) {
	config, requests := spy()
	config.Rules = goban.Chinese
	s, dir := start(t, config), t.TempDir()
	write := func(name, record string) string {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, []byte(record), 0o600))
		return path
	}
	path := write("my  game 2", "(;SZ[9]KM[0.5]AB[ee];W[aa];B[ba];W[ca])")
	for args, want := range map[string]int{path: 4, path + " 2": 2, `"` + path + `" 1`: 1, path + " 99": 4} {
		s.expect("loadsgf " + args + "\nreg_genmove b -> ...")
		position := (<-requests).Position
		assert.Len(t, position.Moves, want, args)
		assert.Equal(t, []any{goban.Square(9), 0.5, goban.Chinese}, []any{position.Size, position.Komi, position.Rules})
	}
	s.expect("loadsgf " + path + " 2\nundo\nundo -> ? cannot undo")
	assert.Contains(t, s.ask("loadsgf "+filepath.Join(dir, "absent")), "? cannot load file: open ")
	assert.Contains(t, s.ask("loadsgf "+write("big", "(;SZ[21])")), "cannot play on 21x21: its boards have 2 to 19 lines")
	assert.Contains(t, s.ask("loadsgf "+write("bad", "(;B[aa];W[aa];B[])")+" 3"), "A19")
	s.expect("play w e5 -> ? illegal move") // the failures have left the game alone

	assert.Regexp(t, "(?s)taking game 2.*stopping after move 1", s.ask("loadsgf "+write("cut", "(;GM[2])(;SZ[9];B[aa];W[aa])")))
	s.expect("play w a9 -> ? illegal move")

	s.expect("loadsgf " + write("damaged", "(;SZ[9];RU[Japanese]C[oops;B[aa])") + " -> warning: line 1, column 22: the value of C ends in what looks like a move...")
	s.expect("reg_genmove b -> A9")
	assert.Equal(t, goban.Japanese, (<-requests).Position.Rules)
}

func TestGoGuiCommands(t *testing.T) {
	start(t, fullEngine()).expect(`
		gogui-analyze_commands -> gfx/Territory/gke-territory|gfx/Ownership/gke-ownership|gfx/Best Moves/gke-best_moves|gfx/Explanation/gke-explanation|param/Options/gke-options
		boardsize 2
		play b a1
		gke-territory -> BLACK A2 B2 B1|WHITE |MARK |TEXT W+3.5 (Black: 3 territory + 0 prisoners = 3; White: 0 territory + 0 prisoners + 6.5 komi = 6.5)
		gke-ownership -> INFLUENCE A2 0.50 B2 0.50 A1 0.50 B1 0.50|TEXT B+4
		gke-best_moves -> LABEL A2 1 B2 2|TEXT A2 (B+4), B2 (B+4)
		gke-explanation -> LABEL A2 a_'b|TEXT One.|TEXT Two.`)
}

func TestGoGuiCanInterruptAMove(t *testing.T) {
	thinking := make(chan struct{})
	s := start(t, over(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		close(thinking)
		<-ctx.Done()
		return optimist(ctx, job)
	}))
	s.send("genmove b")
	<-thinking
	assert.Equal(t, "A19", s.ask("# interrupt"))
}

func TestAFailureIsOneReply(t *testing.T) {
	out := talk(t, over(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
		return gkeabi.Report{}, errors.New("first\n\n\nsecond")
	}), "1 genmove b\n2 name")
	assert.Regexp(t, "^\\?1 .*first\nsecond\n\n=2 Stub\n\n$", out)
}

// FuzzServe checks that any input gets one well-formed reply a command.
func FuzzServe(f *testing.F) {
	f.Add("1 boardsize 3\nplace_free_handicap 8\ngenmove w\nundo\nkomi 1\nfinal_score\nfinal_status_list alive\nshowboard")
	f.Add("kgs-time_settings byoyomi 1 2 3\ntime_left b -1 2\nkata-genmove_analyze b 1 ownership true\n2 lz-analyze 1\n\ngke-territory")
	f.Add("rectangular_boardsize 2 5\nset_free_handicap a1 b2\nkgs-rules nz\nplay w a2\ngke-explanation\nreg_genmove b")
	f.Fuzz(func(t *testing.T, input string) {
		if strings.Contains(strings.ToLower(strings.Map(dropControl, input)), "loadsgf") {
			return // it would open files of this machine
		}
		replies := gtp.NewReader(strings.NewReader(talk(t, fullEngine(), input)))
		lines := gtp.NewReader(strings.NewReader(input))
		for line, err := lines.ReadLine(); err == nil; line, err = lines.ReadLine() {
			if command, ok := gtp.ParseCommand(line); ok {
				reply, err := replies.ReadReply(nil)
				require.NoError(t, err)
				require.Equal(t, command.ID, reply.ID)
				if strings.EqualFold(command.Name, "quit") && !reply.Failed {
					break
				}
			}
		}
		_, err := replies.ReadLine()
		require.Error(t, err, "there is more output than replies")
	})
}

func dropControl(r rune) rune {
	if r < ' ' || r == 0x7f {
		return -1
	}
	return r
}

func TestSuggestionsAreNeverResignations(t *testing.T) {
	resign := goban.Move{Kind: goban.Resign}
	listing := func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		report, err := optimist(ctx, job)
		if report.Move = resign; !job.Restriction.IsZero() {
			report.BestMoves = report.BestMoves[1:]
		}
		return report, err
	}
	start(t, over(listing, gkeabi.FeatureBestMoves, gkeabi.FeatureRestriction)).expect(`
		reg_genmove w -> A19
		restricted_genmove w C19 B19 -> B19
		genmove w -> resign`)

	silent := func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		if job.Kind == gkeabi.KindAnalyze && job.Position.Next() == goban.Black {
			return gkeabi.Report{Move: goban.Black.Play(goban.Point{X: 3, Y: 3})}, nil
		}
		return gkeabi.Report{Move: resign}, nil
	}
	start(t, over(silent, gkeabi.FeatureRestriction)).expect(`
		reg_genmove b -> D16
		reg_genmove w -> pass
		restricted_genmove w C3 D4 -> C3`)
}

func TestSuggestionsComeFromAnalysisUntilBothPass(t *testing.T) {
	config, requests := spy()
	config.Analyze = true
	talk(t, config, "reg_genmove b\nplay b pass\nplay w pass\nreg_genmove b\n")
	require.Len(t, requests, 2)
	assert.Equal(t, []gkeabi.Kind{gkeabi.KindAnalyze, gkeabi.KindMove}, []gkeabi.Kind{(<-requests).Kind, (<-requests).Kind})
}
