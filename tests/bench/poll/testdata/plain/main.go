// Plain is the obvious way to offer a poll: a cgo export that reads a counter.
package main

import "C"

import "sync/atomic"

var nodes, searching atomic.Int32

//export plain_set_searching
func plain_set_searching(on C.int) { searching.Store(int32(on)) }

//export plain_search
func plain_search() {
	for searching.Load() != 0 {
		nodes.Add(1)
	}
}

//export plain_poll
func plain_poll() C.int { return C.int(nodes.Load()) }

func main() {}
