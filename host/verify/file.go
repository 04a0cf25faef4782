package verify

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/host/verify/internal/checks"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
)

// A fileCheck reads the library's file, and runs none of its code.
type fileCheck struct {
	checks.Check
	judge func(path string, file *toolchain.Binary) (checks.Outcome, string)
}

func (f fileCheck) verdict(path string, file *toolchain.Binary) checks.Verdict {
	if outcome, detail := f.judge(path, file); outcome != checks.Pass {
		return checks.Verdict{Outcome: outcome, Detail: detail, Advice: f.Advice}
	}
	return checks.Verdict{Outcome: checks.Pass}
}

var fileChecks = []fileCheck{{checks.Check{
	Name:        "file/architecture",
	Description: "the file is a library for one of gke's targets",
	Advice:      "Link a shared library (-shared, or -buildmode=c-shared) for x86 Windows, x64 Windows, x64 Linux or arm64 Linux.",
}, func(_ string, file *toolchain.Binary) (checks.Outcome, string) {
	switch {
	case !file.Target.Loadable():
		return checks.Fail, fmt.Sprintf("expected one of %v, got %v", toolchain.LibraryTargets(), file.Target)
	case !file.IsLibrary:
		return checks.Fail, "expected a library, got a program"
	}
	return checks.Pass, ""
}}, {checks.Check{
	Name:        "file/exports",
	Description: "every required function of gke.h is exported",
	Advice:      "Export them all. In Go, import gkeabi/shim; in C, define GKE_API to export.",
}, func(_ string, file *toolchain.Binary) (checks.Outcome, string) {
	missing := slices.DeleteFunc(slices.Clone(wire.Exports[:]), func(name string) bool {
		return slices.ContainsFunc(file.Exports, func(export string) bool { return undecorated(export) == name })
	})
	if len(missing) > 0 {
		return checks.Fail, fmt.Sprintf("expected all %d functions, got none of %s", len(wire.Exports), strings.Join(missing, ", "))
	}
	return checks.Pass, ""
}}, {checks.Check{
	Name:        "file/undecorated",
	Description: "exported names are not decorated",
	Advice:      `Link with --kill-at or a .def file, and in C++ keep the extern "C" of gke.h.`,
}, func(_ string, file *toolchain.Binary) (checks.Outcome, string) {
	for _, export := range file.Exports {
		if name := undecorated(export); slices.Contains(wire.Functions, name) && !slices.Contains(file.Exports, name) {
			return checks.Fail, fmt.Sprintf("expected %s, got only %.80q", name, export)
		}
	}
	return checks.Pass, ""
}}, {checks.Check{
	Name:        "file/imports",
	Description: "the library needs no other that users will lack",
	Advice:      "Link such libraries statically (-static, -static-libgcc), or ship them in the same folder.",
}, func(path string, file *toolchain.Binary) (checks.Outcome, string) {
	foreign := file.ForeignImports()
	missing := slices.DeleteFunc(slices.Clone(foreign), func(name string) bool {
		entries, _ := os.ReadDir(filepath.Dir(path)) // a folder that cannot be read holds none
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
	})
	switch {
	case len(missing) > 0:
		return checks.Fail, fmt.Sprintf("expected only the system's libraries, got %q, which is not beside it", missing)
	case len(foreign) > 0:
		return checks.Warn, fmt.Sprintf("expected only the system's libraries, got %q, which must travel with it", foreign)
	}
	return checks.Pass, ""
}}}

// decorations are those of __stdcall, and of the two schemes of C++.
var decorations = regexp.MustCompile(`^(?:[_@?]?(gke_[a-z_]+)(?:@.*)?|_?_Z\d+(gke_[a-z_]+).*)$`)

func undecorated(export string) string {
	match := decorations.FindStringSubmatch(export)
	if match == nil {
		return export
	}
	// In GCC's C++ the types follow without a break: take the longest name.
	name := match[1]
	for _, known := range wire.Functions {
		if strings.HasPrefix(match[2], known) && len(known) > len(name) {
			name = known
		}
	}
	return name
}
