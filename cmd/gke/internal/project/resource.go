package project

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"github.com/gkekit/gkekit/host"
)

// withVersionResource adds what Explorer shows as a DLL's properties. A DLL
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
	return out.Bytes(), nil
}
