package toolchain

import (
	"debug/pe"
	"encoding/binary"
)

// Go takes its random numbers from ProcessPrng in this DLL, and dies at start
// without it. Wine 8.0 has none.
const prngName = "bcryptprimitives.dll"

// prngDLL returns a DLL that forwards ProcessPrng to RtlGenRandom, which takes
// the same arguments. It holds no code, so making it needs no compiler.
func prngDLL(t Target) []byte {
	const (
		block   = 0x200  // the headers fill one, and the export table a second
		page    = 0x1000 // likewise in memory
		tables  = page + 40
		names   = tables + 10
		export  = "ProcessPrng"
		forward = "advapi32.SystemFunction036"
	)
	directories := [16]pe.DataDirectory{pe.IMAGE_DIRECTORY_ENTRY_EXPORT: {VirtualAddress: page, Size: block}}
	header := pe.FileHeader{
		Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 1,
		Characteristics: pe.IMAGE_FILE_EXECUTABLE_IMAGE | pe.IMAGE_FILE_DLL,
	}
	var optional any = pe.OptionalHeader64{
		Magic: 0x20b, ImageBase: 0x6f000000, SectionAlignment: page, FileAlignment: block,
		MajorSubsystemVersion: 6, SizeOfImage: 2 * page, SizeOfHeaders: block, Subsystem: pe.IMAGE_SUBSYSTEM_WINDOWS_CUI,
		DllCharacteristics: pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT, NumberOfRvaAndSizes: 16, DataDirectory: directories,
	}
	if t == Windows386 {
		header.Machine = pe.IMAGE_FILE_MACHINE_I386
		optional = pe.OptionalHeader32{
			Magic: 0x10b, ImageBase: 0x6f000000, SectionAlignment: page, FileAlignment: block,
			MajorSubsystemVersion: 6, SizeOfImage: 2 * page, SizeOfHeaders: block, Subsystem: pe.IMAGE_SUBSYSTEM_WINDOWS_CUI,
			DllCharacteristics: pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT, NumberOfRvaAndSizes: 16, DataDirectory: directories,
		}
	}
	header.SizeOfOptionalHeader = uint16(binary.Size(optional))

	image := make([]byte, 2*block)
	write := func(offset int, values ...any) {
		for _, value := range values {
			n, _ := binary.Encode(image[offset:], binary.LittleEndian, value) // all fit
			offset += n
		}
	}
	write(0, []byte("MZ"))
	write(0x3c, uint32(0x40), []byte("PE\x00\x00"), header, optional, pe.SectionHeader32{
		Name: [8]byte{'.', 'e', 'd', 'a', 't', 'a'}, VirtualSize: block, VirtualAddress: page,
		SizeOfRawData: block, PointerToRawData: block,
		Characteristics: pe.IMAGE_SCN_CNT_INITIALIZED_DATA | pe.IMAGE_SCN_MEM_READ,
	})
	write(block,
		exportDirectory{
			Name: uint32(names + len(export) + 1 + len(forward) + 1), FirstOrdinal: 1, FunctionCount: 1, NameCount: 1,
			Functions: tables, Names: tables + 4, Ordinals: tables + 8,
		},
		uint32(names+len(export)+1), uint32(names), uint16(0),
		[]byte(export+"\x00"+forward+"\x00"+prngName+"\x00"))
	return image
}
