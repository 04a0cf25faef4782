// Package project starts engine projects, builds them and packs them: the work
// behind gke new, gke build, gke wrap and gke package.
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
	"github.com/gkekit/gkekit/internal/loader"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const module = "github.com/gkekit/gkekit"

var mingwRuntime = regexp.MustCompile(`(?i)^lib(gcc_s|stdc\+\+|winpthread|gomp|ssp|atomic|quadmath|gfortran)`)

// A Plan says what to build for one target. The Build's Out is not used.
type Plan struct {
	toolchain.Build
	Name string // of the files, less their endings
	// Version, if set, replaces the engine's own. It has passed version.Check.
	Version   string
	NoProgram bool
	Wrapped   *Wrapped // the program that the engine runs, if gke wrap made it
}

// A Product is what a plan gave. It is all in memory, and fit to ship.
type Product struct {
	Binaries []release.File // the library and the program
	Listed   []release.File // what the project lists in package.txt
	Info     host.Info      // empty if the library was not loaded
	Notes    []string       // worth knowing, but no fault
	// NoProgram says why a target with a library has no program.
	NoProgram error

	hasLibrary bool
	packages   []toolchain.Package
}

// Make builds a plan's library, if the target has one, and its program.
func (p Plan) Make(ctx context.Context) (*Product, error) {
	scratch, err := os.MkdirTemp("", "gke-build")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if p.Version != "" {
		p.Flags = append(slices.Clone(p.Flags), "-ldflags=-X "+module+"/gkeabi/shim.version="+p.Version,
			"-ldflags=-X "+module+"/gnulink/gtpengine.version="+p.Version)
	}
	product := &Product{Info: host.Info{Version: p.Version}}
	if product.Listed, err = listedFiles(p.Dir, p.Target); err != nil {
		return nil, err
	}
	if p.Wrapped != nil {
		product.Listed = p.Wrapped.files
	}
	// A pure Go program needs no cross compiler, so Arm's lack of one costs only the library.
	if _, missing := p.Target.CheckCC(); missing != nil && p.Target == toolchain.LinuxARM64 && !p.NoProgram {
		product.Notes = append(product.Notes, "has no library: "+missing.Error())
	} else if product.hasLibrary = p.Target.Loadable(); product.hasLibrary {
		if err := p.library(ctx, scratch, product); err != nil {
			return nil, err
		}
	}
	if !p.NoProgram && p.Target != toolchain.Wasm {
		product.NoProgram = p.program(ctx, scratch, product)
	}
	if product.NoProgram != nil && (ctx.Err() != nil || !product.hasLibrary) {
		return nil, product.NoProgram
	}
	return product, nil
}

// Write puts the product's files into a folder, and warns of those that it moves aside.
func (p *Product) Write(dir string, warn func(string)) error {
	return release.Install(dir, warn, slices.Concat(p.Listed, p.Binaries)...)
}

// writeScratch fills a temporary folder.
func writeScratch(dir string, files []release.File) error {
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Data, 0o777)); err != nil {
			return err
		}
	}
	return nil
}

func (p Plan) library(ctx context.Context, scratch string, product *Product) (err error) {
	p.Out = filepath.Join(scratch, "library", p.Target.Library(p.Name))
	if p.Target.HasLibrary() {
		if p.Build, err = p.WithIncludes(ctx, scratch); err != nil {
			return err
		}
	}
	if err := p.Library(ctx); err != nil {
		return err
	}
	if err := writeScratch(filepath.Dir(p.Out), product.Listed); err != nil {
		return err
	}
	if err := product.inspect(ctx, p.Out); err != nil {
		return fmt.Errorf("%v: %w", p.Target, err)
	}
	return p.collect(ctx, product, false)
}

func (p Plan) program(ctx context.Context, scratch string, product *Product) (err error) {
	p.Out = filepath.Join(scratch, "program", p.Target.Program(p.Name))
	if p.Build, err = asProgram(ctx, p.Build, scratch); err != nil {
		return err
	}
	if !product.hasLibrary {
		err = p.WithoutCgo(ctx)
	} else if p.Build, err = p.WithIncludes(ctx, scratch); err == nil {
		err = p.CgoProgram(ctx)
	}
	if err != nil {
		return err
	}
	return p.collect(ctx, product, true)
}

// collect adds the file that was just built to the product.
func (p Plan) collect(ctx context.Context, product *Product, isProgram bool) error {
	name := filepath.Base(p.Out)
	image, err := os.ReadFile(p.Out)
	if err == nil && p.Target.OS == "windows" {
		image, err = withVersionResource(image, name, product.Info)
	}
	if err != nil {
		return err
	}
	packages, err := p.Packages(ctx)
	product.packages = append(product.packages, packages...)
	product.Binaries = append(product.Binaries, release.File{Name: name, Data: image, Executable: isProgram && p.Target.OS != "windows"})
	return err
}

// inspect reads a new library's tables, and then loads it if this machine can.
func (p *Product) inspect(ctx context.Context, path string) error {
	file, err := loader.Check(path)
	if errors.Is(err, loader.ErrNotEngine) {
		return fmt.Errorf("no engine is registered: the main package must import %s/gkeabi/shim and call shim.Register from an init function", module)
	} else if err != nil {
		return err
	}
	missing := slices.DeleteFunc(file.ForeignImports(), func(name string) bool {
		return slices.ContainsFunc(p.Listed, func(f release.File) bool { return strings.EqualFold(f.Name, name) })
	})
	if slices.ContainsFunc(missing, mingwRuntime.MatchString) {
		return fmt.Errorf("the DLL needs mingw's runtime, which users lack: %s\n"+
			"To fix it, add this line to the comment above import \"C\": #cgo windows LDFLAGS: -static", strings.Join(missing, ", "))
	} else if len(missing) > 0 {
		p.Notes = append(p.Notes, "needs "+strings.Join(missing, ", ")+": list that in "+listFile+", or ship it yourself and run gke verify on the whole")
		return nil
	}

	engine, err := host.SpawnContext(ctx, path)
	if missing, ok := errors.AsType[*toolchain.MissingTool](err); ok || errors.Is(err, toolchain.ErrCannotRun) {
		if ok {
			err = missing
		}
		p.Notes = append(p.Notes, "was not tried: "+err.Error())
		return nil
	} else if err != nil {
		// The scratch file's name means nothing to the author.
		return cmp.Or(ctx.Err(), errors.New(strings.TrimPrefix(err.Error(), "loading "+path+": ")))
	}
	p.Info = engine.Info()
	return engine.Close()
}
