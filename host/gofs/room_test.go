package gofs

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"9fans.net/go/plan9"
	"9fans.net/go/plan9/client"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNewRoom(t *testing.T) {
	s := start(t, Server{})
	s.withRoom("alice")
	bob := s.attach("bob")
	assert.Equal(t, []string{"r"}, bob.list("/"))
	assert.Equal(t, []string{"B", "W"}, bob.list("r"))
	paths := map[uint64]bool{}
	for name, mode := range map[string]plan9.Perm{"r": plan9.DMDIR | 0o755, "r/B": 0o464, "r/W": 0o464} {
		dir, err := bob.Stat(name)
		require.NoError(t, err)
		assert.Equal(t, []any{mode, "alice", "alice"}, []any{dir.Mode, dir.Uid, dir.Gid}, name)
		paths[dir.Qid.Path] = true
	}
	assert.Len(t, paths, 3)
	assert.EqualError(t, bob.mkdir("r"), "file already exists")
}

func TestOnlyRoomsAreMade(t *testing.T) {
	s := start(t, Server{})
	alice := s.withRoom("alice")
	for _, name := range []string{"file", "r/file", "r/B"} {
		_, err := alice.Create(name, plan9.OWRITE, 0o666)
		assert.Error(t, err, name)
	}
	for _, name := range []string{"r/sub", "r/terms", "", ".", "..", "a\x1b[2J", "\xff", strings.Repeat("x", maxName+1)} {
		assert.Error(t, alice.mkdir(name), "%q", name)
	}
	require.NoError(t, alice.mkdir("碁 club"))
	assert.Equal(t, []string{"r", "碁 club"}, alice.list("/"))
	assert.Equal(t, []string{"B", "W"}, alice.list("r"))
	_, err := s.tryAttach("")
	assert.ErrorContains(t, err, "bad user name")
}

func TestWalk(t *testing.T) {
	s := start(t, Server{})
	alice := s.withRoom("alice")
	for path, want := range map[string]string{"..": "/", "r/..": "/", "r/../../r/W": "W"} {
		dir, err := alice.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, want, dir.Name)
	}
	for _, path := range []string{"x", "r/x", "r/B/x", "r/B/..", "r/terms"} {
		_, err := alice.Stat(path)
		assert.Error(t, err, path)
	}
	w := s.wire()
	partial := w.ok(plan9.Fcall{Type: plan9.Twalk, Fid: rootFid, Newfid: rootFid, Wname: []string{"r", "x"}})
	assert.Len(t, partial.Wqid, 1)
	w.ok(plan9.Fcall{Type: plan9.Twalk, Fid: rootFid, Newfid: rootFid, Wname: []string{"r", "B"}}) // it had not moved
}

func TestLongListing(t *testing.T) {
	alice := start(t, Server{}).attach("alice")
	var want []string
	for i := range 200 {
		want = append(want, fmt.Sprintf("room%03d", i))
		require.NoError(t, alice.mkdir(want[i]))
	}
	root := alice.open("/", plan9.OREAD)
	first, err := root.Dirread()
	require.NoError(t, err)
	require.Less(t, len(first), len(want))
	require.NoError(t, alice.Remove(want[0]))
	rest, err := root.Dirreadall()
	require.NoError(t, err)
	assert.Equal(t, want[len(first)], rest[0].Name, "a removal must not shift the listing")
	assert.Equal(t, want[1:], alice.list("/"))
	_, err = alice.open("/", plan9.OREAD).Read(make([]byte, 10))
	assert.ErrorContains(t, err, "too short")
}

func TestInvitation(t *testing.T) {
	s := start(t, Server{})
	alice, bob, carol := s.withRoom("alice"), s.attach("bob"), s.attach("carol")
	early := alice.open("r/W", plan9.OWRITE)
	assert.ErrorContains(t, bob.write("r/W", "x"), "only alice writes W")
	assert.ErrorContains(t, bob.invite("r/W", "bob"), "only alice")

	require.NoError(t, alice.invite("r/W", "bbo"))
	require.NoError(t, alice.invite("r/W", "bob"), "a slip can be fixed")
	_, err := early.Write([]byte("x"))
	assert.ErrorContains(t, err, "only bob writes W")
	assert.ErrorContains(t, alice.write("r/W", "x"), "only bob writes W")
	assert.ErrorContains(t, carol.write("r/W", "x"), "only bob writes W")
	assert.ErrorContains(t, bob.write("r/B", "x"), "only alice writes B")
	assert.ErrorContains(t, bob.invite("r/W", "carol"), "only alice")

	require.NoError(t, bob.write("r/W", "e4"))
	assert.Equal(t, "e4", read(carol.open("r/W", plan9.OREAD)))
	assert.ErrorContains(t, alice.invite("r/W", "alice"), "bob has begun")
	assert.NoError(t, alice.invite("r/W", "bob"), "as a restarted client will")
}

func TestOnlyTheGroupChanges(t *testing.T) {
	alice := start(t, Server{}).withRoom("alice")
	alice.play("D4")
	before, err := alice.Stat("r/B")
	require.NoError(t, err)
	for _, edit := range []func(*plan9.Dir){
		func(d *plan9.Dir) { d.Mode = 0o666 },
		func(d *plan9.Dir) { d.Length = 1 },
		func(d *plan9.Dir) { d.Length, d.Mode = 0, 0o666 },
		func(d *plan9.Dir) { d.Uid = "bob" },
		func(d *plan9.Dir) { d.Name, d.Gid = "X", "bob" },
		func(d *plan9.Dir) { d.Gid = "a/b" },
	} {
		assert.Error(t, alice.change("r/B", edit))
	}
	assert.NoError(t, alice.change("r/B", func(d *plan9.Dir) { d.Length, d.Mtime = 0, 1 }), "as a shell's > sends it")
	assert.Error(t, alice.invite("r", "bob"))
	assert.Error(t, alice.invite("/", "bob"))
	for _, mode := range []uint8{plan9.OEXEC, plan9.OREAD | plan9.ORCLOSE} {
		_, err := alice.Open("r/B", mode)
		assert.ErrorContains(t, err, "permission denied")
	}
	after, err := alice.Stat("r/B")
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestTurns(t *testing.T) {
	for _, files := range [][2]string{{"r/B", "r/W"}, {"r/W", "r/B"}} {
		alice := start(t, Server{}).withRoom("alice")
		for i := range 4 {
			require.NoError(t, alice.write(files[i%2], "move"))
			require.NoError(t, alice.write(files[1-i%2], ""), "an empty write is no move")
			assert.ErrorContains(t, alice.write(files[i%2], "again"), "not your turn")
		}
		dir, err := alice.Stat(files[0])
		require.NoError(t, err)
		assert.EqualValues(t, 2, dir.Qid.Vers)
		assert.EqualValues(t, 8, dir.Length)
	}
}

func TestReadWaitsForAMove(t *testing.T) {
	s := start(t, Server{})
	alice := s.withRoom("alice")
	readers := []wire{s.reader(), s.reader(), s.reader()}
	offset := 0
	for _, move := range []string{"D4", "\x00any\nbytes\xff"} {
		for _, w := range readers {
			w.block(1, offset)
		}
		alice.play(move, "answer")
		for _, w := range readers {
			assert.Equal(t, move, string(w.receive().Data))
		}
		offset += len(move)
	}
}

func TestLateReaderGetsOneMoveARead(t *testing.T) {
	s := start(t, Server{})
	s.withRoom("alice").play("first", "-", "second", "-", "third")
	fid := s.attach("carol").open("r/B", plan9.OREAD)
	assert.Equal(t, "first", read(fid))
	short := make([]byte, 4)
	_, err := fid.Read(short)
	require.NoError(t, err)
	assert.Equal(t, []string{"seco", "nd", "third"}, []string{string(short), read(fid), read(fid)})
}

func TestFileOpenBothWays(t *testing.T) {
	alice := start(t, Server{}).withRoom("alice")
	alice.play("first", "-")
	fid := alice.open("r/B", plan9.ORDWR)
	_, err := fid.Write([]byte("xy"))
	require.NoError(t, err)
	assert.Equal(t, []string{"first", "xy"}, []string{read(fid), read(fid)})
}

func TestRacingWriters(t *testing.T) {
	s := start(t, Server{})
	alice := s.withRoom("alice")
	var writers []*client.Fid
	for range 8 {
		writers = append(writers, s.attach("alice").open("r/B", plan9.OWRITE))
	}
	watcher := s.attach("carol").open("r/B", plan9.OREAD)
	for round := range 50 {
		var race sync.WaitGroup
		var winners atomic.Int32
		var winner atomic.Value
		for i, fid := range writers {
			race.Go(func() {
				move := fmt.Sprint(round, "-", i)
				if _, err := fid.Write([]byte(move)); err == nil {
					winners.Add(1)
					winner.Store(move)
				} else {
					assert.ErrorContains(t, err, "not your turn")
				}
			})
		}
		race.Wait()
		require.EqualValues(t, 1, winners.Load())
		require.Equal(t, winner.Load(), read(watcher))
		require.NoError(t, alice.write("r/W", "-"))
	}
}

func TestRemoval(t *testing.T) {
	s := start(t, Server{})
	alice, bob := s.withRoom("alice"), s.attach("bob")
	require.NoError(t, alice.invite("r/W", "bob"))
	alice.play("D4")
	assert.ErrorContains(t, bob.Remove("r"), "only alice")
	assert.ErrorContains(t, alice.Remove("r/B"), "only a whole room")
	assert.ErrorContains(t, alice.Remove("/"), "only a whole room")

	blocked, slow, writer := s.reader(), bob.open("r/B", plan9.OREAD), bob.open("r/W", plan9.OWRITE)
	blocked.block(1, 2)
	stale := alice.open("r", plan9.OREAD)
	require.NoError(t, alice.Remove("r"))
	reply := blocked.receive()
	assert.EqualValues(t, plan9.Rread, reply.Type)
	assert.Empty(t, reply.Data)
	assert.Equal(t, []string{"D4", "EOF"}, []string{read(slow), read(slow)})
	_, err := writer.Write([]byte("Q16"))
	assert.ErrorContains(t, err, "removed")
	assert.Empty(t, bob.list("/"))

	require.NoError(t, bob.mkdir("r"))
	assert.ErrorContains(t, stale.Remove(), "removed")
	assert.Equal(t, []string{"r"}, bob.list("/"), "the old room's creator has no hold on the new one")
}

func TestTerms(t *testing.T) {
	s := start(t, Server{})
	alice, bob := s.withRoom("alice"), s.attach("bob")
	_, err := bob.Create("r/terms", plan9.OWRITE, 0o444)
	assert.ErrorContains(t, err, "only alice")
	fid, err := alice.Create("r/terms", plan9.OWRITE, 0o444)
	require.NoError(t, err)
	assert.Equal(t, []string{"B", "W"}, bob.list("r"))
	_, err = fid.Write([]byte("chess"))
	require.NoError(t, err)
	_, err = fid.Write([]byte("draughts"))
	assert.ErrorContains(t, err, "written once")
	assert.Equal(t, []string{"B", "W", "terms"}, bob.list("r"))
	text, err := io.ReadAll(bob.open("r/terms", plan9.OREAD))
	require.NoError(t, err)
	assert.Equal(t, "chess", string(text))

	require.NoError(t, alice.mkdir("begun"))
	require.NoError(t, alice.write("begun/B", "D4"))
	_, err = alice.Create("begun/terms", plan9.OWRITE, 0o444)
	assert.ErrorContains(t, err, "before the first move")
}

func TestLimitsOfRooms(t *testing.T) {
	alice := start(t, Server{MaxRooms: 1, MaxGame: MaxMove + 2}).withRoom("alice")
	assert.EqualError(t, alice.mkdir("second"), "too many rooms: the limit is 1")
	for _, size := range []int{MaxMove + 1, 1 << 20} {
		assert.EqualError(t, alice.write("r/B", strings.Repeat("x", size)), "move too large: the limit is 2048 bytes")
	}
	longest := strings.Repeat("y", MaxMove)
	alice.play(longest)
	assert.Equal(t, longest, read(alice.open("r/B", plan9.OREAD)))
	assert.EqualError(t, alice.write("r/W", "123"), "game too large: the limit is 2050 bytes")
	assert.NoError(t, alice.write("r/W", "12"))
	require.NoError(t, alice.Remove("r"))
	assert.NoError(t, alice.mkdir("second"))
}

func TestOnlyTheLastRemovedRoomsKeepTheirMoves(t *testing.T) {
	alice := start(t, Server{MaxRooms: 2}).attach("alice")
	var reads []func() string
	for _, move := range []string{"A1", "B2", "C3"} {
		require.NoError(t, alice.mkdir("r"))
		alice.play(move)
		held := alice.open("r/B", plan9.OREAD)
		reads = append(reads, func() string { return read(held) })
		require.NoError(t, alice.Remove("r"))
	}
	assert.Equal(t, []string{"the room has been removed", "B2", "C3"}, []string{reads[0](), reads[1](), reads[2]()})
}

func TestResultEndsTheGame(t *testing.T) {
	s := start(t, Server{})
	alice, bob, carol := s.withRoom("alice"), s.attach("bob"), s.attach("carol")
	require.NoError(t, alice.invite("r/W", "bob"))
	alice.play("D4")
	blocked, slow, result := s.reader(), carol.open("r/B", plan9.OREAD), s.wire()
	blocked.block(1, 2)
	result.ok(plan9.Fcall{Type: plan9.Twalk, Fid: rootFid, Newfid: fileFid, Wname: []string{"r", ResultFile}})
	result.ok(plan9.Fcall{Type: plan9.Topen, Fid: fileFid})
	result.block(1, 0)
	assert.ErrorContains(t, carol.write("r/result", "W+R"), "only the players")

	require.NoError(t, bob.write("r/result", "B+R\n"))
	assert.Equal(t, "B+R\n", string(result.receive().Data))
	assert.Equal(t, &plan9.Fcall{Type: plan9.Rread, Tag: 1, Data: []byte{}}, blocked.receive())
	assert.Equal(t, []string{"D4", "EOF"}, []string{read(slow), read(slow)})
	assert.EqualError(t, bob.write("r/W", "Q16"), "the game is over")
	assert.EqualError(t, alice.invite("r/B", "carol"), "the game is over")
	assert.Equal(t, []string{"B", "W", "result"}, carol.list("r"))

	require.NoError(t, bob.write("r/result", "B+R\n"), "as a restarted client will")
	assert.ErrorContains(t, bob.write("r/result", "W+R\n"), "once")
	require.NoError(t, alice.write("r/result", "B+T\n"))
	text, err := io.ReadAll(carol.open("r/result", plan9.OREAD))
	require.NoError(t, err)
	assert.Equal(t, "B+R\nB+T\n", string(text))
}

func TestPlayersFile(t *testing.T) {
	s := start(t, Server{})
	alice, bob := s.withRoom("alice"), s.attach("bob")
	assert.ErrorContains(t, bob.write("r/players", "W bob"), "only alice")
	for _, line := range []string{"bob", "W", "terms bob", "B bob\nW bob"} {
		assert.ErrorContains(t, alice.write("r/players", line), "bad ", line)
	}
	require.NoError(t, alice.write("r/players", "w  bob\r\n"))
	assert.Equal(t, "B alice\nW bob\n", read(bob.open("r/players", plan9.OREAD)))
	require.NoError(t, bob.write("r/W", "D4"))
	assert.ErrorContains(t, alice.write("r/players", "W carol"), "bob has begun")
}
