package quickstart_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTutorial(t *testing.T) {
	text := page(t, "tutorial.md")
	require.Contains(t, text, fourCommands)
	u := developer(t)
	u.run("gke new mine")
	u.dir = filepath.Join(u.dir, "mine")

	files := regexp.MustCompile("(?s)(?:Add|Replace) `([a-z.]+)`:\n\n```[a-z]+\n(.*?)```").FindAllStringSubmatch(text, -1)
	require.Len(t, files, 4)
	for _, file := range files {
		u.write(file[1], file[2])
		assert.Empty(t, u.run("gofmt -l *.go dll; go vet ."), "after %s", file[1])
	}
	output := u.run(codeBlock(t, "tutorial.md", "weights.txt"))
	assert.Contains(t, output, "a whole number from 1 to 1000000")
	assert.Regexp(t, `msg=searched move=[A-J]\d playouts=2000`, output)

	output = u.fails(1, "rm dist/windows-386/weights.txt; gke analyze dist/windows-386/mine.dll game.sgf")
	assert.Regexp(t, `mine could not start: open .*été.*weights.txt`, output)
}
