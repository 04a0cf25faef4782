//go:build !gke_program

package shim

// #include "shim.h"
import "C"

import (
	"github.com/gkekit/gkekit/internal/instance"
	"github.com/gkekit/gkekit/internal/wire"
)

// gkekitEnter is the one way from C into Go. cgo exports each such function
// from the library, so there is only one.
//
//export gkekitEnter
func gkekitEnter(call *C.ShimCall) (code C.int32_t) {
	defer func() {
		if recover() != nil { // a fault of the kit's must not end the host either
			code = C.GKE_E_INTERNAL
		}
	}()
	return C.int32_t(dispatch(library.Load(), call))
}

func dispatch(l *instance.Library, c *C.ShimCall) wire.Code {
	h, job, serial := wire.Handle(c.handle), wire.Job(c.id), uint32(c.id)
	index, count := int32(c.index), int32(c.count)
	switch c.function {
	case C.SHIM_DESCRIBE:
		return l.Describe(h, (*wire.Info)(c.out))
	case C.SHIM_SUPPORTS:
		return l.Supports(h, (*byte)(c.in))
	case C.SHIM_OPTION:
		return l.Option(h, index, (*wire.Option)(c.out))
	case C.SHIM_OPEN:
		return l.Open((*wire.Handle)(c.out))
	case C.SHIM_CLOSE:
		return l.Close(h)
	case C.SHIM_SET_OPTION:
		return l.SetOption(h, (*byte)(c.in), (*byte)(c.array))
	case C.SHIM_GET_OPTION:
		return l.GetOption(h, (*byte)(c.in), (*byte)(c.array), count)
	case C.SHIM_START:
		return l.Start(h, (*wire.Request)(c.in), (*wire.Move)(c.array), count, (*wire.Job)(c.out))
	case C.SHIM_WORK:
		code := wire.OK
		outliveGoexit(func() { code = l.Work(h, job) })
		return code
	case C.SHIM_STOP:
		return l.Stop(h, job)
	case C.SHIM_RESULT:
		return l.Result(h, job, (*wire.Result)(c.out))
	case C.SHIM_RESULT_MOVE:
		return l.ResultMove(h, serial, index, (*wire.Candidate)(c.out), (*wire.Move)(c.array), count)
	case C.SHIM_RESULT_MAP:
		return l.ResultMap(h, serial, index, c.array, count)
	case C.SHIM_RESULT_LABEL:
		return l.ResultLabel(h, serial, index, (*wire.Label)(c.out))
	case C.SHIM_RESULT_TEXT:
		return l.ResultText(h, serial, (*byte)(c.array), count)
	case C.SHIM_ERROR:
		return l.Error(h, (*byte)(c.array), count)
	case C.SHIM_JUDGE:
		return l.Judge((*wire.Request)(c.in), (*wire.Move)(c.array), count, (*wire.Judgement)(c.out), (*int32)(c.points), index)
	case C.SHIM_STACKS:
		return wire.FillText((*byte)(c.array), count, wire.CleanText(l.Stacks()))
	case C.SHIM_WAIT:
		l.Wait()
		return wire.OK
	}
	return wire.EInternal
}
