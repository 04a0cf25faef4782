//go:build linux

package rooms

import (
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"9fans.net/go/plan9"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

const (
	crowd         = 500 // rooms
	relayArgument = "relay"
)

// An end is one player's connection: the opponent's moves in, and its own out.
type end struct {
	io.Reader
	io.Writer
}

// furnish makes the rooms, each with two players on connections of their own.
func furnish(s server) (rooms [][2]end) {
	for i := range crowd {
		name := fmt.Sprint("room", i)
		alice, bob := s.attach("alice"), s.attach("bob")
		_, err := alice.Create(name, plan9.OREAD, plan9.DMDIR|0o755)
		require.NoError(s.t, err)
		var change plan9.Dir
		change.Null()
		change.Gid = "bob"
		require.NoError(s.t, alice.Wstat(name+"/W", &change))
		rooms = append(rooms, [2]end{
			{s.open(alice, name+"/W", plan9.OREAD), s.open(alice, name+"/B", plan9.OWRITE)},
			{s.open(bob, name+"/B", plan9.OREAD), s.open(bob, name+"/W", plan9.OWRITE)},
		})
	}
	return rooms
}

// playAll plays all rooms at once, and fails if any read gives other than the
// next move of its room. It returns the delays from write to read, sorted.
func playAll(t testing.TB, rooms [][2]end, moves int, think time.Duration) []time.Duration {
	epoch := time.Now()
	written, delays := make([]time.Duration, len(rooms)*moves), make([]time.Duration, len(rooms)*moves)
	var players errgroup.Group
	for room, ends := range rooms {
		for side, e := range ends {
			players.Go(func() error {
				time.Sleep(think * time.Duration(room) / time.Duration(len(rooms))) // out of step
				buf := make([]byte, 64)
				for number := range moves {
					move, slot := fmt.Sprintln(room, number), room*moves+number
					if number%2 == side {
						time.Sleep(think)
						written[slot] = time.Since(epoch)
						if _, err := io.WriteString(e, move); err != nil {
							return err
						}
						continue
					}
					n, err := e.Read(buf)
					delays[slot] = time.Since(epoch)
					if err != nil || string(buf[:n]) != move {
						t.Errorf("want %q, read %q, error %v", move, buf[:n], err)
						return err
					}
				}
				return nil
			})
		}
	}
	require.NoError(t, players.Wait())
	for slot := range delays {
		delays[slot] -= written[slot]
	}
	slices.Sort(delays)
	return delays
}

func TestManyRoomsAtOnce(t *testing.T) {
	s := serve(t, "tcp:127.0.0.1:0")
	playAll(t, furnish(s), 20, 0)
	s.stop()
}

// BenchmarkRooms sets gke serve beside the least that any server could do: a
// relay that copies bytes between pairs of sockets, and keeps nothing.
func BenchmarkRooms(b *testing.B) {
	for _, pace := range []struct {
		name  string
		think time.Duration
	}{{"flat-out", 0}, {"think-100ms", 100 * time.Millisecond}} {
		b.Run(pace.name+"/gofs", func(b *testing.B) {
			s := serve(b, "tcp:127.0.0.1:0")
			measure(b, s, furnish(s), pace.think)
		})
		b.Run(pace.name+"/gofs-on-disk", func(b *testing.B) {
			s := serve(b, "tcp:127.0.0.1:0", "--dir", b.TempDir())
			measure(b, s, furnish(s), pace.think)
		})
		b.Run(pace.name+"/relay", func(b *testing.B) {
			s := listening(start(b, "", "", os.Args[0], relayArgument))
			var rooms [][2]end
			for range crowd {
				black, white := s.dial(), s.dial()
				rooms = append(rooms, [2]end{{black, black}, {white, white}})
			}
			measure(b, s, rooms, pace.think)
		})
	}
}

func measure(b *testing.B, s server, rooms [][2]end, think time.Duration) {
	const moves = 200
	var delays []time.Duration
	for b.Loop() {
		delays = playAll(b, rooms, moves, think)
	}
	total := float64(b.N * len(delays))
	b.ReportMetric(total/b.Elapsed().Seconds(), "moves/s")
	b.ReportMetric(delays[len(delays)/2].Seconds()*1e3, "ms-median")
	b.ReportMetric(delays[len(delays)*99/100].Seconds()*1e3, "ms-p99")

	reportMemory(b, s)

	require.NoError(b, s.Process.Kill())
	s.finish()
	b.ReportMetric((s.ProcessState.UserTime()+s.ProcessState.SystemTime()).Seconds()*1e6/total, "server-µs/move")
}

func reportMemory(b *testing.B, s server) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	require.NoError(b, err)
	peak, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(b, err)
	b.ReportMetric(peak/1024, "server-MiB")
}

// BenchmarkBlockedReads has ten connections ask for 4000 blocked reads each.
func BenchmarkBlockedReads(b *testing.B) {
	s := serve(b, "tcp:127.0.0.1:0")
	_, err := s.attach("alice").Create("r", plan9.OREAD, plan9.DMDIR)
	require.NoError(b, err)
	requests := []plan9.Fcall{
		{Type: plan9.Tversion, Msize: 4096, Version: "9P2000"},
		{Type: plan9.Tattach, Afid: plan9.NOFID, Uname: "bob"},
		{Type: plan9.Twalk, Wname: []string{"r", "B"}},
		{Type: plan9.Topen},
	}
	for tag := range uint16(4000) {
		requests = append(requests, plan9.Fcall{Type: plan9.Tread, Tag: tag + 1, Count: 4000})
	}
	requests = append(requests, plan9.Fcall{Type: plan9.Tstat})
	for b.Loop() {
		for range 10 {
			conn := s.dial()
			go func() {
				for i := range requests {
					_ = plan9.WriteFcall(conn, &requests[i]) // the reader below tells
				}
			}()
			for reply := new(plan9.Fcall); reply.Type != plan9.Rstat; {
				reply, err = plan9.ReadFcall(conn)
				require.NoError(b, err)
			}
		}
	}
	reportMemory(b, s)
}

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == relayArgument {
		panic(relay())
	}
	m.Run()
}

func relay() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("Relaying at tcp:%v\n", listener.Addr())
	// The wrappers hide splice, which would cost a pipe for each direction.
	forward := func(to, from net.Conn) { _, _ = io.CopyBuffer(end{Writer: to}, end{Reader: from}, make([]byte, 64)) }
	for {
		var pair [2]net.Conn
		for i := range pair {
			if pair[i], err = listener.Accept(); err != nil {
				return err
			}
		}
		go forward(pair[0], pair[1])
		go forward(pair[1], pair[0])
	}
}
