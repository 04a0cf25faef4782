package host

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/internal/instance"
)

// An Identity is all that decides how an engine plays. It has the contents of
// files and not their places, so it is the same on another machine. Logs and
// profiles are no part of it.
type Identity struct {
	// SHA256 is that of the library or the GTP program. A linked engine has none.
	SHA256 string
	// Options holds each value in force, defaults and NAME.ini included, but for
	// the paths that lead to a file.
	Options map[string]string
	// Files holds the SHA-256 of each file that a path option or a GTP command line
	// names, under that option or word. A folder stands for the files directly in it.
	Files map[string]string

	seen map[string]fs.FileInfo // by path; nil where there was no file
}

// Key returns a short text that is the same for equal identities.
func (id Identity) Key() string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", id.SHA256, id.Options, id.Files)))
}

// Check fails if one of the engine's files, NAME.ini included, has been written
// since the identity was taken. A copy that starts then may be another engine.
func (id Identity) Check() error {
	for _, path := range slices.Sorted(maps.Keys(id.seen)) {
		then := id.seen[path]
		now, _ := os.Stat(path)
		if (now == nil) != (then == nil) || now != nil && (now.Size() != then.Size() || !now.ModTime().Equal(then.ModTime())) {
			return fmt.Errorf("%s has changed since the engine was first started", path)
		}
	}
	return nil
}

// written matches the name of an option or a flag whose file an engine writes.
var written = regexp.MustCompile(`(?i)^-*((gtp|debug|error)[-_]?)?(log|out|output|dump)[-_]?(file|dir|path|commands)?$|^(cpu|memory)_profile$|^-o$`)

func (e *Engine) identity() (Identity, error) {
	id := Identity{Options: map[string]string{}, Files: map[string]string{}, seen: map[string]fs.FileInfo{}}
	info := e.Info()
	for _, o := range info.Options {
		if o.Type == gkeabi.TypePath && written.MatchString(o.Name) {
			continue
		}
		value, err := e.Option(o.Name)
		if err != nil {
			return id, err
		}
		found := false
		if o.Type == gkeabi.TypePath && value != "" {
			// A path that is still relative is a default, which starts at Env.Dir.
			if found, err = id.add(o.Name, e.locate(value, e.dir, "."), true); err != nil {
				return id, err
			}
		}
		if !found {
			id.Options[o.Name] = value
		}
	}
	binary := e.path
	if e.path != "" {
		ini := instance.OptionFile(e.path)
		id.seen[ini], _ = os.Stat(ini)
	}
	if e.runsProgram {
		files := gtpengine.Files(id.Options[gtpengine.CommandOption], e.dir)
		if e.program {
			binary, files = files[0].Path, files[1:]
		}
		for _, f := range files {
			if !written.MatchString(f.Flag) && filepath.Ext(f.Path) != ".log" {
				if _, err := id.add(f.Name, e.locate(f.Path, f.Dir), false); err != nil {
					return id, err
				}
			}
		}
	}
	var err error
	if binary != "" {
		id.SHA256, err = id.hash(binary)
	}
	return id, err
}

// add takes in a file, or if told to a folder, and reports whether there is one.
func (id Identity) add(name, path string, orFolder bool) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.Mode().IsRegular():
		id.Files[name], err = id.hash(path)
		return true, err
	case info.IsDir() && orFolder:
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			if file := entry.Name(); err == nil && file[0] != '.' && filepath.Ext(file) != ".log" {
				_, err = id.add(name+"/"+file, filepath.Join(path, file), false)
			}
		}
		return true, err
	}
	return false, nil
}

func (id Identity) hash(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if id.seen[path], err = file.Stat(); err != nil {
		return "", err
	}
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return hex.EncodeToString(digest.Sum(nil)), err
}
