package quickstart_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestBuildsAreStampedAndRepeatable(t *testing.T) {
	const name = `l'été 2`
	u := developer(t)
	u.env = append(u.env, "NAME="+name)
	u.run(`gke new "$NAME"; mkdir deeper; cp -r "$NAME" deeper
		gke build "$NAME" --version 1.2.3 --out first
		cd "deeper/$NAME"; gke build --version 1.2.3 --out ../../second`)
	for _, target := range toolchain.Targets() {
		file := filepath.Join(target.String(), target.Library(name))
		image := u.read("first/" + file)
		assert.True(t, image == u.read("second/"+file), "%s differs", file)
		assert.False(t, strings.Contains(image, ".debug_info"), "%s is not stripped", file)
		if target.OS != "windows" {
			continue
		}
		resources, err := winres.LoadFromEXE(strings.NewReader(image))
		require.NoError(t, err)
		var stamps [][4]uint16
		resources.WalkType(winres.RT_VERSION, func(_ winres.Identifier, language uint16, data []byte) bool {
			info, err := version.FromBytes(data)
			require.NoError(t, err)
			assert.Equal(t, name, (*info.Table()[language])[version.ProductName])
			stamps = append(stamps, info.FileVersion)
			return true
		})
		assert.Equal(t, [][4]uint16{{1, 2, 3, 0}}, stamps)
	}

	for _, target := range toolchain.Targets() {
		file := filepath.Join(target.String(), target.Program(name))
		assert.True(t, u.read("first/"+file) == u.read("second/"+file), "%s differs", file)
	}

	u.run(`cp "first/windows-386/$NAME.dll" mine.dll`)
	assert.Contains(t, u.run(codeBlock(t, "building.md", "osslsigncode sign")), "Signature verification: ok")
	assert.Contains(t, u.run("gke info signed.dll"), name+" 1.2.3")
}

func TestBuildSaysWhatIsWrong(t *testing.T) {
	u := developer(t)
	u.run("gke new mine")
	u.dir = filepath.Join(u.dir, "mine")
	sound := u.read("dll/main.go")
	for message, source := range map[string]string{
		"must import github.com/gkekit/gkekit/gkeabi/shim": "package main\nfunc main() {}",
		"since main never runs in a library":               strings.NewReplacer("func init()", "func main()", "func main() {}", "").Replace(sound),
		"descriptor is faulty: it has no Name":             strings.Replace(sound, "{ shim.", `{ engine.Descriptor.Name = ""; shim.`, 1),
		"undefined: oops":                                  sound + "var _ = oops",
		"needs mingw's runtime, which users lack: libwinpthread-1.dll": strings.Replace(sound, "import (",
			"// #cgo LDFLAGS: -lwinpthread\n// #include <pthread.h>\nimport \"C\"\nimport (", 1) + "var _ = C.pthread_self()",
	} {
		u.write("dll/main.go", source)
		assert.Contains(t, u.fails(1, "gke build --target windows-amd64"), message)
		assert.NoDirExists(t, filepath.Join(u.dir, "dist"))
		if strings.Contains(message, "mingw") { // the advice must work
			u.write("dll/main.go", strings.Replace(source, "// #include", "// #cgo windows LDFLAGS: -static\n// #include", 1))
			u.run("gke build --target windows-amd64 --out fixed")
		}
	}

	u.write("dll/main.go", strings.NewReplacer("go:build cgo", "go:build special", "{ shim.", "{ engine.Descriptor.Author = author; shim.").Replace(sound)+"var author string")
	u.run("gke build --target linux-amd64 --version 7 -- -tags special -ldflags '-X main.author=Us'")
	assert.Contains(t, u.run("gke info dist/linux-amd64/mine.so"), "mine 7, by Us")
}

func TestEveryCommandGivesTheDoctorsAdvice(t *testing.T) {
	u := developer(t)
	assert.NotContains(t, u.run("gke doctor; gke new mine; gke build mine --target windows-386"), "To fix it")
	u.run(`mkdir bin; ln -s "$(command -v gke)" "$(command -v go)" bin`)

	const bare = `PATH="$PWD/bin"; `
	diagnosis := u.fails(1, bare+"gke doctor")
	assert.Contains(t, diagnosis, "g++-mingw-w64-i686-posix")
	assert.Equal(t, 5, strings.Count(diagnosis, "To fix it: "))
	for _, command := range []string{
		"build mine --target windows-386", "info mine/dist/windows-386/mine.dll", "verify mine/dist/windows-386/mine.dll",
	} {
		_, advice, found := strings.Cut(u.fails(1, bare+"gke "+command), "To fix it: ")
		require.True(t, found, command)
		assert.Contains(t, diagnosis, "To fix it: "+advice, command)
	}
	assert.Contains(t, u.fails(1, "rm bin/go;"+bare+"gke new other"), "install Go 1.26")
}

func TestAnInterruptedBuildLeavesNothing(t *testing.T) {
	u := developer(t)
	// The first tool that go runs for real sends the Ctrl-C.
	u.write("tool", `#!/bin/sh
		case "$*" in *-V=full*|*-\#\#\#*) exec "$@"; esac
		kill -INT "$GKE_PID" $PPID; exit 1`)
	u.run("chmod +x tool; mkdir tmp; gke new mine")
	output := u.fails(1, `export GKE_PID=$$ GOTMPDIR="$PWD/tmp" TMPDIR="$PWD/tmp" PATH="$PWD:$PATH"
		exec gke build mine --target linux-amd64 -- -toolexec tool`)
	assert.Equal(t, "gke: interrupted\n", output)
	assert.Empty(t, u.run("ls -A tmp"))
	assert.NoDirExists(t, filepath.Join(u.dir, "mine", "dist"))
}
