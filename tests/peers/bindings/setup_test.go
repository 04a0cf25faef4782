//go:build peers && linux

// Package bindings_test installs the packages for Python and C# as their users
// do, and runs their own tests and those that both must pass.
package bindings_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "bindings"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var (
	made   = map[string][]string{}
	making sync.Mutex
)

// once returns what an earlier call with that name has made.
func once(name string, build func() []string) []string {
	making.Lock()
	result := made[name]
	making.Unlock()
	if result == nil {
		result = build()
		making.Lock()
		made[name] = result
		making.Unlock()
	}
	return result
}

// environment has gke, with refengine beside it as in a release.
func environment(t testing.TB) []string {
	return once("environment", func() []string {
		kit := filepath.Join(scratch, "kit")
		require.NoError(t, os.Mkdir(kit, 0o777))
		for _, file := range []string{kittest.GKE(t), kittest.Engine(t, toolchain.LinuxAMD64, "refengine")} {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(kit, filepath.Base(file)), data, 0o777))
		}
		return append(os.Environ(),
			"GKE="+filepath.Join(kit, "gke"), "GKE_ENGINES="+filepath.Join(scratch, "engines"), "SCRATCH="+scratch,
			"SEKI="+filepath.Join(kittest.Root(), "tests", "rules", "testdata", "seki.sgf"),
			"REFEREE="+filepath.Join(kittest.Root(), "bindings", "referee.json"),
			"DLL="+kittest.Engine(t, toolchain.Windows386, "refengine"),
			"FRAGILE="+kittest.Library(t, toolchain.LinuxAMD64, "./tests/peers/bindings/fragile"),
			"PYTHONPATH="+filepath.Join(scratch, "site"), "PYTHONDONTWRITEBYTECODE=1",
			"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_LTTNG=0",
			"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=0", "DOTNET_CLI_HOME="+scratch)
	})
}

func run(t testing.TB, dir string, command ...string) string {
	t.Helper()
	var errs strings.Builder
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, environment(t), &errs, time.Second
	output, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", command, output, &errs)
	return string(output)
}

// sources copies a binding, since building it leaves files behind.
func sources(t testing.TB, name string) string {
	dir := filepath.Join(scratch, name)
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(kittest.Root(), "bindings", name))))
	return dir
}

// example returns the manual's block of code in a language.
func example(t testing.TB, language string) string {
	page, err := os.ReadFile(filepath.Join(kittest.Root(), "docs", "bindings.md"))
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, block)
	return string(block[1])
}

// python returns the oldest Python that is promised, with the package installed from its wheel.
func python(t testing.TB) string {
	return once("python", func() []string {
		python, dir := filepath.Join(kittest.Conda(t, "python=3.10 pip setuptools"), "bin", "python"), sources(t, "python")
		run(t, dir, python, "-m", "pip", "wheel", "--no-build-isolation", "--no-index", "--no-deps", "--wheel-dir", "wheels", ".")
		run(t, dir, python, "-m", "pip", "install", "--no-index", "--find-links", "wheels", "--target", filepath.Join(scratch, "site"), "gkekit")
		require.FileExists(t, filepath.Join(scratch, "site", "gkekit", "py.typed"))
		return []string{python}
	})[0]
}

func dotnet(t testing.TB) string {
	return filepath.Join(kittest.Conda(t, "dotnet-sdk=10"), "lib", "dotnet", "dotnet")
}

// assembly builds the C# package and its tests, with the analyzers on.
func assembly(t testing.TB) string {
	return once("csharp", func() []string {
		dir := sources(t, "csharp")
		source := fmt.Sprintf("using System; using System.Threading; using System.Threading.Tasks;\n"+
			"namespace Gkekit.Tests { internal static partial class Program { static async partial void Example(TaskCompletionSource<bool> done) {\n%s done.SetResult(true); } } }",
			example(t, "csharp"))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "tests", "Example.cs"), []byte(source), 0o666))
		run(t, dir, dotnet(t), "build", "tests/Tests.csproj", "-c", "Release", "-o", "out", "--source", t.TempDir(), "--disable-build-servers")
		const config = `{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}`
		require.NoError(t, os.WriteFile(filepath.Join(dir, "out", "Tests.runtimeconfig.json"), []byte(config), 0o666))
		require.NoError(t, os.RemoveAll(filepath.Join(dir, "out", "Tests.deps.json")))
		return []string{filepath.Join(dir, "out", "Tests.dll")}
	})[0]
}

// probes start each binding's test program, on each of its runtimes.
var probes = map[string]func(testing.TB) []string{
	"python": func(t testing.TB) []string {
		return []string{python(t), filepath.Join(kittest.Root(), "bindings", "python", "tests", "probe.py")}
	},
	"dotnet": func(t testing.TB) []string { return []string{dotnet(t), assembly(t)} },
	"mono": func(t testing.TB) []string {
		return []string{filepath.Join(kittest.Conda(t, "mono=6.12"), "bin", "mono"), assembly(t)}
	},
}

func probe(t testing.TB, runtime string, args ...string) string {
	t.Helper()
	return run(t, scratch, append(probes[runtime](t), args...)...)
}

func eachRuntime(t *testing.T, test func(t *testing.T, runtime string)) {
	for runtime := range probes {
		t.Run(runtime, func(t *testing.T) { test(t, runtime) })
	}
}
