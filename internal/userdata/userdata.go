// Package userdata finds the folders in which the kit keeps what is a user's
// own: saved games, engine names and rooms. No other user can read them.
package userdata

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The modes of what is private to a user.
const (
	FileMode = 0o600
	DirMode  = 0o700
)

// Dir returns the folder for a kind of data, such as "games": the value of
// GKE_GAMES, or gkekit/games among the user's settings. It makes nothing.
func Dir(kind string) (string, error) {
	variable := "GKE_" + strings.ToUpper(kind)
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Abs(dir)
	}
	settings, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for your %s, so set %s: %w", kind, variable, err)
	}
	root := filepath.Join(settings, "gkekit")
	if info, err := os.Stat(root); err == nil && info.Mode().Perm()&^DirMode != 0 {
		_ = os.Chmod(root, DirMode) // what is in it may be open too; some file systems have no permissions
	}
	return filepath.Join(root, kind), nil
}
