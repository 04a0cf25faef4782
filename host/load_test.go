package host_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
)

func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, data, 0o666))
	return path
}

func cLibrary(t *testing.T, target toolchain.Target, name, source string, args ...string) string {
	t.Helper()
	return kittest.CompileC(t, target, target.Library(name), append([]string{"-shared", "-fPIC", write(t, "x.c", []byte(source))}, args...)...)
}

func TestEachLoadFailureHasItsOwnMessage(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		good, err := os.ReadFile(kittest.Library(t, target, "./examples/minimal"))
		require.NoError(t, err)
		helper := cLibrary(t, target, "libhelper", "int help(void) { return 1; }")
		needy := cLibrary(t, target, "needy", "int help(void);\nint "+strings.Join(wire.Exports[:], "(void) { return help(); }\nint ")+"(void) { return 0; }",
			"-L", filepath.Dir(helper), "-lhelper")
		program := kittest.CompileC(t, target, target.Program("program"), write(t, "x.c", []byte("int main(void) { return 0; }")))

		for _, c := range []struct {
			path    string
			want    error
			message string
		}{
			{"absent.dll", fs.ErrNotExist, "absent.dll: no such file"},
			{t.TempDir(), host.ErrNotLibrary, "it is a folder"},
			{write(t, "game.dll", []byte("(;SZ[9])")), host.ErrNotLibrary, "neither a Windows DLL nor"},
			{write(t, "empty.dll", nil), host.ErrNotLibrary, "neither a Windows DLL nor"},
			{write(t, "half.dll", good[:len(good)/2]), host.ErrNotLibrary, "cut short"},
			{program, host.ErrNotLibrary, "it is a program"},
			{helper, host.ErrNotEngine, "it lacks gke_version, gke_describe, gke_supports and 15 more; it exports help"},
			{needy, host.ErrDependency, "needs " + target.Library("libhelper")},
		} {
			_, err := host.Spawn(c.path)
			assert.ErrorIs(t, err, c.want)
			assert.ErrorContains(t, err, c.message)
			if target == toolchain.Native() {
				_, err = host.Open(c.path)
				assert.ErrorIs(t, err, c.want)
				assert.ErrorContains(t, err, c.message)
			}
		}
	})
}

func TestDecoratedNamesGetAHint(t *testing.T) {
	_, err := host.Spawn(cLibrary(t, toolchain.Windows386, "decorated", "int __stdcall gke_version(void) { return 1; }"))
	assert.ErrorContains(t, err, "it exports gke_version@0; its names are decorated")
}

func TestWrongArchitecture(t *testing.T) {
	_, err := host.Open(kittest.Library(t, toolchain.Windows386, "./examples/minimal"))
	assert.ErrorIs(t, err, host.ErrArchitecture)
	assert.ErrorContains(t, err, "built for windows-386 and this process is linux-amd64")

	image, err := os.ReadFile(kittest.Library(t, toolchain.LinuxAMD64, "./examples/minimal"))
	require.NoError(t, err)
	image[18] = 243 // e_machine
	_, err = host.Spawn(write(t, "riscv.so", image))
	assert.ErrorIs(t, err, host.ErrArchitecture)
	assert.ErrorContains(t, err, "built for linux-riscv")
}

func TestNoWine(t *testing.T) {
	library := kittest.Library(t, toolchain.Windows386, "./examples/minimal")
	t.Setenv("PATH", t.TempDir())
	_, err := host.Spawn(library)
	assert.ErrorAs(t, err, new(*toolchain.MissingTool))
	assert.ErrorContains(t, err, "wine32:i386")
}

func TestALibraryPlaysWhereverItLies(t *testing.T) {
	play := func(t *testing.T, load func(string, ...host.Option) (*host.Engine, error), target toolchain.Target) {
		image, err := os.ReadFile(kittest.Library(t, target, "./examples/minimal"))
		require.NoError(t, err)
		name := target.Library("mon moteur é 碁")
		t.Chdir(filepath.Dir(write(t, name, image)))
		engine, err := load(name)
		require.NoError(t, err)
		defer engine.Close()

		position := goban.Position{Size: goban.Square(9)}.With(goban.Black.Play(goban.Point{}))
		result, err := engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindMove, Position: position}, nil)
		require.NoError(t, err)
		assert.Equal(t, host.Result{Report: gkeabi.Report{Move: goban.White.Play(goban.Point{X: 1})}, Elapsed: result.Elapsed}, result)

		position.Size.Height = 13
		_, err = engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindMove, Position: position}, nil)
		assert.ErrorIs(t, err, host.ErrRefused)
		assert.ErrorContains(t, err, "Minimal cannot play on 9x13: its boards are square")
	}
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) { play(t, host.Spawn, target) })
	t.Run("in this process", func(t *testing.T) { play(t, host.Open, toolchain.Native()) })
}
