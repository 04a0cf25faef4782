package guest

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// leftOver matches what an earlier build, for this machine, may have left.
var leftOver = regexp.MustCompile(`\.(o|obj|lo|la|gch|pch)$|^(CMakeCache\.txt|CMakeFiles|config\.(status|cache)|\.libs)$`)

// copyTree keeps the files' times, by which Autotools decides not to run again.
func copyTree(from, to, skip string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	if from, err = filepath.Abs(from); err != nil {
		return err
	}
	skipped, _ := os.Stat(skip) // it may not exist yet
	scratch, _ := os.Stat(filepath.Dir(to))
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		copied := filepath.Join(to, strings.TrimPrefix(path, from))
		switch {
		case entry.IsDir() && path != from && (leftOver.MatchString(entry.Name()) || os.SameFile(info, skipped) || os.SameFile(info, scratch)):
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(copied, 0o777)
		case leftOver.MatchString(entry.Name()):
			return nil
		case entry.Type() == fs.ModeSymlink:
			return copyLink(path, copied, from, to)
		case entry.Type().IsRegular():
			return copyFile(path, copied, info)
		}
		return nil
	})
}

// copyLink leaves no link through which the build could write outside the copy.
func copyLink(path, copied, from, to string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil //nolint:nilerr // it leads nowhere
	}
	info, err := os.Stat(target)
	switch inside, _ := filepath.Rel(from, target); {
	case err != nil:
		return err
	case filepath.IsLocal(inside):
		return os.Symlink(filepath.Join(to, inside), copied)
	case info.Mode().IsRegular():
		return copyFile(target, copied, info)
	case info.IsDir() && !strings.HasPrefix(from, strings.TrimSuffix(target, "/")+"/"):
		return copyTree(target, copied, from)
	}
	return nil
}

func copyFile(path, copied string, info fs.FileInfo) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	modified := info.ModTime()
	if isBinary(data) || filepath.Ext(path) == ".a" {
		modified = time.Unix(1, 0) // if the build can make it, it will
	}
	return cmp.Or(os.WriteFile(copied, data, info.Mode().Perm()|0o600), os.Chtimes(copied, modified, modified))
}

func isBinary(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\x7fELF")) || bytes.HasPrefix(data, []byte("MZ\x90"))
}
