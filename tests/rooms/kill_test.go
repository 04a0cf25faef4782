//go:build linux

package rooms

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"9fans.net/go/plan9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestAKilledServerLosesNoAnsweredMove(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	answered := 0
	for round := range 12 {
		s := serve(t, "tcp:127.0.0.1:0", "--dir", dir)
		fs := s.attach("alice")
		if round == 0 {
			_, err := fs.Create("r", plan9.OREAD, plan9.DMDIR)
			require.NoError(t, err)
		}
		sides, held, buf := []string{"r/B", "r/W"}, 0, make([]byte, 16)
		for first, name := range sides {
			file := s.open(fs, name, plan9.OREAD)
			for i := range int(file.Qid().Vers) {
				n, err := file.Read(buf)
				require.NoError(t, err)
				require.Equal(t, fmt.Sprint(first+2*i), string(buf[:n]))
				held++
			}
		}
		require.Contains(t, []int{answered, answered + 1}, held)

		time.AfterFunc(time.Duration(random.IntN(30_000))*time.Microsecond, func() { _ = s.Process.Kill() })
		for answered = held; ; answered++ {
			file, err := fs.Open(sides[answered%2], plan9.OWRITE)
			if err == nil {
				_, err = fmt.Fprint(file, answered)
			}
			if err != nil {
				break
			}
		}
		s.finish()
	}
}

func TestEnginesPlayOnThroughKills(t *testing.T) {
	dir := t.TempDir()
	socket, engine := "unix:"+filepath.Join(dir, "s"), kittest.Engine(t, toolchain.Native(), "refengine")
	s := serve(t, socket, "--dir", dir)
	black := s.join(dir, "", "r", engine, "--as", "B", "--create", "--size", "9", "--nodes", "30", "--threads", "1")
	black.await("Playing Black")
	white := s.join(dir, "", "r", engine, "--as", "W", "--nodes", "30", "--threads", "1")
	for _, move := range []string{"  4. White", " 10. White"} {
		white.await(move)
		require.NoError(t, s.Process.Kill())
		s.finish()
		s = serve(t, socket, "--dir", dir)
	}
	for _, p := range []*process{black, white} {
		status, _ := p.finish()
		assert.Zero(t, status, "%s", &p.stderr)
	}
	_, ofBlack := readRecord(t, filepath.Join(dir, "r-B.sgf"))
	_, ofWhite := readRecord(t, filepath.Join(dir, "r-W.sgf"))
	assert.Equal(t, ofBlack, ofWhite)
}
