package project

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"github.com/gkekit/gkekit/host"
)

// withVersionResource adds what Explorer shows as a file's properties. One
// whose author has linked in a version resource keeps that one.
func withVersionResource(image []byte, file string, engine host.Info) ([]byte, error) {
	resources, err := winres.LoadFromEXE(bytes.NewReader(image))
	if err != nil && !errors.Is(err, winres.ErrNoResources) {
		return nil, fmt.Errorf("reading the resources of %s: %w", file, err)
	}
	hasOwn := false
	resources.WalkType(winres.RT_VERSION, func(winres.Identifier, uint16, []byte) bool {
		hasOwn = true
		return false
	})
	if hasOwn {
		return image, nil
	}

	info := version.Info{Type: version.DLL}
	if strings.HasSuffix(file, ".exe") {
		info.Type = version.App
	}
	name := cmp.Or(engine.Name, file)
	err = errors.Join(
		info.Set(version.LangDefault, version.ProductName, name),
		info.Set(version.LangDefault, version.FileDescription, name+", a Go engine for gke"),
		info.Set(version.LangDefault, version.CompanyName, engine.Author),
		info.Set(version.LangDefault, version.OriginalFilename, file))
	info.SetFileVersion(cmp.Or(engine.Version, "0.0.0"))
	info.SetProductVersion(cmp.Or(engine.Version, "0.0.0"))
	resources.SetVersionInfo(info)

	var out bytes.Buffer
	if err := errors.Join(err, resources.WriteToEXE(&out, bytes.NewReader(image))); err != nil {
		return nil, fmt.Errorf("adding a version resource to %s: %w", file, err)
	}
	return withSymbolsOf(image, out.Bytes()), nil
}

// withSymbolsOf puts back the symbol table, which lies after the last section, and
// which winres drops or moves. The names of the debug sections are in there too.
func withSymbolsOf(original, changed []byte) []byte {
	const headerAt, symbolsAt, checksumAt = 0x3c, 12, 88
	header := binary.LittleEndian.Uint32(original[headerAt:])
	start := binary.LittleEndian.Uint32(original[header+symbolsAt:])
	if start == 0 {
		return changed
	}
	symbols := original[start:]
	if !bytes.HasSuffix(changed, symbols) {
		changed = append(changed, symbols...)
	}
	binary.LittleEndian.PutUint32(changed[header+symbolsAt:], uint32(len(changed)-len(symbols)))
	binary.LittleEndian.PutUint32(changed[header+checksumAt:], 0) // which means none
	return changed
}
