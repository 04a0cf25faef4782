package networks

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/toolchain"
)

const weights = "some weights"

var tiny = Network{File: "tiny.bin.gz", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(weights))), Bytes: int64(len(weights)), CondaFolder: "models"}

// isolate leaves no place to look in: an empty cache, no micromamba, no download.
func isolate(t *testing.T) (bin string) {
	bin = t.TempDir()
	t.Setenv("GKE_CACHE", t.TempDir())
	t.Setenv("PATH", bin)
	t.Setenv(FolderVariable, "")
	t.Setenv(URLVariable, "off")
	return bin
}

func TestAFolderAndThenTheCache(t *testing.T) {
	isolate(t)
	_, err := tiny.Path(t.Context())
	assert.ErrorContains(t, err, "set GKE_NETWORKS to a folder with a copy of tiny.bin.gz")

	folder, out := t.TempDir(), t.TempDir()
	t.Setenv(FolderVariable, folder)
	require.NoError(t, os.WriteFile(filepath.Join(folder, tiny.File), []byte("other weights"), 0o666))
	assert.ErrorContains(t, tiny.Install(t.Context(), out), "SHA-256")
	assert.NoFileExists(t, filepath.Join(out, FileName))

	require.NoError(t, os.WriteFile(filepath.Join(folder, tiny.File), []byte(weights), 0o666))
	_, err = tiny.Path(t.Context())
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(folder))
	require.NoError(t, tiny.Install(t.Context(), out))
	for name, want := range map[string]string{FileName: weights, LicenseName: "Permission is hereby granted"} {
		data, err := os.ReadFile(filepath.Join(out, name))
		require.NoError(t, err)
		assert.Contains(t, string(data), want)
	}
}

func TestTheRepositoryComesLast(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for micromamba is a shell script")
	}
	script := "#!/bin/sh\necho no such package\nexit 1\n"
	require.NoError(t, os.WriteFile(filepath.Join(isolate(t), "micromamba"), []byte(script), 0o755))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/models/"+tiny.File {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, weights)
	}))
	defer server.Close()

	t.Setenv(URLVariable, server.URL)
	_, err := tiny.Path(t.Context())
	require.Error(t, err)
	assert.Regexp(t, `(?s)conda-forge: .*no such package.*404`, err.Error())

	t.Setenv(URLVariable, server.URL+"/models/")
	var told string
	path, err := tiny.Path(toolchain.WithProgress(t.Context(), func(step string) { told = step }))
	require.NoError(t, err)
	assert.FileExists(t, path)
	assert.Contains(t, told, "tiny.bin.gz: 100%")
}
