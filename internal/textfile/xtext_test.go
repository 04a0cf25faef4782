package textfile

import (
	"flag"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "copy the packages of golang.org/x/text anew")

// A library must build with nothing but the kit's copy, so internal/xtext holds
// the decoder's packages, changed only in their import paths.
func TestTheCopyOfXTextIsThatOfGoMod(t *testing.T) {
	const original, copied = "golang.org/x/text", "github.com/gkekit/gkekit/internal/textfile/internal/xtext"
	const header = "// Code generated from " + original + " by go test -update. DO NOT EDIT.\n\n"
	listed, err := exec.Command("go", "list", "-deps", "-f",
		`{{if .Module}}{{$.Module.Dir}}|LICENSE{{"\n"}}{{range .GoFiles}}{{$.Module.Dir}}|{{$.ImportPath}}/{{.}}{{"\n"}}{{end}}{{end}}`,
		original+"/encoding/unicode").Output()
	require.NoError(t, err)
	require.Contains(t, string(listed), "override.go")
	// These serve only the original module, and would mislead go.
	directives := regexp.MustCompile(`(?m)^//go:generate .*\n| // import ".*"$`)
	for line := range strings.Lines(string(listed)) {
		dir, name, _ := strings.Cut(strings.TrimSpace(line), "|")
		if name = strings.TrimPrefix(name, original); name == "" {
			continue
		}
		want, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		if strings.HasSuffix(name, ".go") {
			source := strings.ReplaceAll(directives.ReplaceAllString(string(want), ""), `"`+original, `"`+copied)
			want, err = format.Source([]byte(header + source))
			require.NoError(t, err)
		}
		path := filepath.Join("internal", "xtext", name)
		if *update {
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
			require.NoError(t, os.WriteFile(path, want, 0o666))
		}
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, string(want) == string(got), "%s differs: run go test -update here", path)
	}
}
