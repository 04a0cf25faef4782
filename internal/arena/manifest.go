package arena

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/textfile"
	"github.com/gkekit/gkekit/internal/userdata"
)

// A Manifest is the JSON of a run's settings, with any keys that this program
// does not know. A key that is added later must be left out at its default, so
// that old folders resume.
type Manifest []byte

// NewManifest encodes settings.
func NewManifest(settings any) (Manifest, error) {
	text, err := json.MarshalIndent(settings, "", "  ")
	return append(text, '\n'), err
}

// ReadManifest decodes a file into settings, and checks those.
func ReadManifest(path string, settings interface{ Validate() error }) (Manifest, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text = textfile.Unmark(text)
	if err = journal.Decode(text, settings); err == nil {
		err = settings.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return text, nil
}

// Save writes the manifest, unless the file has it already.
func (m Manifest) Save(path string, old Manifest) error {
	if bytes.Equal(m, old) {
		return nil
	}
	return atomicfile.WriteMode(path, m, userdata.FileMode)
}

// Adopt saves the manifest in a folder that is new, or whose own differs only in
// the keys that are named. The folder's is decoded into old.
func (m Manifest) Adopt(path, kind string, old interface{ Validate() error }, apartFrom ...string) error {
	dir := filepath.Dir(path)
	text, err := ReadManifest(path, old)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(dir, Results)); err == nil {
			return fmt.Errorf("%s has %s but no %s, so it is not this run's: choose another folder", dir, Results, filepath.Base(path))
		}
	} else if err != nil {
		return err
	} else if list := text.Differences(m, apartFrom...); list != "" {
		return Changed(dir, kind, list)
	}
	return m.Save(path, text)
}

// Differences lists the settings that other has changed, each as "komi is 7.5,
// not 6.5" with the value of m first, or is empty. It leaves out the keys that
// are named, and all within them.
func (m Manifest) Differences(other Manifest, apartFrom ...string) string {
	var a, b map[string]any
	_, _ = json.Unmarshal(m, &a), json.Unmarshal(other, &b) // checked when they were made
	alignEngines(a, b)
	ours, theirs := flatten(a, apartFrom), flatten(b, apartFrom)
	all := maps.Clone(ours)
	maps.Copy(all, theirs)
	show := func(value string) string {
		if value == "" {
			return "unset"
		}
		return value
	}
	var list []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if ours[key] == theirs[key] {
			continue
		}
		if owner, ok := strings.CutSuffix(key, ".sha256"); ok && ours[key] != "" && theirs[key] != "" {
			list = append(list, fmt.Sprintf("the contents of %s differ (SHA-256 %.13s…\", not %.13s…\")", owner, ours[key], theirs[key]))
		} else {
			list = append(list, fmt.Sprintf("%s is %s, not %s", key, show(ours[key]), show(theirs[key])))
		}
	}
	return strings.Join(list, "; ")
}

// flatten returns each value as JSON, under a dotted name such as a.options.level.
func flatten(root any, apartFrom []string) map[string]string {
	values := map[string]string{}
	var walk func(name string, value any)
	walk = func(name string, value any) {
		if slices.Contains(apartFrom, strings.TrimPrefix(name, ".")) {
			return
		}
		if object, ok := value.(map[string]any); ok {
			for key, inner := range object {
				walk(name+"."+key, inner)
			}
			return
		}
		text, _ := json.Marshal(value) // it has just been JSON
		values[strings.TrimPrefix(name, ".")] = string(text)
	}
	walk("", root)
	return values
}

// Changed is the error of a run whose folder was begun with other settings.
func Changed(dir, kind, differences string) error {
	return &ChangedError{fmt.Sprintf("%s holds a %s with other settings: %s", dir, kind, differences), "choose another folder"}
}

// A ChangedError is the error of Changed.
type ChangedError struct{ Cause, Remedy string }

func (e *ChangedError) Error() string {
	return e.Cause + ". Give the same ones to resume it, or " + e.Remedy
}
