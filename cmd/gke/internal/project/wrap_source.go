package project

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/guest"
)

const guestMain = `package main

// #cgo LDFLAGS: %s
import "C"

import (
	"` + module + `/gkeabi"
	"` + module + `/gkeabi/shim"
	"` + module + `/gnulink/guest"
)

func init() { shim.Register(guest.Main(gkeabi.Descriptor{Name: %q}, %[2]q, %#v...)) }

func main() {}
`

// WrapSource builds a C or C++ program in scratch, and reads the files that go with it:
// those of data, those that its arguments or its code name, and its licences. The
// Wrapped is of use while scratch lasts.
func WrapSource(ctx context.Context, build guest.Build, args string, data []string, scratch string) (w *Wrapped, err error) {
	w = &Wrapped{Target: build.Target}
	if w.args, err = gtpengine.SplitWords(args); err != nil {
		return nil, err
	}
	if w.guest, err = build.Run(ctx, scratch); err != nil {
		return nil, err
	}
	w.Notes, w.path = w.guest.Notes, filepath.Join(w.guest.Tree, build.Name)
	image, err := os.ReadFile(w.guest.Program)
	if err != nil {
		return nil, err
	}
	w.program = release.File{Name: build.Target.Program(build.Name), Data: image, Executable: true}

	source, err := filepath.Abs(build.Source)
	if err != nil {
		return nil, err
	}
	for _, path := range data {
		// What lies in the folder keeps its place, and the build may have made it.
		absolute, _ := filepath.Abs(path) // as the source's could be found
		if inside, _ := filepath.Rel(source, absolute); filepath.IsLocal(inside) {
			path = filepath.Join(w.guest.Tree, inside)
		} else if !exists(path) && exists(filepath.Join(w.guest.Tree, path)) {
			path = filepath.Join(w.guest.Tree, path)
		}
		if err := w.addData(path, build.Skip); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(w.addNamed(args), w.addMentioned()); err != nil {
		return nil, err
	}
	for _, name := range []string{w.program.Name, build.Target.Library(build.Name)} {
		if w.has(name) {
			return nil, fmt.Errorf("the data file %s has the name of what is built: choose another with --name", name)
		}
	}
	return w, w.addLicenses()
}

var (
	isSource = regexp.MustCompile(`(?i)\.(c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl)$`)
	isCode   = regexp.MustCompile(isSource.String() + `|\.(s|o|obj|a|exe|sh|py|pl)$`)
)

func holdsOnlyData(dir string) bool {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (isCode.MatchString(name) || !entry.IsDir() && !isFile(filepath.Join(dir, name))) {
			return fs.ErrInvalid
		}
		return err
	}) == nil
}

// isFile follows links.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// notData matches what a program may name without reading it, as assert names its source.
var notData = regexp.MustCompile(`(^|/)(\.|CMakeFiles/)|\.(log|md)$|` + isCode.String())

var (
	number  = regexp.MustCompile(`%\d*[lz]*[diu]|\d+`)
	format  = regexp.MustCompile(`%\d*[lz]*[diu]`)
	literal = regexp.MustCompile(`"([^"\n]{4,199})"`)
)

// A mentions holds the names of files that a program may open.
type mentions map[string]bool

func (m mentions) add(name string) {
	if len(name) <= 3 || len(name) >= 200 {
		return
	}
	if format.MatchString(name) { // such as "joseki%i.gtp"
		name = number.ReplaceAllString(name, "%d")
	}
	m[strings.Trim(strings.TrimPrefix(strings.TrimPrefix(name, "%s/"), "./"), `/\`)] = true
}

func (m mentions) has(name string) bool { return m[name] || m[number.ReplaceAllString(name, "%d")] }

// findMentions reads the strings of an object. A compiler copies a short one in pieces of
// four bytes or more, so those of the sources count too if the object has their beginning.
func findMentions(object []byte, sources fs.FS) mentions {
	found := mentions{}
	for text := range bytes.SplitSeq(object, []byte{0}) {
		found.add(string(text[:min(len(text), 200)]))
		found.add(string(text[bytes.LastIndexAny(text, " =")+1:]))
	}
	_ = fs.WalkDir(sources, ".", func(name string, _ fs.DirEntry, err error) error { // the copy is ours, and can be read
		if err != nil || !isSource.MatchString(name) {
			return nil //nolint:nilerr // as above
		}
		text, _ := fs.ReadFile(sources, name)
		for _, m := range literal.FindAllSubmatch(text, -1) {
			piece := m[1][:min(len(m[1]), 8)&^3]
			if _, err := fs.Stat(sources, strings.TrimPrefix(string(m[1]), "./")); err == nil && bytes.Contains(object, piece) {
				found.add(string(m[1]))
			}
		}
		return nil
	})
	return found
}

// addMentioned takes the files, and the folders without code, whose names are strings in the program.
func (w *Wrapped) addMentioned() error {
	image, err := os.ReadFile(w.guest.Object)
	if err != nil {
		return err
	}
	mentioned := findMentions(image, os.DirFS(w.guest.Tree))
	for _, flag := range w.guest.Flags {
		if library, ok := strings.CutPrefix(flag, w.guest.Tree+"/"); ok && filepath.Ext(flag) != ".a" {
			if err := w.add(filepath.Base(library), flag); err != nil {
				return err
			}
		}
	}
	var taken []string
	for _, dir := range slices.Compact([]string{filepath.Dir(w.guest.Output), w.guest.Tree}) {
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			path := filepath.Join(dir, name)
			switch {
			case err != nil || !mentioned.has(name) || notData.MatchString(name) || w.has(name):
				return err
			case entry.IsDir() && dir == w.guest.Tree && holdsOnlyData(path):
				count := len(w.files)
				if err = w.addData(path, ""); len(w.files) > count {
					taken = append(taken, name+"/")
				}
				return cmp.Or(err, fs.SkipDir)
			case isFile(path) && strings.ContainsAny(name, "./"):
				taken = append(taken, name)
				return w.add(name, path)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if taken != nil {
		w.Notes = append(w.Notes, "names these files, so they are copied beside the library: "+strings.Join(taken, ", "))
	}
	return nil
}

var licenseName = regexp.MustCompile(`(?i)^(licen[cs]e|copying)`)

// vendored returns the licences in a source's subfolders, whose code may be linked in too.
func (w *Wrapped) vendored() (files []release.File) {
	if w.guest == nil {
		return nil
	}
	tree := os.DirFS(w.guest.Tree)
	_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error { // the copy is ours, and can be read
		if err == nil && entry.Type().IsRegular() && licenseName.MatchString(entry.Name()) && !isCode.MatchString(name) && !strings.HasPrefix(name, ".") {
			data, _ := fs.ReadFile(tree, name)
			files = append(files, release.File{Name: name, Data: data})
		}
		return nil
	})
	return files
}

// guestProject returns the files of a main package that holds the program.
func (w *Wrapped) guestProject(name string) ([]release.File, error) {
	object, err := os.ReadFile(w.guest.Object)
	flags := "-lm"
	for _, flag := range w.guest.Flags {
		if dir, file := filepath.Split(flag); dir == "" {
			flags += " " + flag
		} else {
			flags += fmt.Sprintf(` "-L%s" "-l:%s"`, dir, file)
		}
	}
	return []release.File{{Name: "main.go", Data: fmt.Appendf(nil, guestMain, flags, name, w.args)}, {Name: "guest.syso", Data: object}}, err
}

// Configure writes a main package into a copy of the kit, and makes the plan build it.
func (w *Wrapped) Configure(plan *Plan, kit string) (err error) {
	plan.Wrapped, plan.Env, plan.Dir, plan.Package = w, toolchain.KitEnv(), filepath.Join(kit, "wrapped", plan.Target.String()), "."
	files := []release.File{{Name: "main.go", Data: fmt.Appendf(nil, wrappedMain, plan.Name, w.program.Name, w.args)}}
	if w.guest != nil {
		plan.Flags = append(plan.Flags, "-tags="+guest.Tag)
		files, err = w.guestProject(plan.Name)
	}
	return cmp.Or(err, writeScratch(plan.Dir, files))
}
