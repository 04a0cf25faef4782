package guest

import (
	"bytes"
	"debug/pe"
	"os"
	"strings"
)

// repairCOFF mends what GNU ld leaves of C++'s inline code in a gathered COFF file.
func repairCOFF(path string) error {
	const (
		headerSize, sectionSize, relocationSize = 20, 40, 10
		external, weak                          = 2, 105
		unused                                  = "unused\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x03" // a static symbol for an absolute zero
	)
	image, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := pe.NewFile(bytes.NewReader(image))
	if err != nil {
		return err
	}

	// A reference to a copy that was dropped stays undefined, beside the copy that
	// was kept. A weak one is not led to its default.
	defined, defaults, wanted := map[string]uint32{}, map[string]uint32{}, map[uint32]string{}
	for i := uint32(0); int(i) < len(file.COFFSymbols); i += 1 + uint32(file.COFFSymbols[i].NumberOfAuxSymbols) {
		symbol := &file.COFFSymbols[i]
		name, err := symbol.FullName(file.StringTable)
		switch rest, isDefault := strings.CutPrefix(name, ".weak."); {
		case err != nil:
			return err
		case symbol.StorageClass != external && symbol.StorageClass != weak:
		case isDefault:
			name, _, _ = strings.Cut(rest, ".")
			defaults[name] = i
		case symbol.SectionNumber == 0:
			wanted[i] = name
		default:
			defined[name] = i
		}
	}
	instead := map[uint32]uint32{}
	for i, name := range wanted {
		to, found := defined[name]
		if !found && file.COFFSymbols[i].StorageClass == weak {
			to, found = defaults[name]
		}
		if found {
			instead[i] = to
			copy(image[file.PointerToSymbolTable+i*pe.COFFSymbolSize:], unused)
		}
	}

	for i, section := range file.Sections {
		// With this mark, the next link would drop the whole section as a copy.
		order.PutUint32(image[headerSize+int(file.SizeOfOptionalHeader)+(i+1)*sectionSize-4:], section.Characteristics&^pe.IMAGE_SCN_LNK_COMDAT)
		const overflows = 0x01000000 // then the first entry holds their number
		entries, first, count := image[section.PointerToRelocations:], uint32(0), uint32(section.NumberOfRelocations)
		if section.Characteristics&overflows != 0 {
			first, count = 1, order.Uint32(entries)
		}
		for j := first; j < count; j++ {
			symbol := entries[j*relocationSize+4:]
			if to, found := instead[order.Uint32(symbol)]; found {
				order.PutUint32(symbol, to)
			}
		}
	}
	return os.WriteFile(path, image, 0o666)
}
