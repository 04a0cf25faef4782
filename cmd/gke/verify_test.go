package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/cengine"
)

func TestVerifyCommand(t *testing.T) {
	library := cengine.Build(t, toolchain.LinuxAMD64, "-O0")

	t.Run("builds are compared", func(t *testing.T) {
		output, status := runLine(t, "verify", library, library, "--run", "^builds/|version", "-v")
		assert.Zero(t, status, output)
		assert.Contains(t, output, "pass  builds/same-reports: the same as "+library)
		assert.Contains(t, output, "PASS  2 passed, 0 failed")
	})

	t.Run("a failure says what to do", func(t *testing.T) {
		t.Setenv(cengine.DefectVariable, "forgets-ko")
		junit := filepath.Join(t.TempDir(), "results.xml")
		output, status := runLine(t, "verify", library, "--run", "^sense/(ko|suicide)$", "--junit", junit)
		assert.Equal(t, exitFailure, status)
		assert.Regexp(t, `(?s)fail  sense/ko\n.*expected a legal move.*To do: .*FAIL  1 passed, 1 failed`, output)
		assert.NotContains(t, output, "sense/suicide")
		text, err := os.ReadFile(junit)
		require.NoError(t, err)
		assert.Contains(t, string(text), `tests="2" failures="1"`)
	})

	t.Run("a warning does not fail", func(t *testing.T) {
		t.Setenv(cengine.DefectVariable, "slow-poll")
		output, status := runLine(t, "verify", library, "--run", "timing/poll", "--json")
		assert.Zero(t, status)
		var line map[string]any
		require.NoError(t, json.Unmarshal([]byte(output), &line))
		assert.Subset(t, line, map[string]any{"engine": library, "check": "timing/poll", "outcome": "warn"})
		assert.Contains(t, line["detail"], "expected at most")
	})

	t.Run("a missing file does not stop the others", func(t *testing.T) {
		output, status := runLine(t, "verify", "no-such.dll", library, "--run", "version")
		assert.Equal(t, exitFailure, status)
		assert.Contains(t, output, "no-such.dll: no such file")
		assert.Contains(t, output, "PASS  1 passed")
	})
}

func TestVerifyGTPProgram(t *testing.T) {
	output, status := runLine(t, "verify", "gtp:"+kittest.GNUGo(t)+" --mode gtp --level 0", "--run", "^file/exports|^sense/(ko|dead-stones)$")
	assert.Zero(t, status, output)
	assert.Contains(t, output, "skip  file/exports: the engine is not a library")
	assert.Contains(t, output, "2 passed")
}

func TestVerifyList(t *testing.T) {
	output, status := runLine(t, "verify", "--list", "--run", "^handles/")
	assert.Zero(t, status)
	assert.Equal(t, 4, strings.Count(output, "\n"))
	assert.Regexp(t, `handles/stale +a closed handle`, output)
}

func TestVerifyUsage(t *testing.T) {
	for _, args := range [][]string{{}, {"x.dll", "--run", "("}, {"x.dll", "--run", "no such check"}, {"x.dll", "--timeout", "0s"}} {
		_, status := runLine(t, append([]string{"verify"}, args...)...)
		assert.Equal(t, exitUsage, status, args)
	}
}
