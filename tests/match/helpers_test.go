//go:build linux

// Package match_test runs gke match as its users do: the built command, with
// real libraries and GTP programs in processes of their own.
package match_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func dummy(t testing.TB) string {
	return kittest.Library(t, toolchain.LinuxAMD64, "./tests/match/dummy")
}

// dummies are the arguments of a quick and repeatable match.
func dummies(t testing.TB, games int, more ...string) []string {
	return append([]string{dummy(t), dummy(t), "--size", "5", "--rules", "chinese", "--nodes", "1", "--games", fmt.Sprint(games)}, more...)
}

func command(t testing.TB, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), kittest.GKE(t), append([]string{"match"}, args...)...)
}

// finish runs a command, and returns its output and exit status.
func finish(t testing.TB, cmd *exec.Cmd) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		require.NoError(t, err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// summary runs gke match with --json, which must succeed. The times, which no
// two runs share, are left out.
func summary(t testing.TB, args ...string) (s match.Summary) {
	t.Helper()
	stdout, stderr, status := finish(t, command(t, slices.Concat(args, []string{"--json"})...))
	require.Zero(t, status, stderr)
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	require.NoError(t, json.Unmarshal([]byte(lines[len(lines)-1]), &s))
	s.A.Seconds, s.A.LongestSeconds, s.B.Seconds, s.B.LongestSeconds = 0, 0, 0, 0
	return s
}

// results reads results.jsonl, in which every line must be whole.
func results(t testing.TB, dir string) (list []match.Result) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "results.jsonl"))
	require.NoError(t, err)
	for line := range bytes.Lines(text) {
		var r match.Result
		require.NoError(t, json.Unmarshal(line, &r), "%s", line)
		list = append(list, r)
	}
	slices.SortStableFunc(list, func(a, b match.Result) int { return a.Game - b.Game })
	return list
}

// games says which games the folders hold, and how each one went.
func games(t testing.TB, dirs ...string) (list []string) {
	t.Helper()
	for _, dir := range dirs {
		for _, r := range results(t, dir) {
			require.FileExists(t, filepath.Join(dir, r.SGF))
			list = append(list, fmt.Sprintf("%06d %s %s", r.Game, r.Fingerprint, r.Outcome))
		}
	}
	slices.Sort(list)
	return list
}

// script returns a GTP program that does action when asked for White's move,
// and otherwise passes.
func script(t *testing.T, action string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my engine.sh")
	require.NoError(t, os.WriteFile(path, []byte(`while read -r command color rest; do
	case $command/$color in
	name/) printf '= Script\n\n' ;;
	protocol_version/) printf '= 2\n\n' ;;
	list_commands/) printf '= name\nboardsize\nclear_board\nkomi\nplay\ngenmove\nquit\n\n' ;;
	genmove/[wW]*) `+action+` ;;
	genmove/*) printf '= PASS\n\n' ;;
	quit/) exit ;;
	*) printf '=\n\n' ;;
	esac
done
`), 0o666))
	return fmt.Sprintf("gtp:sh %q", path)
}
