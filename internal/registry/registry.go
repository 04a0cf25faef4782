// Package registry finds engines by name: the kit's own, which lie beside gke,
// and the user's.
package registry

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/textfile"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/userdata"
)

// GTPPrefix marks an engine that is a GTP program's command line.
const GTPPrefix = "gtp:"

const formatVersion = 1

// An Entry is an engine with its options.
type Entry struct {
	Name    string            `json:"name"`
	Engine  string            `json:"engine"` // a library's path, or a command line after GTPPrefix
	Options map[string]string `json:"options"`
	Source  string            `json:"source"` // "kit", "folder" or "added"
}

// stored is NAME.json. Its engine may also be the name of a library, which then
// follows the kit when that moves.
type stored struct {
	Version int               `json:"version"`
	Engine  string            `json:"engine"`
	Options map[string]string `json:"options,omitempty"`
}

var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.+-]{0,63}$`)

// Folder returns where the user's engines are kept.
func Folder() (string, error) { return userdata.Dir("engines") }

// libraries returns those that are installed, or can be built. The user's hide
// the kit's, and a native one hides a DLL, which hides a .wasm.
func libraries() map[string]Entry {
	found := map[string]Entry{}
	look := func(dir, source string) {
		files, _ := os.ReadDir(dir) // a folder that is not there holds nothing
		for _, ending := range []string{".wasm", ".dll", ".so"} {
			for _, file := range files {
				extension := filepath.Ext(file.Name())
				if strings.EqualFold(extension, ending) && !file.IsDir() && (ending != ".so" || runtime.GOOS == "linux") {
					name := strings.TrimSuffix(file.Name(), extension)
					found[name] = Entry{name, filepath.Join(dir, file.Name()), map[string]string{}, source}
				}
			}
		}
	}
	for _, name := range KitEngines() {
		if path, err := builtPath(name); err == nil && toolchain.Native().HasLibrary() {
			found[name] = Entry{name, path, map[string]string{}, "kit"}
		}
	}
	if self, err := os.Executable(); err == nil {
		look(filepath.Dir(self), "kit")
	}
	if dir, err := Folder(); err == nil {
		look(dir, "folder")
	}
	return found
}

func isPath(engine string) bool {
	info, err := os.Stat(engine)
	return err == nil && !info.IsDir() || !validName.MatchString(engine) || slices.Contains([]string{".so", ".dll", ".wasm"}, strings.ToLower(filepath.Ext(engine)))
}

// Resolve returns what an ENGINE argument stands for. A path or a command line
// stands for itself.
func Resolve(engine string) (Entry, error) {
	if isPath(engine) {
		return Entry{Engine: engine}, nil
	}
	if entry, _, err := read(engine); !errors.Is(err, fs.ErrNotExist) {
		return entry, err
	}
	if entry, ok := libraries()[engine]; ok {
		return entry, nil
	}
	return Entry{}, fmt.Errorf("%s: no such file, and no engine has that name: gke engines lists them", engine)
}

func read(name string) (Entry, stored, error) {
	var s stored
	dir, err := Folder()
	if err != nil {
		return Entry{}, s, fs.ErrNotExist
	}
	path := filepath.Join(dir, name+".json")
	text, err := textfile.Read(path, 1<<20)
	if err != nil {
		return Entry{}, s, err
	}
	err = json.Unmarshal([]byte(text), &s)
	switch {
	case s.Version > formatVersion:
		err = fmt.Errorf("it is in format %d, of a newer gke", s.Version)
	case err == nil && (s.Version < 1 || s.Engine == ""):
		err = errors.New(`it lacks its "version" or its "engine"`)
	}
	if err != nil {
		return Entry{}, s, fmt.Errorf("cannot read %s: %w", path, err)
	}
	entry := Entry{name, s.Engine, map[string]string{}, "added"}
	maps.Copy(entry.Options, s.Options)
	if library, ok := libraries()[s.Engine]; ok {
		entry.Engine = library.Engine
	}
	return entry, s, nil
}

// List returns all engines in order of name, and the faults of any that cannot be read.
func List() (entries []Entry, faults []error) {
	all := libraries()
	dir, _ := Folder()
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".json"); ok && validName.MatchString(name) {
			entry, _, err := read(name)
			if all[name] = entry; err != nil {
				faults = append(faults, err)
				delete(all, name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		entries = append(entries, all[name])
	}
	return entries, faults
}

func pathOf(name string) (string, error) {
	if !validName.MatchString(name) || slices.Contains([]string{".so", ".dll", ".wasm"}, strings.ToLower(filepath.Ext(name))) {
		return "", fmt.Errorf("%.80q cannot name an engine: use up to 64 letters, digits and . + _ -, and no library's ending", name)
	}
	dir, err := Folder()
	return filepath.Join(dir, name+".json"), err
}

// Add keeps an ENGINE argument and more options under a name. It replaces what
// had that name only if told to.
func Add(name, engine string, options map[string]string, replace bool) error {
	path, err := pathOf(name)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil && !replace {
		return fmt.Errorf("%s is taken: give --replace, or another name", name)
	}
	s := stored{Version: formatVersion, Engine: engine, Options: map[string]string{}}
	switch _, other, errOther := read(engine); {
	case strings.HasPrefix(engine, GTPPrefix):
	case isPath(engine):
		s.Engine, err = filepath.Abs(engine)
	case errOther == nil:
		s.Engine = other.Engine
		maps.Copy(s.Options, other.Options)
	}
	maps.Copy(s.Options, options)
	text, _ := json.MarshalIndent(s, "", "  ") // it has only text
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), userdata.DirMode)); err != nil {
		return err
	}
	return atomicfile.WriteMode(path, append(text, '\n'), userdata.FileMode)
}

// Remove forgets a name that Add has made. It deletes no library.
func Remove(name string) error {
	path, err := pathOf(name)
	if err == nil {
		err = os.Remove(path)
	}
	if library, ok := libraries()[name]; ok && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is a library, and not a name that was added: delete %s yourself if you mean to", name, library.Engine)
	} else if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("no engine has the name %s", name)
	}
	return err
}
