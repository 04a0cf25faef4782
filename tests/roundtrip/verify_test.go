package roundtrip

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// passes verifies a library, and returns the outcome of each check. A skipped
// check tests nothing, so only those that maySkip matches may.
func passes(t *testing.T, v *verify.Verifier, path, maySkip string) map[string]verify.Outcome {
	outcomes := map[string]verify.Outcome{}
	require.NoError(t, v.Library(t.Context(), path, func(r verify.Result) {
		outcomes[r.Check] = r.Outcome
		assert.False(t, r.Outcome.Bad(), "%s: %s", r.Check, r.Detail)
		if r.Outcome == verify.Skip {
			assert.Regexp(t, "^("+maySkip+"|"+otherSystems(path)+"|builds/same-reports)$", r.Check, "skipped: %s", r.Detail)
		}
	}))
	assert.Equal(t, verify.Pass, outcomes["sense/legal-moves"])
	return outcomes
}

// otherSystems matches the checks that do not apply to a library's target.
func otherSystems(path string) string {
	switch {
	case strings.Contains(path, toolchain.Windows386.String()):
		return "manners/(signals|fork)"
	case strings.Contains(path, toolchain.WindowsAMD64.String()):
		return "manners/(signals|fork)|file/(undecorated|stack-balance)"
	}
	return "file/(undecorated|stack-balance)"
}

func TestReferenceEnginePassesTheVerifier(t *testing.T) {
	v := new(verify.Verifier)
	var compared []verify.Outcome
	for _, target := range toolchain.Targets() {
		compared = append(compared, passes(t, v, kittest.Engine(t, target, "refengine"), "request/unsupported-board|timing/clock")["builds/same-reports"])
	}
	assert.Equal(t, []verify.Outcome{verify.Skip, verify.Pass, verify.Pass}, compared)
}

func TestGTPLinkPassesTheVerifier(t *testing.T) {
	v := &verify.Verifier{Options: []string{"command=" + kittest.GNUGo(t) + " --mode gtp --level 0"}}
	passes(t, v, kittest.Engine(t, toolchain.LinuxAMD64, "gtplink"), gnuGoLacks+"|feature/(range|ownership|labels|explanation|seed|superko)|sense/(ownership|finished)|timing/(stop|time-limit)")
}

const gnuGoLacks = "feature/(variations|win-rate|prior|lcb|score-stdev|progress|nodes|rectangular|policy|root-visits|move-ownership)|sense/((win-rate|lcb)-side|policy|root-visits)|timing/clock"

func TestGNULinkPassesTheVerifier(t *testing.T) {
	v := &verify.Verifier{Options: []string{"level=1"}}
	passes(t, v, kittest.Engine(t, toolchain.LinuxAMD64, "gnulink"), gnuGoLacks)
	assert.Equal(t, verify.Pass, passes(t, v, kittest.Engine(t, toolchain.Windows386, "gnulink"), gnuGoLacks)["builds/same-reports"])
}
