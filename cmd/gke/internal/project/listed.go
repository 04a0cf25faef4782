package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/textfile"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// listFile names the files that go beside a project's library and program.
const listFile = "package.txt"

var sharedLibrary = regexp.MustCompile(`(?i)\.(dll|dylib|so(\.\d+)*)$`)

// listedFiles reads the lines of listFile that are for a target. Each is a file, a
// folder or a pattern. A line such as [windows-386] or [windows] gives those below
// it to those targets. A network and its licence need no line, and
// are left out if the engine embeds them.
func listedFiles(dir string, target toolchain.Target) (files []release.File, err error) {
	list := filepath.Join(dir, listFile)
	text, err := textfile.Read(list, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else if err != nil {
		return nil, err
	}
	for _, name := range []string{networks.FileName, networks.LicenseName} {
		if exists(filepath.Join(dir, name)) && !embeds(dir, name) {
			text += "\n[all]\n" + name
		}
	}
	applies, seen := true, map[string]bool{}
	for i, line := range strings.Split(text, "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[' && line[len(line)-1] == ']':
			applies, err = sectionApplies(strings.ToLower(strings.Trim(line, "[] \t")), target)
		case applies:
			var more []release.File
			more, err = readListed(dir, path.Clean(strings.ReplaceAll(textfile.Unquote(line), `\`, "/")), seen)
			files = append(files, more...)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", list, i+1, err)
		}
	}
	return files, nil
}

func sectionApplies(name string, target toolchain.Target) (bool, error) {
	if name == "all" || name == "windows" || name == "linux" || name == "darwin" {
		return name == "all" || name == target.OS, nil
	}
	named, err := toolchain.ParseTarget(name)
	return named == target, err
}

// readListed keeps each file's place below the project, but for shared libraries,
// which are found only beside the engine.
func readListed(dir, pattern string, seen map[string]bool) (files []release.File, err error) {
	if !fs.ValidPath(pattern) || pattern == "." {
		return nil, fmt.Errorf("%s is not a path within the project", pattern)
	}
	project, matches := os.DirFS(dir), []string{pattern}
	if _, err := fs.Stat(project, pattern); err != nil {
		if matches, _ = fs.Glob(project, pattern); len(matches) == 0 {
			return nil, fmt.Errorf("there is no %s", pattern)
		}
	}
	for _, match := range matches {
		err := fs.WalkDir(project, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || seen[name] {
				return err
			}
			seen[name] = true
			data, err := fs.ReadFile(project, name)
			if sharedLibrary.MatchString(name) {
				name = path.Base(name)
			}
			files = append(files, release.File{Name: name, Data: data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
