package registry_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/registry"
)

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	t.Setenv("GKE_ENGINES", dir)
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

func TestANameKeepsAnEngineAndItsOptions(t *testing.T) {
	dir := folder(t, map[string]string{"mine.dll": ""})
	require.NoError(t, registry.Add("weak", "mine", map[string]string{"level": "1", "book": "no"}, false))
	require.NoError(t, registry.Add("weaker", "weak", map[string]string{"level": "0"}, false))
	require.ErrorContains(t, registry.Add("weak", "gtp:gnugo", nil, false), "--replace")
	require.NoError(t, registry.Remove("weak"))

	entry, err := registry.Resolve("weaker")
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(dir, "mine.dll"), entry.Engine)
	assert.Equal(t, map[string]string{"level": "0", "book": "no"}, entry.Options)
	_, err = registry.Resolve("weak")
	require.ErrorContains(t, err, "gke engines lists them")
	require.ErrorContains(t, registry.Remove("mine"), "is a library")
	assert.FileExists(t, entry.Engine)
}

func TestAPathWinsOverAName(t *testing.T) {
	folder(t, map[string]string{"mine.dll": ""})
	require.NoError(t, os.WriteFile("mine", nil, 0o666))
	for _, engine := range []string{"mine", "mine.dll", "a/b", "gtp:gnugo --mode gtp"} {
		entry, err := registry.Resolve(engine)
		require.NoError(t, err)
		assert.Equal(t, engine, entry.Engine)
	}
	for _, name := range []string{"", "../up", "a b", "x.dll", "-o"} {
		assert.ErrorContains(t, registry.Add(name, "mine", nil, true), "cannot name an engine")
	}
}

func TestAFileThatCannotBeReadHidesNoOther(t *testing.T) {
	folder(t, map[string]string{
		"notepad.json": "\uFEFF{\r\n\"version\": 1, \"engine\": \"gtp:gnugo\"\r\n}\r\n",
		"cut.json":     `{"version": 1, "eng`, "later.json": `{"version": 2}`,
	})
	entries, faults := registry.List()
	entries = slices.DeleteFunc(entries, func(e registry.Entry) bool { return e.Source == "kit" })
	require.Len(t, entries, 1)
	assert.Equal(t, "gtp:gnugo", entries[0].Engine)
	require.Len(t, faults, 2)
	require.ErrorContains(t, faults[0], "cut.json")
	assert.ErrorContains(t, faults[1], "newer gke")
}
