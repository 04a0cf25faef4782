//go:build peers && linux

package bindings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/include"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/internal/ours"
)

func TestPython(t *testing.T) {
	dir, tools := filepath.Join(kittest.Root(), "bindings", "python"), filepath.Join(kittest.Conda(t, "ruff mypy"), "bin")
	run(t, dir, filepath.Join(tools, "ruff"), "check", "--no-cache")
	run(t, dir, filepath.Join(tools, "ruff"), "format", "--no-cache", "--diff", "src", "tests")
	run(t, dir, filepath.Join(tools, "mypy"), "--cache-dir", t.TempDir())
	run(t, dir, python(t), "-m", "unittest", "discover", "tests")
	assert.Regexp(t, `^\w\d -?\d.*\[.*\]\n\[`, run(t, scratch, python(t), "-c", example(t, "python")))
}

func TestCSharp(t *testing.T) {
	for _, runtime := range []string{"dotnet", "mono"} {
		assert.Equal(t, "ok\n", probe(t, runtime, "test"), runtime)
		assert.Regexp(t, `^\w\d -?\d`, probe(t, runtime, "example"), runtime)
	}
}

// The C compiler checks each fact that a binding prints about itself.
func TestStructsAndConstantsAreThoseOfTheHeader(t *testing.T) {
	inHeader := map[string]string{} // by a name without case or underscores
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	for _, match := range regexp.MustCompile(`#define GKE_(\w+) \(?-?\d`).FindAllStringSubmatch(include.Header, -1) {
		inHeader["constant "+plain(match[1])] = "GKE_" + match[1]
	}
	fields := regexp.MustCompile(`(?m)^    \w+ (\w+)(?:\[\d+\])?;`).FindAllStringSubmatch(include.Header, -1)
	for _, match := range fields {
		inHeader["field "+plain(match[1])] = match[1]
	}
	types := map[string]string{"Int32": "int32_t", "UInt32": "uint32_t", "Single": "float", "GkeMove": "GkeMove", "Byte[]": "char *"}
	eachRuntime(t, func(t *testing.T, runtime string) {
		source, count := "#include <stddef.h>\n#include \"gke.h\"\n", map[string]int{}
		claim := func(format string, args ...any) {
			source += fmt.Sprintf("_Static_assert(%s, %[1]q);\n", fmt.Sprintf(format, args...))
		}
		for line := range strings.Lines(probe(t, runtime, "layout")) {
			w := strings.Fields(line)
			switch count[w[0]]++; w[0] {
			case "features":
				assert.Equal(t, fmt.Sprint(gkeabi.Features()), fmt.Sprint(w[1:]))
			case "constant":
				claim("%s == %s", inHeader["constant "+plain(w[1])], w[2])
			case "struct":
				claim("sizeof(%s) == %s", w[1], w[2])
			case "field":
				field := inHeader["field "+plain(w[2])]
				claim("offsetof(%s, %s) == %s", w[1], field, w[3])
				claim("_Generic(((%s *)0)->%s, %s: 1, default: 0)", w[1], field, types[w[4]])
			}
		}
		assert.Equal(t, []int{1, 9, len(fields)}, []int{count["features"], count["struct"], count["field"]})
		assert.Greater(t, count["constant"], 60)
		path := filepath.Join(t.TempDir(), "layout.c")
		require.NoError(t, os.WriteFile(path, []byte(source), 0o666))
		kittest.CompileC(t, toolchain.LinuxAMD64, "layout.o", "-c", path)
	})
}

// This test needs outside data too.
func TestRecordsReadAsInTheKit(t *testing.T) {
	var paths []string
	for _, pattern := range []string{kittest.Shared(t, "sgf/*.sgf"), "../../rules/testdata/*.sgf", "../../../examples/*.sgf", "testdata/*.sgf"} {
		found, _ := filepath.Glob(pattern)
		require.NotEmpty(t, found, pattern)
		paths = append(paths, found...)
	}
	var want strings.Builder
	for i, path := range paths {
		paths[i], _ = filepath.Abs(path)
		file, err := sgf.ReadFile(path)
		require.NoError(t, err)
		p, err := file.Games[0].Position(sgf.End)
		require.NoError(t, err)
		board, _ := goban.NewBoard(p)
		fmt.Fprint(&want, p.Size, " ", p.Komi, " ", p.Handicap, " ", p.Rules.Scoring == goban.AreaScoring, " ", file.Games[0].Moves(), " ", p.Next().Letter(), " ")
		for point := range p.Size.Points() {
			want.WriteByte(".XO"[board.At(point)])
		}
		want.WriteString("\n")
	}
	eachRuntime(t, func(t *testing.T, runtime string) {
		assert.Equal(t, strings.ToUpper(want.String()), probe(t, runtime, append([]string{"sgf"}, paths...)...))
	})
}

// The kit replays each game, judges its moves and counts it again.
func TestAWholeGameWithEveryEngine(t *testing.T) {
	play := func(t *testing.T, engine ours.Engine) {
		eachRuntime(t, func(t *testing.T, runtime string) {
			for _, way := range []string{"open", "spawn"} {
				moves, count, _ := strings.Cut(probe(t, runtime, "game", way, engine.Path, engine.Option, engine.Value), "\n")
				start := goban.Position{Size: goban.Square(5), Rules: goban.AGA, Komi: 7.5, Handicap: 2}
				game, err := goban.NewGame(start.With(goban.Black.Setup(goban.Point{X: 1, Y: 3}), goban.Black.Setup(goban.Point{X: 3, Y: 1})))
				require.NoError(t, err)
				require.NotEmpty(t, moves)
				for name := range strings.FieldsSeq(moves) {
					move, _ := start.Size.ParseMove(game.Next(), name)
					require.NoError(t, game.Play(move), way)
				}
				var dead []goban.Point
				for _, vertex := range strings.Fields(count)[1:] {
					point, _ := start.Size.ParseVertex(vertex)
					dead = append(dead, point)
				}
				assert.Equal(t, fmt.Sprint(game.Board().Score(dead)), strings.Fields(count)[0], way)
			}
		})
	}
	ours.EachEngine(t, toolchain.LinuxAMD64, play)
	t.Run("released", func(t *testing.T) {
		play(t, ours.Engine{Path: filepath.Join(kittest.Release(t, kittest.FirstRelease), "dist", "linux-amd64", "refengine.so"), Option: "resign", Value: "0"})
	})
}

// BenchmarkSmallJob reports the milliseconds of a job of one playout on 9x9, and
// of Ctrl-C in Python. Each is the best of three runs.
func BenchmarkSmallJob(b *testing.B) {
	engine := kittest.Engine(b, toolchain.LinuxAMD64, "refengine")
	report := func(unit string, output func() string) {
		best := 1e9
		for range 3 {
			ms, err := strconv.ParseFloat(strings.TrimSpace(output()), 64)
			require.NoError(b, err)
			best = min(best, ms)
		}
		b.ReportMetric(best, unit)
	}
	c := kittest.CompileC(b, toolchain.LinuxAMD64, "job", "testdata/job.c", "-ldl")
	report("c", func() string { return run(b, scratch, c, engine) })
	for _, way := range []string{"open", "spawn"} {
		for runtime := range probes {
			report(runtime+"-"+way, func() string { return probe(b, runtime, "bench", way, engine) })
		}
		report("ctrl-c-"+way, func() string { return probe(b, "python", "interrupt", way, engine) })
	}
}
