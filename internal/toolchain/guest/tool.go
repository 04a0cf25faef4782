package guest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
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
	compiler, before, after := s.CC, []string{"-fcommon"}, []string{"-U_FORTIFY_SOURCE", "-g0"} // old C defines variables in headers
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
		// mingw's linker loses C++'s inline functions when it optimises a part of a program.
		return item[0] == "-mtune=native" || s.windows() && (cxx && strings.HasPrefix(item[0], "-flto") || slices.Contains(onlyLinux, item[0]))
	})
	items = slices.Concat([][]string{before}, items, [][]string{after})
	if !links || !hasInput {
		return attached(exec.CommandContext(ctx, compiler, slices.Concat(items...)...))
	}

	l, args := new(link), slices.Concat(items...)
	if slices.Contains(args, "-shared") && output != "" {
		return s.archive(ctx, compiler, items, output)
	} else if s.windows() {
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
