package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// WithIncludes returns a build that sees an edit to any file that C code includes.
// Go's cache knows only the sources in a package's own folder, so go is shown one
// more in each cgo package, which holds a hash of the rest. That lies in scratch.
//
// What is only linked needs no such care, as long as Out is a new file.
func (b Build) WithIncludes(ctx context.Context, scratch string) (Build, error) {
	packages, _ := b.Packages(ctx) // go build tells of errors
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOMODCACHE", "GOFLAGS", "PKG_CONFIG", "CGO_CPPFLAGS", "CGO_CFLAGS", "CGO_CXXFLAGS")
	cmd.Dir, cmd.Env = b.Dir, append(os.Environ(), b.Env...)
	var env map[string]string
	if output, _ := cmd.Output(); json.Unmarshal(output, &env) != nil {
		packages = nil // likewise
	}

	overlay := struct{ Replace map[string]string }{map[string]string{}}
	if _, theirs := takeFlag(append(strings.Fields(env["GOFLAGS"]), b.Flags...), "overlay"); theirs != nil {
		data, err := os.ReadFile(inFolder(b.Dir, theirs[len(theirs)-1]))
		if err = cmp.Or(err, json.Unmarshal(data, &overlay)); err != nil {
			return b, fmt.Errorf("-overlay: %w", err)
		}
	}
	for _, p := range packages {
		if p.Standard || len(p.CgoFiles) == 0 || strings.HasPrefix(p.Dir, env["GOMODCACHE"]+string(filepath.Separator)) {
			continue
		}
		dir, err := os.MkdirTemp(absolute(scratch), "includes")
		if err != nil {
			return b, err
		}
		hash, err := p.hashIncludes(ctx, b.Target, env, dir)
		if err != nil {
			hash = rand.Text() // so it is compiled afresh, which also tells what is wrong
		}
		stamp := filepath.Join(dir, "stamp.go")
		if err := os.WriteFile(stamp, fmt.Appendf(nil, "package %s // %s\n", p.Name, hash), 0o666); err != nil {
			return b, err
		}
		overlay.Replace[filepath.Join(p.Dir, "gkekit_includes.go")] = stamp
	}
	path := filepath.Join(absolute(scratch), "includes.json")
	b.Flags = append(slices.Clone(b.Flags), "-overlay="+path)
	data, err := json.Marshal(overlay)
	return b, cmp.Or(err, os.WriteFile(path, data, 0o666))
}

var (
	flagWord = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	makeWord = regexp.MustCompile(`(\\[ #]|\S)+`)
	// The assembler reads these, so the preprocessor does not list them.
	assemblerInclude = regexp.MustCompile(`\.(?:incbin|include)\s+\\?"([^"\\]+)`)
	cgoDirective     = regexp.MustCompile(`(?m)^\s*#cgo\s.*`)
)

// hashIncludes asks the compilers what the package's C and C++ read. Only contents
// count, so the hash is the same in any folder.
func (p Package) hashIncludes(ctx context.Context, target Target, env map[string]string, scratch string) (string, error) {
	preambles, err := p.writePreambles(scratch)
	if err != nil {
		return "", err
	}
	hash, common := sha256.New(), slices.Concat(splitFlags(env["CGO_CPPFLAGS"]), p.CgoCPPFLAGS)
	if p.CgoPkgConfig != nil {
		output, err := exec.CommandContext(ctx, env["PKG_CONFIG"], append([]string{"--cflags", "--libs"}, p.CgoPkgConfig...)...).Output()
		if err != nil {
			return "", err
		}
		hash.Write(output)
		common = append(common, splitFlags(string(output))...)
	}
	var rules []byte
	list := func(compiler string, flags, sources []string) error {
		args := slices.Concat([]string{"-MM", "-MG", "-w", "-I", p.Dir}, common, flags, []string{"-I", scratch}, sources)
		for i, arg := range args {
			if dir, ok := strings.CutPrefix(arg, "-isystem"); ok { // which -MM would leave out
				args[i] = "-I" + dir
			}
		}
		cmd := exec.CommandContext(ctx, compiler, args...)
		cmd.Dir = p.Dir
		output, err := cmd.Output()
		rules = append(rules, output...)
		return err
	}
	err = list(target.CC(), append(splitFlags(env["CGO_CFLAGS"]), p.CgoCFLAGS...), slices.Concat(preambles, p.CFiles, p.SFiles))
	if p.CXXFiles != nil {
		cxx, missing := target.CheckCXX()
		err = cmp.Or(err, missing, list(cxx, append(splitFlags(env["CGO_CXXFLAGS"]), p.CgoCXXFLAGS...), p.CXXFiles))
	}

	seen := map[string]bool{}
	unescape := strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
	for names := makeWord.FindAllString(string(rules), -1); len(names) > 0; names = names[1:] {
		path := inFolder(p.Dir, unescape.Replace(names[0]))
		if seen[path] {
			continue
		}
		seen[path] = true
		if data, err := os.ReadFile(path); err == nil { // else a rule's target, or a file that go build will miss
			fmt.Fprintf(hash, "%x\n", sha256.Sum256(data))
			for _, match := range assemblerInclude.FindAllSubmatch(data, -1) {
				names = append(names, string(match[1]))
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// writePreambles turns the comments above import "C" into C files, and into the
// header that cgo would write.
func (p Package) writePreambles(dir string) (paths []string, err error) {
	var exported []byte
	for i, name := range p.CgoFiles {
		source, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return nil, err
		}
		text := cgoDirective.ReplaceAll(preamble(file), nil)
		if bytes.Contains(source, []byte("\n//export ")) {
			exported = append(exported, text...)
		}
		paths = append(paths, filepath.Join(dir, fmt.Sprintf("preamble%d.c", i)))
		if err := os.WriteFile(paths[i], text, 0o666); err != nil {
			return nil, err
		}
	}
	return paths, os.WriteFile(filepath.Join(dir, "_cgo_export.h"), exported, 0o666)
}

func preamble(file *ast.File) (text []byte) {
	for _, decl := range file.Decls {
		imports, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range imports.Specs {
			if s, ok := spec.(*ast.ImportSpec); ok && s.Path.Value == `"C"` {
				text = append(text, cmp.Or(s.Doc, imports.Doc).Text()...)
			}
		}
	}
	return text
}

// splitFlags splits a variable such as CGO_CFLAGS as go does.
func splitFlags(text string) []string {
	words := flagWord.FindAllString(text, -1)
	for i, word := range words {
		if word[0] == '"' || word[0] == '\'' {
			words[i] = strings.Trim(word, word[:1])
		}
	}
	return words
}

func inFolder(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
