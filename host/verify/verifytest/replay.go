package verifytest

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/instance"
	"github.com/gkekit/gkekit/internal/joblog"
	"github.com/gkekit/gkekit/internal/suspend"
	"github.com/gkekit/gkekit/internal/wire"
)

// grace is how long a job gets before it is stopped, if the log does not say, and
// again before it counts as hung. Time at a debugger's breakpoint does not count.
var grace = 10 * time.Second

// Replay runs the last job of a log again, in memory, and returns its report. The
// log is what the option log_file wrote, on any target. A job that fails or hangs
// fails the test. Options, each "name=value", replace the logged ones.
func Replay(t testing.TB, d gkeabi.Descriptor, log string, options ...string) gkeabi.Report {
	t.Helper()
	return replay(t, d, log, false, options)[0]
}

// ReplayAll is Replay for every job of the log, for a fault that builds up.
func ReplayAll(t testing.TB, d gkeabi.Descriptor, log string, options ...string) []gkeabi.Report {
	t.Helper()
	return replay(t, d, log, true, options)
}

func replay(t testing.TB, d gkeabi.Descriptor, log string, all bool, options []string) (reports []gkeabi.Report) {
	t.Helper()
	jobs, err := joblog.Read(log, all)
	if err != nil {
		t.Fatal(err)
	}
	dir, _ := os.Getwd() // empty means the same
	library, handles := instance.New(d, dir), map[string]wire.Handle{}
	defer func() {
		for _, h := range handles {
			library.Close(h)
		}
	}()
	for _, job := range jobs {
		r := replayer{library, handles[job.Instance]}
		if r.handle == 0 {
			if err := r.refusal(library.Open(&r.handle)); err != nil {
				t.Fatal(err)
			}
			handles[job.Instance] = r.handle
		}
		values, notes := job.Settings(d.Options)
		for _, note := range notes {
			t.Log(note)
		}
		for _, option := range options {
			name, value, _ := strings.Cut(option, "=")
			values[name] = value
		}
		report, err := r.run(job, values)
		if err != nil {
			t.Fatalf("%s:%d: %v", log, job.Line, err)
		}
		if reports = append(reports, report); job.Final {
			library.Close(r.handle)
		}
	}
	return reports
}

type replayer struct {
	*instance.Library
	handle wire.Handle
}

func (r *replayer) refusal(code wire.Code) error {
	if code >= 0 {
		return nil
	}
	reason, _ := wire.FetchText(func(buffer *byte, capacity int32) wire.Code { return r.Error(r.handle, buffer, capacity) })
	return fmt.Errorf("%s: %s", code.Text(), reason)
}

func (r *replayer) run(job *joblog.Job, options gkeabi.Options) (none gkeabi.Report, err error) {
	for name, value := range options {
		if err := r.refusal(r.SetOption(r.handle, wire.CText(name), wire.CText(value))); err != nil {
			return none, err
		}
	}
	if _, err := r.do(gkeabi.Request{Kind: gkeabi.KindPrepare}, 12*grace); err != nil {
		return none, err
	}
	return r.do(job.Request, job.StopAfter(grace))
}

func (r *replayer) do(question gkeabi.Request, stopAfter time.Duration) (none gkeabi.Report, err error) {
	var id wire.Job
	request, items := wire.EncodeRequest(question)
	threads := r.Start(r.handle, &request, unsafe.SliceData(items), int32(len(items)), &id)
	if err := r.refusal(threads); err != nil {
		return none, err
	}
	var lent sync.WaitGroup
	for range threads {
		lent.Go(func() { r.Work(r.handle, id) })
	}
	ended := make(chan struct{})
	go func() {
		lent.Wait()
		close(ended)
	}()
	defer suspend.AfterFunc(stopAfter, func() { r.Stop(r.handle, id) }).Stop()
	hung := suspend.NewTimer(stopAfter + grace)
	defer hung.Stop()
	select {
	case <-ended:
	case <-hung.C:
		return none, fmt.Errorf("the engine hung: no answer %v after it was told to stop; its goroutines:\n%s", grace, r.Stacks())
	}

	last, err := wire.FetchReport(r, r.handle, id)
	if err != nil {
		return none, err
	} else if last.State == wire.StateFailed {
		return none, fmt.Errorf("the job failed: %s", last.Text)
	}
	report, _ := last.Decode(question.Position.Size)
	return report, nil
}
