package play

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheBrowsersCommandLineGivesNothingAway(t *testing.T) {
	dir := t.TempDir()
	script, told := filepath.Join(dir, "browser"), filepath.Join(dir, "told")
	// It tells its process group and its arguments.
	require.NoError(t, os.WriteFile(script, []byte("#!/bin/sh\necho $(cut -d' ' -f5 /proc/$$/stat) \"$@\" >"+told+"\n"), 0o700))
	t.Setenv("BROWSER", script)
	board := sit(t, t.TempDir(), "")
	remove := board.OpenBrowser(t.Context(), func(err error) { t.Error(err) })
	var words []string
	require.Eventually(t, func() bool {
		line, _ := os.ReadFile(told)
		words = strings.Fields(string(line))
		return len(words) == 2
	}, time.Minute, time.Millisecond)
	assert.NotEqual(t, fmt.Sprint(syscall.Getpgrp()), words[0], "Ctrl-C goes to our group")
	assert.NotContains(t, words[1], board.token)

	path := strings.TrimPrefix(words[1], "file://")
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(page), "url="+board.URL())
	for _, private := range []string{path, filepath.Dir(path)} {
		info, err := os.Stat(private)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, private)
	}
	remove()
	assert.NoFileExists(t, path)
}
