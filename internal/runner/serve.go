package runner

import (
	"context"
	"encoding/gob"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/driver"
	"github.com/gkekit/gkekit/internal/loader"
	"github.com/gkekit/gkekit/internal/wire"
)

// Serve loads the library at path and answers a Client until in ends. The
// process should then exit, whatever the engine is doing. A .wasm comes with the
// command line that runs it in Node.
func Serve(path string, node []string, in io.Reader, out io.Writer) {
	s := &server{encoder: gob.NewEncoder(out), stop: func() {}}
	// The engine is called on another goroutine, so that the host's end is
	// noticed even if a call never returns.
	requests := make(chan request, 16)
	idle, closed := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(closed)
		s.serve(path, node, requests, idle)
	}()
	for decoder := gob.NewDecoder(in); ; {
		var r request
		if decoder.Decode(&r) != nil {
			break
		}
		switch d := s.opened.Load(); {
		case d != nil && r.Op == opStop:
			d.Interrupt() // each thread that must be woken first waits for a busy CPU
		case d != nil && r.Op == opStacks:
			s.send(reply{Op: opStacks, Value: d.Stacks()}, nil)
		}
		requests <- r
	}
	close(requests)
	select {
	case <-closed:
	case <-time.After(time.Second): // for a call or a job to end
	case <-idle:
		select {
		case <-closed:
		case <-time.After(driver.CloseTime):
		}
	}
}

type server struct {
	driver  *driver.Driver
	opened  atomic.Pointer[driver.Driver] // the same, for Serve
	stop    context.CancelFunc            // of the latest job
	jobs    sync.WaitGroup
	sending sync.Mutex
	encoder *gob.Encoder
}

type library interface {
	wire.ABI
	Wait()
}

func load(path string, node []string) (library, error) {
	if len(node) > 0 {
		return loader.LoadModule(path, node, child.Exit)
	}
	return loader.Load(path)
}

func (s *server) serve(path string, node []string, requests <-chan request, idle chan<- struct{}) {
	library, err := load(path, node)
	if err == nil {
		s.driver, err = driver.Open(library)
	}
	s.send(reply{Op: opLoad, Protocol: protocol}, err)
	if err != nil {
		return
	}
	s.opened.Store(s.driver)
	for r := range requests {
		s.answer(r)
	}
	_ = s.driver.Close() // nobody is left to tell
	s.jobs.Wait()
	close(idle)
	library.Wait()
}

func (s *server) answer(r request) {
	switch r.Op {
	case opDescribe:
		description, err := s.driver.Describe()
		s.send(reply{Op: r.Op, Description: &description}, err)
	case opSetOption:
		s.send(reply{Op: r.Op}, s.driver.SetOption(r.Name, r.Value))
	case opOption:
		value, err := s.driver.Option(r.Name)
		s.send(reply{Op: r.Op, Value: value}, err)
	case opJudge:
		ruling, err := s.driver.Judge(*r.Job)
		s.send(reply{Op: r.Op, Ruling: &ruling}, err)
	case opStop:
		s.stop()
	case opRun:
		ctx, stop := context.WithCancel(context.Background())
		s.stop = stop
		s.jobs.Go(func() {
			defer stop()
			report, err := s.driver.Run(ctx, *r.Job, func(report *wire.Report) {
				s.send(reply{Op: opProgress, Report: report}, nil)
			})
			s.send(reply{Op: opRun, Report: report}, err)
		})
	}
}

func (s *server) send(r reply, err error) {
	r.Failure = pack(err)
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.encoder.Encode(r) // if the host has gone, its pipe tells Serve
}
