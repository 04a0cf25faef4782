package guest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// RunTool stands in for a compiler, or runs a Windows program, for a build. It returns
// an *exec.ExitError where the real tool has failed and said why.
func RunTool(ctx context.Context, args []string) error {
	if len(args) < 2 {
		return errors.New("this command is only for the builds that gke wrap runs")
	}
	s := new(setup)
	data, err := os.ReadFile(args[0])
	if err := cmp.Or(err, json.Unmarshal(data, s)); err != nil {
		return err
	}
	switch kind, args := args[1], args[2:]; {
	case kind == "run" && len(args) > 0:
		cmd, err := toolchain.Command(ctx, s.Target, args[0], args[1:]...)
		if err != nil {
			return err
		}
		return attached(cmd)
	case kind == "cc":
		return s.compile(ctx, false, args)
	case s.NoCXX != "":
		return errors.New(s.NoCXX)
	default:
		return s.compile(ctx, true, args)
	}
}

func attached(cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

var (
	doesNotLink = regexp.MustCompile(`^(-[cESr]|-MM?|-fsyntax-only|--?(print|dump|version|help).*)$`)
	// A probe is a program by which configure or CMake finds something out.
	probe      = regexp.MustCompile(`\bconftest\b|CMakeFiles/(CMakeTmp|CMakeScratch|[\d.]+/CompilerId)`)
	takesValue = regexp.MustCompile(`^-([oxILlDUTuz]|M[FTQ]|i(nclude|system|quote|dirafter|macros)|Xlinker|Xassembler|-param)$`)
	onlyLinux  = []string{"-rdynamic", "-ldl", "-lrt"}
)

// split returns a command line with each flag's value beside it, and with the text of
// each response file in the place of its name.
func split(args []string) (items [][]string) {
	for i := 0; i < len(args); i++ {
		if text, err := readResponse(args[i]); err == nil {
			var words []string
			for _, word := range responseWord.FindAllString(text, -1) {
				words = append(words, responseQuoting.ReplaceAllString(word, "$1"))
			}
			items = append(items, split(words)...)
		} else if (args[i] == "-l" || args[i] == "-L") && i+1 < len(args) {
			items = append(items, []string{args[i] + args[i+1]})
			i++
		} else if takesValue.MatchString(args[i]) && i+1 < len(args) {
			items = append(items, args[i:i+2])
			i++
		} else {
			items = append(items, args[i:i+1])
		}
	}
	return items
}

var (
	responseWord    = regexp.MustCompile(`(?:"(?:\\.|[^"])*"|'[^']*'|\\.|\S)+`)
	responseQuoting = regexp.MustCompile(`\\(.)|["']`)
)

func readResponse(word string) (string, error) {
	if !strings.HasPrefix(word, "@") {
		return "", os.ErrNotExist
	}
	text, err := os.ReadFile(word[1:])
	return string(text), err
}

// compile runs the real compiler. The build's flags may overrule those that go before them.
func (s *setup) compile(ctx context.Context, cxx bool, args []string) error {
	compiler, before, after := s.CC, []string{"-fcommon"}, []string{"-U_FORTIFY_SOURCE"} // old C defines variables in headers
	if cxx {
		compiler, before = s.CXX, nil
	}
	before = append(before, "-ffile-prefix-map="+s.tree()+"=.")
	switch s.Target {
	case toolchain.LinuxAMD64:
		after = append(after, "-fPIC", "-fno-semantic-interposition", "-ftls-model=initial-exec", "-fno-gnu-unique")
	case toolchain.WindowsAMD64:
		before = append(before, "-mcmodel=small") // or every global of another file is reached through a pointer
	case toolchain.Windows386:
		before = append(before, "-msse2", "-mfpmath=sse") // the x87's extra precision would change the moves
	}

	output, links, hasInput := "", true, false
	items := slices.DeleteFunc(split(args), func(item []string) bool {
		if item[0] == "-march=native" {
			return os.WriteFile(s.nativeMark(), nil, 0o666) == nil
		} else if strings.HasPrefix(item[0], "-o") {
			output = strings.Join(item, "")[2:]
		}
		links, hasInput = links && !doesNotLink.MatchString(item[0]), hasInput || item[0] == "-" || !strings.HasPrefix(item[0], "-")
		return item[0] == "-mtune=native" || s.windows() && slices.Contains(onlyLinux, item[0])
	})
	items = slices.Concat([][]string{before}, items, [][]string{after})
	if !links || !hasInput {
		return attached(exec.CommandContext(ctx, compiler, slices.Concat(items...)...))
	}

	l := &link{Shared: slices.Contains(slices.Concat(items...), "-shared")}
	args = slices.Concat(items...)
	if s.windows() && !l.Shared {
		args = append(args, "-static") // it is to run with no DLL beside it
	}
	if err := attached(exec.CommandContext(ctx, compiler, args...)); err != nil {
		return err
	}
	written := cmp.Or(output, "a.out")
	if s.windows() && !strings.Contains(filepath.Base(output), ".") || s.windows() && output == "" {
		written = cmp.Or(output, "a") + ".exe"
	}
	if info, err := os.Stat(written); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // such as /dev/null
	}
	if err := s.keep(l, written, output); err != nil {
		return err
	}
	if probe.MatchString(l.Output + " " + strings.Join(args, " ")) {
		return nil
	}
	if err := s.gather(ctx, l, compiler, cxx, items[1:], before); err != nil {
		l.Failure = err.Error() // which matters only if this is the engine
	}
	record, err := json.Marshal(l)
	return cmp.Or(err, os.WriteFile(filepath.Join(l.Dir, recordName), record, 0o666))
}

// A link is a program or shared library that a build has linked.
type link struct {
	Dir     string `json:"-"`
	Output  string
	Shared  bool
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
	if err := cmp.Or(err, os.MkdirAll(l.Dir, 0o777), writeScript(l.program(), image)); err != nil || !s.windows() || l.Shared {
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
		}
		switch dir, resolved := s.linkDir(path); {
		case sharedLibrary.MatchString(path) && exists(filepath.Join(dir, recordName)):
			own := &link{Dir: dir}
			record, err := os.ReadFile(filepath.Join(dir, recordName))
			if err := cmp.Or(err, json.Unmarshal(record, own)); err != nil {
				return err
			}
			flags, l.Flags = append(flags, own.object()), append(l.Flags, own.Flags...)
			cxx = cxx || exists(filepath.Join(dir, "c++"))
		case path == "":
			l.Flags = append(l.Flags, word)
		case sharedLibrary.MatchString(path) || s.windows() && isImportLibrary(path):
			l.Flags = append(l.Flags, resolved)
		default:
			flags = append(append(flags, path), item[1:]...)
		}
	}

	if l.Shared {
		if cxx {
			_ = os.WriteFile(filepath.Join(l.Dir, "c++"), nil, 0o666) // the program's link tells what is missing
		}
		return run(ctx, compiler, append(flags, "-r", "-nostdlib", "-o", l.object())...)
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
