//go:build cgo && gke_guest

package guest

/*
#cgo windows LDFLAGS: -static-libgcc
#cgo linux LDFLAGS: -static-libgcc -lm
int gke_guest_start(const char *directory, const char *words, int count);
int gke_guest_read(int run, int channel, void *to, int size);
int gke_guest_write(int run, const void *from, int size);
void gke_guest_kill(int run);
const char *gke_guest_release(void);
*/
import "C"

import (
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	_ "github.com/gkekit/gkekit/gkeabi/guard/globals" // for csrc
	"github.com/gkekit/gkekit/gnulink/gtpengine"
)

// Main completes d, which needs only a Name, as the engine that the linked program is.
// The program takes itself for a file of that name beside the library.
func Main(d gkeabi.Descriptor, program string, args ...string) gkeabi.Descriptor {
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return gtpengine.Linked(d, func(dir string) (guest gtpengine.Guest, err error) {
		if dir, err = filepath.Abs(dir); err != nil {
			return guest, err
		}
		// A new thread inherits its creator's CPUs, and a lent thread may have only one.
		started := make(chan error)
		go func() {
			guest, err = start(dir, append([]string{filepath.Join(dir, program)}, args...))
			started <- err
		}()
		err = <-started
		return guest, err
	})
}

// unreleased says that the last run may still have a thread. Runs do not overlap.
var unreleased bool

func start(dir string, words []string) (gtpengine.Guest, error) {
	if unreleased {
		if release(); unreleased {
			return gtpengine.Guest{}, errors.New("a thread of its last run is still waiting in the system")
		}
	}
	text := func(s string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(s + "\x00"))) }
	run := C.gke_guest_start(text(dir), text(strings.Join(words, "\x00")), C.int(len(words)))
	if unreleased = true; run == 0 {
		release()
		return gtpengine.Guest{}, gkeabi.FailureMemory.Wrap(errors.New("the system refused it memory, a file or a thread"))
	}
	return gtpengine.Guest{
		Stdin: input(run), Stdout: output{run, 1}, Stderr: output{run, 2},
		Kill: func() { C.gke_guest_kill(run) }, Wait: release,
	}, nil
}

// release frees what an ended run held, and says why it ended.
func release() string {
	for begun := time.Now(); time.Since(begun) < 2*time.Second; {
		if reason := C.gke_guest_release(); reason != nil {
			unreleased = false
			return strings.ToValidUTF8(C.GoString(reason), "?")
		}
	}
	return "it was ended, but has a thread that waits in the system"
}

type input C.int

func (run input) Write(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if n := int(C.gke_guest_write(C.int(run), unsafe.Pointer(&data[0]), C.int(len(data)))); n < len(data) {
		return n, io.ErrClosedPipe
	}
	return len(data), nil
}

func (run input) Close() error {
	C.gke_guest_write(C.int(run), unsafe.Pointer(new(byte)), 0)
	return nil
}

type output struct{ run, channel C.int }

func (o output) Read(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if n := C.gke_guest_read(o.run, o.channel, unsafe.Pointer(&data[0]), C.int(len(data))); n > 0 {
		return int(n), nil
	}
	return 0, io.EOF
}
