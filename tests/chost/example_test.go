package chost

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/cengine"
	"github.com/gkekit/gkekit/tests/internal/ours"
)

func TestExampleHost(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		host := kittest.CompileC(t, target, target.Program("host"), "../../examples/chost/host.c")
		ours.EachEngine(t, target, func(t *testing.T, engine ours.Engine) {
			output, err := kittest.Run(t, target, host, target.Path(engine.Path), engine.Option, engine.Value)
			require.NoError(t, err, output)
			assert.Regexp(t, `Best move: [A-J][1-9]\nScore for Black: [-+]\d`, output)
		})

		output, err := kittest.Run(t, target, host, target.Path(kittest.Engine(t, target, "refengine")), "no_such_option", "1")
		assert.Error(t, err)
		assert.Regexp(t, `^no_such_option: .*no_such_option`, output)
	})
}

func TestExampleHostFindsADLLBesideTheEngine(t *testing.T) {
	target := toolchain.Windows386
	source := filepath.Join(t.TempDir(), "helper.c")
	require.NoError(t, os.WriteFile(source, []byte("int help(void) { return 1; }"), 0o666))
	helper := kittest.CompileC(t, target, "helper.dll", "-shared", source)
	engine := filepath.Join(filepath.Dir(helper), "engine.dll")
	require.NoError(t, os.Rename(kittest.CompileC(t, target, "engine.dll",
		append(cengine.Sources(t), "-shared", "-static-libgcc", "-Wl,--kill-at,-u,_help", helper)...), engine))
	file, err := toolchain.Inspect(engine)
	require.NoError(t, err)
	require.Contains(t, file.Imports, "helper.dll")

	output, err := kittest.Run(t, target, kittest.CompileC(t, target, "host.exe", "../../examples/chost/host.c"), target.Path(engine))
	require.NoError(t, err, output)
	assert.Contains(t, output, "Best move: ")
}

func TestExampleReferee(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		referee := kittest.CompileC(t, target, target.Program("referee"), "../../examples/chost/referee.c")
		engine := target.Path(kittest.Engine(t, target, "refengine"))
		output, err := kittest.Run(t, target, referee, append([]string{engine}, strings.Fields(ours.RefereeGame)...)...)
		require.NoError(t, err, output)
		assert.Equal(t, ours.RefereeOutput+"+78.5\n", output)
	})
}
