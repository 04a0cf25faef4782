// Package release packs the archives that users download, for gke package and for
// the kit's own releases.
package release

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/internal/outfile"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const checksumFile = "SHA256SUMS"

// Every entry has this date, so that an archive depends only on its contents.
var entryDate = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// A File is an entry of an archive, or an archive.
type File struct {
	Name       string // with slashes
	Data       []byte
	Executable bool
}

func (f File) mode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// ReadFolder returns the files in and below dir.
func ReadFolder(dir string) (files []File, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files = append(files, File{Name: name, Data: data})
		return err
	})
	return files, err
}

// Pack returns the archive NAME-VERSION-TARGET, a zip for Windows and else a
// tar.gz, of a folder with the files and their checksums. First it unpacks that in
// another place, compares, and has verify try the folder.
func Pack(name, version string, target toolchain.Target, files []File, verify func(dir string) error) (File, error) {
	top := fmt.Sprintf("%s-%s-%v", name, version, target)
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	files = append(files, checksums(files))
	seen := map[string]bool{}
	for _, f := range files {
		if seen[strings.ToLower(f.Name)] { // as on Windows and macOS
			return File{}, fmt.Errorf("two files would be packed as %s", f.Name)
		}
		seen[strings.ToLower(f.Name)] = true
	}
	pack, unpack := Tar, unpackTar
	if target.OS == "windows" {
		pack, unpack = packZip, unpackZip
	}
	archive, err := pack(top, files)
	if err != nil {
		return File{}, err
	}

	dir, err := os.MkdirTemp("", "gke release ")
	if err != nil {
		return File{}, err
	}
	defer os.RemoveAll(dir)
	if err := unpack(dir, archive.Data); err != nil {
		return File{}, err
	}
	dir = filepath.Join(dir, top)
	for _, f := range files {
		if data, err := os.ReadFile(filepath.Join(dir, f.Name)); err != nil || !bytes.Equal(data, f.Data) {
			return File{}, errors.Join(fmt.Errorf("%s does not come out of %s as it went in", f.Name, archive.Name), err)
		}
	}
	if err := verify(dir); err != nil {
		return File{}, fmt.Errorf("%s was not written: %w", archive.Name, err)
	}
	return archive, nil
}

// Install puts files into dir. It replaces only what it has put there itself; any
// other file of the same name is moved aside, with a warning.
func Install(dir string, warn func(string), files ...File) error {
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		note, err := outfile.Derived(path, "a build").Install(file.Data)
		if note != "" {
			warn(note)
		}
		if err != nil {
			return err
		} else if file.Executable {
			_ = os.Chmod(path, 0o755) // some file systems have no permissions
		}
	}
	return nil
}

// Write is Install for archives, with the checksums of all archives that are in dir.
func Write(dir string, warn func(string), archives ...File) error {
	if err := Install(dir, warn, archives...); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".tar.gz") {
			data, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return err
			}
			sums = append(sums, checksums([]File{{Name: name, Data: data}}).Data...)
		}
	}
	return Install(dir, warn, File{Name: checksumFile, Data: sums})
}

// checksums returns a file for sha256sum --check.
func checksums(files []File) File {
	var text []byte
	for _, f := range files {
		text = fmt.Appendf(text, "%x  %s\n", sha256.Sum256(f.Data), f.Name)
	}
	return File{Name: checksumFile, Data: text}
}

// Tar returns top.tar.gz, with the files in a folder of that name.
func Tar(top string, files []File) (File, error) {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := tar.Header{Name: path.Join(top, f.Name), Mode: int64(f.mode()), Size: int64(len(f.Data)), ModTime: entryDate}
		if err := archive.WriteHeader(&header); err != nil {
			return File{}, err
		}
		if _, err := archive.Write(f.Data); err != nil {
			return File{}, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return File{Name: top + ".tar.gz", Data: data.Bytes()}, err
}

func packZip(top string, files []File) (File, error) { return Zip(top, files, zip.Deflate) }

// Zip returns top.zip, with the files in a folder of that name, if it is not empty.
func Zip(top string, files []File, method uint16) (File, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, f := range files {
		header := zip.FileHeader{Name: path.Join(top, f.Name), Method: method, Modified: entryDate}
		header.SetMode(f.mode())
		entry, err := archive.CreateHeader(&header)
		if err != nil {
			return File{}, err
		}
		if _, err := entry.Write(f.Data); err != nil {
			return File{}, err
		}
	}
	err := archive.Close()
	return File{Name: top + ".zip", Data: data.Bytes()}, err
}

func unpackZip(dir string, data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	return os.CopyFS(dir, archive)
}

// unpackTar trusts the names, which are our own.
func unpackTar(dir string, data []byte) error {
	compressed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	for archive := tar.NewReader(compressed); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		path := filepath.Join(dir, header.Name)
		data, err := io.ReadAll(archive)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, fs.FileMode(header.Mode))); err != nil {
			return err
		}
	}
}
