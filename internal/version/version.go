// Package version checks the versions that users give to builds.
package version

import (
	"fmt"
	"regexp"
)

var plain = regexp.MustCompile(`^[0-9A-Za-z.+_-]{0,63}$`)

// Check says why a text cannot stand as a version in a linker flag or a file's name.
func Check(version string) error {
	if !plain.MatchString(version) {
		return fmt.Errorf("version %q is not up to 63 letters, digits and . + _ -", version)
	}
	return nil
}
