package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/outfile"
)

// A record is a file that gke analyze reads.
type record struct {
	path string // or "-"
	stem string // its name in a folder of results, without an extension
	err  error  // why it cannot be read, if that is known already
	// subject tells its results from those of another record, once it has been read.
	subject string
}

// outputs are the values of --out.
type outputs struct {
	files, folders []string
	named          map[string]*outfile.File // the files, as they were before any record was read
}

// newOutputs checks that all can be written: better now than after a long review.
func newOutputs(paths []string) (o outputs, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch kind := extension(path); {
		case slices.Contains([]string{"sgf", "svg", "html", "htm"}, kind):
			o.files = append(o.files, path)
		case path != "" && path != "-" && kind == "", err == nil && info.IsDir():
			o.folders = append(o.folders, path)
		default:
			return o, usageErrorf("--out takes a folder, or a name that ends in .sgf, .html or .svg, not %q", path)
		}
	}
	o.named = map[string]*outfile.File{}
	for _, file := range o.files {
		o.named[file] = outfile.Named(file)
		err = errors.Join(err, atomicfile.Check(file))
	}
	for _, folder := range o.folders {
		err = errors.Join(err, prepareFile(filepath.Join(folder, "review.tmp")))
	}
	return o, err
}

// prepareFile makes a file's folder, and checks that the file can be written.
func prepareFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write into %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	return atomicfile.Check(path)
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// findRecords lists the records that arguments stand for, but not those in the
// folders of results. It reports whether the arguments were more than one file.
func (o outputs) findRecords(args []string) (records []record, many bool) {
	taken := map[string]bool{}
	add := func(path, name string, err error) {
		base := strings.TrimSuffix(name, filepath.Ext(name))
		stem := base
		for n := 2; taken[strings.ToLower(stem)]; n++ {
			stem = fmt.Sprintf("%s-%d", base, n)
		}
		taken[strings.ToLower(stem)] = true
		records = append(records, record{path: path, stem: stem, err: err})
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); arg == "-" {
			add(arg, "stdin", nil)
		} else if err != nil || !info.IsDir() {
			add(arg, filepath.Base(arg), nil)
		} else {
			before := len(records)
			o.walk(arg, add)
			if many = true; len(records) == before {
				records = append(records, record{path: arg, err: fmt.Errorf("%s: the folder has no game records", arg)})
			}
		}
	}
	return records, many || len(records) > 1
}

func (o outputs) walk(folder string, add func(path, name string, err error)) {
	// With the separator, a link to a folder is followed.
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(folder, path)
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			add(path, name, err)
		case entry.IsDir() && name != "." && (hidden || slices.ContainsFunc(o.folders, func(out string) bool { return sameFile(out, path) })):
			return fs.SkipDir
		case !entry.IsDir() && !hidden && slices.Contains(recordFiles, extension(path)):
			add(path, name, nil)
		}
		return nil
	})
}

func (r record) read(stdin io.Reader, charset sgf.Charset) (*sgf.File, error) {
	if r.err != nil {
		return nil, r.err
	} else if r.path != "-" {
		return charset.ReadFile(r.path)
	}
	data, err := io.ReadAll(io.LimitReader(stdin, sgf.MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	file, err := charset.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", r, err)
	}
	return file, nil
}

func (r record) String() string {
	if r.path == "-" {
		return "standard input"
	}
	return r.path
}

// paths returns where a record's results go: its annotated copies, and a game's
// pages and pictures. Game is 0 for the only one in the file.
func (o outputs) paths(r record, game int, review bool) (annotated, drawn []string) {
	for _, file := range o.files {
		if extension(file) == "sgf" {
			annotated = append(annotated, file)
		} else {
			drawn = append(drawn, file)
		}
	}
	for _, folder := range o.folders {
		stem, kind := filepath.Join(folder, r.stem), ".svg"
		annotated = append(annotated, stem+".sgf")
		if game > 0 {
			stem = filepath.Join(stem, fmt.Sprint("game-", game))
		}
		if review {
			kind = ".html"
		}
		drawn = append(drawn, stem+kind)
	}
	return annotated, drawn
}

// save writes one of a record's results, which is as private as the record.
func (b *batch) save(r record, path string, data []byte) error {
	file := cmp.Or(b.out.named[path], outfile.Derived(path, r.subject))
	file.Mode = outfile.ModeOf(r.path)
	return save(b.cmd, file, data)
}

func (b *batch) saveDrawing(r record, path string, study *analysis.Study) error {
	if extension(path) == "svg" {
		return b.save(r, path, study.SVG())
	}
	page, err := study.HTML()
	if err != nil {
		return err
	}
	return b.save(r, path, page)
}
