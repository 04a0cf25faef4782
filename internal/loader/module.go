package loader

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"unsafe"

	"github.com/gkekit/gkekit/internal/wire"
)

// A Module is a WebAssembly library that runs in Node, behind bindings/js/gkerun.js.
// Each call is a line of JSON, with a copy of the memory that its pointers lead to.
type Module struct {
	sending sync.Mutex
	encoder *json.Encoder

	mu      sync.Mutex
	last    int
	waiting map[int]chan answer
}

var _ wire.ABI = (*Module)(nil)

type answer struct {
	ID      int
	Code    wire.Code
	Buffers [][]byte // what the call left in each argument
	Error   string   // why the module does not load
	Usage
}

// Usage is what a module has taken.
type Usage struct {
	KiB, Files int
	Printed    string // the first that it wrote to standard output
}

// LoadModule starts Node, by a command line, on the module at path. Like a library
// that is loaded, one that crashes ends this process: it calls exit.
func LoadModule(path string, node []string, exit func(status int)) (*Module, error) {
	cmd := exec.Command(node[0], append(node[1:len(node):len(node)], "serve", path)...)
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, nodeAttributes()
	in, err1 := cmd.StdinPipe()
	out, err2 := cmd.StdoutPipe()
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // for good, as Linux ends Node with the thread that started it
		started <- cmd.Start()
		select {}
	}()
	if err := errors.Join(err1, err2, <-started); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(out)
	var hello answer
	if decoder.Decode(&hello) != nil {
		_ = cmd.Wait() // the cause is on standard error
		exit(2)
	} else if hello.Error != "" {
		_ = errors.Join(in.Close(), cmd.Wait()) // its own words are the better ones
		return nil, errors.New(hello.Error)
	}
	m := &Module{encoder: json.NewEncoder(in), waiting: map[int]chan answer{}}
	go func() {
		for {
			var a answer
			if decoder.Decode(&a) != nil {
				if _ = cmd.Wait(); !cmd.ProcessState.Exited() {
					fmt.Fprintln(os.Stderr, "Node has ended:", cmd.ProcessState)
				}
				exit(2)
			}
			m.mu.Lock()
			m.waiting[a.ID] <- a
			delete(m.waiting, a.ID)
			m.mu.Unlock()
		}
	}()
	return m, nil
}

// An input is memory that a call only reads, so it may be in use elsewhere.
type input []byte

// ask takes numbers, inputs, and memory to fill as a []byte. A nil one is a null pointer.
func (m *Module) ask(function string, args ...any) answer {
	answered := make(chan answer, 1)
	m.mu.Lock()
	m.last++
	id := m.last
	m.waiting[id] = answered
	m.mu.Unlock()
	m.send(map[string]any{"id": id, "call": function, "args": append([]any{}, args...)})
	a := <-answered
	for i, arg := range args {
		if memory, ok := arg.([]byte); ok {
			copy(memory, a.Buffers[i])
		}
	}
	return a
}

func (m *Module) send(call any) {
	m.sending.Lock()
	defer m.sending.Unlock()
	_ = m.encoder.Encode(call) // the reader learns that Node has ended
}

func (m *Module) call(function string, args ...any) wire.Code { return m.ask(function, args...).Code }

// array returns the memory of count elements. Of more than the most that a call can
// use, the caller need not have all.
func array[T any](first *T, count, most int32) []byte {
	if first == nil {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), uintptr(min(max(count, 0), most))*unsafe.Sizeof(*first))
}

// sized returns the memory of a struct, or only its size field if that is not valid.
func sized[T wire.Sized](p *T) []byte {
	size := int32(4)
	if p != nil && wire.Copy(wire.New[T](), p) == wire.OK {
		size = *(*int32)(unsafe.Pointer(p))
	}
	return array((*byte)(unsafe.Pointer(p)), size, wire.MaxStruct)
}

// text returns a text with its NUL, or as much as shows that it is too long.
func text(first *byte) input {
	var length int32
	for first != nil && length <= wire.MaxText && *(*byte)(unsafe.Add(unsafe.Pointer(first), length)) != 0 {
		length++
	}
	return array(first, length+1, wire.MaxText+1)
}

func buffer(first *byte, capacity int32) []byte { return array(first, capacity, wire.MaxReportText+1) }

func items(first *wire.Move, count int32) input {
	if count > wire.MaxItems { // it is refused unread
		count = 0
	}
	return array(first, count, wire.MaxItems)
}

// Usage asks what the module has taken.
func (m *Module) Usage() Usage { return m.ask("usage").Usage }

// Wait returns when the engines of all closed handles have been released.
func (m *Module) Wait() { m.call("gkekit_wait") }

// Stacks returns where the engine's goroutines stand.
func (m *Module) Stacks() string {
	stacks := make([]byte, 64<<10)
	m.call("gkekit_stacks", stacks, len(stacks))
	return wire.Text(stacks)
}

// Version calls gke_version.
func (m *Module) Version() wire.Code { return m.call("gke_version") }

// Describe calls gke_describe.
func (m *Module) Describe(h wire.Handle, info *wire.Info) wire.Code {
	return m.call("gke_describe", h, sized(info))
}

// Supports calls gke_supports.
func (m *Module) Supports(h wire.Handle, feature *byte) wire.Code {
	return m.call("gke_supports", h, text(feature))
}

// Option calls gke_option.
func (m *Module) Option(h wire.Handle, index int32, option *wire.Option) wire.Code {
	return m.call("gke_option", h, index, sized(option))
}

// Open calls gke_open.
func (m *Module) Open(h *wire.Handle) wire.Code { return m.call("gke_open", array(h, 1, 1)) }

// Close calls gke_close.
func (m *Module) Close(h wire.Handle) wire.Code { return m.call("gke_close", h) }

// SetOption calls gke_set_option.
func (m *Module) SetOption(h wire.Handle, name, value *byte) wire.Code {
	return m.call("gke_set_option", h, text(name), text(value))
}

// GetOption calls gke_get_option.
func (m *Module) GetOption(h wire.Handle, name, value *byte, capacity int32) wire.Code {
	return m.call("gke_get_option", h, text(name), buffer(value, capacity), capacity)
}

// Start calls gke_start.
func (m *Module) Start(h wire.Handle, request *wire.Request, first *wire.Move, count int32, job *wire.Job) wire.Code {
	return m.call("gke_start", h, input(sized(request)), items(first, count), count, array(job, 1, 1))
}

// Work lends the job a goroutine, which is what gke_work does there.
func (m *Module) Work(h wire.Handle, job wire.Job) wire.Code { return m.call("gkekit_lend", h, job) }

// Stop calls gke_stop.
func (m *Module) Stop(h wire.Handle, job wire.Job) wire.Code { return m.call("gke_stop", h, job) }

// Poll calls gke_poll.
func (m *Module) Poll(h wire.Handle, job wire.Job, status *wire.Status) wire.Code {
	return m.call("gke_poll", h, job, sized(status))
}

// Result calls gke_result.
func (m *Module) Result(h wire.Handle, job wire.Job, result *wire.Result) wire.Code {
	return m.call("gke_result", h, job, sized(result))
}

// ResultMove calls gke_result_move.
func (m *Module) ResultMove(h wire.Handle, serial uint32, index int32, candidate *wire.Candidate, variation *wire.Move, capacity int32) wire.Code {
	return m.call("gke_result_move", h, serial, index, sized(candidate), array(variation, capacity, wire.MaxList), capacity)
}

// ResultMap calls gke_result_map.
func (m *Module) ResultMap(h wire.Handle, serial uint32, which int32, entries unsafe.Pointer, capacity int32) wire.Code {
	return m.call("gke_result_map", h, serial, which, array((*int32)(entries), capacity, longestMap), capacity)
}

const longestMap = wire.MaxBoard*wire.MaxBoard + 1

// ResultLabel calls gke_result_label.
func (m *Module) ResultLabel(h wire.Handle, serial uint32, index int32, label *wire.Label) wire.Code {
	return m.call("gke_result_label", h, serial, index, sized(label))
}

// ResultText calls gke_result_text.
func (m *Module) ResultText(h wire.Handle, serial uint32, first *byte, capacity int32) wire.Code {
	return m.call("gke_result_text", h, serial, buffer(first, capacity), capacity)
}

// Error calls gke_error.
func (m *Module) Error(h wire.Handle, first *byte, capacity int32) wire.Code {
	return m.call("gke_error", h, buffer(first, capacity), capacity)
}

// Judge calls gke_judge.
func (m *Module) Judge(request *wire.Request, first *wire.Move, count int32, judgement *wire.Judgement, points *int32, capacity int32) wire.Code {
	return m.call("gke_judge", input(sized(request)), items(first, count), count, sized(judgement), array(points, capacity, longestMap), capacity)
}
