package packages

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// Wheel returns the Python package for a target. The method is zip.Deflate or zip.Store.
func (k Kit) Wheel(target toolchain.Target, method uint16) (release.File, error) {
	project, err := k.sources("bindings/python", "", "pyproject.toml", "README.md")
	if err != nil {
		return release.File{}, err
	}
	version, metadata, err := coreMetadata(project[0].Data, project[1].Data)
	if err != nil {
		return release.File{}, err
	}
	info := "gkekit-" + version + ".dist-info/"
	files, err1 := k.sources("bindings/python/src", "", "gkekit/*.py", "gkekit/py.typed")
	kit, err2 := k.read(target, "gkekit/kit", slices.Concat(programs(target), network)...)
	notices, err3 := k.read(target, info+"licenses", wheelLicenses...)
	platform, err4 := platformTag(target, kit)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return release.File{}, err
	}
	tag := "py3-none-" + platform // ctypes needs no ABI of Python's
	files = slices.Concat(files, kit, notices, []release.File{
		{Name: info + "METADATA", Data: metadata},
		{Name: info + "WHEEL", Data: fmt.Appendf(nil, "Wheel-Version: 1.0\nGenerator: gkekit\nRoot-Is-Purelib: false\nTag: %s\n", tag)},
		{Name: info + "entry_points.txt", Data: []byte("[console_scripts]\ngke = gkekit._gke:main\n")},
	})
	var record []byte
	for _, file := range files {
		sum := sha256.Sum256(file.Data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", file.Name, base64.RawURLEncoding.EncodeToString(sum[:]), len(file.Data))
	}
	files = append(files, release.File{Name: info + "RECORD", Data: fmt.Appendf(record, "%sRECORD,,\n", info)})
	wheel, err := release.Zip("", files, method)
	wheel.Name = fmt.Sprintf("gkekit-%s-%s.whl", version, tag)
	return wheel, err
}

var wheelLicenses = slices.Concat(licenses, network[1:])

// coreMetadata says what pyproject.toml does, whose values each stand on one line.
func coreMetadata(project, readme []byte) (version string, text []byte, err error) {
	text = []byte("Metadata-Version: 2.4\n")
	for _, field := range [][2]string{
		{"name", "Name"}, {"version", "Version"}, {"description", "Summary"}, {"requires-python", "Requires-Python"}, {"classifiers", "Classifier"},
	} {
		line := regexp.MustCompile(`(?m)^` + field[0] + ` = .*`).Find(project)
		values := regexp.MustCompile(`"([^"]+)"`).FindAllSubmatch(line, -1)
		if values == nil {
			return "", nil, fmt.Errorf("pyproject.toml has no %s on one line", field[0])
		} else if field[0] == "version" {
			version = string(values[0][1])
		}
		for _, value := range values {
			text = fmt.Appendf(text, "%s: %s\n", field[1], value[1])
		}
	}
	for _, name := range wheelLicenses {
		text = fmt.Appendf(text, "License-File: %s\n", name)
	}
	return version, fmt.Appendf(text, "Description-Content-Type: text/markdown\n\n%s", readme), nil
}

// platformTag tells pip where the files can run.
func platformTag(target toolchain.Target, files []release.File) (string, error) {
	switch target {
	case toolchain.Windows386:
		return "win32", nil
	case toolchain.WindowsAMD64:
		return "win_amd64", nil
	case toolchain.LinuxAMD64:
	default:
		return "", fmt.Errorf("there is no wheel for %v", target)
	}
	var needs []string
	for _, file := range files {
		if !bytes.HasPrefix(file.Data, []byte(elf.ELFMAG)) {
			continue
		}
		program, err := elf.NewFile(bytes.NewReader(file.Data))
		if err != nil {
			return "", fmt.Errorf("%s: %w", file.Name, err)
		}
		libraries, err := program.ImportedLibraries()
		if needs = append(needs, libraries...); err != nil {
			return "", fmt.Errorf("%s: %w", file.Name, err)
		} else if program.SectionByType(elf.SHT_GNU_VERNEED) == nil {
			continue
		}
		versions, err := program.DynamicVersionNeeds()
		if err != nil {
			return "", fmt.Errorf("%s: %w", file.Name, err)
		}
		for _, library := range versions {
			for _, version := range library.Needs {
				needs = append(needs, version.Dep)
			}
		}
	}
	return linuxTag(needs), nil
}

var glibc = []string{"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "libresolv.so.2", "ld-linux-x86-64.so.2"}

// linuxTag takes the libraries and symbol versions that are needed. A manylinux tag
// promises that any system with that glibc has them all; the plain one promises nothing.
func linuxTag(needs []string) string {
	oldest := 17 // Go runs on no older system
	for _, need := range needs {
		var minor int
		if _, err := fmt.Sscanf(need, "GLIBC_2.%d", &minor); err == nil {
			oldest = max(oldest, minor)
		} else if need == "GLIBC_ABI_DT_RELR" {
			oldest = max(oldest, 36)
		} else if !slices.Contains(glibc, need) {
			return "linux_x86_64"
		}
	}
	return fmt.Sprintf("manylinux_2_%d_x86_64", oldest)
}
