// Command neural is the npm package's one module: the neural engine, and what Game
// needs of the kit to read, write and count a record. Together they share one Go
// runtime, which is a third of the download.
package main

import (
	"encoding/json"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/recordjson"
	"github.com/gkekit/gkekit/refengine/neural"
)

func init() { shim.Register(neural.Descriptor()) }

func main() {}

// A question is about a record, or without one about a file.
type question struct {
	Record *recordjson.Record
	Dead   []string // if not null, the record is counted
	SGF    bool

	Game    uint
	Moves   *int
	Charset sgf.Charset
}

func (q question) answer(data []byte) (any, error) {
	if q.Record == nil {
		file, err := q.Charset.Parse(data)
		if err != nil {
			return nil, err
		} else if q.Moves == nil {
			q.Moves = new(sgf.End)
		}
		return recordjson.Read(file, q.Game, *q.Moves)
	}
	position, err := q.Record.Position()
	if err == nil && q.Dead != nil {
		q.Record.Count, err = recordjson.NewCount(position, q.Dead)
	}
	if err != nil || !q.SGF {
		return q.Record.Count, err
	}
	text, err := q.Record.SGF()
	return string(text), err
}

var reply []byte

// ask takes a question as JSON, and a file. It returns the length of the reply.
//
//go:wasmexport gkekit_ask
func ask(text *byte, length int32, data *byte, size int32) int32 {
	var q question
	var value any
	err := json.Unmarshal(unsafe.Slice(text, length), &q)
	if err == nil {
		value, err = q.answer(unsafe.Slice(data, size))
	}
	if err == nil {
		reply, err = json.Marshal(map[string]any{"value": value})
	}
	if err != nil {
		reply, _ = json.Marshal(map[string]string{"error": err.Error()}) // texts cannot fail
	}
	return int32(len(reply))
}

//go:wasmexport gkekit_reply
func copyReply(buffer *byte) {
	copy(unsafe.Slice(buffer, len(reply)), reply)
	reply = nil
}
