package pinned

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
	path := filepath.Join(dir, "archive")
	bad := []Origin{File(filepath.Join(dir, "absent")), Server(server.URL+"/gone", nil), Server(server.URL+"/altered", nil)}
	good := Server(server.URL+"/good", nil)

	err := Obtain(t.Context(), path, hash, bad)
	for _, cause := range []string{"absent", "404", "SHA-256"} {
		assert.ErrorContains(t, err, cause)
	}
	assert.NoFileExists(t, path)

	require.NoError(t, os.WriteFile(path, []byte("the rel"), 0o644)) // a damaged cache
	require.NoError(t, Obtain(t.Context(), path, hash, append(bad, good, good)))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, genuine, string(data))
	assert.Len(t, asked, 5)

	require.NoError(t, Obtain(t.Context(), path, hash, []Origin{good}))
	assert.Len(t, asked, 5, "the cache comes first")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, Obtain(ctx, path+"2", hash, []Origin{good}), context.Canceled)
}
