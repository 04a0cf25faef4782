package verify

import (
	"context"
	"encoding/xml"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/junit"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/cengine"
)

type thinkFunc func(context.Context, *gkeabi.Job) (gkeabi.Report, error)

func (f thinkFunc) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	return f(ctx, job)
}

func engineOf(think thinkFunc) gkeabi.Descriptor {
	return gkeabi.Descriptor{Name: "Test", New: func(gkeabi.Env) (gkeabi.Engine, error) { return think, nil }}
}

func passing(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	return gkeabi.Report{Move: job.Position.Next().Pass()}, nil
}

func inMemory(t *testing.T, v *Verifier, d gkeabi.Descriptor) (results []Result) {
	t.Helper()
	require.NoError(t, v.Descriptor(t.Context(), "test", d, func(r Result) { results = append(results, r) }))
	require.Len(t, results, len(v.Checks()))
	return results
}

func bad(results []Result) []Result {
	return slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return !r.Outcome.Bad() })
}

func only(pattern string) *Verifier { return &Verifier{Run: regexp.MustCompile(pattern)} }

func TestChecksAreNamedDescribedAndDocumented(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(kittest.Root(), "docs", "verify.md"))
	require.NoError(t, err)
	seen := map[string]bool{}
	for _, c := range new(Verifier).selected() {
		assert.Regexp(t, `^[a-z]+/[a-z0-9-]+$`, c.Name)
		assert.False(t, seen[c.Name], "%s is there twice", c.Name)
		assert.NotEmpty(t, c.Description, c.Name)
		assert.NotEmpty(t, c.Advice, c.Name)
		assert.Contains(t, string(page), "`"+filepath.Dir(c.Name)+"/`")
		seen[c.Name] = true
	}
	assert.GreaterOrEqual(t, len(seen), 50)
}

func TestSkipNamesTheFeature(t *testing.T) {
	r := inMemory(t, only("^sense/ownership$"), engineOf(passing))[0]
	assert.Equal(t, Skip, r.Outcome)
	assert.Equal(t, "the engine lacks the feature ownership", r.Detail)
}

func TestEveryRangeOfBoardsPasses(t *testing.T) {
	for _, sizes := range [][2]int{{2, 2}, {2, 5}, {8, 8}, {9, 13}, {19, 19}, {25, 25}} {
		d := engineOf(passing)
		d.MinSize, d.MaxSize, d.Features = sizes[0], sizes[1], []gkeabi.Feature{gkeabi.FeatureRectangular, gkeabi.FeatureSuperko}
		assert.Empty(t, bad(inMemory(t, only("^(request|sense|feature|report/has-bits)"), d)), sizes)
	}
}

func TestSlowEngineIsGivenMoreTime(t *testing.T) {
	slow := engineOf(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		select {
		case <-time.After(100 * time.Millisecond):
			return passing(ctx, job)
		case <-ctx.Done():
			return gkeabi.Report{}, ctx.Err()
		}
	})
	assert.Equal(t, Pass, inMemory(t, only("^sense/ko$"), slow)[0].Outcome)
}

func TestHangInMemoryNamesItsCheck(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	d := engineOf(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		if job.Position.Handicap > 0 {
			<-release
		}
		return passing(ctx, job)
	})
	v := only("^sense/(handicap|ko)$")
	v.Timeout = 3 * time.Second
	results := inMemory(t, v, d)
	assert.Equal(t, Crash, results[0].Outcome)
	assert.Contains(t, results[0].Detail, "gke_work, waiting for the job to end: hung")
	assert.Equal(t, Pass, results[1].Outcome)
}

func TestEngineThatDoesNotStartFailsOnce(t *testing.T) {
	noWeights := gkeabi.Descriptor{Name: "Test", New: func(gkeabi.Env) (gkeabi.Engine, error) { return nil, errors.New("no \x1b[2Jweights") }}
	for detail, results := range map[string][]Result{
		"no ?[2Jweights":                 inMemory(t, new(Verifier), noWeights),
		"GKE_E_INTERNAL: ":               inMemory(t, new(Verifier), gkeabi.Descriptor{}),
		"the option depth=3 was refused": inMemory(t, &Verifier{Options: []string{"depth=3"}}, engineOf(passing)),
	} {
		require.Len(t, bad(results), 1, detail)
		assert.Contains(t, bad(results)[0].Detail, detail)
	}
}

func TestOptionsReachEveryInstance(t *testing.T) {
	d := engineOf(passing)
	d.Options = []gkeabi.Option{gkeabi.TextOption("key", "", "Needed to start.")}
	d.New = func(env gkeabi.Env) (gkeabi.Engine, error) {
		if env.Options.Text("key") != "a=b" {
			return nil, errors.New("no key")
		}
		return thinkFunc(passing), nil
	}
	assert.Empty(t, bad(inMemory(t, &Verifier{Options: []string{"key=a=b"}}, d)))
}

// A failure must come back when its check is run alone with the same seed.
func TestSeedDecidesThePositions(t *testing.T) {
	lastRequest := func(pattern string, seed uint32) (last gkeabi.Request) {
		var mu sync.Mutex
		v := only(pattern)
		v.Seed = seed
		inMemory(t, v, engineOf(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
			mu.Lock()
			defer mu.Unlock()
			last = job.Request
			return passing(ctx, job)
		}))
		require.True(t, slices.ContainsFunc(last.Position.Moves, func(m goban.Move) bool { return m.Kind == goban.Play }))
		last.Limits = gkeabi.Limits{} // they follow the machine's speed
		return last
	}
	alone := lastRequest("^sense/legal-moves$", 1)
	assert.Equal(t, alone, lastRequest("^(jobs/ids|sense/legal-moves)$", 1))
	assert.NotEqual(t, alone.Position, lastRequest("^sense/legal-moves$", 2).Position)
}

func TestFilesThatAreNoLibrary(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.dll")
	assert.ErrorIs(t, new(Verifier).Library(t.Context(), path, nil), fs.ErrNotExist)

	require.NoError(t, os.WriteFile(path, []byte("hello"), 0o666))
	for _, pattern := range []string{"", "^sense/", "^builds/"} {
		var results []Result
		require.NoError(t, only(pattern).Library(t.Context(), path, func(r Result) { results = append(results, r) }))
		require.Len(t, bad(results), 1, pattern)
		assert.Contains(t, results[0].Detail, "not a library")
	}
}

func TestInterruptEndsAHungCheck(t *testing.T) {
	path := cengine.Build(t, toolchain.LinuxAMD64, "-O0")
	t.Setenv(cengine.DefectVariable, "no-default-limit")
	ctx, cancel := context.WithCancel(t.Context())
	v := only("^jobs/(busy|default-limit)$")
	v.Timeout = time.Hour
	err := v.Library(ctx, path, func(r Result) {
		assert.Equal(t, "jobs/busy", r.Check)
		time.AfterFunc(200*time.Millisecond, cancel)
	})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestUndecorated(t *testing.T) {
	for export, want := range map[string]string{
		"gke_open":                          "gke_open",
		"_gke_open@4":                       "gke_open",
		"gke_result_map@20":                 "gke_result_map",
		"?gke_close@@YGHI@Z":                "gke_close",
		"_Z10gke_resultjjP9GkeResult":       "gke_result",
		"_Z14gke_result_mapjjiPvi":          "gke_result_map",
		"_cgoexp_0123456789ab_gke_describe": "_cgoexp_0123456789ab_gke_describe",
	} {
		assert.Equal(t, want, undecorated(export))
	}
}

func TestJUnit(t *testing.T) {
	text, err := JUnit([]Result{
		{Engine: "a&b.dll", Check: "one", Outcome: Pass, Seconds: 0.25},
		{Engine: "a&b.dll", Check: "two", Outcome: Fail, Detail: "got <]]>\x00\xff\nboard", Advice: "Fix it."},
		{Engine: "a&b.dll", Check: "three", Outcome: Crash, Detail: "hung"},
		{Engine: "c.so", Check: "one", Outcome: Skip, Detail: "no feature"},
		{Engine: "c.so", Check: "two", Outcome: Warn, Detail: "slow"},
	})
	require.NoError(t, err)
	var read struct {
		Suites []junit.Suite `xml:"testsuite"`
	}
	require.NoError(t, xml.Unmarshal(text, &read))
	assert.Equal(t, []junit.Suite{
		{Name: "a&b.dll", Tests: 3, Failures: 1, Errors: 1, Cases: []junit.Case{
			{Name: "one", Suite: "a&b.dll", Seconds: 0.25},
			{Name: "two", Suite: "a&b.dll", Failure: &junit.Note{Message: "got <]]>\ufffd\ufffd", Text: "got <]]>\ufffd\ufffd\nboard\nFix it."}},
			{Name: "three", Suite: "a&b.dll", Error: &junit.Note{Message: "hung", Text: "hung"}},
		}},
		{Name: "c.so", Tests: 2, Skipped: 1, Cases: []junit.Case{
			{Name: "one", Suite: "c.so", Skipped: &junit.Note{Message: "no feature", Text: "no feature"}},
			{Name: "two", Suite: "c.so", Output: "warning: slow"},
		}},
	}, read.Suites)
}
