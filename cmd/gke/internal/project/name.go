package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var unfitForWindows = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)|[<>:"/\\|?*\x00-\x1f]`)

// CheckName says why a DLL cannot be named after name.
func CheckName(name string) error {
	if unfitForWindows.MatchString(name) {
		return fmt.Errorf("no file on Windows can be named %q", name+".dll")
	}
	return nil
}

// Name returns what the libraries built in a folder are named after: the folder
// itself, or the one above a folder dll that holds the main package.
func Name(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if pkg, _ := MainPackage(dir); pkg == "." && filepath.Base(dir) == "dll" {
		dir = filepath.Dir(dir)
	}
	return filepath.Base(dir), err
}

// slug makes a folder's name fit for a module's: "Mon Été" gives "mon-ete".
func slug(name string) string {
	name = regexp.MustCompile(`\pM`).ReplaceAllString(norm.NFD.String(strings.ToLower(name)), "")
	name = strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(name, "-"), "-")
	// Go takes the first for a major version, and refuses the second.
	if regexp.MustCompile(`^v[0-9]+$`).MatchString(name) || unfitForWindows.MatchString(name) {
		return "engine-" + name
	}
	return cmp.Or(name, "engine")
}
