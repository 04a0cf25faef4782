package guest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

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
