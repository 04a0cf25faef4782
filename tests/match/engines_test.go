//go:build linux

package match_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestABrokenEngineLosesThatGameAndPlaysTheNext(t *testing.T) {
	for name, c := range map[string]struct {
		b      []string
		end    match.End
		detail string
	}{
		"library exits":    {[]string{dummy(t), "--b-option", "fault=exit"}, match.EndCrash, "dummy's last words"},
		"library freezes":  {[]string{dummy(t), "--b-option", "fault=freeze", "--hang-after", "2s"}, match.EndHang, "White"},
		"program exits":    {[]string{script(t, "echo farewell >&2; exit 3")}, match.EndCrash, "farewell"},
		"program freezes":  {[]string{script(t, "sleep 600"), "--hang-after", "2s"}, match.EndHang, "no answer"},
		"program is late":  {[]string{script(t, `sleep 4; printf '= pass\n\n'`), "--b-clock", "0+1x1s", "--margin", "2s"}, match.EndTime, "with 1s left"},
		"program babbles":  {[]string{script(t, `printf '= I9\n\n'`)}, match.EndIllegalMove, "I9"},
		"program resigns":  {[]string{script(t, `printf '= resign\n\n'`)}, match.EndResignation, ""},
		"program declines": {[]string{script(t, `printf '? no\n\n'`)}, match.EndCrash, "refused"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			s := summary(t, append([]string{"--size", "5", "--rules", "chinese", "--games", "2", "--out", dir, dummy(t)}, c.b...)...)
			assert.Equal(t, map[match.End]int{c.end: 1, match.EndScore: 1}, s.Ends)
			assert.Equal(t, 1, s.B.Losses[c.end])
			assert.Contains(t, results(t, dir)[0].Detail, c.detail)
		})
	}
}

func TestA32BitDLLPlaysGNUGo(t *testing.T) {
	t.Parallel()
	dir, gnugo := t.TempDir(), "gtp:"+kittest.GNUGo(t)+" --mode gtp --level 1"
	dll := kittest.Library(t, toolchain.Windows386, "./tests/match/dummy")
	s := summary(t, dll, gnugo, "--referee", gnugo, "--size", "7", "--games", "2", "--b-clock", "1h+1s", "--out", dir)
	assert.Equal(t, []int{1, 1}, []int{s.B.WinsAsBlack, s.B.WinsAsWhite}, "GNU Go beats random moves")
	for i, winner := range []string{"W", "B"} {
		file, err := sgf.ReadFile(filepath.Join(dir, results(t, dir)[i].SGF))
		require.NoError(t, err)
		assert.Equal(t, "GNU Go 3.8 (B)", file.Games[0].Get("P"+winner))
		assert.Regexp(t, "^"+winner+`\+\d`, file.Games[0].Get("RE"))
	}
}

func TestParallelGamesHaveTheirOwnProcessesAndCPUs(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "cpus")
	summary(t, dummies(t, 6, "--jobs", "3", "--out", t.TempDir(), "-o", "cpu_log="+log)...)
	text, err := os.ReadFile(log)
	require.NoError(t, err)
	type move struct {
		process, from, to int64
		cpus              string
	}
	var moves []move
	for line := range strings.Lines(string(text)) {
		var m move
		_, err := fmt.Sscan(line, &m.process, &m.from, &m.to, &m.cpus)
		require.NoError(t, err)
		moves = append(moves, m)
	}
	overlaps := 0
	for i, m := range moves {
		for _, other := range moves[:i] {
			if m.from < other.to && other.from < m.to {
				overlaps++
				require.NotEqual(t, m.process, other.process)
				pinned := !strings.ContainsAny(m.cpus, ",-")
				require.False(t, pinned && m.cpus == other.cpus, "two games were pinned to CPU %s", m.cpus)
			}
		}
	}
	assert.Positive(t, overlaps)
}

func TestWhatPeopleRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	book := filepath.Join(dir, "book.sgf")
	require.NoError(t, os.WriteFile(book, []byte("(;SZ[7];B[cc];W[ee];B[ce])"), 0o666))
	resigner := script(t, `printf '= resign\n\n'`)
	stdout, stderr, status := finish(t, command(t, resigner, resigner, "--openings", book, "--opening-moves", "1", "--games", "4", "--out", dir))
	require.Zero(t, status, stderr)
	assert.Regexp(t, `A +Script +2 +2 +0 .* resignation 2`, stdout)
	assert.Contains(t, stdout, "Elo of A over B: +0.0, 95% interval -")
	assert.Contains(t, stderr, "game 2: B wins, B+R (resignation)")
	assert.Contains(t, stderr, "3 of 4 games are duplicates")
	assert.Equal(t, 1, results(t, dir)[0].Moves)

	reported, _, _ := finish(t, command(t, "report", dir))
	assert.Equal(t, stdout, reported)
}

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	summary(t, dummies(t, 2, "--out", dir)...)
	for want, c := range map[string]struct {
		args   []string
		status int
	}{
		"komi is 7.5, not 3":  {dummies(t, 2, "--komi", "3"), 1},
		"cannot start engine": {[]string{dummy(t), "gtp:no-such-program"}, 1},
		"no_such_option":      {dummies(t, 2, "--a-option", "no_such_option=1"), 1},
		"no-such.sgf":         {dummies(t, 2, "--openings", "no-such.sgf"), 1},
		"name=value":          {dummies(t, 2, "--b-option", "level"), 2},
		"is not a clock":      {dummies(t, 2, "--clock", "soon"), 2},
		"no shard 0/2":        {dummies(t, 2, "--shard", "0/2"), 2},
		"not -1":              {dummies(t, -1), 2},
		"--jobs":              {dummies(t, 2, "--jobs", "0"), 2},
		"board size":          {dummies(t, 2, "--size", "26"), 2},
	} {
		_, stderr, status := finish(t, command(t, append(c.args, "--out", dir)...))
		assert.Contains(t, stderr, want)
		assert.Equal(t, c.status, status, stderr)
	}
}
