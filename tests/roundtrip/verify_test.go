package roundtrip

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/toolchain"
)

// passes verifies a library, and returns the outcome of each check.
func passes(t *testing.T, v *verify.Verifier, path string) map[string]verify.Outcome {
	outcomes := map[string]verify.Outcome{}
	require.NoError(t, v.Library(t.Context(), path, func(r verify.Result) {
		outcomes[r.Check] = r.Outcome
		assert.False(t, r.Outcome.Bad(), "%s: %s", r.Check, r.Detail)
	}))
	assert.Equal(t, verify.Pass, outcomes["sense/legal-moves"])
	return outcomes
}

func TestReferenceEnginePassesTheVerifier(t *testing.T) {
	v := new(verify.Verifier)
	var compared []verify.Outcome
	for _, target := range toolchain.Targets() {
		compared = append(compared, passes(t, v, kittest.Engine(t, target, "refengine"))["builds/same-reports"])
	}
	assert.Equal(t, []verify.Outcome{verify.Skip, verify.Pass, verify.Pass}, compared)
}

func TestGTPLinkPassesTheVerifier(t *testing.T) {
	v := &verify.Verifier{Options: []string{"command=" + kittest.GNUGo(t) + " --mode gtp --level 0"}}
	passes(t, v, kittest.Engine(t, toolchain.LinuxAMD64, "gtplink"))
}

func TestGNULinkPassesTheVerifier(t *testing.T) {
	v := &verify.Verifier{Options: []string{"level=1"}}
	passes(t, v, kittest.Engine(t, toolchain.LinuxAMD64, "gnulink"))
	assert.Equal(t, verify.Pass, passes(t, v, kittest.Engine(t, toolchain.Windows386, "gnulink"))["builds/same-reports"])
}
