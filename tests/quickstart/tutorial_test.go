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

func TestAnEmbeddedNetworkNeedsNoFile(t *testing.T) {
	u := developer(t)
	assert.Contains(t, u.fails(2, "gke new --embed mine"), "--embed needs --template neural")
	u.run("mkdir mine; cp '" + kittest.Network(t, networks.B6) + "' mine/network.bin.gz; touch mine/" + networks.LicenseName)
	u.run("gke new --template neural --embed mine; cd mine; gke build --target linux-amd64")
	assert.Empty(t, u.run("cd mine; gofmt -l *.go dll"))
	assert.NoFileExists(t, filepath.Join(u.dir, "mine/dist/linux-amd64", networks.FileName))
	assert.FileExists(t, filepath.Join(u.dir, "mine/dist/linux-amd64", networks.LicenseName))

	// The library alone plays the manual's games to their end, and teaches them.
	u.run("mv mine/dist/linux-amd64/mine.so .; rm -r mine")
	small := strings.NewReplacer("neural", "mine.so", "--size 9", "--size 5", "--nodes 400", "--nodes 4", "--games 1000", "--games 2", "--nodes 200", "--nodes 4")
	u.run(small.Replace(codeBlock(t, "training.md", "gke match")))
	assert.Equal(t, 2, strings.Count(u.read("selfplay/results.jsonl"), `"end":"score"`))
	rows := small.Replace(codeBlock(t, "training.md", "gke rows"))
	assert.Regexp(t, `\d\d rows from 2 of 2 games, taught by mine 0.1.0. Train with -pos-len 5`, u.run(rows))
	assert.Contains(t, u.run(rows), "already has 2 of 2 games")
	assert.Contains(t, u.run("gke rows report rows --json"), `"games":2`)
	output := u.fails(1, "cat selfplay/games/000001.sgf | gke rows mine.so - missing.sgf --nodes 1 --out piped")
	assert.Regexp(t, `(?s)missing.sgf.*1 of 1 games.*1 of the files or games gave no rows`, output)
}
