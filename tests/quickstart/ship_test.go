package quickstart_test

import (
	"archive/zip"
	"debug/macho"
	"debug/pe"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// author is a developer in the folder of a new project, mine.
func author(t *testing.T) *user {
	u := developer(t)
	u.run("gke new mine")
	u.dir = filepath.Join(u.dir, "mine")
	return u
}

// play gives a program some GTP from another folder, and returns its answers.
func play(t *testing.T, target toolchain.Target, program, commands string, args ...string) string {
	t.Helper()
	cmd, err := toolchain.Command(t.Context(), target, program, args...)
	require.NoError(t, err)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = t.TempDir(), strings.NewReader(commands), 100*time.Millisecond
	output, _ := cmd.Output() // Wine's services may keep the pipe open
	require.True(t, cmd.ProcessState.Success(), "%s", output)
	return string(output)
}

// needWeights has the engine read a file, and chatter on standard output.
func (u *user) needWeights() {
	u.write("engine.go", strings.NewReplacer(
		`"context"`, `"context"; "fmt"; "os"`,
		"(gkeabi.Env) (gkeabi.Engine, error) { return &engine{}, nil }",
		`(env gkeabi.Env) (gkeabi.Engine, error) { fmt.Println("chatter"); _, err := os.Stat(env.Dir + "/nets/small.bin"); return &engine{}, err }`,
	).Replace(u.read("engine.go")))
	u.write("nets/small.bin", "weights")
}

func TestBuildWritesAProgramForPlayers(t *testing.T) {
	u := author(t)
	u.needWeights()
	u.write("package.txt", "\ufeff# Mine\r\nnets\\*.bin\r\n")
	const sources = "find . -path ./dist -prune -o -type f -print0 | sort -z | xargs -0 cat | sha256sum"
	before := u.run(sources)
	assert.NotContains(t, u.run("gke build --version 2.5"), "warning")
	assert.Equal(t, before, u.run(sources))

	var games []string
	for _, target := range toolchain.Targets() {
		program := filepath.Join(u.dir, "dist", target.String(), target.Program("mine"))
		require.NoError(t, os.Remove(filepath.Join(filepath.Dir(program), target.Library("mine"))))
		assert.Regexp(t, `^= mine\n\n= 2.5\n\n= [A-T]\d+\n\n$`, play(t, target, program, "name\nversion\ngenmove b\n"))
		games = append(games, play(t, target, program, "name\ngenmove b\ngenmove w\n", "--seed", "7", "--name=Other", "-o", "log_file=", "--no-pin"))
	}
	assert.Contains(t, games[0], "= Other")
	assert.Equal(t, []string{games[0], games[0]}, games[1:])

	help := u.run("dist/linux-amd64/mine --help")
	_, theirs, _ := strings.Cut(u.run("gke gtp --help"), "Flags:")
	for _, flag := range regexp.MustCompile(`(?m)^ +(?:-., )?-(-[a-z-]+)`).FindAllStringSubmatch(theirs, -1) {
		assert.True(t, flag[1] == "-help" || strings.Contains(help, "  "+flag[1]), flag[1])
	}
	u.fails(2, "dist/linux-amd64/mine --rules mine")
}

func TestProgramsForOtherMachines(t *testing.T) {
	u := author(t)
	u.run("gke build --target darwin-arm64,linux-arm64,windows-arm64")
	assert.Equal(t, "dist/darwin-arm64/mine\ndist/linux-arm64/mine\ndist/linux-arm64/mine.so\ndist/windows-arm64/mine.exe\n", u.run("ls dist/*/*"))
	assert.Regexp(t, `^= [A-T]\d+\n`, play(t, toolchain.LinuxARM64, filepath.Join(u.dir, "dist/linux-arm64/mine"), "genmove b\n"))
	u.run("gke verify dist/linux-arm64/mine.so")
	mac, err := macho.NewFile(strings.NewReader(u.read("dist/darwin-arm64/mine")))
	require.NoError(t, err)
	assert.Equal(t, macho.CpuArm64, mac.Cpu)
	assert.Contains(t, u.run("gke package --target darwin-arm64"), "mine-0.1.0-darwin-arm64.tar.gz was compiled and not run")

	u.env = append(u.env, "KIT="+kittest.Root())
	assert.Contains(t, u.fails(1, `gke build "$KIT/examples/wrapped" --target darwin-arm64 --out dist`), "takes only an engine without cgo")
	u.run(`cd "$KIT"; for target in darwin-arm64 linux-arm64 windows-arm64; do
		CGO_ENABLED=0 GOOS=${target%-*} GOARCH=${target#*-} go build -trimpath ./cmd/... ./engine/... ./gkeabi/... ./gnulink/... ./goban/... ./host/... ./refengine/... ./toolchain/...
	done`)
}

func TestPackage(t *testing.T) {
	u := author(t)
	u.needWeights()
	const pack = "gke package --target windows-386,linux-amd64 --run '^(file|library)/'"
	assert.Regexp(t, `(?s)was not written: .*small.bin.*belongs in package.txt`, u.fails(1, pack))
	assert.NoDirExists(t, filepath.Join(u.dir, "dist"))
	for list, message := range map[string]string{"nets\nnet.bin": "package.txt:2: there is no net.bin", "../x": "not a path within", "[dos]": "unknown target"} {
		u.write("package.txt", list)
		assert.Contains(t, u.fails(1, pack), message)
	}

	u.write("helper.c", "int help(void) { return 1; }")
	u.run(`mkdir lib; i686-w64-mingw32-gcc -shared helper.c -o lib/helper.dll; gcc -shared helper.c -o lib/libhelper.so; rm helper.c`)
	u.write("dll/helper.go", "package main\n\n// #cgo LDFLAGS: -lhelper\n// int help(void);\nimport \"C\"\n\nvar _ = C.help()\n")
	u.env = append(u.env, "CGO_LDFLAGS=-L"+linkTo(t, filepath.Join(u.dir, "lib")))
	u.write("package.txt", "nets\n[windows]\nlib/helper.dll\n[linux-amd64]\nlib/*.so\n")
	u.write("LICENSE", "Mine is free.")
	u.run(pack + "; cp -r . ../copy; cd ../copy; rm -r dist; " + pack + " --name mine")
	assert.Equal(t, u.read("dist/release/SHA256SUMS"), u.read("../copy/dist/release/SHA256SUMS"))

	u.run("cd dist/release; sha256sum --check SHA256SUMS; tar xf *.tar.gz; cd mine-0.1.0-linux-amd64; sha256sum --check SHA256SUMS; echo name | ./mine")
	archive, err := zip.OpenReader(filepath.Join(u.dir, "dist/release/mine-0.1.0-windows-386.zip"))
	require.NoError(t, err)
	defer archive.Close()
	var names []string
	for _, file := range archive.File {
		names = append(names, strings.TrimPrefix(file.Name, "mine-0.1.0-windows-386/"))
	}
	assert.Equal(t, []string{"LICENSES.txt", "README.txt", "helper.dll", "mine.dll", "mine.exe", "nets/small.bin", "SHA256SUMS"}, names)
	licenses := u.read("dist/release/mine-0.1.0-linux-amd64/LICENSES.txt")
	for _, part := range []string{"Mine is free.", "The gkekit authors", "==== Go ====", "==== golang.org/x/text ===="} {
		assert.Contains(t, licenses, part)
	}
}

// linkTo returns a name of dir that needs no quotes.
func linkTo(t *testing.T, dir string) string {
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(dir, link))
	return link
}

func TestCXXEngine(t *testing.T) {
	u := developer(t)
	u.env = append(u.env, "KIT="+kittest.Root())
	u.write("game.sgf", "(;SZ[9])")
	assert.NotContains(t, u.run(`gke build "$KIT/examples/cxx" --out dist; gke verify dist/*/cxx.*`), "gke: ")
	for _, target := range toolchain.Targets() {
		library := filepath.Join("dist", target.String(), target.Library("cxx"))
		file, err := toolchain.Inspect(filepath.Join(u.dir, library))
		require.NoError(t, err)
		assert.NotRegexp(t, `stdc|gcc_s|winpthread`, strings.Join(file.Imports, " "))

		const message = "uncaught exception: Scout cannot search with 0 threads"
		assert.Contains(t, u.fails(1, "gke analyze "+library+" game.sgf -o helpers=0"), "the job failed: aborted: "+message)
		answers := play(t, target, filepath.Join(u.dir, "dist", target.String(), target.Program("cxx")), "genmove b\ngenmove b\n", "-o", "helpers=0")
		assert.Equal(t, 2, strings.Count(answers, message), answers)
	}
}

func TestDebugBuildsKeepTheirSymbols(t *testing.T) {
	u := author(t)
	u.run("gke build --target windows-386 --no-program -- -ldflags '-s=false -w=false'; gke info dist/windows-386/mine.dll")
	dll, err := pe.NewFile(strings.NewReader(u.read("dist/windows-386/mine.dll")))
	require.NoError(t, err)
	assert.NotEmpty(t, dll.Symbols)
	assert.NotNil(t, dll.Section(".rsrc"))
	_, err = dll.DWARF()
	assert.NoError(t, err)

	u.env = append(u.env, "KIT="+kittest.Root())
	output := u.run(strings.ReplaceAll(codeBlock(t, "debugging.md", "gdb "), "/path/to/gkekit", `"$KIT"`))
	assert.Regexp(t, `Breakpoint 1, .*Think .*engine.go:\d+\n\d+\s+func \(e \*engine\) Think`, output)
}
