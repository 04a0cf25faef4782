package quickstart_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestTheGTPTemplateDownloadsNothing(t *testing.T) {
	u := developer(t)
	u.env = append(u.env, "GOPROXY=off", "GOMODCACHE="+t.TempDir())
	u.run("gke new --template gtp mine; cd mine; go test ./...; gke build --no-program --target linux-amd64 --version 2.5")
	u.run("gke verify mine/dist/linux-amd64/mine.so --run '^(file|library|sense)/' --skip sense/ko")
	assert.Contains(t, u.run("gke info mine/dist/linux-amd64/mine.so"), "mine 2.5")
	assert.Contains(t, u.fails(2, "gke verify --list --skip sense/ko,typo"), `"typo" matches no check`)
	assert.NotContains(t, u.run("gke verify --list --skip sense/ko --skip ^file/"), "sense/ko")
}

func TestWrapAndPackAFinishedProgram(t *testing.T) {
	u := developer(t)
	u.env = append(u.env, "GNUGO="+kittest.GNUGo(t))
	assert.Contains(t, u.fails(1, `gke wrap "$GNUGO"`), "Does it need --args")
	assert.Contains(t, u.fails(2, `gke wrap "$GNUGO" --target darwin-arm64`), "no library for darwin-arm64")

	u.write("my game.sgf", "(;SZ[9])")
	u.write("books/one.txt", "one")
	assert.Contains(t, u.run(`gke package "$GNUGO" --args "--mode gtp --level 0 -l 'my game.sgf'" --data books --run 'starts|sense/ko$'
		rm -r 'my game.sgf' books; tar xf dist/release/gnugo-3.8-linux-amd64.tar.gz; mv gnugo-3.8-linux-amd64 moved`), "gnugo is under the GPL")
	assert.Contains(t, u.read("moved/LICENSES.txt"), "GNU GENERAL PUBLIC LICENSE")
	assert.Equal(t, "one", u.read("moved/program/books/one.txt"))
	assert.Regexp(t, `gnugo 3\.8(?s:.*)dead_stones`, u.run("gke info moved/gnugo.so"))
}

func TestWrapAWindowsProgram(t *testing.T) {
	u := developer(t)
	u.env = append(u.env, "PUPPET="+kittest.Program(t, toolchain.WindowsAMD64, "./gnulink/gtpengine/internal/puppet"))
	// It always plays the same point.
	const wrap = `gke wrap "$PUPPET" --name "l'été" --version 4 --args "log genmove=A1" --target windows-386 --run 'starts|sense/suicide|sense/legal-moves'`
	assert.Contains(t, u.fails(1, wrap), "fails the check sense/")
	assert.NoDirExists(t, filepath.Join(u.dir, "dist"))
	assert.Contains(t, u.run(wrap+" --skip sense/"), "has no licence")
	assert.Contains(t, u.run("gke info dist/windows-386/*.dll"), "l'été 4")
}

func TestWrapAndPackSource(t *testing.T) {
	u := developer(t)
	u.env = append(u.env, "SOURCE="+filepath.Join(kittest.Root(), "tests/chost/testdata/quirk"))
	assert.Contains(t, u.fails(1, `gke wrap . --name empty`), "no C or C++ file with a main")
	assert.Contains(t, u.fails(2, `gke wrap /bin/sh --make make`), "go with a FOLDER")

	const flags = ` quirk --target linux-amd64 --args "-g book" --data book --data version.txt --run starts`
	u.run(`cp -r "$SOURCE" quirk; echo 'an object of another build' >quirk/habits.o`)
	u.write("quirk/third party/COPYING", "GNU GENERAL PUBLIC LICENSE")
	u.write("quirk/tools/other.c", `const char *command = "genmove"; int main(void) { return 0; }`)
	assert.Contains(t, u.fails(1, `gke wrap`+flags), "name the engine with --program: gtp/util, tools/other")

	u.write("quirk/Makefile", "engine: habits.o libboard.so\n\t$(CC) gtp/util.c habits.o -L. -lboard -o $@\n"+
		"libboard.so:\n\t$(CC) -shared board/util.c -o $@\n")
	for command, want := range map[string]string{
		"cc gtp/util.c":             "undefined reference to `clear_board'",
		"cc -include no.h habits.c": "no.h: No such file",
		"make nothing":              "No rule to make target 'nothing'",
		"true":                      "linked no program",
	} {
		output := u.fails(1, `gke wrap --make '`+command+`'`+flags)
		assert.Contains(t, output, want)
		assert.Contains(t, output, "--make")
		assert.Less(t, len(output), 700, output)
	}

	u.write("quirk/names.c", `#include <stdio.h>
		#include <string.h>
		void read_data(int size) {
			char name[99];
			sprintf(name, "joseki%i.gtp", size), fopen(name, "r");
			sprintf(name, "v2-net%02d.bin", size), fopen(name, "r");
			strcpy(name, "inlined.txt"), fopen(name, "r");
			fopen("my book.txt", "r"), fopen("linked.txt", "r");
		}`)
	u.run(`cd quirk; touch joseki19.gtp v2-net09.bin inlined.txt 'my book.txt' josekis.gtp; ln -s version.txt linked.txt
		sed -i 's,gtp/util.c,& -O2 names.c,' Makefile`)

	const listing = `find quirk -type f -exec cksum {} + | sort`
	before := u.run(listing)
	assert.Contains(t, u.run(`gke package`+flags), "quirk is under the GPL, which binds the library too")
	assert.Equal(t, before, u.run(listing))
	u.run(`tar xf dist/release/quirk-1.5-linux-amd64.tar.gz; mv quirk-1.5-linux-amd64 moved`)
	assert.Contains(t, u.read("moved/LICENSES.txt"), "GNU GENERAL PUBLIC LICENSE")
	for _, name := range []string{"joseki19.gtp", "v2-net09.bin", "inlined.txt", "my book.txt", "linked.txt"} {
		assert.FileExists(t, filepath.Join(u.dir, "moved", name))
	}
	assert.NoFileExists(t, filepath.Join(u.dir, "moved", "josekis.gtp"))
	assert.Regexp(t, `= [A-T]\d`, u.run(`echo genmove b | moved/quirk`))

	u.run(`sed -i 's/start = rand()/start = 2/' quirk/board/util.c; gke wrap` + flags)
	assert.Contains(t, u.run(`echo genmove b | gke gtp dist/linux-amd64/quirk.so`), "= A3", "after an edit")
}
