package toolchain_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
)

func TestReferenceEngineIsSmallAndSelfContained(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		path := kittest.Engine(t, target, "refengine")
		file, err := toolchain.Inspect(path)
		require.NoError(t, err)
		assert.Equal(t, target, file.Target)
		assert.Subset(t, file.Exports, wire.Exports[:])
		assert.NotEmpty(t, file.Imports)
		assert.Empty(t, file.ForeignImports())
		if target.OS == "windows" {
			info, err := os.Stat(path)
			require.NoError(t, err)
			assert.Less(t, info.Size(), int64(4_000_000))
		}
	})
}

func TestInspectSurvivesDamage(t *testing.T) {
	source := filepath.Join(t.TempDir(), "x.c")
	require.NoError(t, os.WriteFile(source, []byte("int one(void) { return 1; }"), 0o666))
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		path := kittest.CompileC(t, target, target.Library("x"), "-shared", "-s", source)
		image, err := os.ReadFile(path)
		require.NoError(t, err)
		random, refused := rand.New(rand.NewPCG(1, 1)), 0
		for range 300 {
			damaged := slices.Clone(image)
			for range 20 {
				damaged[random.IntN(1+random.IntN(len(damaged)))] = byte(random.Uint32())
			}
			require.NoError(t, os.WriteFile(path, damaged, 0o666))
			if _, err := toolchain.Inspect(path); err != nil {
				require.ErrorIs(t, err, toolchain.ErrNotLibrary)
				refused++
			}
		}
		assert.Positive(t, refused)
	})
}

func TestCachedFillsOnceAndRecoversFromFailure(t *testing.T) {
	t.Setenv("GKE_CACHE", t.TempDir())
	_, err := toolchain.Cached(t.Context(), "a/b", func(dir string) error {
		return errors.Join(os.WriteFile(filepath.Join(dir, "half"), nil, 0o666), errors.New("disk full"))
	})
	require.EqualError(t, err, "disk full")

	var fills atomic.Int32
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			dir, err := toolchain.Cached(t.Context(), "a/b", func(string) error { fills.Add(1); return nil })
			assert.NoError(t, err)
			assert.NoFileExists(t, filepath.Join(dir, "half"))
		})
	}
	callers.Wait()
	assert.EqualValues(t, 1, fills.Load())
}
