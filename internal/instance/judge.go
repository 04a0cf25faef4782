package instance

import "github.com/gkekit/gkekit/internal/wire"

// Judge is gke_judge.
func (l *Library) Judge(theirs *wire.Request, first *wire.Move, count int32, judgement *wire.Judgement, points *int32, capacity int32) wire.Code {
	request := wire.New[wire.Request]()
	if code := wire.Copy(request, theirs); code < 0 {
		return code
	}
	if count > wire.MaxItems {
		return wire.ELimit
	}
	items, code := wire.Array(first, count)
	if code < 0 {
		return code
	}
	// A call that fails writes nothing, so the array is checked first.
	if code := wire.FillArray(points, capacity, nil); code < 0 {
		return code
	}
	ruling, refusal := wire.Judge(*request, items)
	if refusal != nil {
		return refusal.Code
	}
	if code := wire.Fill(judgement, ruling.Judgement); code < 0 {
		return code
	}
	return wire.FillArray(points, capacity, ruling.Points)
}
