package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/textfile"
	"github.com/gkekit/gkekit/internal/userdata"
)

const formatVersion = 1

// stored is networks/NAME.json, in the user's folder of engines.
type stored struct {
	Version int    `json:"version"`
	File    string `json:"file"`
}

// A name has no dot, so that nobody takes it for a file.
var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN_+-]{0,63}$`)

func folder() (string, error) {
	dir, err := userdata.Dir("engines")
	return filepath.Join(dir, "networks"), err
}

func names() (all []string) {
	dir, err := folder()
	if err != nil {
		return nil
	}
	files, _ := os.ReadDir(dir) // a folder that is not there holds nothing
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".json"); ok && validName.MatchString(name) {
			all = append(all, name)
		}
	}
	return all
}

func pathOf(name string) (string, error) {
	if _, taken := Lookup(name); taken {
		return "", fmt.Errorf("%s is one of the kit's own networks", name)
	} else if !validName.MatchString(name) {
		return "", fmt.Errorf("%.80q cannot name a network: use up to 64 letters, digits and + _ -", name)
	}
	dir, err := folder()
	return filepath.Join(dir, name+".json"), err
}

func readName(name string) (string, error) {
	path, err := pathOf(name)
	if err != nil {
		return "", fs.ErrNotExist
	}
	text, err := textfile.Read(path, 1<<20)
	if err != nil {
		return "", err
	}
	var s stored
	switch err = json.Unmarshal([]byte(text), &s); {
	case s.Version > formatVersion:
		err = fmt.Errorf("it is in format %d, of a newer gke", s.Version)
	case err == nil && (s.Version < 1 || s.File == ""):
		err = errors.New(`it lacks its "version" or its "file"`)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	return s.File, nil
}

// Add names a file, which stays where it is. It replaces an earlier name only if told to.
func Add(name, file string, replace bool) error {
	path, err := pathOf(name)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil && !replace {
		return fmt.Errorf("%s is taken: give --replace, or another name", name)
	}
	if file, err = filepath.Abs(file); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), userdata.DirMode); err != nil {
		return err
	}
	text, _ := json.MarshalIndent(stored{formatVersion, file}, "", "  ") // it has only text
	return atomicfile.WriteMode(path, append(text, '\n'), userdata.FileMode)
}

// Remove forgets a name that Add has made. It deletes no network.
func Remove(name string) error {
	path, err := pathOf(name)
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("no network has the name %s", name)
	}
	return err
}
