package instance

import (
	"unsafe"

	"github.com/gkekit/gkekit/internal/wire"
)

// Poll is gke_poll. A library answers that call in C, from Hooks.Status.
func (l *Library) Poll(h wire.Handle, id wire.Job, status *wire.Status) wire.Code {
	return l.withJob(h, id, func(j *job) wire.Code { return wire.Fill(status, j.head().Brief()) })
}

// Result is gke_result.
func (l *Library) Result(h wire.Handle, id wire.Job, result *wire.Result) wire.Code {
	return l.withJob(h, id, func(j *job) wire.Code {
		code := wire.Fill(result, j.head())
		if code == wire.OK {
			j.in.latched = j.report
		}
		return code
	})
}

// withLatched runs f on the latched report, if that has the given serial.
func (l *Library) withLatched(h wire.Handle, serial uint32, f func(*wire.Report) wire.Code) wire.Code {
	return l.with(h, func(in *instance) wire.Code {
		if in.latched == nil || in.latched.Serial != serial {
			return wire.EStale
		}
		return f(in.latched)
	})
}

// ResultMove is gke_result_move.
func (l *Library) ResultMove(h wire.Handle, serial uint32, index int32, candidate *wire.Candidate, variation *wire.Move, capacity int32) wire.Code {
	return l.withLatched(h, serial, func(r *wire.Report) wire.Code {
		if index < 0 || index >= r.MoveCount {
			return wire.EIndex
		}
		// A call that fails writes nothing, so the array is checked first.
		if code := wire.FillArray(variation, capacity, nil); code < 0 {
			return code
		}
		if code := wire.Fill(candidate, r.Lines[index].Candidate); code < 0 {
			return code
		}
		return wire.FillArray(variation, capacity, r.Lines[index].Variation)
	})
}

// ResultMap is gke_result_map.
func (l *Library) ResultMap(h wire.Handle, serial uint32, which int32, entries unsafe.Pointer, capacity int32) wire.Code {
	return l.withLatched(h, serial, func(r *wire.Report) wire.Code {
		switch which {
		case wire.MapOwnership:
			return wire.FillArray((*float32)(entries), capacity, r.Ownership)
		case wire.MapStatus:
			return wire.FillArray((*int32)(entries), capacity, r.Status)
		case wire.MapTerritory:
			return wire.FillArray((*int32)(entries), capacity, r.Territory)
		case wire.MapPolicy:
			return wire.FillArray((*float32)(entries), capacity, r.Policy)
		}
		if which < wire.MapMoveOwnership || which >= wire.MapMoveOwnership+wire.MaxList {
			return wire.EUnsupported
		}
		var owners []float32
		if index := which - wire.MapMoveOwnership; index < r.MoveCount {
			owners = r.Lines[index].Ownership
		}
		return wire.FillArray((*float32)(entries), capacity, owners)
	})
}

// ResultLabel is gke_result_label.
func (l *Library) ResultLabel(h wire.Handle, serial uint32, index int32, label *wire.Label) wire.Code {
	return l.withLatched(h, serial, func(r *wire.Report) wire.Code {
		if index < 0 || index >= r.LabelCount {
			return wire.EIndex
		}
		return wire.Fill(label, r.Labels[index])
	})
}

// ResultText is gke_result_text.
func (l *Library) ResultText(h wire.Handle, serial uint32, buffer *byte, capacity int32) wire.Code {
	return l.withLatched(h, serial, func(r *wire.Report) wire.Code { return wire.FillText(buffer, capacity, r.Text) })
}
