package project

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// programTag gives package shim a form that needs no C.
const programTag = "gke_program"

const programMain = `package main

import (
	gkekitShim "` + module + `/gkeabi/shim"
	gkekitProgram "` + module + `/host/program"
)

func main() { gkekitProgram.Main(gkekitShim.Registered()) }
`

// asProgram turns the build of a library into that of its GTP program. It changes
// nothing in the project: go is shown other files, which lie in scratch.
func asProgram(ctx context.Context, b toolchain.Build, scratch string) (toolchain.Build, error) {
	overlay, err := toolchain.Overlay(filepath.Join(b.Dir, b.Package), scratch, programTag, replaceMain)
	if err != nil {
		return b, err
	}
	work, err := writeWorkspace(ctx, b.Dir, scratch)
	b.Flags = append(slices.Clone(b.Flags), "-tags="+programTag, "-overlay="+overlay)
	if work != "" {
		b.Flags, b.Env = append(b.Flags, "-mod=readonly"), append(slices.Clone(b.Env), "GOWORK="+work)
	}
	return b, err
}

// replaceMain gives the files of a main package a new main function.
func replaceMain(sources map[string]string) {
	for name, text := range sources {
		if file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution); err == nil { // else go tells
			for _, decl := range file.Decls {
				if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.Name == "main" {
					sources[name] = text[:f.Name.Pos()-file.FileStart] + "gkekitUnusedMain" + text[f.Name.End()-file.FileStart:]
					break
				}
			}
		}
	}
	sources["gkekit_main.go"] = programMain
}

// writeWorkspace makes the kit a main module beside the project's, so that its
// go.mod and go.sum serve for what the GTP server imports. A project that vendors
// its kit gets this gke's. In the kit itself it returns "".
func writeWorkspace(ctx context.Context, dir, scratch string) (string, error) {
	list := func(args ...string) string {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir = dir
		out, _ := cmd.Output() // go build tells of errors
		return strings.TrimSpace(string(out))
	}
	kit := list("list", "-m", "-f", "{{.Dir}}", module)
	if kit == "" {
		var err error
		if kit, err = toolchain.Cached(ctx, filepath.Join("kits", toolchain.KitID()), toolchain.WriteKit); err != nil {
			return "", err
		}
	}
	text, language := fmt.Sprintf("use %q\n", kit), goVersion
	for line := range strings.Lines(list("list", "-m", "-f", "{{.Path}}\t{{.GoVersion}}\t{{.Dir}}")) {
		m := strings.SplitN(strings.TrimSpace(line), "\t", 3)
		switch {
		case len(m) < 3:
		case m[0] != module:
			text += fmt.Sprintf("use %q\n", m[2])
			language = slices.MaxFunc([]string{language, m[1]}, func(a, b string) int { return version.Compare("go"+a, "go"+b) })
		case m[2] == kit:
			return "", nil
		}
	}
	if theirs := workspace(ctx, dir); theirs != "" {
		text += replacements(list("work", "edit", "-json"), filepath.Dir(theirs))
	}
	work := filepath.Join(scratch, "go.work")
	return work, os.WriteFile(work, []byte("go "+language+"\n"+text), 0o666)
}

// replacements carries over the replace lines of the user's own go.work in dir.
func replacements(described, dir string) (text string) {
	var work struct {
		Replace []struct {
			Old, New struct{ Path, Version string }
		}
	}
	_ = json.Unmarshal([]byte(described), &work) // go build tells of errors
	for _, r := range work.Replace {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			r.New.Path = filepath.Join(dir, r.New.Path)
		}
		if r.Old.Path != module {
			text += fmt.Sprintf("replace %s %s => %q %s\n", r.Old.Path, r.Old.Version, r.New.Path, r.New.Version)
		}
	}
	return text
}
