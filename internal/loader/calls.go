package loader

import (
	"unsafe"

	"github.com/gkekit/gkekit/internal/wire"
)

// The places of the functions in wire.Functions.
const (
	fnVersion = iota
	fnDescribe
	fnSupports
	fnOption
	fnOpen
	fnClose
	fnSetOption
	fnGetOption
	fnStart
	fnWork
	fnStop
	fnPoll
	fnResult
	fnResultMove
	fnResultMap
	fnResultLabel
	fnResultText
	fnError
	fnJudge
)

var _ wire.ABI = (*Library)(nil)

// call keeps the pointers among args alive and in place, by the directive.
//
//go:uintptrescapes
func (l *Library) call(function int, args ...uintptr) wire.Code {
	return wire.Code(l.Invoke(function, args))
}

// Version calls gke_version.
func (l *Library) Version() wire.Code { return l.call(fnVersion) }

// Describe calls gke_describe.
func (l *Library) Describe(h wire.Handle, info *wire.Info) wire.Code {
	return l.call(fnDescribe, uintptr(h), uintptr(unsafe.Pointer(info)))
}

// Supports calls gke_supports.
func (l *Library) Supports(h wire.Handle, feature *byte) wire.Code {
	return l.call(fnSupports, uintptr(h), uintptr(unsafe.Pointer(feature)))
}

// Option calls gke_option.
func (l *Library) Option(h wire.Handle, index int32, option *wire.Option) wire.Code {
	return l.call(fnOption, uintptr(h), uintptr(index), uintptr(unsafe.Pointer(option)))
}

// Open calls gke_open.
func (l *Library) Open(h *wire.Handle) wire.Code { return l.call(fnOpen, uintptr(unsafe.Pointer(h))) }

// Close calls gke_close.
func (l *Library) Close(h wire.Handle) wire.Code { return l.call(fnClose, uintptr(h)) }

// SetOption calls gke_set_option.
func (l *Library) SetOption(h wire.Handle, name, value *byte) wire.Code {
	return l.call(fnSetOption, uintptr(h), uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(value)))
}

// GetOption calls gke_get_option.
func (l *Library) GetOption(h wire.Handle, name, buffer *byte, capacity int32) wire.Code {
	return l.call(fnGetOption, uintptr(h), uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(buffer)), uintptr(capacity))
}

// Start calls gke_start.
func (l *Library) Start(h wire.Handle, request *wire.Request, items *wire.Move, count int32, job *wire.Job) wire.Code {
	return l.call(fnStart, uintptr(h), uintptr(unsafe.Pointer(request)),
		uintptr(unsafe.Pointer(items)), uintptr(count), uintptr(unsafe.Pointer(job)))
}

// Work calls gke_work.
func (l *Library) Work(h wire.Handle, job wire.Job) wire.Code {
	return l.call(fnWork, uintptr(h), uintptr(job))
}

// Stop calls gke_stop.
func (l *Library) Stop(h wire.Handle, job wire.Job) wire.Code {
	return l.call(fnStop, uintptr(h), uintptr(job))
}

// Poll calls gke_poll.
func (l *Library) Poll(h wire.Handle, job wire.Job, status *wire.Status) wire.Code {
	return l.call(fnPoll, uintptr(h), uintptr(job), uintptr(unsafe.Pointer(status)))
}

// Result calls gke_result.
func (l *Library) Result(h wire.Handle, job wire.Job, result *wire.Result) wire.Code {
	return l.call(fnResult, uintptr(h), uintptr(job), uintptr(unsafe.Pointer(result)))
}

// ResultMove calls gke_result_move.
func (l *Library) ResultMove(h wire.Handle, serial uint32, index int32, candidate *wire.Candidate, variation *wire.Move, capacity int32) wire.Code {
	return l.call(fnResultMove, uintptr(h), uintptr(serial), uintptr(index),
		uintptr(unsafe.Pointer(candidate)), uintptr(unsafe.Pointer(variation)), uintptr(capacity))
}

// ResultMap calls gke_result_map.
func (l *Library) ResultMap(h wire.Handle, serial uint32, which int32, entries unsafe.Pointer, capacity int32) wire.Code {
	return l.call(fnResultMap, uintptr(h), uintptr(serial), uintptr(which), uintptr(entries), uintptr(capacity))
}

// ResultLabel calls gke_result_label.
func (l *Library) ResultLabel(h wire.Handle, serial uint32, index int32, label *wire.Label) wire.Code {
	return l.call(fnResultLabel, uintptr(h), uintptr(serial), uintptr(index), uintptr(unsafe.Pointer(label)))
}

// ResultText calls gke_result_text.
func (l *Library) ResultText(h wire.Handle, serial uint32, buffer *byte, capacity int32) wire.Code {
	return l.call(fnResultText, uintptr(h), uintptr(serial), uintptr(unsafe.Pointer(buffer)), uintptr(capacity))
}

// Error calls gke_error.
func (l *Library) Error(h wire.Handle, buffer *byte, capacity int32) wire.Code {
	return l.call(fnError, uintptr(h), uintptr(unsafe.Pointer(buffer)), uintptr(capacity))
}

// Judge calls gke_judge, if the library has it.
func (l *Library) Judge(request *wire.Request, items *wire.Move, count int32, judgement *wire.Judgement, points *int32, capacity int32) wire.Code {
	if l.functions[fnJudge] == 0 {
		return wire.EUnsupported
	}
	return l.call(fnJudge, uintptr(unsafe.Pointer(request)), uintptr(unsafe.Pointer(items)), uintptr(count),
		uintptr(unsafe.Pointer(judgement)), uintptr(unsafe.Pointer(points)), uintptr(capacity))
}
