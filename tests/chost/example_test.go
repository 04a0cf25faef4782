package chost

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/tests/internal/ours"
	"github.com/gkekit/gkekit/toolchain"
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
