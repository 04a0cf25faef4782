// Package gnugo fetches and compiles GNU Go 3.8, for the gnulink library. It
// holds none of GNU Go's code: the patches are read from gnulink/gnugo.
package gnugo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// Tag is the build tag of the Go code that needs GNU Go.
const Tag = "gnugo"

// Build compiles GNU Go for a target, unless the cache has it, and returns the
// build that links gnulink once its Out is set. kitRoot is the folder of
// gkekit's go.mod.
func Build(ctx context.Context, target toolchain.Target, kitRoot string) (toolchain.Build, error) {
	dir, err := compile(ctx, target, filepath.Join(kitRoot, "gnulink", "gnugo"))
	if err != nil {
		return toolchain.Build{}, fmt.Errorf("building GNU Go for %v: %w", target, err)
	}
	return toolchain.Build{
		Target: target, Dir: kitRoot, Package: "./gnulink/gnugo/dll",
		Flags: []string{"-tags=" + Tag},
		Env:   []string{fmt.Sprintf(`CGO_LDFLAGS="-L%s" -lgnugo -lm`, dir)},
	}, nil
}

// sources are the files of the library, besides the tables.
const sources = `
	engine/aftermath engine/board engine/boardlib engine/breakin engine/cache engine/clock
	engine/combination engine/dragon engine/endgame engine/filllib engine/fuseki engine/genmove
	engine/globals engine/handicap engine/hash engine/influence engine/interface engine/matchpat
	engine/montecarlo engine/move_reasons engine/movelist engine/optics engine/owl engine/persistent
	engine/printutils engine/readconnect engine/reading engine/semeai engine/sgffile engine/shapes
	engine/showbord engine/surround engine/unconditional engine/utils engine/value_moves engine/worm
	patterns/connections patterns/helpers patterns/transform
	sgf/sgf_utils sgf/sgfnode sgf/sgftree utils/gg_utils utils/random`

// compilerFlags returns the flags that all files share.
func compilerFlags(target toolchain.Target) []string {
	flags := "-std=gnu11 -O2 -flto -fno-common -DHAVE_CONFIG_H -Ilink -include guest.h" +
		" -isystem engine -isystem patterns -isystem sgf -isystem utils"
	switch target {
	case toolchain.LinuxAMD64:
		// GNU Go's globals have names like "board" and "debug".
		flags += " -fPIC -fvisibility=hidden"
	case toolchain.WindowsAMD64:
		// Or every global of another file is reached through a pointer.
		flags += " -mcmodel=small"
	case toolchain.Windows386:
		// The x87's extra precision would change the values of moves.
		flags += " -msse2 -mfpmath=sse"
	}
	return strings.Fields(flags)
}

// compile returns a folder that holds libgnugo.a.
func compile(ctx context.Context, target toolchain.Target, glue string) (string, error) {
	if _, err := target.CheckCC(); err != nil {
		return "", err
	}
	tree, err := prepare(ctx, glue)
	if err != nil {
		return "", err
	}
	version, err := run(ctx, tree, target.CC(), "--version")
	if err != nil {
		return "", err
	}
	units := map[string]string{"link/bridge.c": "-Wall -Wextra -Werror", "link/reasons.c": "-Wall -Wextra -Werror"}
	for name := range strings.FieldsSeq(sources) {
		units[name+".c"] = "-w"
	}
	for name := range tables {
		units["patterns/"+name] = "-w -O1 -fno-lto"
	}
	flags := compilerFlags(target)

	name := fmt.Sprintf("gnugo/%v-%s", target, digest(filepath.Base(tree), version, flags, units, toolchain.GatherScript))
	return toolchain.Cached(ctx, name, func(dir string) error {
		// There are two files named influence.c, and two endgame.c.
		objectOf := func(source string) string { return filepath.Join(dir, strings.ReplaceAll(source, "/", "-")+".o") }
		err := each(ctx, units, func(ctx context.Context, source, more string) error {
			args := slices.Concat(flags, strings.Fields(more), []string{"-c", source, "-o", objectOf(source)})
			_, err := run(ctx, tree, target.CC(), args...)
			return err
		})
		if err != nil {
			return err
		}
		args := slices.Concat(flags, []string{"-w", "-flto-partition=one", "-o", "gnugo.o"})
		for _, source := range slices.Sorted(maps.Keys(units)) {
			args = append(args, objectOf(source))
			defer os.Remove(objectOf(source))
		}
		gather, err := target.GatherFlags(dir)
		if err != nil {
			return err
		}
		if _, err := run(ctx, dir, target.CC(), append(gather, args...)...); err != nil {
			return err
		}
		_, err = run(ctx, dir, target.CC()+"-ar", "rcsD", "libgnugo.a", "gnugo.o")
		return err
	})
}

// prepare returns a folder with GNU Go's source, patched, with its tables, and
// with our C code in "link".
func prepare(ctx context.Context, glue string) (string, error) {
	files := map[string][]byte{}
	for _, dir := range []string{"csrc", "patches"} {
		entries, err := os.ReadDir(filepath.Join(glue, dir))
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if files[entry.Name()], err = os.ReadFile(filepath.Join(glue, dir, entry.Name())); err != nil {
				return "", err
			}
		}
	}
	var err error
	if files["bridge.h"], err = os.ReadFile(filepath.Join(glue, "bridge.h")); err != nil {
		return "", err
	}

	return toolchain.Cached(ctx, "gnugo/tree-"+digest(files, generators, josekis, tables), func(tree string) error {
		archive, err := Archive(ctx)
		if err != nil {
			return err
		}
		if err := unpack(ctx, archive, tree); err != nil {
			return err
		}
		if err := os.Mkdir(filepath.Join(tree, "link"), 0o755); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			path := filepath.Join(tree, "link", name)
			if err := os.WriteFile(path, files[name], 0o644); err != nil {
				return err
			}
			if filepath.Ext(name) == ".patch" {
				if _, err := run(ctx, tree, "patch", "--strip=1", "--batch", "--forward", "--fuzz=0", "--input", path); err != nil {
					return err
				}
			}
		}
		return generateTables(ctx, tree)
	})
}

// digest names a set of inputs. Maps print in the order of their keys.
func digest(inputs ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", inputs)))
}
