package guest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// A setup is what a build and the tools that it calls both know.
type setup struct {
	Target  toolchain.Target
	Dir     string
	Path    string // the user's own, on which the real tools are
	CC, CXX string
	NoCXX   string // why there is no CXX
}

func newSetup(target toolchain.Target, dir string) (s *setup, err error) {
	s = &setup{Target: target, Path: os.Getenv("PATH")}
	if s.Dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	if s.CC, err = target.CheckCC(); err != nil {
		return nil, err
	}
	if s.CXX, err = target.CheckCXX(); err != nil {
		s.NoCXX = err.Error()
	} else if cc, err := exec.LookPath(strings.Replace(filepath.Base(s.CXX), "g++", "gcc", 1)); err == nil {
		s.CC = cc // it must agree on the model of threads
	}
	return s, nil
}

func (s *setup) tree() string       { return filepath.Join(s.Dir, "source") }
func (s *setup) nativeMark() string { return filepath.Join(s.Dir, "native") }
func (s *setup) windows() bool      { return s.Target.OS == "windows" }

// prefix begins the names of the target's tools.
func (s *setup) prefix() string { return strings.TrimSuffix(s.Target.CC(), "gcc") }

// install writes the tools that the build is to call, and returns its environment.
// They go by every usual name, since many a Makefile ignores $CC.
func (s *setup) install(tool []string) ([]string, error) {
	bin, config := filepath.Join(s.Dir, "bin"), filepath.Join(s.Dir, "setup.json")
	data, err := json.Marshal(s)
	if err := cmp.Or(err, os.WriteFile(config, data, 0o666), os.Mkdir(bin, 0o777)); err != nil {
		return nil, err
	}
	us := "PATH=" + quote(s.Path) + " exec"
	for _, word := range append(slices.Clone(tool), config) {
		us += " " + quote(word)
	}
	scripts := map[string]string{"strip": ":", s.prefix() + "strip": ":"} // a guest needs its symbols
	for kind, names := range map[string]string{"cc": "cc gcc clang", "c++": "c++ g++ clang++"} {
		for name := range strings.FieldsSeq(names) {
			scripts[name], scripts[s.prefix()+name] = us+" "+kind, us+" "+kind
		}
	}
	scripts["c99"] = us + " cc -std=c99"
	scripts[runnerName] = us + " run"
	env := append(os.Environ(), "PATH="+bin+":"+s.Path, "CC=gcc", "CXX=g++", "GKE_TARGET="+s.Target.String(), "GKE_OS="+s.Target.OS,
		"CMAKE_BUILD_TYPE=Release", "MAKEFLAGS=", "LC_ALL=C", "PWD="+s.tree())
	if native, err := toolchain.Native().CheckCC(); err == nil {
		env = append(env, "CC_FOR_BUILD="+native)
	}
	if s.windows() {
		for _, name := range []string{"ar", "ranlib", "nm", "gcc-ar", "gcc-ranlib", "objcopy", "objdump", "windres"} {
			scripts[name] = "PATH=" + quote(s.Path) + " exec " + s.prefix() + name
		}
		host, cmake := strings.TrimSuffix(s.prefix(), "-"), filepath.Join(s.Dir, "target.cmake")
		env = append(env, "host_alias="+host, "CMAKE_TOOLCHAIN_FILE="+cmake, "PKG_CONFIG_LIBDIR=/usr/"+host+"/lib/pkgconfig")
		processor := map[string]string{"386": "x86", "amd64": "AMD64"}[s.Target.Arch]
		if err := os.WriteFile(cmake, fmt.Appendf(nil, cmakeForWindows, processor, host), 0o666); err != nil {
			return nil, err
		}
	}
	for name, script := range scripts {
		if err := writeScript(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+" \"$@\"\n")); err != nil {
			return nil, err
		}
	}
	return env, nil
}

// runnerName is the tool that runs a Windows program of the build's.
const runnerName = "gke-run"

const cmakeForWindows = `set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR %s)
set(CMAKE_CROSSCOMPILING_EMULATOR sh)
set(CMAKE_FIND_ROOT_PATH /usr/%s)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
`

// writeScript replaces the file, which may be running or a link.
func writeScript(path string, text []byte) error {
	_ = os.Remove(path) // writing tells of errors
	return os.WriteFile(path, text, 0o777)
}
