package wire_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/include"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
)

// constants holds Go's value for each number that the header defines.
var constants = map[string]any{
	"VERSION": wire.Version, "MIN_BOARD": goban.MinSize, "MAX_BOARD": goban.MaxSize, "MAX_ITEMS": wire.MaxItems,
	"MAX_HANDLES": wire.MaxHandles, "MAX_THREADS": wire.MaxThreads, "MAX_TEXT": wire.MaxText,
	"MAX_STRUCT": wire.MaxStruct, "MAX_LIST": wire.MaxList, "MAX_REPORT_TEXT": wire.MaxReportText,

	"OK": wire.OK, "E_ARGUMENT": wire.EArgument, "E_HANDLE": wire.EHandle, "E_JOB": wire.EJob, "E_SIZE": wire.ESize,
	"E_UNSUPPORTED": wire.EUnsupported, "E_BUSY": wire.EBusy, "E_POSITION": wire.EPosition, "E_OPTION": wire.EOption,
	"E_VALUE": wire.EValue, "E_INDEX": wire.EIndex, "E_STALE": wire.EStale, "E_LIMIT": wire.ELimit,
	"E_SHUTDOWN": wire.EShutdown, "E_INTERNAL": wire.EInternal,

	"EMPTY": goban.Empty, "BLACK": goban.Black, "WHITE": goban.White,
	"MOVE_NONE": goban.NoMove, "MOVE_PLAY": goban.Play, "MOVE_PASS": goban.Pass, "MOVE_RESIGN": goban.Resign, "MOVE_SETUP": goban.Setup,
	"OPTION_BOOL": gkeabi.TypeBool, "OPTION_INT": gkeabi.TypeInt, "OPTION_FLOAT": gkeabi.TypeFloat,
	"OPTION_CHOICE": gkeabi.TypeChoice, "OPTION_TEXT": gkeabi.TypeText, "OPTION_PATH": gkeabi.TypePath,
	"JOB_PREPARE": gkeabi.KindPrepare, "JOB_MOVE": gkeabi.KindMove, "JOB_ANALYZE": gkeabi.KindAnalyze, "JOB_SCORE": gkeabi.KindScore,
	"SCORING_TERRITORY": goban.TerritoryScoring, "SCORING_AREA": goban.AreaScoring,
	"KO_SIMPLE": goban.SimpleKo, "KO_POSITIONAL": goban.PositionalSuperko, "KO_SITUATIONAL": goban.SituationalSuperko,
	"FLAG_SUICIDE": wire.FlagSuicide, "FLAG_CLOCK": wire.FlagClock, "FLAG_UNTIL_STOPPED": wire.FlagUntilStopped,
	"STATE_WAITING": wire.StateWaiting, "STATE_RUNNING": wire.StateRunning, "STATE_DONE": wire.StateDone,
	"STATE_STOPPED": wire.StateStopped, "STATE_FAILED": wire.StateFailed,
	"HAS_SCORE": wire.HasScore, "HAS_RANGE": wire.HasRange, "HAS_WIN_RATE": wire.HasWinRate, "HAS_BEST_MOVES": wire.HasBestMoves,
	"HAS_OWNERSHIP": wire.HasOwnership, "HAS_STATUS": wire.HasStatus, "HAS_VALUE": wire.HasValue,
	"HAS_PRIOR": wire.HasPrior, "HAS_LCB": wire.HasLCB, "HAS_SCORE_STDEV": wire.HasScoreStdev,
	"MOVE_ALLOW": wire.MoveAllow, "MOVE_AVOID": wire.MoveAvoid, "FLAG_CAPTURE_DEAD": wire.FlagCaptureDead,
	"BONUS_N": goban.BonusN, "BONUS_N_MINUS_ONE": goban.BonusNMinusOne, "BONUS_NONE": goban.NoBonus,
	"FAILURE_OTHER": gkeabi.FailureOther, "FAILURE_START": gkeabi.FailureStart, "FAILURE_BUG": gkeabi.FailureBug,
	"FAILURE_MOVE": gkeabi.FailureMove, "FAILURE_MEMORY": gkeabi.FailureMemory,
	"FAILURE_CRASH": gkeabi.FailureCrash, "FAILURE_HANG": gkeabi.FailureHang,
	"MAP_OWNERSHIP": wire.MapOwnership, "MAP_STATUS": wire.MapStatus, "MAP_TERRITORY": wire.MapTerritory,
	"MAP_POLICY": wire.MapPolicy, "MAP_MOVE_OWNERSHIP": wire.MapMoveOwnership, "HAS_POLICY": wire.HasPolicy,
	"FLAG_MOVE_OWNERSHIP": wire.FlagMoveOwnership, "MOVE_DEAD": wire.MoveDead,
	"POINT_COLOR": wire.PointColor, "POINT_LEGAL": wire.PointLegal, "POINT_HANDICAP": wire.PointHandicap, "POINT_DEAD": wire.PointDead,
	"POINT_SEKI": wire.PointSeki, "POINT_BLACKS": wire.PointBlacks, "POINT_WHITES": wire.PointWhites,
	"STONE_NONE": gkeabi.NoStone, "STONE_ALIVE": gkeabi.Alive, "STONE_DEAD": gkeabi.Dead, "STONE_SEKI": gkeabi.Seki,
}

// inHeader returns the first group of each match.
func inHeader(pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(include.Header, -1) {
		found = append(found, match[1])
	}
	return found
}

func snakeCase(name string) string {
	return strings.ToLower(regexp.MustCompile(`(.)([A-Z])`).ReplaceAllString(name, "${1}_$2"))
}

// Each target's compiler checks every constant, offset and type against Go's.
func TestHeaderAgreesWithGo(t *testing.T) {
	var c strings.Builder
	c.WriteString("#include <stddef.h>\n#include \"gke.h\"\n")
	claim := func(format string, args ...any) {
		fmt.Fprintf(&c, "_Static_assert(%s, %[1]q);\n", fmt.Sprintf(format, args...))
	}
	names := inHeader(`(?m)^#define GKE_(\w+) \(?-?\d`)
	assert.Len(t, constants, len(names))
	for _, name := range names {
		require.Contains(t, constants, name)
		claim("GKE_%s == %d", name, constants[name])
	}
	structs := []any{wire.Move{}, wire.Info{}, wire.Option{}, wire.Request{}, wire.Status{}, wire.Result{}, wire.Candidate{}, wire.Label{}, wire.Judgement{}}
	assert.Len(t, inHeader(`typedef struct (\w+)`), len(structs))
	cTypes := map[string]string{"int32": "int32_t", "uint32": "uint32_t", "float32": "float", "Move": "GkeMove", "": "char *"}
	for _, s := range structs {
		goType := reflect.TypeOf(s)
		name := "Gke" + goType.Name()
		member := func(field, cType string, offset uintptr) {
			claim("offsetof(%s, %s) == %d", name, field, offset)
			claim("_Generic(((%s *)0)->%s, %s: 1, default: 0)", name, field, cType)
		}
		claim("sizeof(%s) == %d", name, goType.Size())
		for field := range goType.Fields() {
			if field.Type == reflect.TypeFor[wire.Count]() {
				member(snakeCase(field.Name)+"_lo", "uint32_t", field.Offset)
				member(snakeCase(field.Name)+"_hi", "uint32_t", field.Offset+4)
			} else {
				member(snakeCase(field.Name), cTypes[field.Type.Name()], field.Offset)
			}
		}
	}
	for _, function := range wire.Functions {
		claim("_Generic(&%s, %[1]s_fn: 1, default: 0)", function)
	}
	source := filepath.Join(t.TempDir(), "layout.c")
	require.NoError(t, os.WriteFile(source, []byte(c.String()), 0o666))
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		kittest.CompileC(t, target, "layout.o", "-std=c11", "-pedantic", "-c", source)
	})
}

func TestHeaderHasTheSameNames(t *testing.T) {
	assert.Equal(t, wire.Functions, inHeader(`GKE_API int32_t GKE_CALL (\w+)`))
	assert.Equal(t, wire.Functions, inHeader(`\bX\((gke_\w+)\)`))
	assert.Equal(t, fmt.Sprint(gkeabi.Features()), fmt.Sprint(inHeader(`#define GKE_FEATURE_\w+ "(\w+)"`)))

	var texts []string
	for code := wire.EArgument; code >= wire.EInternal; code-- {
		texts = append(texts, code.Text())
	}
	assert.Equal(t, texts, inHeader(`case GKE_E_\w+: return "(.*)";`))
}
