package compat

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/include"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

var (
	constants  = regexp.MustCompile(`(?m)^#define GKE_(\w+) +(["(\d])`)
	structs    = regexp.MustCompile(`(?s)typedef struct Gke(\w+) \{(.*?)\}`)
	fields     = regexp.MustCompile(`(?m)^ +(\w+) (\w+)(\[\d+\])?;`)
	prototypes = regexp.MustCompile(`(?m)^(GKE_API|typedef uint32_t|typedef int32_t\().*;`)
)

// promises returns C that compiles after a gke.h only if that keeps every
// constant, field and function of the frozen one.
func promises(t *testing.T) string {
	data, err := os.ReadFile("v1/gke.h")
	require.NoError(t, err)
	frozen := string(data)

	var c strings.Builder
	c.WriteString("#include <stddef.h>\n")
	c.WriteString(strings.NewReplacer("GKE_", "OLD_", "Gke", "Old", "gke_", "old_").Replace(frozen))
	holds := func(name, format string, args ...any) {
		fmt.Fprintf(&c, "_Static_assert(%s, %q);\n", fmt.Sprintf(format, args...), name+" changed")
	}
	for _, m := range constants.FindAllStringSubmatch(frozen, -1) {
		switch name := m[1]; {
		case name == "VERSION":
			holds("GKE_VERSION", "GKE_VERSION >= OLD_VERSION")
		case m[2] == `"`:
			holds("GKE_"+name, "__builtin_strcmp(GKE_%s, OLD_%[1]s) == 0", name)
		default:
			holds("GKE_"+name, "GKE_%s == OLD_%[1]s", name)
		}
	}
	for _, s := range structs.FindAllStringSubmatch(frozen, -1) {
		for _, f := range fields.FindAllStringSubmatch(s[2], -1) {
			name := "Gke" + s[1] + "." + f[2]
			holds(name, "offsetof(Gke%s, %s) == offsetof(Old%[1]s, %[2]s)", s[1], f[2])
			holds(name, "__builtin_types_compatible_p(__typeof__(((Gke%s *)0)->%s), %s%s)", s[1], f[2], f[1], f[3])
		}
	}
	holds("GkeMove", "sizeof(GkeMove) == sizeof(OldMove)")
	// A second declaration must agree with the first.
	c.WriteString(strings.Join(prototypes.FindAllString(strings.ReplaceAll(frozen, "GKE_CALL", "OLD_CALL"), -1), "\n"))
	return c.String()
}

func compile(t *testing.T, target toolchain.Target, header string) (string, error) {
	cc, err := target.CheckCC()
	require.NoError(t, err)
	source := filepath.Join(t.TempDir(), "promises.c")
	require.NoError(t, os.WriteFile(source, []byte(header+promises(t)), 0o666))
	output, err := exec.CommandContext(t.Context(), cc, "-fsyntax-only", "-Wall", "-Wextra", "-Werror", source).CombinedOutput()
	return string(output), err
}

func TestHeaderKeepsWhatWasReleased(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		output, err := compile(t, target, include.Header)
		assert.NoError(t, err, "gke.h may only grow:\n%s", output)
	})
}

func TestBreakingChangesAreNoticed(t *testing.T) {
	for _, c := range []struct{ from, to, complaint string }{
		{"#define GKE_E_STALE (-11)", "#define GKE_E_STALE (-15)", "GKE_E_STALE changed"},
		{"#define GKE_HAS_VALUE 64", "#define GKE_HAS_VALUE 128", "GKE_HAS_VALUE changed"},
		{`"win_rate"`, `"winrate"`, "GKE_FEATURE_WIN_RATE changed"},
		{"int32_t width;\n    int32_t height;", "int32_t height;\n    int32_t width;", "GkeRequest.width changed"},
		{"float komi;", "int32_t komi;", "GkeRequest.komi changed"},
		{"char text[16];", "char text[20];", "GkeLabel.text changed"},
		{"int32_t y;\n} GkeMove;", "int32_t y, z;\n} GkeMove;", "GkeMove changed"},
		{"gke_stop(GkeHandle handle, GkeJob job)", "gke_stop(GkeHandle handle)", "conflicting types"},
		{"#define GKE_CALL __stdcall", "#define GKE_CALL __cdecl", "conflicting types"},
	} {
		require.Contains(t, include.Header, c.from)
		output, err := compile(t, toolchain.Windows386, strings.Replace(include.Header, c.from, c.to, 1))
		assert.Error(t, err, c.to)
		assert.Contains(t, output, c.complaint)
	}
}
