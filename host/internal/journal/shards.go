package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Shards returns those of the folders that have a manifest of this name. A
// folder of such folders stands for them all. It is an error if there is none.
func Shards(dirs []string, manifest, kind string) (found, warnings []string, err error) {
	for _, dir := range dirs {
		inner, _ := fs.Glob(os.DirFS(dir), "*/"+manifest)
		for i, name := range inner {
			inner[i] = filepath.Join(dir, filepath.Dir(name))
		}
		switch _, err := os.Stat(filepath.Join(dir, manifest)); {
		case len(inner) > 0 && err != nil:
			found = append(found, inner...)
		case len(inner) > 0:
			found = append(found, dir)
			warnings = append(warnings, fmt.Sprintf("%s is a %s itself, so those inside it, such as %s, are left out: "+
				"name them to add them up", dir, kind, inner[0]))
		// A shard's job may still be queued, and a wildcard may bring a log file.
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			warnings = append(warnings, fmt.Sprintf("%s holds no %s", dir, kind))
		default:
			found = append(found, dir)
		}
	}
	if len(found) == 0 {
		return nil, nil, fmt.Errorf("there is no %s in %s", manifest, strings.Join(dirs, ", "))
	}
	return found, warnings, nil
}

// Spans lists the numbers from 1 to n that are wanted, as in "3, 7-9".
func Spans(n int, wanted func(int) bool) string {
	var list []string
	for i := 1; i <= n; i++ {
		if !wanted(i) {
			continue
		}
		span := strconv.Itoa(i)
		if i < n && wanted(i+1) {
			for i < n && wanted(i+1) {
				i++
			}
			span += "-" + strconv.Itoa(i)
		}
		list = append(list, span)
	}
	return strings.Join(list, ", ")
}
