// Package outfile saves what a command has made, and loses no other file by it.
//
// A file is replaced only if it is as the command found it or left it, or as an
// earlier command left it. That is known from a receipt in the kit's cache, so a
// cache that was deleted costs a numbered copy and never a file.
package outfile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const (
	// receipts is a folder of the cache. Its name has the format's version.
	receipts = "written-1"
	// lockWait bounds the wait for a process that was suspended while it saved.
	lockWait = 10 * time.Second
)

type digest = [sha256.Size]byte

// A File is a place to save in.
type File struct {
	Path string
	Mode fs.FileMode // of a new file, before the umask; zero means 0o666

	subject string // empty if no receipts are kept
	seen    digest // what Path held when it was last read or written
}

// Named returns the file that a user has named. What it holds now may be replaced,
// so call this before reading it.
func Named(path string) *File {
	f := &File{Path: path}
	f.seen, _ = read(path)
	return f
}

// Derived returns a file whose name the command has chosen. It may be replaced if
// an earlier command wrote it about the same subject, such as a game.
func Derived(path, subject string) *File { return &File{Path: path, subject: "about " + subject} }

// ModeOf returns the mode for a file that tells what another holds.
func ModeOf(source string) fs.FileMode {
	info, err := os.Stat(source)
	if err != nil || !info.Mode().IsRegular() {
		return 0o666
	}
	return info.Mode().Perm()&0o666 | 0o600
}

// Save writes data. If another file is in the way, Path gets a number, as in
// game-2.sgf, and the note says so.
func (f *File) Save(data []byte) (note string, err error) {
	defer lock(f.Path)()
	wanted, extension := f.Path, filepath.Ext(f.Path)
	path, sum := wanted, sha256.Sum256(data)
	for n := 2; !f.mayReplace(path, sum); n++ {
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), n, extension)
	}
	if err := atomicfile.Check(path); err != nil {
		return "", err
	}
	if err := f.write(path, data, sum); err != nil || path == wanted {
		return "", err
	}
	return fmt.Sprintf("%s has changed or holds other work, so it is kept, and this is saved as %s", wanted, path), nil
}

// Install writes a file that must have its name, as a library must. One that is
// in the way is renamed, as to mine.ini.old, and the note says so.
func (f *File) Install(data []byte) (note string, err error) {
	defer lock(f.Path)()
	sum := sha256.Sum256(data)
	if !f.mayReplace(f.Path, sum) {
		aside := f.Path + ".old"
		for n := 2; exists(aside); n++ {
			aside = fmt.Sprint(f.Path, ".old", n)
		}
		if err := atomicfile.Rename(f.Path, aside); err != nil {
			return "", err
		}
		note = fmt.Sprintf("%s was not as gke left it, so it is kept as %s", f.Path, aside)
	}
	return note, f.write(f.Path, data, sum)
}

// Remove deletes the file if Save would replace it. One that stays does no harm.
func (f *File) Remove() {
	if !exists(f.Path) {
		return
	}
	defer lock(f.Path)()
	if held, err := read(f.Path); err == nil && f.owns(f.Path, held) && os.Remove(f.Path) == nil {
		_ = os.Remove(f.receipt(f.Path, held))
	}
}

func (f *File) mayReplace(path string, next digest) bool {
	held, err := read(path)
	if err != nil { // if nothing can be there, the write will say why
		return errors.Is(err, errSpecial) || !exists(path)
	}
	return held == next || held == sha256.Sum256(nil) || f.owns(path, held)
}

func (f *File) owns(path string, held digest) bool {
	return path == f.Path && held == f.seen || exists(f.receipt(path, held))
}

func (f *File) write(path string, data []byte, sum digest) error {
	var old string
	if f.subject != "" {
		held, _ := read(path)
		old = f.receipt(path, held)
	}
	mode := f.Mode
	if mode == 0 {
		mode = 0o666
	}
	if err := atomicfile.WriteMode(path, data, mode); err != nil {
		return err
	}
	f.Path, f.seen = path, sum
	if receipt := f.receipt(path, sum); receipt != old {
		_ = os.WriteFile(receipt, nil, 0o600) // without it, the file is only kept
		_ = os.Remove(old)
	}
	return nil
}

// receipt returns the path of an empty file whose name says all, or "" if none is kept.
func (f *File) receipt(path string, content digest) string {
	dir, err := toolchain.CachePath(receipts)
	if err != nil || f.subject == "" {
		return ""
	}
	return filepath.Join(dir, fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %x", RealPath(path), f.subject, content))))
}

// RealPath returns the one name of a file: absolute, and without symbolic links.
func RealPath(path string) string {
	path, _ = filepath.Abs(path) // without a current folder no relative path opens
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// lock keeps the user's other commands from saving in the same folder between our
// look and our write. Folders share 256 locks. Without a cache there is none.
func lock(path string) (unlock func()) {
	dir, err := toolchain.CachePath(receipts)
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	held := flock.New(filepath.Join(dir, fmt.Sprintf("%.1x.lock", sha256.Sum256([]byte(filepath.Dir(RealPath(path)))))))
	_, _ = held.TryLockContext(ctx, 5*time.Millisecond)
	return func() { _ = held.Close() }
}

var errSpecial = errors.New("a device, pipe or folder has no contents to lose")

func read(path string) (sum digest, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return sum, errSpecial
	}
	file, err := os.Open(path)
	if err != nil {
		return sum, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return digest(hash.Sum(nil)), err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
