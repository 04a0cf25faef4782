package gtpengine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

// Wine can start a Linux program, but cannot hand it a pipe, wait for it or
// kill it. A shell does all that through FIFOs, which both sides can open.
// Nothing is ever written to "life": it closes when the host closes it or dies.
// The program and its arguments are parameters, and never part of the script.
const bridge = `
d=$1; cd "$2"; shift 2
mkfifo -m 600 "$d/out" "$d/err" "$d/in" "$d/life" || exit
{ sleep 60; rm -r "$d"; kill -s KILL -- -$$; } >/dev/null 2>&1 & # if the host never comes
watchdog=$!
exec >"$d/out" 2>"$d/err" 4<"$d/in" 3<"$d/life" </dev/null
kill $watchdog
rm -r "$d"
"$@" <&4 3<&- 4<&- &
child=$!
exec 4<&-
{ read -r _ <&3; kill -s KILL -- -$$ $child; } >/dev/null 2>&1 &
wait $child
echo "exit status $?" >&2
kill -s KILL -- -$$ 2>/dev/null
`

var (
	wineUnixFileName = kernel32.NewProc("wine_get_unix_file_name")
	wineSpawn        = syscall.NewLazyDLL("ntdll.dll").NewProc("__wine_unix_spawnvp")
)

// isForeign reports whether this is Wine, and path names a Linux program or script.
func isForeign(path string) bool {
	if wineUnixFileName.Find() != nil || wineSpawn.Find() != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4)) // a folder reads as nothing
	return string(head) == "\x7fELF" || strings.HasPrefix(string(head), "#!")
}

func startForeign(command commandLine) (*process, error) {
	dir, err := os.MkdirTemp("", "gtplink")
	if err != nil {
		return nil, err
	}
	// As in startNative, the child must not inherit a lent thread's one CPU.
	started := make(chan error)
	go func() { started <- startBridge(dir, command) }()
	var fifos []*os.File
	if err = <-started; err == nil {
		fifos, err = openFIFOs(dir)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return nil, err
	}
	stdout, stderr, stdin, life := fifos[0], fifos[1], fifos[2], fifos[3]
	p := &process{stdin: stdin, stdout: stdout, exited: make(chan struct{}), status: "it has exited"}
	p.kill = sync.OnceFunc(func() {
		life.Close()
		stdin.Close()
		stdout.Close()
	})
	go func() {
		defer close(p.exited)
		defer stderr.Close()
		_, _ = io.Copy(&p.stderr, stderr) // until the last writer is gone
	}()
	return p, nil
}

// startBridge avoids CreateProcess, which leaks a handle for each Linux program.
func startBridge(dir string, command commandLine) error {
	args := []string{"setsid", "/bin/sh", "-c", bridge, "gtplink"}
	for _, path := range []string{dir, cmp.Or(command.dir, "."), command.path} {
		name, err := unixName(path)
		if err != nil {
			return err
		}
		args = append(args, name)
	}
	var argv []*byte
	for _, arg := range append(args, command.args...) {
		text, err := syscall.BytePtrFromString(arg)
		if err != nil {
			return err
		}
		argv = append(argv, text)
	}
	argv = append(argv, nil)
	if status, _, _ := wineSpawn.Call(uintptr(unsafe.Pointer(&argv[0])), 0); uint32(status) != 0 {
		return fmt.Errorf("running setsid and /bin/sh from Wine: status %#x", uint32(status))
	}
	return nil
}

// openFIFOs meets the shell at each. Wine does not wait for the other end as
// Linux would, so the shell removes the folder to say that it has come.
func openFIFOs(dir string) (fifos []*os.File, err error) {
	deadline := time.Now().Add(30 * time.Second)
	retry := func(attempt func() error) {
		if err == nil {
			for err = attempt(); err != nil && time.Now().Before(deadline); err = attempt() {
				time.Sleep(2 * time.Millisecond)
			}
		}
	}
	open := func(name string, flag int) {
		retry(func() error {
			file, err := os.OpenFile(filepath.Join(dir, name), flag, 0)
			if err == nil {
				fifos = append(fifos, file)
			}
			return err
		})
	}
	open("out", os.O_RDONLY)
	open("err", os.O_RDONLY)
	open("in", os.O_WRONLY)
	open("life", os.O_WRONLY)
	retry(func() error {
		if _, err := os.Stat(dir); err == nil {
			return errors.New("the shell did not answer")
		}
		return nil
	})
	if err != nil {
		for _, file := range fifos {
			file.Close()
		}
		return nil, fmt.Errorf("reaching a Linux program from Wine: %w", err)
	}
	return fifos, nil
}

// unixName returns the name that a file has outside Wine.
func unixName(path string) (string, error) {
	wide, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	name, _, _ := wineUnixFileName.Call(uintptr(unsafe.Pointer(wide)))
	if name == 0 {
		return "", fmt.Errorf("%s has no name outside Wine", path)
	}
	var text []byte
	for next := *(*unsafe.Pointer)(unsafe.Pointer(&name)); *(*byte)(next) != 0; next = unsafe.Add(next, 1) {
		text = append(text, *(*byte)(next))
	}
	heap, _, _ := kernel32.NewProc("GetProcessHeap").Call()
	_, _, _ = kernel32.NewProc("HeapFree").Call(heap, 0, name)
	return string(text), nil
}
