package rawnn

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

// A KataGo is a running program, which ends with the test.
type KataGo struct {
	PID int
	Log string // the path of what it writes to stderr

	t   testing.TB
	in  io.Writer
	out *bufio.Reader
}

// Start runs KataGo with a model and more lines for its configuration.
func Start(t testing.TB, program, model string, settings ...string) *KataGo {
	t.Helper()
	return start(t, program, []string{"-model", model}, settings)
}

// StartHuman runs KataGo with a human-style model beside the main one.
func StartHuman(t testing.TB, program, model, human string) *KataGo {
	t.Helper()
	return start(t, program, []string{"-model", model, "-human-model", human}, []string{"numSearchThreads = 1", "humanSLProfile = rank_1d"})
}

func start(t testing.TB, program string, models, settings []string) *KataGo {
	t.Helper()
	dir := t.TempDir()
	config := filepath.Join(dir, "gtp.cfg")
	require.NoError(t, os.WriteFile(config, []byte(strings.Join(append(settings,
		"rules = chinese", "logAllGTPCommunication = false", "logSearchInfo = true", "logToStderr = true",
		"numEigenThreadsPerModel = 1", "ponderingEnabled = false", "assumeMultipleStartingBlackMovesAreHandicap = false",
	), "\n")), 0o666))
	log, err := os.Create(filepath.Join(dir, "log"))
	require.NoError(t, err)
	defer log.Close()
	cmd := exec.Command(program, append([]string{"gtp", "-config", config}, models...)...)
	cmd.Dir, cmd.Stderr = dir, log
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended already
		_ = cmd.Wait()
	})
	return &KataGo{cmd.Process.Pid, log.Name(), t, in, bufio.NewReader(out)}
}

// Ask sends a command that must succeed, and returns the reply.
func (k *KataGo) Ask(format string, args ...any) string {
	k.t.Helper()
	command, reply := fmt.Sprintf(format, args...), ""
	_, err := fmt.Fprintln(k.in, command)
	for err == nil && !strings.HasSuffix(reply, "\n\n") {
		var line string
		line, err = k.out.ReadString('\n')
		reply += line
	}
	if err != nil || reply[0] != '=' {
		log, _ := os.ReadFile(k.Log)
		k.t.Fatalf("%s: %s %v\n%s", command, reply, err, log[max(len(log)-2000, 0):])
	}
	return strings.Join(strings.Fields(reply[1:]), " ")
}

// SetUp sends a position whose setup stones come first.
func (k *KataGo) SetUp(p goban.Position) {
	k.t.Helper()
	k.Ask("rectangular_boardsize %d %d", p.Size.Width, p.Size.Height)
	k.Ask("clear_board")
	r := p.Rules
	k.Ask(`kata-set-rules {"ko":%q,"scoring":%q,"tax":%q,"suicide":%t,"whiteHandicapBonus":%q,"friendlyPassOk":%t,"hasButton":false}`,
		[]string{"SIMPLE", "POSITIONAL", "SITUATIONAL"}[r.Ko], []string{"TERRITORY", "AREA"}[r.Scoring], []string{"SEKI", "NONE"}[r.Scoring],
		r.Suicide, []string{"0", "N-1", "N"}[r.Bonus(2)], r.Scoring == goban.AreaScoring && !r.CaptureDead)
	k.Ask("komi %g", p.Komi)
	stones, moves := "", p.Moves
	for ; len(moves) > 0 && moves[0].Kind == goban.Setup; moves = moves[1:] {
		stones += fmt.Sprint(" ", moves[0].Color, " ", p.Size.Vertex(moves[0].Point))
	}
	k.Ask("set_position%s", stones)
	for _, m := range moves {
		k.Ask("play %v %s", m.Color, p.Size.MoveName(m))
	}
}

// Answer fills in the reply of a case.
func (k *KataGo) Answer(c *Case) {
	k.t.Helper()
	k.SetUp(c.Position)
	if c.Profile != "" {
		k.Ask("kata-set-param humanSLProfile %s", c.Profile)
		c.Reply = k.Ask("kata-raw-human-nn %d", c.Symmetry)
		return
	}
	k.Ask("kata-set-param playoutDoublingAdvantage %g", c.Advantage)
	k.Ask("kata-set-param rootPolicyOptimism %g", c.Optimism)
	c.Reply = k.Ask("kata-raw-nn %d", c.Symmetry)
}
