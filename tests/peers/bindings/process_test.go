//go:build peers && linux

package bindings_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/internal/ours"
)

const windowsRuntimes = "--platform=win-64 python=3.10 dotnet-runtime=10"

// children returns the processes that a process has started, and theirs.
func children(pid string) (all []string) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(text)) {
			all = append(append(all, child), children(child)...)
		}
	}
	return all
}

func TestASpawnedEngineEndsWithItsParent(t *testing.T) {
	eachRuntime(t, func(t *testing.T, runtime string) {
		command := append(probes[runtime](t), "ponder")
		parent := exec.CommandContext(t.Context(), command[0], command[1:]...)
		parent.Env = environment(t)
		input, err := parent.StdinPipe() // Python forks, and that copy lives until this is closed
		require.NoError(t, err)
		defer input.Close()
		output, err := parent.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, parent.Start())
		_, err = bufio.NewReader(output).ReadString('\n')
		require.NoError(t, err)

		engines := func(pids []string) []string {
			return slices.DeleteFunc(pids, func(pid string) bool {
				program, _ := os.Readlink("/proc/" + pid + "/exe")
				return !strings.HasPrefix(filepath.Base(program), "gke")
			})
		}
		started := engines(children(fmt.Sprint(parent.Process.Pid)))
		require.Len(t, started, 2, "gke query and its runner")
		require.NoError(t, parent.Process.Kill())
		assert.Eventually(t, func() bool { started = engines(started); return len(started) == 0 }, 20*time.Second, 10*time.Millisecond)
		_ = parent.Wait() // it was killed
	})
}

// The host uses up the low TLS slots, opens two engines, and has one call into the other.
func TestTwoGoRuntimesInAHostOnWindows(t *testing.T) {
	target := toolchain.WindowsAMD64
	prefix := kittest.Conda(t, windowsRuntimes)
	library := kittest.Library(t, target, "./tests/chost/testdata/probe")
	binding := filepath.Join(kittest.Root(), "bindings", "python")
	hosts := map[string][]string{
		"python": {prefix + "/python.exe", "-B", target.Path(binding + "/tests/probe.py")},
		"dotnet": {prefix + "/dotnet/dotnet.exe", target.Path(assembly(t))},
	}
	for name, host := range hosts {
		cmd, err := toolchain.Command(t.Context(), target, host[0], append(host[1:], "nest", target.Path(library), target.Path(ours.Copy(t, library)))...)
		require.NoError(t, err)
		cmd.Env = append(cmd.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
			"PYTHONPATH="+target.Path(prefix+"/Lib")+";"+target.Path(prefix+"/DLLs")+";"+target.Path(binding+"/src"), // a folder "lib" hides Lib
			"WINEDLLOVERRIDES=mscoree=b") // without it Wine maps no assembly
		cmd.Stdin, cmd.WaitDelay = strings.NewReader(""), time.Second // Python needs pipes
		output, _ := cmd.CombinedOutput()
		assert.True(t, cmd.ProcessState.Success(), name)
		assert.Equal(t, "inner: idle\r\nouter: pass\r\n", string(output), name)
	}
}
