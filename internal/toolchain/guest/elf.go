package guest

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
)

// variablesOffset is VARIABLES_OFFSET in gnulink/guest/csrc/threads_linux.c, which says why.
const variablesOffset = 16 << 10

var order = binary.LittleEndian

// An object is a relocatable ELF file that is changed in place.
type object struct {
	*elf.File
	image []byte
}

func patchELF(path string, patch func(object) error) error {
	image, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return err
	}
	return cmp.Or(patch(object{file, image}), os.WriteFile(path, image, 0o666))
}

func (o object) bytesOf(s *elf.Section) []byte { return o.image[s.Offset:][:s.Size] }

// symbols returns the entries of the table: a name, then info, visibility, section and value.
func (o object) symbols() [][]byte {
	return slices.Collect(slices.Chunk(o.bytesOf(o.SectionByType(elf.SHT_SYMTAB)), elf.Sym64Size))
}

// hideSymbols keeps every name out of the library's exports. C++'s unique ones would
// be shared by all libraries in a process, and objcopy cannot make them local.
func hideSymbols(o object) error {
	const unique = elf.STB_LOOS
	for _, symbol := range o.symbols() {
		if bind := elf.ST_BIND(symbol[4]); bind != elf.STB_LOCAL && elf.SectionIndex(order.Uint16(symbol[6:])) != elf.SHN_UNDEF {
			if symbol[5] = byte(elf.STV_HIDDEN); bind == unique {
				symbol[4] = elf.ST_INFO(elf.STB_GLOBAL, elf.ST_TYPE(symbol[4]))
			}
		}
	}
	return nil
}

// moveThreadVariables makes each thread-local variable a fixed distance from the thread
// pointer, by the rewrites that a linker uses for a program. Their section becomes plain data.
func moveThreadVariables(path string) error {
	return patchELF(path, func(o object) error {
		index := slices.IndexFunc(o.Sections, func(s *elf.Section) bool { return s.Name == ".gketls" })
		if index < 0 {
			return errors.New("the linker has left out the section of thread-local variables")
		}
		symbols := o.symbols()
		isMoved := func(symbol []byte) bool { return int(order.Uint16(symbol[6:])) == index }
		for _, section := range o.Sections {
			if section.Type != elf.SHT_RELA || o.Sections[section.Info].Flags&elf.SHF_EXECINSTR == 0 { //nolint:misspell // ELF's name
				continue
			}
			code, entries := o.bytesOf(o.Sections[section.Info]), slices.Collect(slices.Chunk(o.bytesOf(section), 24))
			for i, entry := range entries {
				kind, symbol := elf.R_X86_64(order.Uint32(entry[8:])), symbols[order.Uint32(entry[12:])]
				if !isMoved(symbol) {
					continue
				}
				used, err := rewrite(code, order.Uint64(entry), kind, uint32(variablesOffset+order.Uint64(symbol[8:])), uint32(order.Uint64(entry[16:])))
				if err != nil {
					return err
				}
				for _, entry := range entries[i:][:used] {
					clear(entry[8:])
				}
			}
		}
		for _, symbol := range symbols {
			if isMoved(symbol) && elf.ST_TYPE(symbol[4]) == elf.STT_TLS {
				symbol[4] = elf.ST_INFO(elf.ST_BIND(symbol[4]), elf.STT_OBJECT)
			}
		}
		header := o.image[order.Uint64(o.image[0x28:])+uint64(index)*64:]
		order.PutUint64(header[8:], uint64(elf.SHF_ALLOC|elf.SHF_WRITE))
		return nil
	})
}

// rewrite changes the instructions around one relocation, and returns how many it has done away with.
func rewrite(code []byte, at uint64, kind elf.R_X86_64, offset, addend uint32) (int, error) {
	const loadThreadPointer = "\x64\x48\x8b\x04\x25\x00\x00\x00\x00" // mov %fs:0, %rax
	switch {
	case kind == elf.R_X86_64_TPOFF32 || kind == elf.R_X86_64_DTPOFF32:
		order.PutUint32(code[at:], offset+addend)
		return 1, nil
	case kind == elf.R_X86_64_TLSGD: // a call of __tls_get_addr
		copy(code[at-4:], loadThreadPointer+"\x48\x8d\x80") // lea offset(%rax), %rax
		order.PutUint32(code[at+8:], offset)
		return 2, nil
	case kind == elf.R_X86_64_TLSLD && code[at+4] == 0xe8:
		copy(code[at-3:], "\x66\x66\x66"+loadThreadPointer)
		return 2, nil
	case kind == elf.R_X86_64_TLSLD:
		copy(code[at-3:], "\x66\x66\x66\x66"+loadThreadPointer)
		return 2, nil
	case kind == elf.R_X86_64_GOTTPOFF && (code[at-2] == 0x8b || code[at-2] == 0x03): // mov or add, from memory to a register
		code[at-3] = 0x48 | code[at-3]>>2&1
		code[at-2] = map[byte]byte{0x8b: 0xc7, 0x03: 0x81}[code[at-2]]
		code[at-1] = 0xc0 | code[at-1]>>3&7
		order.PutUint32(code[at:], offset)
		return 1, nil
	}
	return 0, fmt.Errorf("the program reaches a thread-local variable by %v, which cannot be wrapped", kind)
}
