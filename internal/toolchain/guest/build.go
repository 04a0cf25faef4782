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
	"os"
	"os/exec"
	"path/filepath"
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

// Run builds in dir, which it makes.
func (b Build) Run(ctx context.Context, dir string) (*Result, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("source code is wrapped on Linux, for every target")
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return nil, err
	}
	s, err := newSetup(b.Target, dir)
	if err != nil {
		return nil, err
	}
	if err := copyTree(b.Source, s.tree(), b.Skip); err != nil {
		return nil, err
	}
	script := b.Make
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

	link, err := b.choose(s)
	if err != nil {
		return nil, err
	} else if link.Failure != "" {
		return nil, b.failure(s, []byte(link.Failure), errors.New("the program links, but not as part of a library"))
	}
	result := &Result{Tree: s.tree(), Output: link.Output, Program: link.program(), Flags: link.Flags}
	if exists(s.nativeMark()) {
		result.Notes = append(result.Notes, "was built without its -march=native, so that it runs on other CPUs than this one")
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
		}
		links = append(links, l)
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

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
