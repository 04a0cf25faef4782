// Package query serves a gke engine over KataGo's JSON analysis protocol, which
// KaTrain and most review tools speak. docs/gtp.md lists what is supported.
package query

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
)

// protocolVersion is the release of KataGo whose protocol this is. Clients
// compare it with the releases that brought their features.
const protocolVersion = "1.16.4"

// A Config says which engine to serve, and how. Only Open is required.
type Config struct {
	// Open starts a copy of the engine. Serve closes what it returns.
	Open func(ctx context.Context) (*host.Engine, error)
	// Request has the limits and threads of a query that names none, and Seed its
	// seed. If that is nil, each query draws one, so that games differ.
	Request gkeabi.Request
	Seed    *uint32
	// Jobs is how many positions are searched at once, each by an engine of its
	// own that starts when it is first needed. Zero means one.
	Jobs int
	// Side is whose win rates, scores and ownership are reported, unless a query
	// says otherwise. Empty means the side to move.
	Side goban.Color
	// QuitWithoutWaiting stops every query at the end of the input, and not only those
	// that search until they are stopped. So the server ends with its client.
	QuitWithoutWaiting bool
}

// Serve answers queries until the input ends and all are answered, or until ctx
// ends. A read of in that is under way then is left to finish by itself.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{config: config, out: json.NewEncoder(out), stop: stop}
	s.out.SetEscapeHTML(false)
	s.pool = newPool(config, s.search, s.send)
	defer s.pool.close()
	if err := s.pool.prepare(ctx); err != nil {
		return err
	}

	type input struct {
		line string
		err  error
	}
	lines := make(chan input)
	go func() {
		for reader := gtp.NewReader(in); ctx.Err() == nil; {
			line, err := reader.ReadLine()
			select {
			case lines <- input{line, err}:
			case <-ctx.Done():
			}
		}
	}()
	for {
		var next input
		select {
		case next = <-lines:
		case <-ctx.Done():
			return s.writeError()
		}
		switch {
		case errors.Is(next.err, gtp.ErrTooLong):
			s.send(complaint{Error: fmt.Sprintf("the line is longer than the limit of %d bytes", gtp.MaxLine)})
		case errors.Is(next.err, io.EOF):
			for _, t := range s.pool.terminate(func(t *task) bool { return config.QuitWithoutWaiting || t.request.Limits.UntilStopped }) {
				s.send(t.noResults())
			}
			s.pool.wait()
			return s.writeError()
		case next.err != nil:
			stop()
			return fmt.Errorf("reading queries: %w", next.err)
		case strings.TrimSpace(next.line) != "":
			s.handle(ctx, next.line)
		}
	}
}

type server struct {
	config Config
	pool   *pool
	stop   context.CancelFunc

	mu       sync.Mutex
	out      *json.Encoder
	writeErr error
}

// send writes a reply. If nobody listens any more, the server ends.
func (s *server) send(reply any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writeErr == nil {
		if s.writeErr = s.out.Encode(reply); s.writeErr != nil {
			s.stop()
		}
	}
}

func (s *server) writeError() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writeErr
}

// A complaint is an error or a warning.
type complaint struct {
	Error   string  `json:"error,omitempty"`
	Warning string  `json:"warning,omitempty"`
	Field   string  `json:"field,omitempty"`
	ID      *string `json:"id,omitempty"`
	// These two are for a position that the engine failed on.
	TurnNumber *int   `json:"turnNumber,omitempty"`
	Failure    string `json:"gkeFailure,omitempty"`
}

func (s *server) handle(ctx context.Context, line string) {
	o := &object{}
	if err := json.Unmarshal([]byte(line), &o.fields); err != nil || o.fields == nil {
		s.send(complaint{Error: fmt.Sprintf("the line is not a JSON object: %.200s", line)})
		return
	}
	var id string
	if !o.get("id", &id, "") {
		s.send(complaint{Error: `a query must have a string "id" field`})
		return
	}
	var action string
	if o.get("action", &action, "must be a string") {
		s.act(id, action, o)
	} else if q := parseQuery(id, o, s.config, s.pool.info); o.err == nil {
		for _, warning := range o.warnings {
			s.send(complaint{Warning: warning.text, Field: warning.field, ID: &id})
		}
		if q.judge {
			s.send(q.judgement())
		} else if err := s.pool.add(ctx, q, len(line)); err != nil {
			o.fail("analyzeTurns", "%v", err)
		}
	}
	if o.err != nil {
		s.send(complaint{Error: o.err.text, Field: o.err.field, ID: &id})
	}
}

// act carries out an action, and echoes the query with what that adds.
func (s *server) act(id, action string, o *object) {
	reply, info := map[string]any{}, s.pool.info
	for key, value := range o.fields {
		reply[key] = value
	}
	var dropped []*task
	switch action {
	case "query_version":
		reply["version"], reply["git_hash"] = protocolVersion, "<omitted>"
	case "query_models":
		reply["models"] = []map[string]any{{
			"name": info.Name, "internalName": strings.TrimSpace(info.Name + " " + info.Version),
			"maxBatchSize": 1, "usesHumanSLProfile": s.pool.values()["human_network"] != "", "version": 0, "usingFP16": "false",
		}}
	case "clear_cache":
		s.pool.forget()
	case "terminate", "terminate_all":
		dropped = s.terminate(action == "terminate_all", o)
	case "gke_describe":
		reply["engine"] = describe(info, s.pool.values())
	case "gke_prepare":
		if err := s.pool.startErr; err != nil {
			s.send(complaint{Error: err.Error(), Field: "gke", ID: &id, Failure: failureName(err)})
			return
		}
	case "gke_set_option":
		var name, value string
		if o.require("name", &name, "must name an option") && o.require("value", &value, "must be a string") {
			if err := s.pool.setOption(name, value); err != nil {
				o.fail("value", "%v", err)
			}
		}
	default:
		o.fail("action", "%.40q is none of query_version, query_models, clear_cache, terminate, terminate_all, gke_describe, gke_prepare and gke_set_option", action)
	}
	for _, t := range dropped {
		s.send(t.noResults())
	}
	if o.err == nil {
		reply["id"] = id
		s.send(reply)
	}
}

func (s *server) terminate(all bool, o *object) (dropped []*task) {
	var id string
	var turns []int
	if !all {
		o.require("terminateId", &id, "must be the id of a query")
	}
	some := o.get("turnNumbers", &turns, "must be an array of turn numbers")
	if o.err != nil {
		return nil
	}
	chosen := map[int]bool{}
	for _, turn := range turns {
		chosen[turn] = true
	}
	return s.pool.terminate(func(t *task) bool { return (all || t.id == id) && (!some || chosen[t.turn]) })
}
