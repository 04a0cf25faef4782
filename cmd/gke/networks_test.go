package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/kittest/randomnet"
	"github.com/gkekit/gkekit/refengine/neural"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func TestNetworksHaveNames(t *testing.T) {
	b6 := kittest.Network(t, networks.B6)
	t.Setenv("GKE_CACHE", t.TempDir())
	t.Setenv("GKE_ENGINES", t.TempDir())
	t.Setenv(networks.FolderVariable, filepath.Dir(b6))
	t.Chdir(t.TempDir())
	gke := func(want int, args ...string) string {
		output, status := runLine(t, append([]string{"networks"}, args...)...)
		require.Equal(t, want, status, output)
		return output
	}
	engine, err := host.New(neural.Descriptor())
	require.NoError(t, err)
	defer engine.Close()
	pathOf := func(name string) string {
		require.NoError(t, engine.SetOption("network", name))
		path, err := engine.Option("network")
		require.NoError(t, err)
		return path
	}

	assert.Regexp(t, `(?m)^b6 +4 MB +9960 Elo +MIT +no `, gke(0))
	assert.ErrorContains(t, engine.SetOption("network", "b6"), "run gke networks get b6")
	assert.Equal(t, gke(0, "get", "b6"), pathOf("b6")+"\n")
	assert.Regexp(t, `(?m)^b6 .* yes `, gke(0))
	assert.Contains(t, gke(2, "get", "b7"), "b28")

	require.NoError(t, os.WriteFile("my model.gz", []byte("<html>"), 0o666))
	assert.Contains(t, gke(1, "add", "mine", "my model.gz"), "a web page")
	require.NoError(t, os.WriteFile("my model.gz", randomnet.Model(15, false), 0o666))
	gke(0, "add", "mine", "my model.gz")
	for _, name := range []string{"mine", "b10", "../x", "a.gz"} {
		gke(1, "add", name, "my model.gz")
	}
	want, _ := filepath.Abs("my model.gz")
	t.Chdir(t.TempDir())
	assert.Equal(t, want, pathOf("mine"))
	assert.Contains(t, gke(0, "--json"), `"name":"mine"`)

	require.NoError(t, os.WriteFile("b6", nil, 0o666))
	assert.Equal(t, "b6", filepath.Base(pathOf("b6")), "a file comes first")
	gke(0, "remove", "mine")
	assert.FileExists(t, want)
	gke(1, "remove", "mine")
}
