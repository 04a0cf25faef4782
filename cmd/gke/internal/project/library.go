// Package project starts engine projects and builds their libraries: the work
// behind gke new and gke build.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/loader"
	"github.com/gkekit/gkekit/toolchain"
)

const module = "github.com/gkekit/gkekit"

var mingwRuntime = regexp.MustCompile(`(?i)^lib(gcc_s|stdc\+\+|winpthread|gomp|ssp|atomic|quadmath|gfortran)`)

// Library builds a library fit to ship, and writes b.Out only if it is. A
// version that is not empty replaces the engine's own, and must have passed
// version.Check. The notes tell of what is worth knowing, but is no fault.
func Library(ctx context.Context, b toolchain.Build, version string) (notes []string, err error) {
	scratch, err := os.MkdirTemp("", "gke-build")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	out := b.Out
	b.Out = filepath.Join(scratch, filepath.Base(out))
	if version != "" {
		b.Flags = append(slices.Clone(b.Flags), "-ldflags=-X "+module+"/gkeabi/shim.version="+version)
	}
	if err := b.Library(ctx); err != nil {
		return nil, err
	}
	info, notes, err := inspect(b.Out)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", b.Target, err)
	}
	image, err := os.ReadFile(b.Out)
	if err == nil && b.Target.OS == "windows" {
		info.Version = cmp.Or(version, info.Version)
		image, err = withVersionResource(image, filepath.Base(out), info)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(out), 0o777)
	}
	if err != nil {
		return nil, err
	}
	return notes, atomicfile.Write(out, image)
}

// inspect reads a new library's tables, and then loads it if this machine can.
func inspect(path string) (info host.Info, notes []string, err error) {
	file, err := loader.Check(path)
	if errors.Is(err, loader.ErrNotEngine) {
		return info, nil, fmt.Errorf("no engine is registered: the main package must import %s/gkeabi/shim and call shim.Register from an init function", module)
	} else if err != nil {
		return info, nil, err
	}
	if foreign := file.ForeignImports(); slices.ContainsFunc(foreign, mingwRuntime.MatchString) {
		return info, nil, fmt.Errorf("the DLL needs mingw's runtime, which users lack: %s\n"+
			"To mend it, add this line to the comment above import \"C\": #cgo windows LDFLAGS: -static", strings.Join(foreign, ", "))
	} else if len(foreign) > 0 {
		return info, []string{"needs " + strings.Join(foreign, ", ") + ": ship that with it, and run gke verify on the whole"}, nil
	}

	engine, err := host.Spawn(path)
	if lack, ok := errors.AsType[*toolchain.Lack](err); ok {
		return info, []string{"was not tried: " + lack.Error()}, nil
	} else if err != nil {
		// The scratch file's name means nothing to the author.
		return info, nil, errors.New(strings.TrimPrefix(err.Error(), "loading "+path+": "))
	}
	return engine.Info(), nil, engine.Close()
}
