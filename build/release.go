package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/toolchain"
	"github.com/gkekit/gkekit/toolchain/gnugo"
)

const checksumFile = "SHA256SUMS"

// Every entry has this date, so that an archive depends only on its contents.
var entryDate = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

type entry struct {
	name string
	mode fs.FileMode
	data []byte
}

// writeRelease packs each target's folder and the source, and lists the
// archives' checksums.
func writeRelease(ctx context.Context, dist, version string) error {
	dir := filepath.Join(dist, "release")
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	archives, err := sourceArchives(ctx, version)
	if err != nil {
		return err
	}
	for _, target := range toolchain.Targets() {
		entries, err := readEntries(os.DirFS(filepath.Join(dist, target.String())))
		if err != nil {
			return err
		}
		pack, ending := packTar, ".tar.gz"
		if target.OS == "windows" {
			pack, ending = packZip, ".zip"
		}
		top := fmt.Sprintf("gkekit-%s-%v", version, target)
		var archive bytes.Buffer
		if err := pack(&archive, top, append(entries, checksums(entries))); err != nil {
			return err
		}
		archives = append(archives, entry{name: top + ending, data: archive.Bytes()})
	}
	for _, file := range append(archives, checksums(archives)) {
		if err := atomicfile.Write(filepath.Join(dir, file.name), file.data); err != nil {
			return err
		}
		log.Print(filepath.Join(dir, file.name))
	}
	return nil
}

// sourceArchives returns what the GPL asks to go with gnulink: GNU Go's source,
// and the kit's as it was built.
func sourceArchives(ctx context.Context, version string) ([]entry, error) {
	theirs, err := gnugo.Archive(ctx)
	if err != nil {
		return nil, err
	}
	theirData, err := os.ReadFile(theirs)
	if err != nil {
		return nil, err
	}
	list, err := exec.CommandContext(ctx, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil {
		return nil, fmt.Errorf("a release is made from a git checkout: %w", err)
	}
	var files []entry
	for name := range strings.SplitSeq(strings.TrimRight(string(list), "\x00"), "\x00") {
		if data, err := os.ReadFile(name); err == nil {
			files = append(files, entry{name, 0o644, data})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	top := "gkekit-" + version + "-source"
	var ours bytes.Buffer
	err = packTar(&ours, top, files)
	return []entry{{name: top + ".tar.gz", data: ours.Bytes()}, {name: filepath.Base(theirs), data: theirData}}, err
}

func readEntries(folder fs.FS) (entries []entry, err error) {
	err = fs.WalkDir(folder, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		e := entry{name: name, mode: 0o644}
		if base := path.Base(name); base == "gke" || base == toolchain.RunnerName {
			e.mode = 0o755
		}
		e.data, err = fs.ReadFile(folder, name)
		entries = append(entries, e)
		return err
	})
	return entries, err
}

// checksums returns a file for sha256sum --check.
func checksums(entries []entry) entry {
	var text []byte
	for _, e := range entries {
		text = fmt.Appendf(text, "%x  %s\n", sha256.Sum256(e.data), e.name)
	}
	return entry{checksumFile, 0o644, text}
}

func packTar(w io.Writer, top string, entries []entry) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, e := range entries {
		header := tar.Header{Name: path.Join(top, e.name), Mode: int64(e.mode), Size: int64(len(e.data)), ModTime: entryDate}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(e.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func packZip(w io.Writer, top string, entries []entry) error {
	archive := zip.NewWriter(w)
	for _, e := range entries {
		header := zip.FileHeader{Name: path.Join(top, e.name), Method: zip.Deflate, Modified: entryDate}
		header.SetMode(e.mode)
		file, err := archive.CreateHeader(&header)
		if err != nil {
			return err
		}
		if _, err := file.Write(e.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
