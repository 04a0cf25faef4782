package guest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// A link is a program that a build has linked.
type link struct {
	Dir     string `json:"-"`
	Output  string
	Flags   []string
	Failure string
}

const recordName = "link.json"

func (l *link) program() string { return filepath.Join(l.Dir, "program.exe") }
func (l *link) object() string  { return filepath.Join(l.Dir, "gathered.o") }

// linkDir is the same each time that a file is linked.
func (s *setup) linkDir(path string) (dir, resolved string) {
	resolved, _ = filepath.Abs(path) // the caller has found the file
	if target, err := filepath.EvalSymlinks(resolved); err == nil {
		resolved = target
	}
	return filepath.Join(s.Dir, "links", fmt.Sprintf("%.8x", sha256.Sum256([]byte(resolved)))), resolved
}

// keep copies a program. One for Windows is then replaced by a script that runs the
// copy under Wine, since the build may need it to make a table or try a feature. The
// program's bytes follow the script, for those who search them.
func (s *setup) keep(l *link, written, asked string) error {
	l.Dir, l.Output = s.linkDir(written)
	image, err := os.ReadFile(written)
	if err := cmp.Or(err, os.MkdirAll(l.Dir, 0o777), writeScript(l.program(), image)); err != nil || !s.windows() {
		return err
	}
	script := fmt.Appendf(nil, "#!/bin/sh\nexec %s %s \"$@\"\n%s", quote(filepath.Join(s.Dir, "bin", runnerName)), quote(l.program()), image)
	names := []string{written}
	if bare := strings.TrimSuffix(written, ".exe"); asked != "" && !probe.MatchString(l.Output) {
		if info, err := os.Stat(bare); err != nil || !info.IsDir() && (bare == asked || info.Mode()&0o100 != 0) {
			names = append(names, bare) // on Windows that name would find it too
		}
	}
	for _, name := range names {
		if err := writeScript(name, script); err != nil {
			return err
		}
	}
	return nil
}

var (
	// These are for a whole program, and mean nothing or harm in a part of one.
	programFlag = regexp.MustCompile(`^-(o.*|s|static.*|shared.*|rdynamic|(no-)?pie|Wl,.*|Xlinker|z|T.*|mwindows|mconsole|M.*)$`)
	partFlag    = regexp.MustCompile(`^-Wl,--?((no-)?whole-archive|allow-multiple-definition|wrap[=,].*|defsym[=,].*)$`)
	// The C library stays outside, and the last link adds it.
	cLibrary      = regexp.MustCompile(`^-l(c|m|dl|rt|util|pthread|winpthread|gcc.*|mingw.*|msvcrt|stdc\+\+(fs)?)$`)
	sharedLibrary = regexp.MustCompile(`\.(so(\.[\d.]+)?|dll)$`)
)

// gather links the same once more, as one object that holds every library which can be
// had as an archive. So the state of those, and of C++'s own, is the program's too.
func (s *setup) gather(ctx context.Context, l *link, compiler string, cxx bool, items [][]string, flags []string) error {
	var folders, archives []string
	for _, item := range items {
		if folder, ok := strings.CutPrefix(item[0], "-L"); ok {
			folders = append(folders, folder)
		}
	}
	for _, item := range items {
		word, path := item[0], item[0]
		cxx = cxx || word == "-lstdc++"
		if word == "-fopenmp" {
			archives = append(archives, "-l:libgomp.a")
		}
		if cLibrary.MatchString(word) || programFlag.MatchString(word) && !partFlag.MatchString(word) {
			continue
		} else if name, ok := strings.CutPrefix(word, "-l"); ok {
			path = s.findLibrary(ctx, name, folders)
			archives = append(archives, s.beneath(ctx, path, folders)...)
		}
		switch _, resolved := s.linkDir(path); {
		case path == "":
			l.Flags = append(l.Flags, word)
		case sharedLibrary.MatchString(path) && !isArchive(path) || s.windows() && isImportLibrary(path):
			l.Flags = append(l.Flags, resolved)
		default:
			flags = append(append(flags, path), item[1:]...)
		}
	}

	if cxx && !s.windows() {
		// Under -flto the linker would lose the inline functions that C++'s library has too.
		// So the program's own code is compiled to the end before it meets that.
		own := filepath.Join(l.Dir, "own.o")
		first := []string{"-r", "-nostdlib", "-w", "-flinker-output=nolto-rel", "-u", "main", "-o", own, "-Wl,--start-group"}
		if err := run(ctx, s.CXX, slices.Concat(first, flags, []string{"-Wl,--end-group"})...); err != nil {
			return err
		}
		flags = append(slices.DeleteFunc(flags, func(flag string) bool { return !strings.HasPrefix(flag, "-L") }), own)
	}
	if cxx {
		compiler, archives = s.CXX, append(archives, "-l:libstdc++.a", "-u", s.symbol("__cxa_pure_virtual"))
	}
	archives = append(archives, "-u", s.symbol("main"))
	if s.windows() {
		archives = append(archives, "-l:libwinpthread.a", "-l:libmingwex.a", "-u", s.symbol("__mingw_vfscanf"), "-u", s.symbol("__strtod"))
	}
	script, err := s.Target.GatherFlags(l.Dir)
	if err != nil {
		return err
	}
	return run(ctx, compiler, slices.Concat(script, []string{"-w", "-Wl,--start-group"}, flags, archives, []string{"-Wl,--end-group", "-o", l.object()})...)
}

// findLibrary prefers an archive. It returns "" if it finds nothing.
func (s *setup) findLibrary(ctx context.Context, name string, folders []string) string {
	files := []string{"lib" + name + ".a", "lib" + name + ".so", "lib" + name + ".dll", name + ".dll"}
	if exact, ok := strings.CutPrefix(name, ":"); ok {
		files = []string{exact}
	}
	for _, folder := range folders {
		for _, file := range files {
			if path := filepath.Join(folder, file); exists(path) {
				return path
			}
		}
	}
	found, _ := exec.CommandContext(ctx, s.CC, "-print-file-name="+files[0]).Output() // then it is left to the last link
	if path := strings.TrimSpace(string(found)); filepath.IsAbs(path) {
		return path
	}
	return ""
}

var namedLibrary = regexp.MustCompile(`(?:-l|\blib)([\w+-]+)(?:\.so|[ )])`)

// beneath returns the archives that an archive needs. Only its shared twin names them, as
// its imports or, like ncurses, in a linker script.
func (s *setup) beneath(ctx context.Context, archive string, folders []string) (archives []string) {
	twin := strings.TrimSuffix(archive, ".a") + ".so"
	text, _ := os.ReadFile(twin) // there may be none
	if file, err := toolchain.Inspect(twin); err == nil {
		text = []byte(strings.Join(file.Imports, " "))
	} else if len(text) > 4096 {
		return nil
	}
	for _, m := range namedLibrary.FindAllStringSubmatch(string(text), -1) {
		if path := s.findLibrary(ctx, m[1], folders); path != archive && filepath.Ext(path) == ".a" && !cLibrary.MatchString("-l"+m[1]) {
			archives = append(archives, path)
		}
	}
	return archives
}

func isArchive(path string) bool {
	data, _ := os.ReadFile(path) // the linker tells of errors
	return bytes.HasPrefix(data, []byte("!<arch>"))
}

// archive makes a static library under the name of a shared one, so that its code and
// variables become the program's. The linker goes by a file's contents.
func (s *setup) archive(ctx context.Context, compiler string, items [][]string, output string) error {
	dir, err := os.MkdirTemp(s.Dir, "archive")
	if err != nil {
		return err
	}
	var flags, inputs []string
	outputs, script := []string{output}, "CREATE whole.a\n"
	for _, item := range items {
		if _, imports, ok := strings.Cut(item[0], "--out-implib"); ok && len(imports) > 1 {
			outputs = append(outputs, imports[1:])
		} else if len(item) == 1 && !strings.HasPrefix(item[0], "-") {
			inputs = append(inputs, item[0])
		} else if !programFlag.MatchString(item[0]) {
			flags = append(flags, item...)
		}
	}
	for i, input := range inputs {
		member, verb := fmt.Sprintf("%s-%d.o", filepath.Base(dir), i), "ADDMOD"
		switch ending := filepath.Ext(input); {
		case sourceName.MatchString(input):
			err = attached(exec.CommandContext(ctx, compiler, append(flags, "-c", input, "-o", filepath.Join(dir, member))...))
		case ending == ".a":
			verb = "ADDLIB"
			fallthrough
		case ending == ".o" || ending == ".obj":
			_, resolved := s.linkDir(input)
			err = os.Symlink(resolved, filepath.Join(dir, member))
		default:
			continue
		}
		if script += verb + " " + member + "\n"; err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, s.prefix()+"ar", "-M")
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(script+"SAVE\n"), os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	whole, err := os.ReadFile(filepath.Join(dir, "whole.a"))
	for _, path := range outputs {
		err = cmp.Or(err, writeScript(path, whole))
	}
	return err
}

func isImportLibrary(path string) bool {
	if filepath.Ext(path) != ".a" {
		return false
	}
	data, _ := os.ReadFile(path) // the linker tells of errors
	return bytes.Contains(data, []byte(".idata$"))
}

// symbol returns the linker's name for a C function.
func (s *setup) symbol(name string) string {
	if s.Target == toolchain.Windows386 {
		return "_" + name
	}
	return name
}

func run(ctx context.Context, tool string, args ...string) error {
	if output, err := exec.CommandContext(ctx, tool, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(tool), err, bytes.TrimSpace(output))
	}
	return nil
}
