package outfile_test

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/outfile"
)

func enter(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GKE_CACHE", t.TempDir())
}

func folder(t *testing.T) map[string]string {
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(entry.Name())
		require.NoError(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func edit(t *testing.T, path, text string) {
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

func TestOnlyAnUnchangedOutputOfTheSameSubjectIsReplaced(t *testing.T) {
	enter(t)
	save := func(subject, text string) string {
		note, err := outfile.Derived("a.sgf", subject).Save([]byte(text))
		require.NoError(t, err)
		return note
	}
	assert.Empty(t, save("game", "first"))
	assert.Empty(t, save("game", "second"))
	assert.Contains(t, save("other game", "other"), "saved as a-2.sgf")
	edit(t, "a.sgf", "second, with notes")
	assert.Contains(t, save("game", "third"), "saved as a-3.sgf")
	save("game", "fourth")
	outfile.Derived("a.sgf", "game").Remove()
	assert.Equal(t, map[string]string{"a.sgf": "second, with notes", "a-2.sgf": "other", "a-3.sgf": "fourth"}, folder(t))
	outfile.Derived("a-3.sgf", "game").Remove()
	assert.NoFileExists(t, "a-3.sgf")
}

func TestWritersOfOneNamedFileAllKeepTheirWork(t *testing.T) {
	enter(t)
	edit(t, "a.sgf", "original")
	var files []*outfile.File
	for range 8 {
		files = append(files, outfile.Named("a.sgf"))
	}
	var writers sync.WaitGroup
	for i, file := range files {
		writers.Go(func() {
			for _, stage := range []string{"early", "late"} {
				_, err := file.Save(fmt.Append(nil, stage, i))
				assert.NoError(t, err)
			}
		})
	}
	writers.Wait()
	saved := folder(t)
	assert.Len(t, saved, len(files))
	for i, file := range files {
		assert.Equal(t, fmt.Sprint("late", i), saved[file.Path])
	}
}

func TestInstallMovesAnotherFileAside(t *testing.T) {
	enter(t)
	for _, text := range []string{"one", "two"} {
		edit(t, "a.ini", "edit "+text)
		for _, want := range []string{"kept as a.ini.old", "^$"} {
			note, err := outfile.Derived("a.ini", "").Install([]byte(text + want))
			require.NoError(t, err)
			assert.Regexp(t, want, note)
		}
	}
	assert.Equal(t, map[string]string{"a.ini": "two^$", "a.ini.old": "edit one", "a.ini.old2": "edit two"}, folder(t))
}
