package checks

import (
	"strings"
	"time"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

// An instance is an open handle, used as a good host would use it.
type instance struct {
	t      *T
	handle wire.Handle
}

// open makes an instance with the user's options.
func (t *T) open() instance {
	var h wire.Handle
	t.Step("gke_open").must(t.Open(&h))
	return t.adopt(h)
}

func (t *T) adopt(h wire.Handle) instance {
	t.track(h, true)
	in := instance{t, h}
	for _, option := range t.Options {
		name, value, _ := strings.Cut(option, "=")
		if t.Step("gke_set_option"); in.set(name, value) < 0 {
			t.hopelessf("Correct the option; gke info lists those that the engine has.", "the option %s was refused: %s", option, in.lastError())
		}
	}
	return in
}

// ready is open, with the engine's slow set-up done.
func (t *T) ready() instance {
	in := t.open()
	j := in.start(preparation())
	j.lend(1)
	j.finish()
	return in
}

func (in instance) close() {
	in.t.Step("gke_close").must(in.t.Close(in.handle))
	in.t.track(in.handle, false)
}

func (t *T) describe(h wire.Handle) wire.Info {
	return readStruct(t.Step("gke_describe"), func(info *wire.Info) wire.Code { return t.Describe(h, info) })
}

func (in instance) set(name, value string) wire.Code {
	return in.t.SetOption(in.handle, wire.CText(name), wire.CText(value))
}

func (in instance) getCall(name string) arrayCall {
	return func(p unsafe.Pointer, n int32) wire.Code {
		return in.t.GetOption(in.handle, wire.CText(name), (*byte)(p), n)
	}
}

func (in instance) get(name string) string {
	return readText(in.t.Step("gke_get_option of %s", name), in.getCall(name))
}

func (in instance) errorCall(p unsafe.Pointer, n int32) wire.Code {
	return in.t.Error(in.handle, (*byte)(p), n)
}

func (in instance) lastError() string { return readText(in.t.Step("gke_error"), in.errorCall) }

// A query is the arguments of gke_start, and the position that they stand for.
type query struct {
	wire.Request
	items    []wire.Move
	position goban.Position
}

// preparation draws no random number, so that what a check draws does not depend
// on whether it is the first to meet the engine.
func preparation() query {
	request := wire.New[wire.Request]()
	request.Kind = int32(gkeabi.KindPrepare)
	return query{Request: *request}
}

// query returns a request for one thread, with no limit.
func (t *T) query(kind gkeabi.Kind, p goban.Position) query {
	request, items := wire.EncodeRequest(gkeabi.Request{Kind: kind, Position: p, Seed: t.rand.Uint32(), Threads: 1})
	return query{request, items, p}
}

// An effort scales the limits of a job.
type effort int

const (
	quick    effort = 1
	thorough effort = 8 // enough to read a settled position
)

// limited returns a short job. It is bounded by nodes where the engine obeys
// them, since they mean the same on a busy machine.
func (t *T) limited(kind gkeabi.Kind, p goban.Position, e effort) query {
	q := t.query(kind, p)
	limit := max(t.enoughTime, 40*time.Millisecond) * time.Duration(e)
	if t.has(gkeabi.FeatureNodes) {
		q.Nodes.Lo, limit = 200*uint32(e), max(limit, 5*time.Second)
	}
	q.TimeMs = uint32(min(limit, t.Limit/2).Milliseconds())
	return q
}

// short returns an ordinary job that ends soon.
func (t *T) short() query { return t.limited(gkeabi.KindAnalyze, t.opening(), quick) }

// long returns a job on several threads that goes on until it is stopped, if
// the engine can be stopped. It may still end at any moment.
func (t *T) long() query {
	q := t.short()
	if q.Threads = 4; t.has(gkeabi.FeatureStop) {
		q.Nodes.Lo, q.TimeMs, q.Flags = 0, 0, wire.FlagUntilStopped
	}
	return q
}

// try calls gke_start and judges nothing.
func (in instance) try(q query) (*job, wire.Code) {
	j := &job{instance: in, query: q, returns: make(chan departure, 2*wire.MaxThreads)}
	code := in.t.Start(in.handle, &j.query.Request, unsafe.SliceData(q.items), int32(len(q.items)), &j.id)
	j.wanted = min(max(int(code), 1), wire.MaxThreads)
	return j, code
}

func (in instance) start(q query) *job {
	in.t.Step("gke_start")
	j, code := in.try(q)
	if code < 0 {
		in.t.blockedf("gke_start of a valid request: expected success, got %s (%s)", codeName(code), in.lastError())
	}
	return j
}

// offer calls gke_start, and takes the job back if there is one.
func (in instance) offer(q query) wire.Code {
	j, code := in.try(q)
	if code >= 0 {
		in.t.Stop(in.handle, j.id)
	}
	return code
}

// answer runs a job to GKE_STATE_DONE. An engine that has no answer in time is
// given more, now and from now on.
func (in instance) answer(kind gkeabi.Kind, p goban.Position, e effort) *job {
	return in.answerTo(in.t.limited(kind, p, e), e)
}

func (in instance) answerTo(q query, e effort) *job {
	for t := in.t; ; {
		j := in.start(q)
		j.lend(1)
		if j.finish() == wire.StateDone {
			return j
		}
		limit := time.Duration(q.TimeMs) * time.Millisecond
		if limit+time.Millisecond > t.Limit/2 {
			t.end(Fail, "Let a job that nobody stops end as done. For a slow engine, raise --timeout.",
				"a job of %v: expected GKE_STATE_DONE, got GKE_STATE_STOPPED", limit)
		}
		t.enoughTime = 4 * limit / time.Duration(e)
		q.TimeMs = uint32(min(4*limit, t.Limit/2).Milliseconds())
	}
}

// ask is answer for those who want only the report.
func (in instance) ask(kind gkeabi.Kind, p goban.Position, e effort) *report {
	return in.answer(kind, p, e).report()
}

// analysed returns a job that is done, and whose report is latched.
func (t *T) analysed() (*job, *report) {
	j := t.ready().answer(gkeabi.KindAnalyze, t.opening(), quick)
	return j, j.report()
}
