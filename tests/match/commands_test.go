//go:build linux

package match_test

import (
	"bufio"
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/arena/regress"
	"github.com/gkekit/gkekit/internal/arena/tune"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// gke runs a command, which must end with the given status.
func gke(t *testing.T, want int, args ...string) (stdout, stderr string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), kittest.GKE(t), args...)
	cmd.Env = append(os.Environ(), "GKE_ENGINES="+filepath.Join(t.TempDir(), "..", "engines")) // the same for all of a test's commands
	stdout, stderr, status := finish(t, cmd)
	require.Equal(t, want, status, stderr)
	return stdout, stderr
}

// lastLine decodes the summary of --json, and returns the lines before it.
func lastLine(t *testing.T, stdout string, summary any) []string {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	require.NoError(t, json.Unmarshal([]byte(lines[len(lines)-1]), summary))
	return lines[:len(lines)-1]
}

// picture returns an SVG file, which must be well formed.
func picture(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(data, new(struct{ XMLName xml.Name })))
	require.NotRegexp(t, "NaN|Inf", string(data))
	return string(data)
}

func TestFailOnAndPlot(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "out")
	plot := filepath.Join(dir, "elo.svg")
	args := append([]string{"match"}, dummies(t, 4, "--b-option", "fault=exit", "--sprt", "0,5", "--out", dir)...)
	_, stderr := gke(t, 2, append(args, "--fail-on", "crash,hung")...)
	assert.Contains(t, stderr, `"hung" is none of crash, hang`)
	_, stderr = gke(t, 1, append(args, "--plot", "/no/such/folder/elo.svg")...)
	assert.Contains(t, stderr, "cannot write")
	require.NoDirExists(t, dir)

	stdout, stderr := gke(t, 1, append(args, "--fail-on", "crash,hang,illegal_move", "--plot", plot)...)
	assert.Contains(t, stdout, "4 of 4 games")
	assert.Contains(t, stderr, "--fail-on names: crash 2")
	assert.Regexp(t, `(?s)4 of 4 games.*Elo of A over B.*H1: 5 Elo`, picture(t, plot))
	gke(t, 0, "match", "report", dir, "--fail-on", "hang")
	gke(t, 1, "match", "report", dir, "--fail-on", "crash")
}

func TestAKilledTournamentOfNamedEnginesResumes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := []string{"tournament", "one=" + dummy(t), "two=" + dummy(t), "--size", "5", "--rules", "chinese", "--games", "2", "--out", dir}
	first := exec.CommandContext(t.Context(), kittest.GKE(t), append(args, "--json")...)
	output, err := first.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, first.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	_ = first.Process.Kill() // it may have ended
	_ = first.Wait()
	assert.Contains(t, line, `"pairing":["one","two"],"folder":"1-2"`)
	finished := records(t, filepath.Join(dir, "1-2"))

	gke(t, 0, "engines", "add", "fragile", dummy(t), "-o", "fault=exit")
	stdout, stderr := gke(t, 1, append(args, "fragile", "--jobs", "2", "--fail-on", "crash")...)
	assert.Contains(t, stderr, "already has")
	assert.Regexp(t, `(?s)^6 of 6 games.*Elo +95% interval.*against +1 +2 +3\n1 +\w+ +\. +\d-\d +\d-\d\n.*fragile lost by: crash 2\n$`, stdout)
	assert.Subset(t, records(t, filepath.Join(dir, "1-2")), finished)
	reported, _ := gke(t, 0, "tournament", "report", dir)
	assert.Equal(t, stdout, reported)
	_, stderr = gke(t, 1, append(args, "fragile", "-o", "fault=none")...)
	assert.Contains(t, stderr, "-o fault=none replaces fault=exit, which fragile has of its own")
}

func TestTuneALibrary(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "out")
	args := []string{
		"tune", kittest.Engine(t, toolchain.LinuxAMD64, "refengine"), "--size", "5", "--rules", "tromp-taylor", "--nodes", "5",
		"--games", "4", "--closing-games", "2", "--out", dir, "--param", "expand_after=1:9", "--param",
	}
	_, stderr := gke(t, 1, append(args, "cpcut=1:2")...)
	assert.Contains(t, stderr, `no numeric option "cpcut"`)
	_, stderr = gke(t, 2, append(args, "cpuct=2:2")...)
	assert.Contains(t, stderr, "the range of cpuct is empty")
	require.NoDirExists(t, dir)

	var s tune.Summary
	stdout, _ := gke(t, 0, append(args, "cpuct=0.1:10:log", "--json")...)
	assert.Len(t, lastLine(t, stdout, &s), 6)
	assert.Equal(t, []any{4, 2, 0.9}, []any{s.Games, s.Closing.Games, s.Params[0].Start})
	assert.Regexp(t, `(?s)>cpuct<.*<polyline.*>expand_after<.*<polyline`, picture(t, filepath.Join(dir, "tuning.svg")))
	stdout, _ = gke(t, 0, "tune", "report", dir)
	assert.Contains(t, stdout, "-o cpuct="+s.Params[0].Option+" -o expand_after="+s.Params[1].Option)
}

func TestRegressAsksGNUGoAsAProgramAndAsALibrary(t *testing.T) {
	t.Parallel()
	dir, problems := t.TempDir(), filepath.Join(kittest.Root(), "examples", "problems.tst")
	baseline, junit := filepath.Join(dir, "native.jsonl"), filepath.Join(dir, "junit.xml")
	var s regress.Summary
	stdout, _ := gke(t, 0, "regress", "gtp:"+kittest.GNUGo(t)+" --mode gtp --level 0", problems, "--jobs", "2", "--json", "--out", dir+"/native")
	assert.Len(t, lastLine(t, stdout, &s), 4)
	assert.Equal(t, []any{"GNU Go 3.8", 4}, []any{s.Engine, s.Verdicts[regress.Passed]})
	require.NoError(t, os.WriteFile(baseline, []byte(stdout), 0o666))

	library := []string{"regress", kittest.Engine(t, toolchain.LinuxAMD64, "gnulink"), "-o", "level=0", "--out", dir + "/library"}
	stdout, _ = gke(t, 0, append(library, problems)...)
	assert.Regexp(t, `(?s) 3  passed.* 1  left out.*lacks: countlib \(1\)`, stdout)
	stdout, _ = gke(t, 1, "regress", "report", dir+"/library", "--baseline", baseline, "--junit", junit)
	assert.Contains(t, stdout, "problems.tst:4 countlib R16: left out (baseline: passed)")
	document, err := os.ReadFile(junit)
	require.NoError(t, err)
	assert.Contains(t, string(document), `tests="4" failures="1"`)
}

func TestRegressDrawsFailuresAndSurvivesACrash(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	problems := filepath.Join(dir, "mine.tst")
	require.NoError(t, os.WriteFile(problems, []byte("boardsize 5\n1 reg_genmove white\n2 reg_genmove black\n#? [<b>]\n"), 0o666))
	stdout, _ := gke(t, 1, "regress", dummy(t), problems, "-o", "fault=exit", "--out", dir)
	assert.Regexp(t, `(?s)mine.tst:1 reg_genmove white: error.*dummy's last words.*mine.tst:2 reg_genmove black: failed`, stdout)
	assert.FileExists(t, filepath.Join(dir, "pictures", "mine.tst-1.svg"))
	assert.Regexp(t, `(?s)>A<.*expected \[&lt;b&gt;\]`, picture(t, filepath.Join(dir, "pictures", "mine.tst-2.svg")))

	require.NoError(t, os.WriteFile(problems, []byte("1 reg_genmove white\n#? D4\n"), 0o666))
	_, stderr := gke(t, 1, "regress", "no-such-engine.so", problems)
	assert.Contains(t, stderr, "mine.tst:2: the expected answer must be in brackets")
}
