// The probe is an engine whose C code misbehaves as its option "do" says.
package main

/*
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void gke_guard_poll(void);
void gke_guard_fail(const char *message);

// A thousand frames of 6 KiB.
static int descend(int depth) {
	volatile char frame[6000];
	frame[0] = frame[sizeof frame - 1] = 1;
	return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

void misbehave(char *what) {
	if (!strcmp(what, "abort")) abort();
	if (!strcmp(what, "null")) *(volatile int *)8 = 1;
	if (!strcmp(what, "overflow")) descend(1 << 20);
	if (!strcmp(what, "exit")) exit(7);
	if (!strcmp(what, "_exit")) _exit(8);
	if (!strcmp(what, "_Exit")) _Exit(9);
	if (!strcmp(what, "fail")) gke_guard_fail("out of stones");
	assert(strcmp(what, "assert") != 0);
	while (!strcmp(what, "spin")) gke_guard_poll();
	strcpy(what, descend(1000) == 1000 ? "back from the deep" : "miscounted");
}
*/
import "C"

import (
	"context"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/guard"
	"github.com/gkekit/gkekit/gkeabi/shim"
)

func init() {
	shim.Register(gkeabi.Descriptor{
		Name: "Probe", Options: []gkeabi.Option{gkeabi.TextOption("do", "", "What to do")},
		New: func(gkeabi.Env) (gkeabi.Engine, error) { return engine{}, nil },
	})
}

func main() {}

type engine struct{}

func (engine) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	var text [64]byte
	copy(text[:], job.Options.Text("do"))
	if job.Options.Text("do") == "unguarded exit" {
		C.exit(5)
	}
	err := guard.Call(ctx, C.misbehave, unsafe.Pointer(&text))
	return gkeabi.Report{Explanation: C.GoString((*C.char)(unsafe.Pointer(&text)))}, err
}
