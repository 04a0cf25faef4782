package cengine_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/cengine"
)

func results(t *testing.T, v *verify.Verifier, path string) (all []verify.Result) {
	t.Helper()
	require.NoError(t, v.Library(t.Context(), path, func(r verify.Result) { all = append(all, r) }))
	return all
}

func TestSoundEnginePasses(t *testing.T) {
	kittest.NeedsWine(t)
	v, passed := new(verify.Verifier), map[string]bool{}
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		for _, r := range results(t, v, cengine.Build(t, target)) {
			assert.False(t, r.Outcome.Bad(), "%s: %s", r.Check, r.Detail)
			// Only a busy machine excuses a warning.
			passed[r.Check] = passed[r.Check] || r.Outcome == verify.Pass || r.Outcome == warn && strings.HasPrefix(r.Check, "timing/")
		}
	})
	for check, ok := range passed {
		assert.True(t, ok, "%s passed on no target", check)
	}
}

// expect runs the row's check on the engine at path, with the row's defect on.
func (r row) expect(t *testing.T, path string) {
	v := &verify.Verifier{Run: regexp.MustCompile("^" + r.check + "$")}
	if strings.HasSuffix(r.detail, hung) || r.check == "feature/progress" || r.check == "manners/fork" {
		v.Timeout = 3 * time.Second // these wait for it
	}
	if strings.HasPrefix(r.check, "builds/") {
		results(t, v, path) // the sound build to compare with
	}
	t.Setenv(cengine.DefectVariable, r.defect)
	// On a busy machine a thread may come too late to show a race.
	var got verify.Result
	for try := 0; try < 3 && !strings.Contains(got.Detail, r.detail); try++ {
		all := results(t, v, path)
		require.Len(t, all, 1)
		got = all[0]
	}
	assert.Equal(t, r.outcome, got.Outcome, got.Detail)
	assert.Contains(t, got.Detail, r.detail)
	assert.NotContains(t, got.Detail, "runtime.cgocall", "the runner's own stack is noise")
	assert.NotEmpty(t, got.Advice)
}

func TestDefectsAreCaught(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		path, rows := cengine.Build(t, target), systemDefects
		if target == toolchain.LinuxAMD64 {
			rows = slices.Concat(rows, defects)
		}
		for _, r := range rows {
			t.Run(r.defect, func(t *testing.T) { r.expect(t, path) })
		}
	})
	for _, b := range builtDefects {
		t.Run(b.defect, func(t *testing.T) {
			args := slices.Concat(cengine.Sources(t), b.args, []string{"-O0"})
			b.expect(t, kittest.CompileC(t, b.target, b.target.Library("faulty"), args...))
		})
	}
}

func TestTableIsComplete(t *testing.T) {
	var caught, switched, checks, written []string
	for _, r := range slices.Concat(systemDefects, defects) {
		caught, switched = append(caught, r.check), append(switched, r.defect)
	}
	for _, b := range builtDefects {
		caught = append(caught, b.check)
	}
	for _, c := range new(verify.Verifier).Checks() {
		checks = append(checks, c.Name)
	}
	slices.Sort(caught)
	assert.ElementsMatch(t, checks, slices.Compact(caught), "each check needs a defect that it catches")

	for _, file := range cengine.Sources(t) {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`defect\("([^"]+)"\)`).FindAllSubmatch(source, -1) {
			written = append(written, string(match[1]))
		}
	}
	slices.Sort(written)
	assert.ElementsMatch(t, slices.Compact(written), switched, "each defect needs a check that catches it")
}

func TestChecksGoOnAfterACrashOrHang(t *testing.T) {
	path := cengine.Build(t, toolchain.LinuxAMD64)
	for defect, guilty := range map[string]string{"trusts-pointers": "memory/null-pointers", "no-default-limit": "jobs/default-limit"} {
		t.Setenv(cengine.DefectVariable, defect)
		v := &verify.Verifier{Run: regexp.MustCompile("^library/version$|^" + guilty + "$|^jobs/stop-before$"), Timeout: 5 * time.Second}
		var outcomes []verify.Outcome
		for _, r := range results(t, v, path) {
			outcomes = append(outcomes, r.Outcome)
		}
		assert.Equal(t, []verify.Outcome{verify.Pass, crash, verify.Pass}, outcomes, defect)
	}
}
