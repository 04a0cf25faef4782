package gtpengine

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Wine can start a Linux program, but cannot hand it a pipe, wait for it or
// kill it. A shell does all that through FIFOs, which both sides can open.
// Nothing is ever written to "life": it closes when the host closes it or dies.
// The program and its arguments are parameters, and never part of the script.
const bridge = `
d=$1; shift
mkfifo -m 600 "$d/out" "$d/err" "$d/in" "$d/life" || exit
exec >"$d/out" 2>"$d/err" 4<"$d/in" 3<"$d/life"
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
	kernel32         = windows.NewLazySystemDLL("kernel32.dll")
	wineUnixFileName = kernel32.NewProc("wine_get_unix_file_name")
)

// isForeign reports whether this is Wine, and path names a Linux program or script.
func isForeign(path string) bool {
	if wineUnixFileName.Find() != nil {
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

func startBridge(dir string, command commandLine) error {
	args := []string{"sh", "-c", bridge, "gtplink"}
	for _, path := range []string{dir, command.path} {
		name, err := unixName(path)
		if err != nil {
			return err
		}
		args = append(args, name)
	}
	line, err := windows.UTF16PtrFromString(windows.ComposeCommandLine(append(args, command.args...)))
	if err != nil {
		return err
	}
	var workDir *uint16
	if command.dir != "" {
		if workDir, err = windows.UTF16PtrFromString(command.dir); err != nil {
			return err
		}
	}
	startup := windows.StartupInfo{Cb: uint32(unsafe.Sizeof(windows.StartupInfo{}))}
	// These flags make Wine give the shell a session of its own. It returns no handles.
	return windows.CreateProcess(windows.StringToUTF16Ptr("/bin/sh"), line, nil, nil, false,
		windows.CREATE_NEW_PROCESS_GROUP|windows.DETACHED_PROCESS, nil, workDir, &startup, new(windows.ProcessInformation))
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
			return errors.New("/bin/sh did not answer")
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
	wide, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	name, _, _ := wineUnixFileName.Call(uintptr(unsafe.Pointer(wide)))
	if name == 0 {
		return "", fmt.Errorf("%s has no name outside Wine", path)
	}
	text := windows.BytePtrToString(*(**byte)(unsafe.Pointer(&name)))
	heap, _, _ := kernel32.NewProc("GetProcessHeap").Call()
	_, _, _ = kernel32.NewProc("HeapFree").Call(heap, 0, name)
	return text, nil
}
