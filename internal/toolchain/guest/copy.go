package guest

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// leftOver matches what an earlier build, for this machine, may have left.
var leftOver = regexp.MustCompile(`\.(o|obj|lo|la|gch|pch)$|^(CMakeCache\.txt|CMakeFiles|config\.(status|cache)|\.libs)$`)

// A copier copies a folder, and those outside it to which links lead.
type copier struct {
	skipped []fs.FileInfo
	roots   [][2]string // each such folder, and its copy
}

// copyTree keeps the files' times, by which Autotools decides not to run again.
func copyTree(from, to, skip string) error {
	from, err := filepath.Abs(from)
	if err != nil {
		return err
	}
	if from, err = filepath.EvalSymlinks(from); err != nil {
		return err
	}
	skipped, _ := os.Stat(skip) // it may not exist yet
	scratch, _ := os.Stat(filepath.Dir(to))
	return (&copier{skipped: []fs.FileInfo{skipped, scratch}}).copy(from, to)
}

func (c *copier) copy(from, to string) error {
	c.roots = append(c.roots, [2]string{from, to})
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		copied := filepath.Join(to, strings.TrimPrefix(path, from))
		same := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
		switch {
		case entry.IsDir() && path != from && (leftOver.MatchString(entry.Name()) || slices.ContainsFunc(c.skipped, same)):
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(copied, 0o777)
		case leftOver.MatchString(entry.Name()):
			return nil
		case entry.Type() == fs.ModeSymlink:
			return c.copyLink(path, copied)
		case entry.Type().IsRegular():
			return copyFile(path, copied, info)
		}
		return nil
	})
}

// copyLink leaves no link through which the build could write outside the copy.
func (c *copier) copyLink(path, copied string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		if name, _ := os.Readlink(path); filepath.IsLocal(name) && !strings.Contains(name, "..") {
			return os.Symlink(name, copied) // the build may make that file
		}
		return nil //nolint:nilerr // it leads nowhere
	}
	for _, root := range c.roots {
		if inside, _ := filepath.Rel(root[0], target); filepath.IsLocal(inside) {
			return os.Symlink(filepath.Join(root[1], inside), copied)
		}
	}
	switch info, err := os.Stat(target); {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return copyFile(target, copied, info)
	case info.IsDir() && !strings.HasPrefix(c.roots[0][0], strings.TrimSuffix(target, "/")+"/"):
		return c.copy(target, copied)
	}
	return nil
}

func copyFile(path, copied string, info fs.FileInfo) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	mode, modified := info.Mode().Perm()|0o600, info.ModTime()
	if first, _, _ := bytes.Cut(data, []byte("\n")); bytes.HasPrefix(first, []byte("#!")) {
		// A script that came by way of Windows has lost its mode, and may have gained CRs.
		if mode |= 0o100; bytes.HasSuffix(first, []byte("\r")) {
			data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		}
	}
	if isBinary(data) || filepath.Ext(path) == ".a" {
		modified = time.Unix(1, 0) // if the build can make it, it will
	}
	return cmp.Or(os.WriteFile(copied, data, mode), os.Chtimes(copied, modified, modified))
}

func isBinary(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\x7fELF")) || bytes.HasPrefix(data, []byte("MZ\x90"))
}
