package compat

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
	"github.com/gkekit/gkekit/tests/cengine"
)

// revisionFlags compile as one of src/revision.h's three revisions.
func revisionFlags(revision int) []string {
	return []string{"-O0", fmt.Sprint("-DREVISION=", revision)}
}

func buildEngine(t *testing.T, target toolchain.Target, revision int) string {
	args := append(revisionFlags(revision), "-iquote", "../cengine/src", "src/engine.c")
	for name := range strings.FieldsSeq("version describe supports option start poll result result_map") {
		args = append(args, fmt.Sprintf("-Dgke_%s=base_%[1]s", name))
	}
	return cengine.Build(t, target, args...)
}

// What each of the three hosts learns from each of the three engines, and
// from today's reference engine: what one side lacks reads as absent.
var learned = [][]string{{
	"revision=0",
	"revision=3",
	"revision=4",
	`revision=\d+`,
}, {
	"revision=0 author=0 labels=0",
	"revision=3 author=1 labels=1",
	"revision=4 author=1 labels=1",
	`revision=\d+ author=1 labels=1`,
}, {
	"revision=0 author=0 labels=0 rank=0 answer=0 feature=0 export=0 job=0 map=-5",
	"revision=3 author=1 labels=1 rank=0 answer=0 feature=0 export=0 job=0 map=-5",
	"revision=4 author=1 labels=1 rank=9 answer=7 feature=1 export=42 job=1 map=25",
	`revision=\d+ author=1 labels=1 rank=0 answer=0 feature=0 export=0 job=0 map=-5`,
}}

func TestAnyVersionLinksWithAnyVersion(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		var paths []string
		for revision := range learned {
			engine := buildEngine(t, target, revision)
			paths = append(paths, target.Path(engine))
			t.Run(fmt.Sprint("Go host, engine ", revision), func(t *testing.T) { useFromGo(t, engine, revision) })
		}
		paths = append(paths, target.Path(kittest.Engine(t, target, "refengine")))

		for revision, lines := range learned {
			t.Run(fmt.Sprint("C host ", revision), func(t *testing.T) {
				flags := append(revisionFlags(revision), "src/host.c")
				if revision < 2 { // as hosts were built from the first release
					flags = append(flags, "-iquote", "v1")
				}
				program := kittest.CompileC(t, target, target.Program("host"), flags...)
				output, err := kittest.Run(t, target, program, paths...)
				require.NoError(t, err, output)
				assert.Regexp(t, "(?m)^"+strings.Join(lines, "\n")+"$", output)
			})
		}
	})
}

func useFromGo(t *testing.T, path string, revision int) {
	engine, err := host.Spawn(path)
	require.NoError(t, err)
	defer engine.Close()

	info := engine.Info()
	assert.Equal(t, []int{0, wire.Version, wire.Version + 1}[revision], info.Revision)
	assert.Equal(t, "C engine", info.Name)
	assert.Equal(t, revision > 0, info.Author != "")
	assert.Equal(t, revision > 0, info.Supports(gkeabi.FeatureLabels))
	for _, o := range info.Options {
		assert.NotEqual(t, "unknown", o.Type.String(), "a host skips an option whose type it does not know")
	}
	require.NoError(t, engine.SetOption("style", "wild"))

	// A white stone in atari, and a black wall that cannot lose.
	position := goban.Position{Size: goban.Square(5)}
	for p := range position.Size.Points() {
		if p.X == 1 || p.X == 3 || p.Y == 2 && p.X == 2 {
			position = position.With(goban.Black.Setup(p))
		}
	}
	position = position.With(goban.White.Setup(goban.Point{X: 2}))
	result, err := engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: position, Limits: gkeabi.Limits{Nodes: 300}}, nil)
	require.NoError(t, err)
	assert.Equal(t, goban.Play, result.Move.Kind)
	want, err := gkeabi.Judge(position, []goban.Point{{X: 2}})
	require.NoError(t, err)
	judged, err := engine.Judge(position, []goban.Point{{X: 2}})
	require.NoError(t, err)
	assert.Equal(t, want, judged)
	_, err = engine.Judge(position, []goban.Point{{X: 5}})
	assert.ErrorIs(t, err, host.ErrRefused)
	assert.ErrorContains(t, err, "off the 5x5 board")
	require.NotNil(t, result.Score)
	assert.Positive(t, *result.Score)
	assert.Equal(t, revision > 0, len(result.Labels) > 0)
	assert.Equal(t, []goban.Point{{X: 2}}, result.DeadStones(position.Size))
	for _, status := range result.Status {
		assert.LessOrEqual(t, status, gkeabi.Seki, "a host passes on no status that it does not know")
	}
}

func TestNewerEnginePassesTheVerifier(t *testing.T) {
	v := &verify.Verifier{Run: regexp.MustCompile("^(file|library|options|structs|request/unknown|report|sense/status|sense/territory)")}
	require.NoError(t, v.Library(t.Context(), buildEngine(t, toolchain.LinuxAMD64, 2), func(r verify.Result) {
		assert.False(t, r.Outcome.Bad(), "%s: %s", r.Check, r.Detail)
	}))
}
