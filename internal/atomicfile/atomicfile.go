// Package atomicfile writes files that are whole or absent, whatever happens.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data, or leaves it as it was. A file
// that exists keeps its permissions, and a symbolic link stays one.
func Write(path string, data []byte) error { return WriteMode(path, data, 0o666) }

// WriteMode is Write with the permissions of a new file, before the umask.
func WriteMode(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() { // a device or pipe must not be replaced
		return os.WriteFile(path, data, 0o666)
	}
	if err := replace(path, data, mode, old); err != nil {
		// The temporary file's name would only puzzle the reader.
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, data []byte, mode fs.FileMode, old fs.FileInfo) error {
	temporary := filepath.Join(filepath.Dir(path), "."+rand.Text()[:10]+".tmp")
	if old != nil { // from the start: whoever opens it now could read it later
		mode = old.Mode().Perm()
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if old != nil {
		_ = file.Chmod(mode) // despite the umask; some file systems have no permissions
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return Rename(temporary, path)
}
