package quickstart_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNewInsideAModule(t *testing.T) {
	u := developer(t)
	u.write("go.mod", "module example.com/big\n\ngo 1.21\n")
	u.write("bots/one/README.md", "mine")
	assert.Contains(t, u.run("gke new bots/one"), "kept your bots/one/README.md")
	assert.Equal(t, "mine", u.read("bots/one/README.md"))
	assert.NotContains(t, u.run("gke new bots/two"), "copied kit")
	assert.Contains(t, u.run("CGO_ENABLED=0 GOPROXY=off go test ./..."), "ok  \texample.com/big/bots/two")
	u.run("go mod vendor; gke build bots/one --target linux-amd64")
	assert.FileExists(t, filepath.Join(u.dir, "bots/one/dist/linux-amd64/one.so"))

	assert.Contains(t, u.fails(1, "gke new 'bots/mon été'"), "Go cannot import such a name")
	assert.NoDirExists(t, filepath.Join(u.dir, "bots/mon été"))
}

func TestNewOverwritesNothing(t *testing.T) {
	u := developer(t)
	u.run("gke new mine")
	u.write("mine/engine.go", "package engine // edited")
	u.write("mine/third_party/gkekit/LICENSE", "edited")
	assert.Contains(t, u.fails(1, "gke new mine"), "has Go files already")
	assert.Contains(t, u.fails(1, "gke new --kit-only mine"), "remove it to get this kit")
	assert.Equal(t, "edited", u.read("mine/third_party/gkekit/LICENSE"))

	before := u.read("mine/go.mod")
	u.run("cd mine\n" + codeBlock(t, "building.md", "--kit-only"))
	assert.Contains(t, u.read("mine/third_party/gkekit/LICENSE"), "MIT")
	assert.Equal(t, "package engine // edited", u.read("mine/engine.go"))
	assert.Equal(t, before, u.read("mine/go.mod"))
}

func TestAwkwardNames(t *testing.T) {
	u := developer(t)
	for _, name := range []string{"con", "Aux.go", "what?"} {
		assert.Contains(t, u.fails(1, "gke new '"+name+"'"), "no file on Windows can be named")
	}
	assert.Contains(t, u.fails(2, `gke new ""`), "DIR is empty")
	assert.Empty(t, u.run("ls -A"))

	u.run("gke new v1; gke new _nul_")
	assert.Contains(t, u.fails(2, "gke build v1 --name nul"), "choose another name with --name")
	u.run("cd v1/dll; gke build --target linux-amd64")
	assert.FileExists(t, filepath.Join(u.dir, "v1/dll/dist/linux-amd64/v1.so"))
}

func TestNewInsideAWorkspace(t *testing.T) {
	u := developer(t)
	u.env = append(u.env, "GOWORK=")
	assert.NotContains(t, u.run("gke new before"), "go work")
	assert.Contains(t, u.run("go work init; gke new mine"), "run go work use .")
	u.run("cd mine; go work use .; gke build --target linux-amd64")
}

func TestANewProjectDownloadsNothing(t *testing.T) {
	u := developer(t)
	u.env = append(u.env, "GOPROXY=off", "GOMODCACHE="+t.TempDir())
	u.run("gke new mine; cd mine; go test ./...; gke build --target linux-amd64")
	assert.FileExists(t, filepath.Join(u.dir, "mine/dist/linux-amd64/mine.so"))
}
