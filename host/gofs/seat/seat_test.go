package seat_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"9fans.net/go/plan9"
	"9fans.net/go/plan9/client"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host/gofs"
	"github.com/gkekit/gkekit/host/gofs/seat"
)

// A club is a server, and the seats of its room "r": Alice makes it and plays
// Black on 5x5, and Bob is her guest.
type club struct {
	t          *testing.T
	ctx        context.Context
	alice, bob seat.Seat
	stop       func()
}

func newClub(t *testing.T) *club {
	t.Chdir(t.TempDir())
	address, err := gofs.ParseAddress("unix:socket")
	require.NoError(t, err)
	ctx, giveUp := context.WithTimeout(t.Context(), time.Minute)
	c := &club{t: t, ctx: ctx, stop: func() {}}
	t.Cleanup(giveUp)
	c.alice = seat.Seat{
		Server: address, Room: "r", User: "alice", Color: goban.Black, Create: true, Invite: "bob",
		Terms: seat.Settings{Size: goban.Square(5), Komi: new(0.5)},
	}
	c.bob = seat.Seat{Server: address, Room: "r", User: "bob", Color: goban.White}
	c.restart(gofs.Server{})
	return c
}

func (c *club) restart(server gofs.Server) {
	c.stop()
	listener, err := c.alice.Server.Listen()
	require.NoError(c.t, err)
	serving, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		assert.NoError(c.t, server.Serve(serving, listener))
	}()
	c.stop = func() { cancel(); <-done }
	c.t.Cleanup(c.stop)
}

// typing returns a person who types these lines and no more.
func typing(lines ...string) seat.Occupant {
	var input strings.Builder
	for _, line := range lines {
		input.WriteString(line + "\n")
	}
	return seat.Person(strings.NewReader(input.String()), io.Discard)
}

type outcome struct {
	seat.Game
	err error
}

func (c *club) play(s seat.Seat, player seat.Occupant) outcome {
	game, err := s.Play(c.ctx, player)
	return outcome{game, err}
}

// begin returns once the seat has seen so many moves, and lets it play on.
func (c *club) begin(s seat.Seat, player seat.Occupant, moves int) <-chan outcome {
	reached, ended := make(chan struct{}, 1), make(chan outcome, 1)
	s.Watch = func(g seat.Game) {
		if len(g.Position.Moves) == moves {
			reached <- struct{}{}
		}
	}
	go func() { ended <- c.play(s, player) }()
	select {
	case <-reached:
	case <-c.ctx.Done():
		require.FailNow(c.t, "the seat did not get there", "%v", (<-ended).err)
	}
	return ended
}

// files returns the server as a plain 9P client sees it.
func (c *club) files(user string) *client.Fsys {
	conn, err := client.Dial("unix", "socket")
	require.NoError(c.t, err)
	c.t.Cleanup(func() { conn.Close() })
	fs, err := conn.Attach(nil, user, "")
	require.NoError(c.t, err)
	return fs
}

func (c *club) write(user, file, text string) {
	fid, err := c.files(user).Open(file, plan9.OWRITE)
	require.NoError(c.t, err)
	_, err = fid.Write([]byte(text))
	require.NoError(c.t, err)
}

func (c *club) record(path string) *sgf.Node {
	file, err := sgf.ReadFile(path)
	require.NoError(c.t, err)
	require.Empty(c.t, file.Warnings)
	return file.Games[0]
}

func TestWholeGame(t *testing.T) {
	c := newClub(t)
	// Black walls off columns A and B, where White leaves a stone at A3.
	alice := c.begin(c.alice, typing("C1", "C2", "C3", "C4", "C5", "pass", "pass", "a3"), 0)
	bob := c.play(c.bob, typing("D1", "D2", "D3", "D4", "D5", "A3", "pass", ""))
	black := <-alice
	require.NoError(t, black.err)
	require.NoError(t, bob.err)
	assert.Equal(t, black.Position, bob.Position, "the guest takes the room's settings")
	assert.Equal(t, "?", black.Result)
	assert.Equal(t, "?", bob.Result, "Bob holds A3 to be alive")

	record := c.record("r-B.sgf")
	assert.Equal(t, 14, record.Moves())
	for name, want := range map[string]string{"PB": "alice", "PW": "bob", "SZ": "5", "KM": "0.5", "RE": "?"} {
		assert.Equal(t, want, record.Get(name))
	}
	assert.Regexp(t, `^The result is disputed: .*B\+5.5 Counted by alice. Dead stones: A3.`, record.Last().Get("C"))
	assert.Equal(t, record.Last().Get("C"), c.record("r-W.sgf").Last().Get("C"))

	fid, err := c.files("carol").Open("r/B", plan9.OREAD)
	require.NoError(t, err)
	moves, err := io.ReadAll(fid)
	require.NoError(t, err)
	assert.Equal(t, "C1\nC2\nC3\nC4\nC5\npass\npass\n", string(moves))
	fid, err = c.files("carol").Open("r/result", plan9.OREAD)
	require.NoError(t, err)
	results, err := io.ReadAll(fid)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"B+5.5 Counted by alice. Dead stones: A3.", "W+5.5 Counted by bob. Dead stones: none named.", ""},
		strings.Split(string(results), "\n"))
}

func TestRestart(t *testing.T) {
	c := newClub(t)
	alice := c.begin(c.alice, typing("C3"), 1)
	c.write("bob", "r/W", " d4\r\n")
	assert.ErrorContains(t, (<-alice).err, "input ended")
	assert.Equal(t, 2, c.record("r-B.sgf").Moves())

	ctx, interrupt := context.WithCancel(c.ctx)
	again := c.alice
	again.Watch = func(g seat.Game) {
		if len(g.Position.Moves) == 3 {
			interrupt()
		}
	}
	_, err := again.Play(ctx, typing("B2"))
	assert.ErrorIs(t, err, context.Canceled)

	c.write("bob", "r/W", "RESIGN")
	for range 2 {
		last := c.play(c.alice, typing())
		require.NoError(t, last.err)
		assert.Equal(t, []string{"B+R", "r-B.sgf"}, []string{last.Result, last.Record})
		assert.Equal(t, 3, c.record(last.Record).Moves())
	}
}

func TestIllegalMoveForfeits(t *testing.T) {
	for text, reason := range map[string]string{
		"C3": "on a stone", "Z9": "off the board", "I3": "not a vertex", "D4 D5": "not a vertex", "\n": "not a vertex",
		"\x1b[2J];)": "not a vertex",
	} {
		c := newClub(t)
		alice := c.begin(c.alice, typing("C3"), 1)
		c.write("bob", "r/W", text)
		for _, end := range []outcome{<-alice, c.play(c.bob, typing())} {
			require.ErrorIs(t, end.err, seat.ErrForfeit)
			assert.ErrorContains(t, end.err, reason)
			assert.NotContains(t, end.err.Error(), "\x1b")
			assert.Equal(t, "B+F", c.record(end.Record).Get("RE"))
		}
		c.stop()
	}
}

func TestKoIsChecked(t *testing.T) {
	c := newClub(t)
	alice := c.begin(c.alice, typing("A2", "B1", "B3", "E5", "C2"), 0)
	require.ErrorContains(t, c.play(c.bob, typing("C1", "C3", "D2", "B2", "B2")).err, "input ended", "his seat holds it back")
	c.write("bob", "r/W", "B2")
	assert.ErrorIs(t, (<-alice).err, goban.ErrKo)
}

func TestWhiteMovingFirstForfeits(t *testing.T) {
	c := newClub(t)
	c.play(c.alice, typing())
	c.write("bob", "r/W", "C3")
	end := c.play(c.alice, typing())
	assert.ErrorContains(t, end.err, "White moved first")
	assert.Equal(t, "B+F", end.Result)
}

func TestWhiteMovingWhileBlackThinksForfeits(t *testing.T) {
	c := newClub(t)
	keyboard, keys := io.Pipe()
	alice := c.begin(c.alice, seat.Person(keyboard, io.Discard), 0)
	c.write("bob", "r/W", "C3")
	_, err := io.WriteString(keys, "B2\nB3\n")
	require.NoError(t, err)
	end := <-alice
	assert.ErrorContains(t, end.err, "White moved first")
	assert.Equal(t, "B+F", end.Result)
}

func TestPersonIsAskedAgain(t *testing.T) {
	c := newClub(t)
	var prompts strings.Builder
	input := "\uFEFFwhat\r\n\r\nF1\r\n c3 \r\nC3\r\npass\r\nA1\r\nc3, C3"
	alice := c.begin(c.alice, seat.Person(strings.NewReader(input), &prompts), 0)
	require.NoError(t, c.play(c.bob, typing("pass", "")).err)
	end := <-alice
	require.NoError(t, end.err)
	assert.Equal(t, []goban.Point{{X: 2, Y: 2}}, end.Dead)
	for _, complaint := range []string{`"what" is not a vertex`, "F1 is off the board", "C3 is on a stone", "no stone at A1"} {
		assert.Contains(t, prompts.String(), complaint)
	}
}

func TestRefusals(t *testing.T) {
	c := newClub(t)
	assert.ErrorContains(t, c.play(c.bob, typing()).err, `there is no room "r"`)
	c.play(c.alice, typing())
	for want, edit := range map[string]func(*seat.Seat){
		"the room plays 5x5, komi 0.5, Japanese rules, not 9x9": func(s *seat.Seat) { s.Terms.Size = goban.Square(9) },
		"not 5x5, komi 0,":               func(s *seat.Seat) { s.Terms.Komi = new(0.0) },
		"komi 0.5, Chinese":              func(s *seat.Seat) { s.Terms.Rules = &goban.Chinese },
		"only bob writes W":              func(s *seat.Seat) { s.User = "carol" },
		"only alice writes B":            func(s *seat.Seat) { s.Color = goban.Black },
		"belongs to alice":               func(s *seat.Seat) { s.Create = true },
		"not the name of a room":         func(s *seat.Seat) { s.Room = "r/B" },
		"bad user name":                  func(s *seat.Seat) { s.User = "" },
		"must be Black's or White's":     func(s *seat.Seat) { s.Color = goban.Empty },
		"saving the game":                func(s *seat.Seat) { s.Record = filepath.Join("socket", "r.sgf") },
		"no server answers at unix:none": func(s *seat.Seat) { s.Server, _ = gofs.ParseAddress("unix:none") },
	} {
		s := c.bob
		edit(&s)
		assert.ErrorContains(t, c.play(s, typing()).err, want)
	}
}

func TestServerOfAnotherKind(t *testing.T) {
	c := newClub(t)
	var err error
	c.alice.Server, err = gofs.ParseAddress("unix:other")
	require.NoError(t, err)
	listener, err := c.alice.Server.Listen()
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); assert.NoError(t, err) {
			defer conn.Close()
			_, _ = io.WriteString(conn, "SSH-2.0\r\n")
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
	assert.ErrorContains(t, c.play(c.alice, typing()).err, `speaks something else, and began "SSH-"`)
}

func TestRoomMadeByHand(t *testing.T) {
	c := newClub(t)
	fs := c.files("bob")
	for room, terms := range map[string]string{"plain": "", "handicap": "(;SZ[9]HA[2]AB[cc][gg])", "chess": "1. e4", "vague": "(;KM[some])"} {
		_, err := fs.Create(room, plan9.OREAD, plan9.DMDIR)
		require.NoError(t, err)
		if terms != "" {
			fid, err := fs.Create(room+"/terms", plan9.OWRITE, 0)
			require.NoError(t, err)
			_, err = fid.Write([]byte(terms))
			require.NoError(t, err)
		}
	}
	for _, c.bob.Room = range []string{"chess", "vague"} {
		assert.ErrorContains(t, c.play(c.bob, typing()).err, "not those of a game of Go")
	}
	c.bob.Room = "handicap"
	assert.Equal(t, "B+R", c.play(c.bob, typing("resign")).Result, "White begins")
	c.bob.Room, c.bob.Color, c.bob.Terms.Rules = "plain", goban.Black, &goban.Chinese
	assert.Equal(t, "19x19, komi 7.5, Chinese rules", seat.Describe(c.play(c.bob, typing("resign")).Position))
}

func TestCreatorStoppedBeforeStatingTheTerms(t *testing.T) {
	c := newClub(t)
	_, err := c.files("alice").Create("r", plan9.OREAD, plan9.DMDIR)
	require.NoError(t, err)
	c.play(c.alice, typing("resign"))
	assert.Equal(t, goban.Square(5), c.play(c.bob, typing()).Position.Size)
}

func TestTermsStatedAfterTheGuestSatDown(t *testing.T) {
	c := newClub(t)
	fs := c.files("alice")
	_, err := fs.Create("r", plan9.OREAD, plan9.DMDIR)
	require.NoError(t, err)
	c.bob.User = "alice"
	c.alice.Invite = ""
	white := c.begin(c.bob, typing("resign"), 0)
	keyboard, keys := io.Pipe()
	early := c.bob
	early.Color = goban.Black
	black := c.begin(early, seat.Person(keyboard, io.Discard), 0)

	c.play(c.alice, typing())
	_, err = io.WriteString(keys, "Q16\n")
	require.NoError(t, err)
	require.ErrorContains(t, (<-black).err, "has since been set to 5x5")
	c.write("alice", "r/B", "C3")
	assert.ErrorContains(t, (<-white).err, "has since been set to 5x5")
	assert.Equal(t, goban.Square(5), c.play(c.bob, typing("resign")).Position.Size)
}

// A slowStarter lets something happen while it is prepared.
type slowStarter struct {
	seat.Occupant
	meanwhile func()
}

func (s slowStarter) Prepare(context.Context, goban.Position) error {
	s.meanwhile()
	return nil
}

func TestBothSeatsOfAUserCreateAtOnce(t *testing.T) {
	c := newClub(t)
	c.alice.Invite = ""
	white := c.alice
	white.Color = goban.White
	end := c.play(white, slowStarter{typing("resign"), func() { c.play(c.alice, typing()); c.write("alice", "r/B", "C3") }})
	require.NoError(t, end.err)
	assert.Equal(t, "B+R", end.Result)
}

func TestRoomOrServerGoes(t *testing.T) {
	c := newClub(t)
	alice := c.begin(c.alice, typing("C3"), 1)
	require.NoError(t, c.files("alice").Remove("r"))
	assert.ErrorContains(t, (<-alice).err, "removed before the game ended")

	alice = c.begin(c.alice, typing("B2"), 1)
	c.stop()
	end := <-alice
	assert.ErrorContains(t, end.err, "lost the connection")
	assert.Equal(t, "r-B-2.sgf", end.Record, "the first game's record is not replaced")
	assert.Equal(t, "cc", c.record("r-B.sgf").Last().Get("B"))
	assert.Equal(t, "bd", c.record("r-B-2.sgf").Last().Get("B"))
}

func TestRemoveAtTheEnd(t *testing.T) {
	c := newClub(t)
	c.alice.Remove = true
	c.play(c.alice, typing())
	bob := c.begin(c.bob, typing(), 0)
	require.NoError(t, c.play(c.alice, typing("resign")).err)
	assert.Equal(t, "W+R", (<-bob).Result)
	_, err := c.files("carol").Stat("r")
	assert.ErrorContains(t, err, "does not exist")
}

func TestStaleMoveOfATwinIsNotSent(t *testing.T) {
	c := newClub(t)
	keyboard, keys := io.Pipe()
	twin := c.begin(c.alice, seat.Person(keyboard, io.Discard), 0)
	c.write("alice", "r/B", "C3")
	c.write("bob", "r/W", "D4")
	_, err := io.WriteString(keys, "D4\n")
	require.NoError(t, err)
	assert.ErrorContains(t, (<-twin).err, "another client is playing Black")
}

func TestRecordHarmsNoOtherFile(t *testing.T) {
	c := newClub(t)
	c.alice.Room = `..\a:b`
	require.NoError(t, os.WriteFile(".._a_b-B.sgf", []byte("notes"), 0o600))
	assert.Equal(t, ".._a_b-B-2.sgf", c.play(c.alice, typing("resign")).Record)
	notes, err := os.ReadFile(".._a_b-B.sgf")
	require.NoError(t, err)
	assert.Equal(t, "notes", string(notes))
}

func TestRecordInAFolder(t *testing.T) {
	c := newClub(t)
	require.NoError(t, os.Mkdir("games", 0o700))
	c.alice.Record = "games/"
	assert.Equal(t, filepath.Join("games", "r-B.sgf"), c.play(c.alice, typing("resign")).Record)
}
