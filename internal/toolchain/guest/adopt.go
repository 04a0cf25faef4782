package guest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit"
	"github.com/gkekit/gkekit/internal/toolchain"
)

var (
	startsProcess = regexp.MustCompile(`^_?(v?fork|system|popen|exec[lv]p?e?|posix_spawnp?|spawn[lv]p?|CreateProcess[AW])$`)
	decoration    = regexp.MustCompile(`@\d+$`)
)

// plain returns a symbol's name in C.
func (s *setup) plain(symbol string) string {
	return decoration.ReplaceAllString(strings.TrimPrefix(symbol, s.symbol("")), "")
}

// adopt points a gathered program's imports at the wrappers in gnulink/guest/csrc,
// and joins the two. Only the names that the kit needs stay visible, so that none of
// the program's can meet one of Go's, the host's or another engine's.
func (s *setup) adopt(ctx context.Context, gathered string, result *Result) error {
	runtime, err := s.runtime(ctx)
	if err != nil {
		return err
	}
	repair := moveThreadVariables
	if s.windows() {
		repair = repairCOFF
	}
	if err := repair(gathered); err != nil {
		return err
	}
	ours, err := s.symbols(ctx, runtime, "--defined-only")
	if err != nil {
		return err
	}
	wrappers := map[string]string{}
	for _, symbol := range ours {
		if name, ok := strings.CutPrefix(s.plain(symbol), "wrap_"); ok {
			wrappers[name] = symbol
		}
	}
	imports, err := s.symbols(ctx, gathered, "--undefined-only")
	if err != nil {
		return err
	}

	if slices.Contains(imports, s.symbol("main")) {
		return errors.New("the program has no function main: wmain and WinMain cannot be wrapped")
	}
	renames := fmt.Sprintf("%s %s\n", s.symbol("main"), s.symbol("gke_guest_main"))
	if s.windows() {
		renames += fmt.Sprintf("%s %s\n%s %s\n", s.symbol("__mingw_vfscanf"), s.symbol("gke_guest_vfscanf"), s.symbol("__strtod"), s.symbol("gke_guest_strtod"))
	}
	// objcopy gives no two symbols one name, so each import gets a stub of its own.
	var stubs string
	var refused []string
	for _, symbol := range imports {
		function, isPointer := strings.CutPrefix(symbol, "__imp_")
		name := s.plain(function)
		wrapper := wrappers[name]
		if s.windows() { // each of its POSIX names has two spellings
			wrapper = cmp.Or(wrapper, wrappers["_"+name], wrappers[strings.TrimPrefix(name, "_")])
		}
		switch stub := "gke_stub_" + strings.ReplaceAll(symbol, "@", "_"); {
		case wrapper == "":
			continue
		case isPointer:
			renames += symbol + " " + stub + "\n"
			stubs += fmt.Sprintf(".section .rdata\n.balign 8\n.globl %s\n%[1]s: .dc.a %s\n", stub, wrapper)
		case s.windows():
			renames += symbol + " " + stub + "\n"
			stubs += fmt.Sprintf(".text\n.globl %s\n%[1]s: jmp %s\n", stub, wrapper)
		default:
			renames += symbol + " " + wrapper + "\n"
		}
		if startsProcess.MatchString(name) {
			refused = append(refused, name)
		}
	}
	if refused != nil {
		result.Notes = append(result.Notes, "can start no process in a library, so these will fail if it calls them: "+strings.Join(slices.Compact(refused), ", "))
	}

	file := func(name string) string { return filepath.Join(s.Dir, name) }
	result.Object = file("guest.o")
	parts := []string{gathered, runtime}
	if s.windows() {
		parts = append(parts, file("stubs.s"))
	}
	if err := cmp.Or(os.WriteFile(file("renames"), []byte(renames), 0o666), os.WriteFile(file("stubs.s"), []byte(stubs), 0o666)); err != nil {
		return err
	}
	if err := s.conceal(ctx, gathered, "--redefine-syms="+file("renames")); err != nil {
		return err
	}
	join, err := s.Target.JoinFlags(s.Dir)
	if err != nil {
		return err
	}
	if err := run(ctx, s.CC, slices.Concat(join, parts, []string{"-o", result.Object})...); err != nil {
		return err
	}
	return s.conceal(ctx, result.Object)
}

// conceal makes all of an object's names local, but for the kit's.
func (s *setup) conceal(ctx context.Context, object string, flags ...string) error {
	flags = append(flags, "--strip-debug", "--wildcard", "--keep-global-symbol=gke_*", "--keep-global-symbol=_gke_*", object)
	if err := run(ctx, s.prefix()+"objcopy", flags...); err != nil || s.windows() {
		return err
	}
	return patchELF(object, hideSymbols)
}

func (s *setup) symbols(ctx context.Context, object, which string) (names []string, err error) {
	output, err := exec.CommandContext(ctx, s.prefix()+"nm", "--extern-only", "--portability", which, object).Output()
	if err != nil {
		return nil, fmt.Errorf("reading the symbols of %s: %w", object, err)
	}
	for line := range strings.Lines(string(output)) {
		name, _, _ := strings.Cut(line, " ")
		names = append(names, name)
	}
	return slices.Compact(names), nil
}

// runtime compiles gnulink/guest/csrc into one object, unless the cache has it.
func (s *setup) runtime(ctx context.Context) (string, error) {
	source, err := fs.Sub(gkekit.Source, "gnulink/guest/csrc")
	if err != nil {
		return "", err
	}
	names, _ := fs.Glob(source, "*") // the pattern is ours
	args := strings.Fields("-O2 -Wall -Wextra -Werror -fno-builtin -U_FORTIFY_SOURCE -o runtime.o")
	if s.windows() {
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_linux.c") })
		args = append(args, "-D__USE_MINGW_ANSI_STDIO=0", "-Wno-array-bounds")
	} else {
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_windows.c") })
		args = append(args, "-fPIC", "-fexceptions", "-fvisibility=hidden", "-ftls-model=initial-exec")
	}
	version, err := exec.CommandContext(ctx, s.CC, "--version").Output()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q", version, args)
	for _, name := range names {
		text, _ := fs.ReadFile(source, name) // embedded files cannot fail
		fmt.Fprintf(hash, "%s %q", name, text)
		if filepath.Ext(name) == ".c" {
			args = append(args, name)
		}
	}
	dir, err := toolchain.Cached(ctx, fmt.Sprintf("guest/%v-%.8x", s.Target, hash.Sum(nil)), func(dir string) error {
		if err := os.CopyFS(dir, source); err != nil {
			return err
		}
		join, err := s.Target.JoinFlags(dir)
		if err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, s.CC, append(join, args...)...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("compiling the kit's wrappers for %v: %w\n%s", s.Target, err, output)
		}
		return nil
	})
	return filepath.Join(dir, "runtime.o"), err
}
