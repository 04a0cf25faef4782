package instance

import (
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

// Start is gke_start.
func (l *Library) Start(h wire.Handle, request *wire.Request, items *wire.Move, count int32, id *wire.Job) wire.Code {
	now := time.Now()
	decoded, board, refusal := readRequest(request, items, count)
	return l.with(h, func(in *instance) wire.Code {
		switch {
		case in.job != nil && !in.job.ended():
			refusal = wire.Refuse(wire.EBusy, "job %d has not ended: stop it, and wait for its threads", in.job.id)
		case id == nil:
			refusal = wire.Refuse(wire.EArgument, "the pointer for the job's id is null")
		case refusal == nil && board != nil:
			refusal = takes(in.descriptor, decoded)
		}
		if code := in.answer(refusal); code < 0 {
			return code
		}
		decoded.Threads = min(decoded.Threads, in.descriptor.MaxThreads)
		in.job = newJob(in, decoded, board, now)
		in.announce()
		*id = in.job.id
		return wire.Code(decoded.Threads)
	})
}

// readRequest copies and checks the caller's request. A prepare job has no
// board.
func readRequest(theirs *wire.Request, first *wire.Move, count int32) (gkeabi.Request, *goban.Board, *wire.Refusal) {
	var none gkeabi.Request
	ours := wire.New[wire.Request]()
	switch code := wire.Copy(ours, theirs); {
	case theirs == nil:
		return none, nil, wire.Refuse(code, "the request is a null pointer")
	case code < 0:
		return none, nil, wire.Refuse(code, "the request's size field is %d: set it to sizeof(GkeRequest)", theirs.Size)
	case ours.Kind == int32(gkeabi.KindPrepare):
		return gkeabi.Request{Kind: gkeabi.KindPrepare, Threads: 1}, nil, nil
	case count > wire.MaxItems:
		return none, nil, wire.Refuse(wire.ELimit, "the position has %d moves and setup stones; the limit is %d", count, wire.MaxItems)
	}
	items, code := wire.Array(first, count)
	if code < 0 {
		return none, nil, wire.Refuse(code, "the items are a null pointer, or their count, %d, is negative", count)
	}
	request, refusal := ours.Decode(items)
	if refusal != nil {
		return none, nil, refusal
	}
	record := request.Position
	record.Rules.Ko = goban.SimpleKo // a record is taken as it is, so superko's history is of no use
	board, err := goban.NewBoard(record)
	if err != nil {
		return none, nil, wire.Refuse(wire.EPosition, "%v", err)
	}
	return request, board, nil
}
