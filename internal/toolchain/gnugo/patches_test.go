package gnugo

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/toolchain"
)

func patchedTree(t *testing.T) string {
	t.Helper()
	tree, err := prepare(t.Context(), "../../../gnulink/gnugo")
	require.NoError(t, err)
	return tree
}

func TestPatchesMendTwoAssertions(t *testing.T) {
	released, err := Source(t.Context())
	require.NoError(t, err)
	harness, err := filepath.Abs("testdata/assertions.c")
	require.NoError(t, err)
	patched := patchedTree(t)
	for tree, want := range map[string]string{released: "assertion: ", patched: "returned"} {
		program := filepath.Join(t.TempDir(), "assertions")
		_, err := run(t.Context(), tree, "gcc", append(strings.Fields(`-std=gnu11 -w -fcommon -no-pie -DHAVE_CONFIG_H -DSIZEOF_LONG=8 -Iengine -Ipatterns -Isgf -Iutils
			-ffunction-sections -Wl,--gc-sections,--unresolved-symbols=ignore-all -static
			engine/board.c engine/boardlib.c engine/globals.c engine/hash.c engine/move_reasons.c utils/random.c`),
			"-I"+filepath.Join(patched, "link"), "-o", program, harness, "-lm")...)
		require.NoError(t, err)
		for _, state := range []string{"territory", "loss"} {
			output, err := run(t.Context(), tree, program, state)
			require.NoError(t, err, state)
			assert.Contains(t, string(output), want, state)
		}
	}
}

// GCC 14 refuses what earlier ones only warned of.
func TestSourceSuitsTodaysCompilers(t *testing.T) {
	for _, target := range []toolchain.Target{toolchain.WindowsAMD64, toolchain.LinuxAMD64} {
		args := append(strings.Fields(`-std=gnu11 -fsyntax-only -DHAVE_CONFIG_H -Ilink -include guest.h -Iengine -Ipatterns -Isgf -Iutils
			-Werror=implicit-int -Werror=implicit-function-declaration -Werror=int-conversion`), "-Werror=incompatible-pointer-types")
		for name := range strings.FieldsSeq(sources) {
			args = append(args, name+".c")
		}
		_, err := run(t.Context(), patchedTree(t), target.CC(), args...)
		assert.NoError(t, err)
	}
}
