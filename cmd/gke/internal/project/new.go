package project

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// kitDir is where a module keeps its copy of the kit.
const kitDir = "third_party/gkekit"

const goVersion = "1.26.0"

//go:embed all:template workflow.yml.tmpl
var templates embed.FS

// Templates are the engines that New can start from. The first is the default.
var Templates = []string{"random", "neural", "playouts", "gtp"}

// New starts an engine in dir, in the module round it or else a new one. It
// replaces no file, and returns a line for each thing that it did. With embedded,
// the neural engine has its network inside it.
func New(ctx context.Context, dir, kind string, embedded bool) (done []string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := CheckName(filepath.Base(dir)); err != nil {
		return nil, fmt.Errorf("%w: give the folder another name", err)
	}
	if _, err := toolchain.CheckGo(ctx); err != nil {
		return nil, err
	}
	if _, err := MainPackage(dir); err == nil {
		return nil, fmt.Errorf("%s has Go files already, and gke new overwrites nothing: name a new folder", dir)
	}
	m, err := findModule(ctx, dir)
	if err != nil {
		return nil, err
	}
	fresh := m == nil
	if fresh {
		m = &goModule{dir: dir, Go: goVersion}
		m.Module.Path = "example.com/" + slug(filepath.Base(dir))
	}
	importPath, err := m.importPath(dir)
	if err != nil {
		return nil, err
	}
	if !m.hasKit() && exists(filepath.Join(m.dir, kitDir)) {
		return nil, kitInTheWay(m)
	}

	values := map[string]string{"Name": filepath.Base(dir), "Import": importPath, "Template": kind}
	if embedded {
		values["Embed"] = "yes"
	}
	for _, folder := range []string{"common", kind} {
		wrote, err := writeTemplates(dir, "template/"+folder, values)
		if done = append(done, wrote...); err != nil {
			return done, err
		}
	}
	if kind == "neural" {
		done = append(done, addNetwork(ctx, dir))
	}
	if !m.hasKit() || exists(filepath.Join(m.dir, kitDir, "cmd", "gke")) {
		line, err := writeWorkflow(m, dir)
		if err != nil {
			return done, err
		}
		done = append(done, line)
	}
	if fresh {
		if _, err := runGo(ctx, dir, "mod", "init", m.Module.Path); err != nil {
			return done, err
		}
		if _, err := runGo(ctx, dir, "mod", "edit", "-go="+goVersion); err != nil {
			return done, err
		}
	}
	if m.hasKit() {
		return done, nil
	}
	more, err := addKit(ctx, m)
	done = append(done, more...)
	if work := workspace(ctx, dir); fresh && work != "" {
		done = append(done, "left "+work+" as it was: in the new folder, first run go work use . or set GOWORK=off")
	}
	return done, err
}

// AddKit gives the module that holds dir a copy of this kit, if it has none.
func AddKit(ctx context.Context, dir string) (done []string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if _, err := toolchain.CheckGo(ctx); err != nil {
		return nil, err
	}
	m, err := findModule(ctx, dir)
	switch {
	case err != nil:
		return nil, err
	case m == nil:
		return nil, fmt.Errorf("%s is in no Go module: run go mod init there first", dir)
	case m.Module.Path == module:
		return nil, fmt.Errorf("%s is part of the kit itself", dir)
	case exists(filepath.Join(m.dir, kitDir)):
		return nil, kitInTheWay(m)
	}
	return addKit(ctx, m)
}

func kitInTheWay(m *goModule) error {
	return fmt.Errorf("%s exists, and gke new overwrites nothing: remove it to get this kit instead", filepath.Join(m.dir, kitDir))
}

func addKit(ctx context.Context, m *goModule) (done []string, err error) {
	kit := filepath.Join(m.dir, kitDir)
	if err := os.MkdirAll(filepath.Dir(kit), 0o777); err != nil {
		return nil, err
	}
	// Under another name at first, so that a half-written kit is never in the way.
	partial := kit + ".partial"
	if err := errors.Join(os.RemoveAll(partial), toolchain.WriteKit(partial)); err != nil {
		return nil, err
	}
	if err := atomicfile.Rename(partial, kit); err != nil {
		return nil, err
	}
	done = []string{fmt.Sprintf("copied kit %s to %s", toolchain.KitID(), kit)}

	edit := []string{"mod", "edit", "-require=" + module + "@v0.0.0", "-replace=" + module + "=./" + kitDir}
	if version.Compare("go"+m.Go, "go"+goVersion) < 0 {
		edit = append(edit, "-go="+goVersion)
		done = append(done, "raised the Go version in go.mod to "+goVersion)
	}
	if _, err := runGo(ctx, m.dir, edit...); err != nil {
		return done, err
	}
	done = append(done, "pointed "+filepath.Join(m.dir, "go.mod")+" at it")
	if slices.ContainsFunc(m.Require, func(r struct{ Path string }) bool { return r.Path != module }) {
		// The kit may need newer versions of what the module has already.
		if _, err := runGo(ctx, m.dir, "list", "-mod=mod", "-e", "-deps", "-test", "./..."); err != nil {
			return done, fmt.Errorf("the files are written, but go.mod needs a go mod tidy: %w", err)
		}
	}
	if exists(filepath.Join(m.dir, "vendor", "modules.txt")) {
		done = append(done, "left the folder vendor as it was: run go mod vendor")
	}
	return done, nil
}

var unfitForImport = regexp.MustCompile(`[^A-Za-z0-9._~/-]+`)

// importPath returns the import path of a folder in the module.
func (m *goModule) importPath(dir string) (string, error) {
	relative, err := filepath.Rel(m.dir, dir)
	if relative = filepath.ToSlash(relative); err == nil && unfitForImport.MatchString(relative) {
		err = fmt.Errorf("%q would be a package of the module in %s, and Go cannot import such a name: use letters, digits, - and _", relative, m.dir)
	}
	return path.Join(m.Module.Path, relative), err
}

func writeTemplates(dir, folder string, values map[string]string) (done []string, err error) {
	err = fs.WalkDir(templates, folder, func(source string, entry fs.DirEntry, err error) error {
		target := filepath.Join(dir, strings.TrimSuffix(strings.TrimPrefix(source, folder), ".tmpl"))
		if err != nil || entry.IsDir() {
			return err
		}
		line, err := writeTemplate(target, source, values)
		if err == nil {
			done = append(done, line)
		}
		return err
	})
	return done, err
}

// writeWorkflow gives the module a GitHub Actions workflow for the engine in dir.
// It names the engine, since a checkout's folder may be called anything.
func writeWorkflow(m *goModule, dir string) (string, error) {
	relative, err := filepath.Rel(m.dir, dir)
	if err != nil {
		return "", err
	}
	relative, name := filepath.ToSlash(relative), filepath.Base(dir)
	values := map[string]string{"Name": slug(name), "File": name, "Dir": strings.TrimSuffix("./"+relative, "/."), "Release": path.Join(relative, "dist/release")}
	if unfitForImport.MatchString(name) || name[0] == '-' || name[0] == '~' { // and so for a shell
		values["File"] = slug(name)
	}
	return writeTemplate(filepath.Join(m.dir, ".github", "workflows", slug(cmp.Or(strings.Trim(relative, "."), "build"))+".yml"), "workflow.yml.tmpl", values)
}

// writeTemplate returns a line that says what it did.
func writeTemplate(target, source string, values map[string]string) (string, error) {
	if exists(target) {
		return "kept your " + target, nil
	}
	var text bytes.Buffer
	if err := template.Must(template.ParseFS(templates, source)).Execute(&text, values); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return "", err
	}
	return "wrote " + target, atomicfile.Write(target, text.Bytes())
}
