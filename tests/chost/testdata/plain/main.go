// Plain is a cgo library without the shim: what each hazard does uncured.
package main

import "C"

import "github.com/gkekit/gkekit/tests/chost/testdata/chore"

//export plain_do
func plain_do(text *C.char) { chore.Do(C.GoString(text)) }

//export gke_supports
func gke_supports(handle C.uint, feature *C.char) C.int { return 0 }

func main() {}
