package quickstart_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func TestTutorial(t *testing.T) {
	text := page(t, "tutorial.md")
	require.Contains(t, text, fourCommands)
	u := developer(t)
	kittest.Network(t, networks.B10)
	output := u.run(codeBlock(t, "tutorial.md", "--template neural"))
	assert.Contains(t, output, "Best moves for White")
	assert.Contains(t, u.read("strong/dist/windows-386/"+networks.LicenseName), "KataGo")
	assert.Less(t, strings.Count(u.read("strong/engine.go"), "\n"), 60)
	assert.Empty(t, u.run("cd strong; gofmt -l *.go dll; go vet ./..."))

	u.run(codeBlock(t, "tutorial.md", "--template playouts"))
	u.dir = filepath.Join(u.dir, "tuned")
	files := regexp.MustCompile("(?s)(?:Add|Replace) `([a-z.]+)`:\n\n```[a-z]+\n(.*?)```").FindAllStringSubmatch(text, -1)
	require.Len(t, files, 3)
	for _, file := range files {
		u.write(file[1], file[2])
		assert.Empty(t, u.run("gofmt -l *.go dll; go vet ."), "after %s", file[1])
	}
	output = u.run(codeBlock(t, "tutorial.md", "weights.txt"))
	assert.Contains(t, output, "a number from 0 to 10")
	assert.Regexp(t, `msg=searched move=[A-J]\d nodes=200`, output)

	output = u.fails(1, "rm dist/windows-386/weights.txt; gke analyze dist/windows-386/tuned.dll ../game.sgf")
	assert.Regexp(t, `tuned could not start: open .*été.*weights.txt`, output)
}

func TestTemplates(t *testing.T) {
	u := developer(t)
	assert.Contains(t, u.fails(2, "gke new --template alpha mine"), "random, neural, playouts")
	output := u.run("GKE_CACHE=$PWD/cache GKE_NETWORKS=nowhere gke new --template neural mine")
	assert.Contains(t, output, "left out mine/network.bin.gz")
	assert.FileExists(t, filepath.Join(u.dir, "mine/third_party/gkekit/engine/network/internal/kernel/avx2_386.s"))
}
