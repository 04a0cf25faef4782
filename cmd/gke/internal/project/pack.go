package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const howTo = `%[1]s

To play against it, add the program %[2]s to your board as a GTP engine.
It needs no arguments. Keep the files of this folder together.

  Sabaki   Engines, Manage Engines, Add. Give it a name, and %[2]s as the path.
  GoGui    Program, New Program. Give the full path of %[2]s as the command.
  Lizzie   In the engine settings, give the full path of %[2]s as the command.

"%[2]s --help" lists its flags and options, such as --time 5s.
%[3]s
To set options where a board has no place for them, or to get a log for the author,
write %[4]s.ini into this folder:

  [options]
  log_file = %[4]s.log

LICENSES.txt has the licences of all that is in it, and SHA256SUMS the checksums.
`

// Pack returns a product's archive, once it has been unpacked and verified. It
// adds to the product's notes what it could not try.
func (p Plan) Pack(ctx context.Context, product *Product, version string, verifier *verify.Verifier, programFlags []string) (release.File, error) {
	if product.NoProgram != nil {
		return release.File{}, product.NoProgram
	}
	licenses, unlicensed, err := release.Licenses(p.Target, product.packages)
	if err != nil {
		return release.File{}, err
	}
	if license := release.LinkedCopyleft(product.packages); license != "" {
		product.Notes = append(product.Notes, "links code under the "+license+", which binds the library and the program: whoever ships them must offer the source")
	}
	if p.Wrapped != nil {
		licenses = append(licenses, p.Wrapped.licenses...)
	}
	for _, name := range unlicensed {
		product.Notes = append(product.Notes, "holds "+name+", which has no LICENSE file")
	}
	library := ""
	if product.hasLibrary {
		library = fmt.Sprintf("\n%s is the same engine as a library, for programs that load gke engines.\n", p.Target.Library(p.Name))
	}
	title := fmt.Sprintf("%s %s for %v, a Go (baduk) engine", cmp.Or(product.Info.Name, p.Name), version, p.Target)
	text := fmt.Sprintf(howTo, title, p.Target.Program(p.Name), library, p.Name)
	if p.Target.OS == "windows" {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	files := slices.Concat(product.Binaries, product.Listed, []release.File{{Name: "LICENSES.txt", Data: licenses}})
	if p.Target == toolchain.Wasm {
		text, files = fmt.Sprintf(howToWeb, title, p.Target.Library(p.Name)), append(files, webHost()...)
	}
	if !slices.ContainsFunc(files, func(f release.File) bool { return strings.EqualFold(f.Name, "README.txt") }) {
		files = append(files, release.File{Name: "README.txt", Data: []byte(text)})
	}

	return release.Pack(p.Name, version, p.Target, files, func(dir string) error {
		if product.hasLibrary {
			if err := verifyLibrary(ctx, verifier, filepath.Join(dir, p.Target.Library(p.Name)), product); err != nil || p.Target == toolchain.Wasm {
				return err
			}
		}
		err := tryProgram(ctx, p.Target, filepath.Join(dir, p.Target.Program(p.Name)), programFlags)
		if errors.Is(err, toolchain.ErrCannotRun) {
			product.Notes = append(product.Notes, "was compiled and not run: "+err.Error())
			return nil
		}
		return err
	})
}

func verifyLibrary(ctx context.Context, verifier *verify.Verifier, path string, product *Product) error {
	var failures []error
	err := verifier.Library(ctx, path, func(r verify.Result) {
		if r.Outcome.Bad() {
			failures = append(failures, fmt.Errorf("%s fails the check %s: %s\n%s", filepath.Base(path), r.Check, r.Detail, r.Advice))
		} else if r.Outcome == verify.Warn {
			product.Notes = append(product.Notes, "got a warning from "+r.Check+": "+strings.SplitN(r.Detail, "\n", 2)[0])
		}
	})
	if errors.Is(err, toolchain.ErrCannotRun) {
		product.Notes = append(product.Notes, "has a library that was not verified: "+err.Error())
		return nil
	}
	if len(failures) > 0 && strings.Contains(failures[0].Error(), "could not start") {
		failures = append(failures, fmt.Errorf("a file that the engine needs belongs in %s, or for a wrapped program in --data", listFile))
	} else if len(failures) > 0 {
		failures = append(failures, errors.New("--skip leaves out a check whose fault you accept"))
	}
	return cmp.Or(err, errors.Join(failures...))
}

var aMove = regexp.MustCompile(`(?i)(^|\n)=1 ([a-z]\d+|pass|resign)\s`)

// tryProgram asks for a move as a board would, from another folder than its own.
func tryProgram(ctx context.Context, target toolchain.Target, path string, flags []string) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	cmd, err := toolchain.Command(ctx, target, path, append([]string{"--time", "1s"}, flags...)...)
	if err != nil {
		return err
	}
	cmd.Stdin = strings.NewReader("1 genmove b\nquit\n")
	if !slices.Contains(flags, "-o") { // a path that the user gave starts in their folder
		cmd.Dir = filepath.Dir(filepath.Dir(path))
	}
	cmd.WaitDelay = 200 * time.Millisecond // Wine's services keep the pipe open
	if output, err := cmd.CombinedOutput(); !aMove.Match(output) {
		return errors.Join(fmt.Errorf("%s gives no move: %.2000s", filepath.Base(path), output), err)
	}
	return nil
}
