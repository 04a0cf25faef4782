package toolchain

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/wasmfile"
)

// A Binary is what a library's or program's file says of itself.
type Binary struct {
	Target    Target // may be none of Targets
	IsLibrary bool
	Exports   []string // functions, sorted
	Imports   []string // the libraries that it needs, sorted
}

// ErrNotLibrary says that a file is not a DLL or shared object, or is damaged.
var ErrNotLibrary = errors.New("not a library")

var errTruncated = errors.New("the file is cut short")

// Inspect reads a PE, ELF or WebAssembly file, and runs none of its code.
func Inspect(path string) (*Binary, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &noSuchFile{path}
	} else if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is %w: it is a folder or a device", path, ErrNotLibrary)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	var b *Binary
	magic := make([]byte, 4)
	_, _ = io.ReadFull(file, magic) // a shorter file matches neither
	switch {
	case bytes.HasPrefix(magic, []byte("MZ")):
		b, err = inspectPE(file, info.Size())
	case string(magic) == elf.ELFMAG:
		b, err = inspectELF(file, info.Size())
	case string(magic) == wasmfile.Magic:
		b, err = inspectWasm(file, info.Size())
	default:
		err = errors.New("it is neither a Windows DLL nor a Linux shared object nor a WebAssembly module")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	if err != nil {
		return nil, fmt.Errorf("%s is %w: %w", path, ErrNotLibrary, err)
	}
	slices.Sort(b.Exports)
	slices.Sort(b.Imports)
	b.Imports = slices.Compact(b.Imports)
	return b, nil
}

// noSuchFile is fs.ErrNotExist in the same words on every system.
type noSuchFile struct{ path string }

func (e *noSuchFile) Error() string { return e.path + ": no such file" }
func (e *noSuchFile) Unwrap() error { return fs.ErrNotExist }

func inspectELF(r io.ReaderAt, size int64) (*Binary, error) {
	file, err := elf.NewFile(r)
	if err != nil {
		return nil, err
	}
	b := &Binary{Target: LinuxAMD64}
	if file.Machine == elf.EM_AARCH64 {
		b.Target = LinuxARM64
	} else if file.Machine != elf.EM_X86_64 {
		b.Target.Arch = strings.ToLower(strings.TrimPrefix(file.Machine.String(), "EM_"))
	}
	for _, segment := range file.Progs {
		if segment.Off+segment.Filesz > uint64(size) { // dlopen would crash on it
			return nil, errTruncated
		}
	}
	flags, _ := file.DynValue(elf.DT_FLAGS_1)
	b.IsLibrary = file.Type == elf.ET_DYN && (len(flags) == 0 || elf.DynFlag1(flags[0])&elf.DF_1_PIE == 0)
	symbols, _ := file.DynamicSymbols() // a static program has none
	for _, s := range symbols {
		if s.Section != elf.SHN_UNDEF && elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			b.Exports = append(b.Exports, s.Name)
		}
	}
	b.Imports, err = file.ImportedLibraries()
	return b, err
}

// ForeignImports returns the imports that are no part of the system, so that
// users will lack them unless they are shipped too.
func (b *Binary) ForeignImports() []string {
	return slices.DeleteFunc(slices.Clone(b.Imports), func(name string) bool {
		name = strings.ToLower(name)
		base, _, _ := strings.Cut(name, ".")
		return strings.HasPrefix(name, "api-ms-win-") || slices.Contains(systemLibraries[b.Target.OS], base)
	})
}

var systemLibraries = map[string][]string{
	"windows": strings.Fields(`advapi32 avrt bcrypt bcryptprimitives comctl32 comdlg32 crypt32 d3d11 d3d12
		dbghelp dnsapi dxgi gdi32 imm32 iphlpapi kernel32 kernelbase mpr msvcrt mswsock ncrypt netapi32 ntdll
		ole32 oleaut32 opengl32 powrprof psapi rpcrt4 secur32 setupapi shell32 shlwapi ucrtbase user32 userenv
		version winhttp wininet winmm ws2_32 wsock32`),
	"wasip1": {"gke", "wasi_snapshot_preview1"},
	"linux":  strings.Fields(`ld-linux-aarch64 ld-linux-x86-64 libc libdl libgcc_s libm libpthread libresolv librt libstdc++`),
}
