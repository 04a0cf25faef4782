// Package kittest gives the kit's own tests real artefacts: libraries and
// programs for each target. A missing tool fails the test.
package kittest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/engines"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// Root returns the folder of the kit's go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// EachTarget runs a subtest for each target.
func EachTarget(t *testing.T, test func(t *testing.T, target toolchain.Target)) {
	t.Helper()
	for _, target := range toolchain.Targets() {
		t.Run(target.String(), func(t *testing.T) {
			if target.OS == "windows" {
				NeedsWine(t)
			}
			test(t, target)
		})
	}
}

// Engine builds "refengine", "neural", "gnulink" or "gtplink", and returns its path.
func Engine(t testing.TB, target toolchain.Target, name string) string {
	t.Helper()
	return artefact(t, target, filepath.Join("engines", target.Library(name)), func(out string) error {
		b, err := engines.Build(context.Background(), Root(), target, name)
		if err != nil {
			return err
		}
		b.Out = out
		return b.Library(context.Background())
	})
}

// Library builds a main package, named from the root as in "./tests/x", into a
// library, and returns its path.
func Library(t testing.TB, target toolchain.Target, pkg string) string {
	t.Helper()
	return artefact(t, target, filepath.Join(pkg, target.Library(filepath.Base(pkg))), func(out string) error {
		return toolchain.Build{Target: target, Dir: Root(), Package: pkg, Out: out}.Library(context.Background())
	})
}

// Program is like Library, for an executable.
func Program(t testing.TB, target toolchain.Target, pkg string) string {
	t.Helper()
	return artefact(t, target, filepath.Join(pkg, target.Program(filepath.Base(pkg))), func(out string) error {
		return toolchain.Build{Target: target, Dir: Root(), Package: pkg, Out: out}.Program(context.Background())
	})
}

// GKE builds the gke command for this machine, and returns its path.
func GKE(t testing.TB) string {
	t.Helper()
	if !testing.Short() {
		keepWine()
	}
	return Program(t, toolchain.Native(), "./cmd/gke")
}

var built sync.Map // from a path to the function that makes it once

// artefact makes a file under dist/test. Tests of all packages share it, and go
// build leaves one alone that is up to date.
func artefact(t testing.TB, target toolchain.Target, name string, build func(out string) error) string {
	t.Helper()
	if target.OS == "windows" {
		NeedsWine(t)
	}
	path := filepath.Join(Root(), "dist", "test", target.String(), name)
	once, _ := built.LoadOrStore(path, sync.OnceValue(func() error {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		lock := flock.New(path + ".lock")
		if _, err := lock.TryLockContext(context.Background(), 50*time.Millisecond); err != nil {
			return err
		}
		defer lock.Close()
		return build(path)
	}))
	require.NoError(t, once.(func() error)())
	return path
}

// CompileC runs target's C compiler with strict warnings and gke.h on its path.
// It writes a file of the given name in a temporary folder, and returns its path.
func CompileC(t testing.TB, target toolchain.Target, name string, args ...string) string {
	t.Helper()
	if target.OS == "windows" {
		NeedsWine(t)
	}
	cc, err := target.CheckCC()
	require.NoError(t, err)
	out := filepath.Join(t.TempDir(), name)
	strict := []string{"-O2", "-Wall", "-Wextra", "-Werror", "-I", filepath.Join(Root(), "include"), "-o", out}
	output, err := exec.CommandContext(t.Context(), cc, slices.Concat(strict, args)...).CombinedOutput()
	require.NoError(t, err, "%s %s\n%s", cc, strings.Join(args, " "), output)
	return out
}

// Run runs a program of any target, and returns what it printed on both streams.
func Run(t testing.TB, target toolchain.Target, program string, args ...string) (string, error) {
	t.Helper()
	if target.OS == "windows" {
		NeedsWine(t)
	}
	cmd, err := toolchain.Command(t.Context(), target, program, args...)
	require.NoError(t, err)
	// A file, because Wine's services would hold a pipe open for seconds.
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	runErr := cmd.Run()
	output, err := os.ReadFile(file.Name())
	require.NoError(t, err)
	return strings.ReplaceAll(string(output), "\r\n", "\n"), runErr
}

// GNUGo returns the path of Debian's gnugo program.
func GNUGo(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("gnugo")
	if err != nil {
		path, err = exec.LookPath("/usr/games/gnugo")
	}
	require.NoError(t, err, "gnugo is missing: run make setup")
	return path
}

// Shared returns a path in the folder of outside test data, which lies beside
// the checkout and is not ours to ship. Without it the test is skipped, or fails in the project's CI.
func Shared(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(), "..", "shared", "data")
	if _, err := os.Stat(dir); err != nil {
		SkipOutsideCI(t, "this test reads outside data from %s, which is absent", dir)
	}
	return filepath.Join(dir, name)
}

// SkipOutsideCI ends a test that lacks what a user need not have. The project's own
// CI must have it, and says who it is in GKE_TEST_ALL: anyone's sets CI.
func SkipOutsideCI(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("GKE_TEST_ALL") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Slow leaves a test out of make quick, and says what it needs.
func Slow(t testing.TB, need string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("this test needs %s", need)
	}
}

// Links returns the paths of the files that a Markdown page links to.
func Links(t testing.TB, page string) (paths []string) {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]+)?\)`).FindAllStringSubmatch(string(text), -1) {
		paths = append(paths, filepath.Join(filepath.Dir(page), link[1]))
	}
	return paths
}
