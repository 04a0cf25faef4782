package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestAReviewOutlivesItsTerminalAndItsPipe(t *testing.T) {
	gke, engine := kittest.GKE(t), kittest.Engine(t, toolchain.Native(), "refengine")
	record := saveRecord(t, "(;SZ[5]"+strings.Repeat(";B[];W[]", 5000)+")")
	useOwnCache(t)
	// If the tests run under nohup, gke must not inherit that.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	for _, hangup := range []bool{true, false} {
		var stderr strings.Builder
		out := filepath.Join(t.TempDir(), "review.sgf")
		cmd := exec.CommandContext(t.Context(), gke, "analyze", engine, record, "--all", "--json", "--nodes", "10", "--out", out)
		cmd.Stderr = &stderr
		pipe, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		_, err = bufio.NewReader(pipe).ReadString('\n')
		require.NoError(t, err)
		if hangup {
			require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
			_, err = io.Copy(io.Discard, pipe)
		} else {
			err = pipe.Close()
		}
		require.NoError(t, err)
		assert.EqualError(t, cmd.Wait(), "exit status 1")
		assert.Equal(t, !hangup, strings.Contains(stderr.String(), "resuming"), stderr.String())
		saved, err := os.ReadFile(out)
		require.NoError(t, err)
		assert.Contains(t, string(saved), "Score: ")
	}
}
