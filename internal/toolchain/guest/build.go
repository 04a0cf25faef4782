// Package guest turns a C or C++ program into an object that package gnulink/guest
// runs inside a library. The program's own build runs in a copy of its folder, with
// this process in the place of its compilers.
package guest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// Tag is the build tag of the Go code that needs such an object.
const Tag = "gke_guest"

// A Build makes the object for one target.
type Build struct {
	Target toolchain.Target
	Source string // the folder, which is only read
	Skip   string // a folder in it that is not copied
	// Make is a shell command. If it is empty, all the folder's sources are compiled.
	Make string
	// Program names the engine among those that the build links, if Name does not.
	Program, Name string
	// Tool is a command that calls RunTool with the arguments that are added to it.
	Tool []string
}

// A Result lies in the folder that Run was given.
type Result struct {
	Tree    string   // the copy, after the build
	Output  string   // where in it the build put the program
	Program string   // the program, as the build linked it
	Object  string   // the same as a guest
	Flags   []string // that link the libraries which it needs
	Notes   []string
}

// FindMake returns the command that builds a folder, or "" if it has none.
func FindMake(source string) string {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return exists(filepath.Join(source, name)) })
	}
	switch {
	case has("configure"):
		return "sh ./configure && make"
	case has("CMakeLists.txt") && (has("CMakeCache.txt") || !has("GNUmakefile", "makefile", "Makefile")):
		return "cmake -S . -B gke-build -DBUILD_SHARED_LIBS=OFF && cmake --build gke-build"
	case has("GNUmakefile", "makefile", "Makefile"):
		return "make"
	case has("configure.ac", "configure.in"):
		return "autoreconf --install && ./configure && make"
	}
	return ""
}

// Run builds in dir, which must be empty.
func (b Build) Run(ctx context.Context, dir string) (*Result, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("source code is wrapped on Linux, for every target")
	}
	s, err := newSetup(b.Target, dir)
	if err != nil {
		return nil, err
	}
	if err := copyTree(b.Source, s.tree(), b.Skip); err != nil {
		return nil, err
	}
	script, note := b.Make, ""
	if script == "" {
		if script, err = plainScript(s.tree(), b.Program); err != nil {
			return nil, err
		}
	}
	env, err := s.install(b.Tool)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "build.sh"), []byte(script), 0o666); err != nil {
		return nil, err
	}
	// A file, unlike a pipe, is not held open by Wine's services.
	log, err := os.Create(filepath.Join(dir, "build.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, "sh", filepath.Join(dir, "build.sh"))
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = s.tree(), env, log, log, 2*time.Second
	inGroup(cmd)
	if err := cmd.Run(); err != nil {
		output, _ := os.ReadFile(log.Name()) // the status alone will do
		return nil, cmp.Or(ctx.Err(), b.failure(s, output, err))
	}
	if exists(s.nativeMark()) {
		note = "was built without its -march=native, so that it runs on other CPUs than this one"
	}

	link, err := b.choose(s)
	if err != nil {
		return nil, err
	} else if link.Failure != "" {
		return nil, b.failure(s, []byte(link.Failure), errors.New("the program links, but not as part of a library"))
	}
	result := &Result{Tree: s.tree(), Output: link.Output, Program: link.program(), Flags: link.Flags}
	if note != "" {
		result.Notes = append(result.Notes, note)
	}
	return result, s.adopt(ctx, link.object(), result)
}

// choose finds the engine among the programs that the build linked.
func (b Build) choose(s *setup) (*link, error) {
	records, _ := filepath.Glob(filepath.Join(s.Dir, "links", "*", recordName)) // the pattern is ours
	var links []*link
	for _, record := range records {
		l := &link{Dir: filepath.Dir(record)}
		data, err := os.ReadFile(record)
		if err := cmp.Or(err, json.Unmarshal(data, l)); err != nil {
			return nil, err
		} else if !l.Shared {
			links = append(links, l)
		}
	}
	if len(links) == 0 {
		return nil, fmt.Errorf("%q linked no program for %v. Give --make a command that does, with $CC, $CXX or a compiler's bare name", b.Make, b.Target)
	}
	stem := func(path string) string { return strings.TrimSuffix(filepath.Clean(path), ".exe") }
	named := func(name string) func(*link) bool {
		return func(l *link) bool { return strings.HasSuffix(stem(l.Output), "/"+stem(name)) }
	}
	speaksGTP := func(l *link) bool {
		image, _ := os.ReadFile(l.program()) // then it is no candidate
		return bytes.Contains(image, []byte("genmove"))
	}
	tests := []func(*link) bool{named(b.Name), speaksGTP}
	if b.Program != "" && b.Make != "" {
		tests = []func(*link) bool{named(b.Program)}
	} else if len(links) == 1 {
		return links[0], nil
	}
	for _, test := range tests {
		if passed := slices.DeleteFunc(slices.Clone(links), func(l *link) bool { return !test(l) }); len(passed) == 1 {
			return passed[0], nil
		}
	}
	var names []string
	for _, l := range links {
		names = append(names, strings.TrimPrefix(stem(l.Output), s.tree()+"/"))
	}
	slices.Sort(names)
	return nil, fmt.Errorf("the build links these programs, so name the engine with --program: %s", strings.Join(names, ", "))
}

// leftOver matches what an earlier build, for this machine, may have left.
var leftOver = regexp.MustCompile(`\.(o|obj|lo|la|gch|pch)$|^(CMakeCache\.txt|CMakeFiles|config\.(status|cache)|\.libs)$`)

// copyTree keeps the files' times, by which Autotools decides not to run again.
func copyTree(from, to, skip string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	if from, err = filepath.Abs(from); err != nil {
		return err
	}
	skipped, _ := os.Stat(skip) // it may not exist yet
	scratch, _ := os.Stat(filepath.Dir(to))
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		copied := filepath.Join(to, strings.TrimPrefix(path, from))
		switch {
		case entry.IsDir() && path != from && (leftOver.MatchString(entry.Name()) || os.SameFile(info, skipped) || os.SameFile(info, scratch)):
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(copied, 0o777)
		case leftOver.MatchString(entry.Name()):
			return nil
		case entry.Type() == fs.ModeSymlink:
			return copyLink(path, copied, from, to)
		case entry.Type().IsRegular():
			return copyFile(path, copied, info)
		}
		return nil
	})
}

// copyLink leaves no link through which the build could write outside the copy.
func copyLink(path, copied, from, to string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil //nolint:nilerr // it leads nowhere
	}
	info, err := os.Stat(target)
	switch inside, _ := filepath.Rel(from, target); {
	case err != nil:
		return err
	case filepath.IsLocal(inside):
		return os.Symlink(filepath.Join(to, inside), copied)
	case info.Mode().IsRegular():
		return copyFile(target, copied, info)
	case info.IsDir() && !strings.HasPrefix(from, strings.TrimSuffix(target, "/")+"/"):
		return copyTree(target, copied, from)
	}
	return nil
}

func copyFile(path, copied string, info fs.FileInfo) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	modified := info.ModTime()
	if isBinary(data) || filepath.Ext(path) == ".a" {
		modified = time.Unix(1, 0) // if the build can make it, it will
	}
	return cmp.Or(os.WriteFile(copied, data, info.Mode().Perm()|0o600), os.Chtimes(copied, modified, modified))
}

func isBinary(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\x7fELF")) || bytes.HasPrefix(data, []byte("MZ\x90"))
}

var (
	sourceName = regexp.MustCompile(`\.(c|cc|cpp|cxx|C)$`)
	headerName = regexp.MustCompile(`\.(h|hh|hpp|hxx)$`)
	comment    = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	hasMain    = regexp.MustCompile(`\bmain\s*\([^;{)]*\)\s*(try\s*)?(\{|(int|char)\b)`)
	included   = regexp.MustCompile(`(?m)^\s*#\s*include\s*"([^"]+\.(?:c|cc|cpp|cxx))"`)
)

// plainScript compiles every source that no other includes. Where several have a
// main, each gives a program, unless one is named.
func plainScript(tree, program string) (string, error) {
	var sources, mains, parts []string
	includes := " -idirafter ."
	err := fs.WalkDir(os.DirFS(tree), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() && name != ".":
			includes += " -idirafter " + quote(name)
		case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case sourceName.MatchString(name) || headerName.MatchString(name):
			text, err := os.ReadFile(filepath.Join(tree, name))
			for _, m := range included.FindAllSubmatch(text, -1) {
				parts = append(parts, filepath.Join(filepath.Dir(name), string(m[1])))
			}
			if sourceName.MatchString(name) && hasMain.Match(comment.ReplaceAll(text, nil)) {
				mains = append(mains, name)
			} else if sourceName.MatchString(name) {
				sources = append(sources, name)
			}
			return err
		}
		return nil
	})
	stem := func(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
	sources = slices.DeleteFunc(sources, func(name string) bool { return slices.Contains(parts, name) })
	mains = slices.DeleteFunc(mains, func(name string) bool {
		return slices.Contains(parts, name) || program != "" && !strings.HasSuffix("/"+stem(name), "/"+stem(program))
	})
	if err != nil {
		return "", err
	} else if len(mains) == 0 {
		return "", fmt.Errorf("the folder has no C or C++ file %swith a main function. For an engine in Go, see gke new --template gtp", strings.TrimLeft(program+" ", " "))
	}

	script, linker, objects := "set -e\n", "$CC", ""
	for i, name := range slices.Concat(sources, mains) {
		compiler := "$CC $CFLAGS"
		if filepath.Ext(name) != ".c" {
			compiler, linker = "$CXX $CXXFLAGS", "$CXX"
		}
		object := fmt.Sprintf(" gke-%d.o", i)
		script += fmt.Sprintf("%s $CPPFLAGS -pthread%s -c %s -o%s\n", strings.Replace(compiler, " ", " -O2 ", 1), includes, quote("./"+name), object)
		if i < len(sources) {
			objects += object
		}
	}
	// One program that fails to link, such as a test, need not stop the others.
	script += "status=1\n"
	for i, name := range mains {
		script += fmt.Sprintf("%s -pthread gke-%d.o%s -o %s $LDFLAGS -lm && status=0\n", linker, len(sources)+i, objects, quote("./"+stem(name)+".exe"))
	}
	return script + "exit $status\n", nil
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
