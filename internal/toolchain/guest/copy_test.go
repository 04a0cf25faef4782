//go:build linux

package guest

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFolderIsCopiedAsUsersHaveIt(t *testing.T) {
	dir := t.TempDir()
	sh := func(script string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	sh(`mkdir 'mon été' common scratch; echo shared >common/a.h; ln -s '../mon été' common/back; cd 'mon été'
		ln -s ../common common; ln -s made.h config.h; touch stale.o
		printf '#!/bin/sh\r\necho made >made.h\r\n' >generate`)
	require.NoError(t, copyTree(filepath.Join(dir, "mon été"), filepath.Join(dir, "scratch", "copy"), ""))

	assert.Equal(t, "made\nshared\n", sh(`cd scratch/copy; ./generate; cat config.h common/back/common/a.h; echo changed >common/back/common/a.h`))
	assert.NoFileExists(t, filepath.Join(dir, "scratch", "copy", "stale.o"))
	assert.Equal(t, "shared\n", sh(`cat common/a.h; test ! -e 'mon été/made.h'`), "the source is as it was")
}
