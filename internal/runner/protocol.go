// Package runner carries a driver's calls to a child process and back. Client
// is the host's end, and Serve the child's.
package runner

import (
	"errors"
	"slices"

	"github.com/gkekit/gkekit/internal/driver"
	"github.com/gkekit/gkekit/internal/loader"
	"github.com/gkekit/gkekit/internal/wire"
)

// protocol changes whenever the messages do, since a program may meet a runner
// from another release.
const protocol = 3

type operation uint8

const (
	opLoad operation = iota + 1 // never asked: the runner's first reply
	opDescribe
	opSetOption
	opOption
	opRun
	opStop     // has no reply
	opProgress // never asked: comes before the reply to opRun
	opStacks   // is answered even while another call hangs
	opJudge
)

// Messages travel in gob. Besides one opRun, one call may be under way.
type request struct {
	Op          operation
	Name, Value string
	Job         *driver.Job
}

type reply struct {
	Op          operation
	Protocol    int
	Description *driver.Description
	Value       string
	Report      *wire.Report
	Ruling      *wire.Ruling
	Failure     *failure
}

// A failure is an error in transit.
type failure struct {
	Message string
	Code    wire.Code // of a refusal
	Load    int       // one more than its index in loadErrors
}

var loadErrors = []error{loader.ErrDependency, loader.ErrNotEngine}

func pack(err error) *failure {
	if err == nil {
		return nil
	}
	f := &failure{Message: err.Error()}
	f.Load = 1 + slices.IndexFunc(loadErrors, func(kind error) bool { return errors.Is(err, kind) })
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok {
		f.Code = refusal.Code
	}
	return f
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Unwrap() error {
	switch {
	case f.Code < 0:
		return &wire.Refusal{Code: f.Code, Reason: f.Message}
	case 0 < f.Load && f.Load <= len(loadErrors):
		return loadErrors[f.Load-1]
	}
	return nil
}
