package toolchain_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// A heap that moves from start to start will one day cover a page that Wine needs.
func TestWinesHeapStaysInOnePlace(t *testing.T) {
	if exec.Command("setarch", "-R", "true").Run() != nil && os.Getenv("CI") == "" {
		t.Skip("this test needs setarch -R, which containers often forbid; in CI it fails without it")
	}
	source := filepath.Join(t.TempDir(), "wait.c")
	require.NoError(t, os.WriteFile(source,
		[]byte("#include <stdio.h>\nint main(void) { putchar('!'); fflush(stdout); return getchar() != EOF; }"), 0o666))
	program := kittest.CompileC(t, toolchain.WindowsAMD64, "wait.exe", source)

	heap := func() string {
		cmd, err := toolchain.Command(t.Context(), toolchain.WindowsAMD64, program)
		require.NoError(t, err)
		in, err := cmd.StdinPipe()
		require.NoError(t, err)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		defer func() {
			assert.NoError(t, in.Close())
			assert.NoError(t, cmd.Wait())
		}()
		_, err = out.Read(make([]byte, 1))
		require.NoError(t, err)
		maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", cmd.Process.Pid))
		require.NoError(t, err)
		start := regexp.MustCompile(`(?m)^(\w+)-.*\[heap\]$`).FindSubmatch(maps)
		require.NotNil(t, start)
		return string(start[1])
	}
	assert.Equal(t, heap(), heap())
}
