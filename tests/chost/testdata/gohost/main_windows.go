// Gohost uses up the low TLS slots, opens two copies of the probe, and has a job
// of one call into the other on the same thread.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"syscall"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/loader"
)

func main() {
	tlsAlloc := syscall.NewLazyDLL("kernel32.dll").NewProc("TlsAlloc")
	for slot := uintptr(0); slot < 64; {
		slot, _, _ = tlsAlloc.Call()
	}
	outer, err := host.Open(os.Args[1])
	check(err)
	inner, err := loader.Load(os.Args[2])
	check(err)

	check(outer.SetOption("chore", fmt.Sprint("call ", syscall.NewCallbackCDecl(func() uintptr {
		fmt.Println("inner:", inner.Supports(0, new(byte)).Text())
		return 0
	}))))
	size := goban.Square(9)
	result, err := outer.Run(context.Background(), gkeabi.Request{Kind: gkeabi.KindMove, Position: goban.Position{Size: size}, Threads: 1}, nil)
	check(err)
	fmt.Println("outer:", size.MoveName(result.Move))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
