// Package regress runs regression suites: the .tst files of GNU Go and
// gogui-regress, which hold GTP commands and the answers that are expected.
// docs/regress.md describes the format and the results.
package regress

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/textfile"
)

// Limits far above any real suite: GNU Go's largest file has 40 KiB.
const (
	maxFileSize = 8 << 20
	maxFaults   = 20 // that one error lists
)

// A Suite is the problems of some files, checked and ready to run.
type Suite struct {
	// Warnings are about lines that were read, and may not mean what they seem to.
	Warnings []string

	sections []*section
	digests  map[string]arena.Digest // by file, with the records that it loads
	only     string
}

// A section is the commands from one loadsgf or boardsize to the next. After the
// settings that came before, it can run on a new engine.
type section struct {
	file     string
	settings []*step
	steps    []*step
}

// A step is one command.
type step struct {
	line    int
	name    string // in lower case
	args    []string
	problem *problem // nil for a command that only sets up
	load    *load    // of a loadsgf
}

func (s *step) String() string { return strings.Join(append([]string{s.name}, s.args...), " ") }

// changesPosition reports whether later problems are others without this command.
func (s *step) changesPosition() bool {
	return slices.Contains([]string{
		"loadsgf", "boardsize", "clear_board", "play", "black", "white", "undo", "gg-undo", "trymove", "tryko", "popgo",
		"fixed_handicap", "place_free_handicap", "set_free_handicap", "genmove", "genmove_black", "genmove_white",
	}, s.name)
}

// isSetting reports whether a command that sets up may hold for later positions.
func (s *step) isSetting() bool {
	return s.problem == nil && !s.changesPosition() && !question.MatchString(s.name)
}

// question matches the usual commands that make an engine think, and set nothing.
var question = regexp.MustCompile(`genmove|score$|status(_list)?$|attack$|defend$|analyze|top_moves|showboard`)

// A problem is what is expected of a command.
type problem struct {
	id       string
	expected string         // as written
	pattern  *regexp.Regexp // nil takes any answer
	negated  bool
	fails    bool // it is marked as known to fail
	omitted  bool // by Suite.Only
}

// Read reads .tst files, and the records that they load. A folder stands for its
// .tst files, and @FILE for those that FILE lists. The error names each line
// that is malformed.
func Read(paths ...string) (*Suite, error) {
	paths, err := expand(paths)
	if err != nil {
		return nil, err
	}
	s, records := &Suite{digests: map[string]arena.Digest{}}, map[string]*record{}
	names := shortNames(paths)
	var faults []error
	for i, path := range paths {
		text, err := textfile.Read(path, maxFileSize)
		if err != nil {
			return nil, err
		}
		p := parser{
			suite: s, path: path, name: names[i], records: records, hash: sha256.New(),
			values: map[string][]string{}, ids: map[string]int{},
		}
		faults = append(faults, p.parse(text)...)
		s.digests[p.name] = arena.Digest{SHA256: hex.EncodeToString(p.hash.Sum(nil))}
	}
	if faults == nil && s.Len() == 0 {
		faults = append(faults, errors.New("there is no problem to run: one is a numbered command, with a line such as #? [D4] below it"))
	}
	if faults != nil {
		return nil, joinSome(faults)
	}
	return s, nil
}

func joinSome(faults []error) error {
	if len(faults) > maxFaults {
		faults = append(faults[:maxFaults], fmt.Errorf("and %d more", len(faults)-maxFaults))
	}
	return errors.Join(faults...)
}

// shortNames returns as much of the end of each path as tells it from the others, so
// that results can be compared wherever the files lie.
func shortNames(paths []string) []string {
	endings, uses := make([][]string, len(paths)), map[string]int{}
	for i, path := range paths {
		whole, _ := filepath.Abs(path)
		parts := strings.Split(filepath.ToSlash(whole), "/")
		for from := range slices.Backward(parts) {
			ending := strings.Join(parts[from:], "/")
			endings[i] = append(endings[i], ending)
			uses[ending]++
		}
	}
	names := slices.Clone(paths)
	for i := range names {
		if j := slices.IndexFunc(endings[i], func(ending string) bool { return uses[ending] == 1 }); j >= 0 {
			names[i] = endings[i][j]
		}
	}
	return names
}

// expand returns the files that the arguments stand for, each once.
func expand(args []string) (paths []string, err error) {
	seen := map[string]bool{}
	for _, arg := range args {
		found := []string{arg}
		if list, isList := strings.CutPrefix(arg, "@"); isList {
			found, err = readList(list)
		} else if entries, errDir := os.ReadDir(arg); errDir == nil {
			found = nil
			for _, entry := range entries {
				if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".tst") && name[0] != '.' {
					found = append(found, filepath.Join(arg, name))
				}
			}
		}
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			return nil, fmt.Errorf("there is no .tst file in %s", arg)
		}
		for _, path := range found {
			if whole, _ := filepath.Abs(path); !seen[whole] {
				seen[whole], paths = true, append(paths, filepath.Clean(path))
			}
		}
	}
	return paths, nil
}

func readList(path string) (paths []string, err error) {
	text, err := textfile.Read(path, maxFileSize)
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			paths = append(paths, beside(path, line))
		}
	}
	return paths, err
}

// beside returns the path of a file that another one names.
func beside(file, name string) string {
	if name = textfile.Unquote(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(file), filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
}

// Only leaves out each problem whose name and command, as in
// "owl.tst:12 owl_attack D4", do not match.
func (s *Suite) Only(pattern *regexp.Regexp) {
	s.only = pattern.String()
	for _, sec := range s.sections {
		for _, st := range sec.problems() {
			st.problem.omitted = !pattern.MatchString(sec.result(st).Name() + " " + st.String())
		}
	}
}

// Len returns the number of problems.
func (s *Suite) Len() (n int) {
	for _, sec := range s.sections {
		n += len(sec.problems())
	}
	return n
}

// between returns the settings and steps that lie after one line and before another.
func (sec *section) between(after, before int) []*step {
	part := func(steps []*step) []*step {
		index := func(line int) int { return sort.Search(len(steps), func(i int) bool { return steps[i].line >= line }) }
		return steps[index(after+1):index(before)]
	}
	return slices.Concat(part(sec.settings), part(sec.steps))
}

func (sec *section) problems() []*step {
	return slices.DeleteFunc(slices.Clone(sec.steps), func(s *step) bool { return s.problem == nil || s.problem.omitted })
}

// result returns that of a problem, as yet without a verdict.
func (sec *section) result(s *step) Result {
	return Result{Version: journal.Version, File: sec.file, ID: s.problem.id, Line: s.line, Command: s.String(), Expected: s.problem.expected}
}
