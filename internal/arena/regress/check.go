package regress

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// check refuses a suite that would pass for want of being asked: one with a mistyped
// command, which the engine would merely lack, or with no command that it has.
func (p *profile) check(suite *Suite) error {
	known := slices.Sorted(maps.Keys(p.knows))
	var faults []error
	askable, seen := false, map[string]bool{}
	for _, sec := range suite.sections {
		askable = askable || slices.ContainsFunc(sec.problems(), p.can)
		for _, s := range sec.steps {
			if p.can(s) || seen[s.name] || s.problem != nil && s.problem.omitted {
				continue
			}
			seen[s.name] = true
			if i := slices.IndexFunc(known, func(name string) bool { return isTypo(s.name, name) }); i >= 0 {
				faults = append(faults, fmt.Errorf("%s:%d: the engine has no command %s: is it %s?", sec.file, s.line, s.name, known[i]))
			}
		}
	}
	if faults == nil && !askable {
		return errors.New("the engine lacks the command of every problem")
	}
	return joinSome(faults)
}

// isTypo reports whether two words differ in one letter, or in the order of two.
func isTypo(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
