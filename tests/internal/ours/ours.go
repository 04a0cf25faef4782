// Package ours gives the tests of foreign hosts the kit's engines to load.
package ours

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/registry"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// An Engine is a library, and an option that makes it ready and quick.
type Engine struct{ Path, Option, Value string }

// EachEngine runs a subtest for each of the kit's engines.
func EachEngine(t *testing.T, target toolchain.Target, test func(t *testing.T, engine Engine)) {
	t.Helper()
	settings := map[string]Engine{
		"refengine": {Option: "resign", Value: "0"},
		"gnulink":   {Option: "level", Value: "1"},
		"gtplink":   {Option: "command", Value: kittest.GNUGo(t) + " --mode gtp --level 1"},
	}
	for _, name := range registry.KitEngines() {
		t.Run(name, func(t *testing.T) {
			engine := settings[name]
			if name == "neural" {
				engine = Engine{Option: "network", Value: target.Path(kittest.Network(t, networks.B6))}
			}
			engine.Path = kittest.Engine(t, target, name)
			test(t, engine)
		})
	}
}

// Copy returns a copy of a library, which loads as a module of its own.
func Copy(t *testing.T, library string) string {
	t.Helper()
	data, err := os.ReadFile(library)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "copy-"+filepath.Base(library))
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}
