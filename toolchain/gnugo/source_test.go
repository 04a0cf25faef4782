package gnugo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/toolchain"
)

func TestObtainTakesTheFirstGoodCopy(t *testing.T) {
	const genuine = "the release"
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(genuine)))
	asked := make(chan string, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.URL.Path
		switch r.URL.Path {
		case "/good":
			fmt.Fprint(w, genuine)
		case "/altered":
			fmt.Fprint(w, genuine+"!")
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	dir := t.TempDir()
	path := filepath.Join(dir, archiveName)
	bad := []origin{fromFile(filepath.Join(dir, "absent")), fromServer(server.URL + "/gone"), fromServer(server.URL + "/altered")}
	good := fromServer(server.URL + "/good")

	err := obtain(t.Context(), path, hash, bad)
	for _, cause := range []string{SourceVariable, "absent", "404", "SHA-256"} {
		assert.ErrorContains(t, err, cause)
	}
	assert.NoFileExists(t, path)

	require.NoError(t, os.WriteFile(path, []byte("the rel"), 0o644)) // a damaged cache
	require.NoError(t, obtain(t.Context(), path, hash, append(bad, good, good)))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, genuine, string(data))
	assert.Len(t, asked, 5)

	require.NoError(t, obtain(t.Context(), path, hash, []origin{good}))
	assert.Len(t, asked, 5, "the cache comes first")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, obtain(ctx, path+"2", hash, []origin{good}), context.Canceled)
}

func TestAWrongPathIsAnError(t *testing.T) {
	t.Setenv("GKE_CACHE", t.TempDir())
	t.Setenv(SourceVariable, "source_test.go")
	_, err := Archive(t.Context())
	assert.ErrorContains(t, err, "source_test.go: its SHA-256 is")
}

func TestSourceLines(t *testing.T) {
	assert.Equal(t, []string{
		"deb-src http://mirror.example/debian/ bookworm main",
		"deb-src http://mirror.example/ubuntu/ noble universe",
	}, sourceLines(`http://mirror.example/debian/ bookworm main
http://mirror.example/debian/ bookworm main
http://mirror.example/debian/ bookworm contrib
http://mirror.example/debian/ bookworm-updates main
http://mirror.example/debian-security/ bookworm-security main
https://vendor.example/apt/ stable main
http://mirror.example/ubuntu/ noble main
http://mirror.example/ubuntu/ noble universe
file:/flat/ ./
`))
}

func TestBuildOutsideTheKitSaysWhatIsMissing(t *testing.T) {
	_, err := Build(t.Context(), toolchain.LinuxAMD64, t.TempDir())
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.ErrorContains(t, err, "gnulink")
}
