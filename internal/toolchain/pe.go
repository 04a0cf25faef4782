package toolchain

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gkekit/gkekit/internal/atomicfile"
)

// exportDirectory is IMAGE_EXPORT_DIRECTORY, which debug/pe does not read.
type exportDirectory struct {
	_                          [3]uint32
	Name, FirstOrdinal         uint32
	FunctionCount, NameCount   uint32
	Functions, Names, Ordinals uint32
}

// importDescriptor is IMAGE_IMPORT_DESCRIPTOR. debug/pe misses the libraries
// that are imported only by ordinal.
type importDescriptor struct {
	_    [3]uint32
	Name uint32
	_    uint32
}

func inspectPE(r io.ReaderAt, size int64) (*Binary, error) {
	file, err := pe.NewFile(r)
	if err != nil {
		return nil, err
	}
	b := &Binary{Target: Target{OS: "windows"}, IsLibrary: file.Characteristics&pe.IMAGE_FILE_DLL != 0}
	switch file.Machine {
	case pe.IMAGE_FILE_MACHINE_I386:
		b.Target = Windows386
	case pe.IMAGE_FILE_MACHINE_AMD64:
		b.Target = WindowsAMD64
	case pe.IMAGE_FILE_MACHINE_ARM64:
		b.Target.Arch = "arm64"
	default:
		b.Target.Arch = fmt.Sprintf("%#x", file.Machine)
	}
	for _, s := range file.Sections {
		if s.Offset != 0 && int64(s.Offset)+int64(s.Size) > size {
			return nil, errTruncated
		}
	}
	var directories [16]pe.DataDirectory
	switch header := file.OptionalHeader.(type) {
	case *pe.OptionalHeader32:
		directories = header.DataDirectory
	case *pe.OptionalHeader64:
		directories = header.DataDirectory
	}
	image := &peImage{file: file}
	b.Exports = image.exports(directories[pe.IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress)
	b.Imports = image.imports(directories[pe.IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress)
	return b, image.err
}

// A peImage reads a file by the addresses that it has in memory, and remembers
// whether one was wrong.
type peImage struct {
	file *pe.File
	err  error
}

// at returns up to n bytes.
func (m *peImage) at(address uint32, n int) []byte {
	for _, s := range m.file.Sections {
		if address >= s.VirtualAddress && address-s.VirtualAddress < s.Size {
			data := make([]byte, n)
			n, _ = s.ReadAt(data, int64(address-s.VirtualAddress))
			return data[:n]
		}
	}
	m.err = errors.New("its table of exports or imports is damaged")
	return nil
}

func (m *peImage) read(address uint32, value any) bool {
	if _, err := binary.Decode(m.at(address, binary.Size(value)), binary.LittleEndian, value); m.err == nil {
		m.err = err
	}
	return m.err == nil
}

func (m *peImage) name(address uint32) string {
	name, _, _ := bytes.Cut(m.at(address, 256), []byte{0})
	return string(name)
}

func (m *peImage) exports(address uint32) (names []string) {
	var directory exportDirectory
	if address == 0 || !m.read(address, &directory) {
		return nil
	}
	var name uint32
	for i := uint32(0); i < min(directory.NameCount, 1<<16) && m.read(directory.Names+4*i, &name); i++ {
		names = append(names, m.name(name))
	}
	return names
}

func (m *peImage) imports(address uint32) (names []string) {
	var entry importDescriptor
	for ; address != 0 && m.read(address, &entry) && entry.Name != 0; address += uint32(binary.Size(entry)) {
		names = append(names, m.name(entry.Name))
	}
	return names
}

// allowLargeAddresses gives a 32-bit program 4 GiB instead of 2, which Go's linker
// does not. Its runtime sets aside a third of the 2, which a library then lacks.
func allowLargeAddresses(path string) error {
	const headerAt, characteristicsAt = 0x3c, 22
	image, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	flags := &image[binary.LittleEndian.Uint32(image[headerAt:])+characteristicsAt]
	if *flags&pe.IMAGE_FILE_LARGE_ADDRESS_AWARE != 0 {
		return nil
	}
	*flags |= pe.IMAGE_FILE_LARGE_ADDRESS_AWARE
	return atomicfile.Write(path, image)
}
