//go:build peers

// Package dotnet_test loads an engine into a real .NET host.
package dotnet_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestHostCollectsGarbageOnThreadsThatRunJobs(t *testing.T) {
	root := filepath.Join(kittest.Conda(t, "dotnet-sdk=10"), "lib", "dotnet")
	find := func(pattern string) string {
		matches, _ := filepath.Glob(filepath.Join(root, pattern))
		require.NotEmpty(t, matches, pattern)
		return matches[0]
	}
	dotnet := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), filepath.Join(root, "dotnet"), args...)
		cmd.Env = append(cmd.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_LTTNG=0", "DOTNET_EnableDiagnostics=0")
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}

	// The compiler alone needs no package feed.
	dir := t.TempDir()
	compile := []string{find("sdk/*/Roslyn/bincore/csc.dll"), "-unsafe", "-optimize", "-warnaserror", "-out:" + dir + "/Host.dll", "testdata/Host.cs"}
	for _, name := range []string{"Private.CoreLib", "Runtime", "Console"} {
		compile = append(compile, "-reference:"+find("shared/Microsoft.NETCore.App/*/System."+name+".dll"))
	}
	dotnet(compile...)
	const config = `{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}`
	require.NoError(t, os.WriteFile(dir+"/Host.runtimeconfig.json", []byte(config), 0o666))

	assert.Equal(t, "the host lives\n", dotnet(dir+"/Host.dll", kittest.Engine(t, toolchain.LinuxAMD64, "refengine")))
}
