// Package driver does a host's work on one instance of a library in this
// process: it makes the calls, lends the threads and collects the reports.
package driver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/cpus"
	"github.com/gkekit/gkekit/internal/wire"
)

// pollInterval is how often a job is asked for progress.
const pollInterval = 20 * time.Millisecond

// CloseTime is how long a host waits for an engine to be released, which may
// have files to write.
const CloseTime = 5 * time.Second

// A Driver holds one open handle.
type Driver struct {
	abi    wire.ABI
	handle wire.Handle
	latest atomic.Uint32 // the job
	serial sync.Mutex    // over the calls that the ABI wants kept apart
}

// A Description is all that an instance says of itself.
type Description struct {
	Revision                     int
	Name, Version, Author        string
	MinSize, MaxSize, MaxThreads int
	Features                     []gkeabi.Feature
	Options                      []gkeabi.Option
}

// A Job is a request, and where to run it.
type Job struct {
	Request  wire.Request
	Items    Items
	CPUs     []int // one for each of the first threads; the rest are not pinned
	Progress bool
}

// Items travel as one block: gob's reflection would cost more than the rest of
// a job's trip.
type Items []wire.Move

// GobEncode writes the moves as they lie in memory.
func (items Items) GobEncode() ([]byte, error) {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*moveSize), nil
}

// GobDecode is the inverse of GobEncode. All targets are little-endian.
func (items *Items) GobDecode(data []byte) error {
	*items = make(Items, len(data)/moveSize)
	memory, _ := items.GobEncode()
	copy(memory, data)
	return nil
}

const moveSize = int(unsafe.Sizeof(wire.Move{}))

// Open opens an instance.
func Open(abi wire.ABI) (*Driver, error) {
	d := &Driver{abi: abi}
	if code := abi.Open(&d.handle); code < 0 {
		d.handle = 0
		return nil, d.refusal("gke_open", code)
	}
	return d, nil
}

// refusal returns the library's own words for an error, if it has any.
func (d *Driver) refusal(function string, code wire.Code) error {
	if code >= 0 {
		return nil
	}
	reason, _ := wire.FetchText(func(buffer *byte, capacity int32) wire.Code { return d.abi.Error(d.handle, buffer, capacity) })
	if reason == "" {
		return code.Err(function)
	}
	return &wire.Refusal{Code: code, Reason: reason}
}

// Close closes the instance, which stops its job.
func (d *Driver) Close() error {
	d.serial.Lock()
	defer d.serial.Unlock()
	return d.abi.Close(d.handle).Err("gke_close")
}

// Describe asks the instance about itself.
func (d *Driver) Describe() (Description, error) {
	info := wire.New[wire.Info]()
	if err := d.abi.Describe(d.handle, info).Err("gke_describe"); err != nil {
		return Description{}, err
	}
	out := Description{
		Revision: int(d.abi.Version()),
		Name:     wire.Text(info.Name[:]), Version: wire.Text(info.Version[:]), Author: wire.Text(info.Author[:]),
		MinSize: int(info.MinBoard), MaxSize: int(info.MaxBoard), MaxThreads: max(int(info.MaxThreads), 1),
	}
	for _, feature := range gkeabi.Features() {
		if d.abi.Supports(d.handle, wire.CText(string(feature))) > 0 {
			out.Features = append(out.Features, feature)
		}
	}
	for i := range min(info.OptionCount, wire.MaxList) {
		option := wire.New[wire.Option]()
		if err := d.abi.Option(d.handle, i, option).Err("gke_option"); err != nil {
			return Description{}, err
		}
		if o := option.Decode(); o.Type != 0 { // a newer type is skipped
			out.Options = append(out.Options, o)
		}
	}
	return out, nil
}

// SetOption sets an option.
func (d *Driver) SetOption(name, value string) error {
	if strings.ContainsRune(name+value, 0) {
		return wire.Refuse(wire.EArgument, "option %q or its value holds a NUL", name)
	}
	d.serial.Lock()
	defer d.serial.Unlock()
	return d.refusal("gke_set_option", d.abi.SetOption(d.handle, wire.CText(name), wire.CText(value)))
}

// Option reads an option.
func (d *Driver) Option(name string) (string, error) {
	value, code := wire.FetchText(func(buffer *byte, capacity int32) wire.Code {
		return d.abi.GetOption(d.handle, wire.CText(name), buffer, capacity)
	})
	if code == wire.EOption || strings.ContainsRune(name, 0) {
		return "", wire.Refuse(wire.EOption, "there is no option %q", name)
	}
	return value, code.Err("gke_get_option")
}

// Judge has the library apply the rules to a job's position. Nothing is started.
func (d *Driver) Judge(job Job) (wire.Ruling, error) {
	judgement, points := wire.New[wire.Judgement](), make([]int32, wire.MaxBoard*wire.MaxBoard)
	code := d.abi.Judge(&job.Request, unsafe.SliceData(job.Items), int32(len(job.Items)), judgement, &points[0], int32(len(points)))
	if code < 0 {
		return wire.Ruling{}, code.Err("gke_judge")
	}
	if area := job.Request.Width * job.Request.Height; int32(code) != area || int(code) > len(points) {
		return wire.Ruling{}, fmt.Errorf("gke_judge returned %d for a board of %d points", code, area)
	}
	return wire.Ruling{Judgement: *judgement, Points: points[:code]}, nil
}

// Run does a job and returns its last report. When ctx ends it stops the job.
// If the job asks for progress, that function hears each newer report.
func (d *Driver) Run(ctx context.Context, job Job, progress func(*wire.Report)) (*wire.Report, error) {
	id, threads, err := d.start(job)
	if err != nil {
		return nil, err
	}
	d.latest.Store(uint32(id))
	var ticks <-chan time.Time
	if job.Progress {
		ticks = time.Tick(pollInterval)
	}
	returned := d.lend(id, threads, job.CPUs)
	var serial uint32
	var failure error
	for stop := ctx.Done(); threads > 0; {
		select {
		case code := <-returned:
			threads--
			failure = errors.Join(failure, code.Err("gke_work"))
		case <-stop:
			stop = nil
			d.abi.Stop(d.handle, id)
		case <-ticks:
			if report := d.news(id, serial); report != nil {
				serial = report.Serial
				progress(report)
			}
		}
	}
	if failure != nil {
		return nil, failure
	}
	report, err := wire.FetchReport(d.abi, d.handle, id)
	if err == nil && report.State < wire.StateDone {
		return nil, fmt.Errorf("gke_work returned, but the job is still in state %d", report.State)
	}
	return report, err
}

// Interrupt stops the latest job from the calling thread. Ending Run's context
// does the same, but wakes another thread first.
func (d *Driver) Interrupt() { d.abi.Stop(d.handle, wire.Job(d.latest.Load())) }

func (d *Driver) start(job Job) (id wire.Job, threads int, err error) {
	var first *wire.Move
	if len(job.Items) > 0 {
		first = &job.Items[0]
	}
	d.serial.Lock()
	defer d.serial.Unlock()
	code := d.abi.Start(d.handle, &job.Request, first, int32(len(job.Items)), &id)
	threads = max(min(int(code), int(job.Request.Threads), wire.MaxThreads), 1)
	return id, threads, d.refusal("gke_start", code)
}

// lend starts the threads. Each sends what gke_work returned.
func (d *Driver) lend(id wire.Job, threads int, pinned []int) <-chan wire.Code {
	returned := make(chan wire.Code, threads)
	work := func() {
		code := wire.OK
		defer func() { returned <- code }() // an engine in memory may leave by runtime.Goexit
		code = d.abi.Work(d.handle, id)
	}
	for i := range threads {
		if i < len(pinned) {
			go cpus.RunOn(pinned[i], work)
		} else {
			go work()
		}
	}
	return returned
}

// news returns a running job's report if it is new and says anything.
func (d *Driver) news(id wire.Job, seen uint32) *wire.Report {
	status := wire.New[wire.Status]()
	if d.abi.Poll(d.handle, id, status) < 0 || status.State != wire.StateRunning || status.Serial == seen {
		return nil
	}
	if status.Has == 0 && status.Move == (wire.Move{}) && status.Nodes == (wire.Count{}) {
		return nil
	}
	report, err := wire.FetchReport(d.abi, d.handle, id)
	if err != nil || report.State != wire.StateRunning { // the last report tells
		return nil
	}
	return report
}

// Stacks returns where the engine's goroutines stand, if it can tell.
func (d *Driver) Stacks() string {
	engine, ok := d.abi.(interface{ Stacks() string })
	if !ok {
		return ""
	}
	stacks := make(chan string, 1)
	go func() { stacks <- engine.Stacks() }()
	select {
	case text := <-stacks:
		return text
	case <-time.After(StacksTime):
		return ""
	}
}

// StacksTime is how long Stacks may take.
const StacksTime = 2 * time.Second

// WithStacks adds the start of an engine's stacks to the error that calls it hung.
func WithStacks(cause error, stacks string) error {
	const most = 4 << 10
	if len(stacks) > most {
		stacks = stacks[:strings.LastIndexByte(stacks[:most], '\n')+1] + "(the log has the rest)"
	}
	if stacks == "" {
		return cause
	}
	return fmt.Errorf("%w; its goroutines:\n%s", cause, strings.Map(child.Printable, stacks))
}
