package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/guest"
)

// wrappedDir, beside the library, holds a wrapped program and its files. There
// its name cannot meet that of our own GTP program.
const wrappedDir = "program"

const wrappedMain = `package main

import (
	"` + module + `/gkeabi"
	"` + module + `/gkeabi/shim"
	"` + module + `/gnulink/gtpengine"
)

func init() { shim.Register(gtpengine.Program(gkeabi.Descriptor{Name: %q}, %q, %#v...)) }

func main() {}
`

// A Wrapped is a GTP program, finished or just built, with all that goes with it.
type Wrapped struct {
	Target toolchain.Target // on which it runs
	Notes  []string         // about the program

	path     string
	args     []string
	files    []release.File
	licenses []byte
	program  release.File
	dir      string        // of the files, beside the library
	guest    *guest.Result // if the program is linked in
}

// Wrap reads a program, the files and folders in data, the files that its arguments
// name, and the licences and the libraries that it needs from its own folder. It
// takes nothing from below the folder out.
func Wrap(program, args string, data []string, out string) (w *Wrapped, err error) {
	w = &Wrapped{dir: wrappedDir}
	if w.args, err = gtpengine.SplitWords(args); err != nil {
		return nil, err
	}
	if onPath, err := exec.LookPath(program); err == nil && !exists(program) {
		program = onPath
	}
	if w.path, err = filepath.Abs(program); err != nil {
		return nil, err
	}
	if err := w.readProgram(program); err != nil {
		return nil, err
	}
	if err := w.addNamed(args); err != nil {
		return nil, err
	}
	for _, path := range data {
		if err := w.addData(path, out); err != nil {
			return nil, err
		}
	}
	return w, w.addLicenses()
}

func (w *Wrapped) readProgram(name string) error {
	const guide = "For source code, name its folder"
	if info, err := os.Stat(name); err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is neither a program nor a folder", name)
	}
	if err := w.add(filepath.Base(name), name); err != nil {
		return err
	}
	file, err := toolchain.Inspect(name)
	switch ending := strings.ToLower(filepath.Ext(name)); {
	case ending == ".bat" || ending == ".cmd":
		w.Target = toolchain.WindowsAMD64
	case bytes.HasPrefix(w.files[0].Data, []byte("#!")):
		w.Target = toolchain.LinuxAMD64
	case err != nil || file.IsLibrary && file.Target.OS == "windows":
		return fmt.Errorf("%s is not a whole program for Windows or Linux. %s", name, guide)
	case !slices.Contains(toolchain.Targets(), file.Target):
		return fmt.Errorf("%s is built for %v, and libraries only for %v", name, file.Target, toolchain.Targets())
	default:
		w.Target = file.Target
		if err := w.addImports(file); err != nil {
			return err
		}
	}
	w.files[0].Executable = w.Target.OS != "windows"
	w.program = w.files[0]
	return nil
}

// addImports takes the libraries that lie beside the program, and theirs in turn.
func (w *Wrapped) addImports(file *toolchain.Binary) error {
	dir := filepath.Dir(w.path)
	entries, err := os.ReadDir(dir)
	for _, name := range file.ForeignImports() {
		i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
		if note := "needs " + name + ", which is not beside it: users must have that"; i < 0 && !slices.Contains(w.Notes, note) {
			w.Notes = append(w.Notes, note)
		}
		if i < 0 || w.has(entries[i].Name()) {
			continue
		}
		path := filepath.Join(dir, entries[i].Name())
		library, err := toolchain.Inspect(path)
		if err != nil {
			return err
		}
		if err := cmp.Or(w.add(entries[i].Name(), path), w.addImports(library)); err != nil {
			return err
		}
	}
	return err
}

// addNamed takes the files that the arguments name, from the current folder or else
// the program's.
func (w *Wrapped) addNamed(args string) error {
	for _, named := range gtpengine.Files(`"" `+args, "")[1:] {
		places := []string{named.Path, filepath.Join(filepath.Dir(w.path), named.Path)}
		i := slices.IndexFunc(places, func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && info.Mode().IsRegular()
		})
		switch {
		case i < 0:
		case filepath.IsAbs(named.Path):
			w.Notes = append(w.Notes, "is given "+named.Path+", which is not copied, so users must have it there: a relative path would be")
		case !filepath.IsLocal(named.Path):
			return fmt.Errorf("--args names %s, which would lie outside the program's folder: give that file to --data, and its bare name to --args", named.Path)
		default:
			if err := w.add(named.Path, places[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// addData keeps the place of what lies below the program's folder, and puts all
// else beside the program.
func (w *Wrapped) addData(path, out string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	place, err := filepath.Rel(filepath.Dir(w.path), path)
	if err != nil || !filepath.IsLocal(place) {
		place = filepath.Base(path)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return cmp.Or(err, w.add(place, path))
	}
	outInfo, _ := os.Stat(out) // it may not exist yet
	return fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if !entry.IsDir() {
			return w.add(filepath.Join(place, name), filepath.Join(path, name))
		}
		if info, err := entry.Info(); entry.Name() == ".git" || err == nil && os.SameFile(info, outInfo) {
			return fs.SkipDir
		}
		return nil
	})
}

func (w *Wrapped) addLicenses() (err error) {
	name := filepath.Base(w.path)
	if w.licenses, err = release.ProgramLicenses(w.path, slices.Concat(w.files, w.vendored())); err != nil {
		return err
	}
	if w.licenses == nil {
		w.Notes = append(w.Notes, "has no licence beside it: before you ship it, find out whether you may, and add the text with --data LICENSE")
		return nil
	}
	if license := release.Copyleft(w.licenses); license != "" && w.guest != nil {
		w.Notes = append(w.Notes, "is under the "+license+", which binds the library too, since that holds its code: "+
			"whoever ships it must include the licence and offer the source of the whole")
	} else if license != "" {
		w.Notes = append(w.Notes, "is under the "+license+": whoever ships it must include the licence and offer its source. "+
			"The library holds none of its code, and only starts it")
	}
	w.licenses = fmt.Appendf(nil, "==== %s ====\n\n%s", name, w.licenses)
	w.files = append(w.files, release.File{Name: w.place(name + "-LICENSES.txt"), Data: w.licenses})
	return nil
}

func (w *Wrapped) place(name string) string { return filepath.ToSlash(filepath.Join(w.dir, name)) }

func (w *Wrapped) find(name string) int {
	return slices.IndexFunc(w.files, func(f release.File) bool { return f.Name == w.place(name) })
}

func (w *Wrapped) has(name string) bool { return w.find(name) >= 0 }

func (w *Wrapped) add(name, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", path)
	}
	data, err := os.ReadFile(path)
	if i := w.find(name); i < 0 {
		w.files = append(w.files, release.File{Name: w.place(name), Data: data, Executable: info.Mode()&0o100 != 0})
	} else if err == nil && !bytes.Equal(data, w.files[i].Data) {
		return fmt.Errorf("two files would be copied as %s", w.files[i].Name)
	}
	return err
}

var (
	versionReply = regexp.MustCompile(`(?m)^[=?](\s.*)?$`)
	versionWord  = regexp.MustCompile(`[0-9][0-9A-Za-z.+_-]{0,62}`)
)

// Version starts a copy of the program, which shows that it speaks GTP, and asks it.
// The answer may be empty.
func (w *Wrapped) Version(ctx context.Context) (version string, err error) {
	limited, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	err = inScratch(append(slices.Clone(w.files), w.program), func(dir string) error {
		cmd, err := toolchain.Command(limited, w.Target, filepath.Join(dir, w.program.Name), w.args...)
		if err != nil {
			return err
		}
		var stderr bytes.Buffer
		cmd.Dir, cmd.Stdin, cmd.Stderr = filepath.Join(dir, w.dir), strings.NewReader("version\nquit\n"), &stderr
		cmd.WaitDelay = 200 * time.Millisecond // Wine's services keep the pipe open
		output, err := cmd.Output()
		if reply := versionReply.Find(output); reply != nil {
			version = string(versionWord.Find(reply))
			return nil
		}
		said := bytes.TrimSpace(append(output, stderr.Bytes()...))
		return errors.Join(fmt.Errorf("%s gives no answer in GTP. Does it need --args, such as \"--mode gtp\", or files by --data? It said: %.2000q",
			filepath.Base(w.path), said), err)
	})
	return version, cmp.Or(ctx.Err(), err)
}

// Verify checks the product's library in another folder.
func (p Plan) Verify(ctx context.Context, product *Product, verifier *verify.Verifier) error {
	return inScratch(slices.Concat(product.Listed, product.Binaries), func(dir string) error {
		return verifyLibrary(ctx, verifier, filepath.Join(dir, p.Target.Library(p.Name)), product)
	})
}

func inScratch(files []release.File, do func(dir string) error) error {
	dir, err := os.MkdirTemp("", "gke-wrap")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := writeScratch(dir, files); err != nil {
		return err
	}
	return do(dir)
}
