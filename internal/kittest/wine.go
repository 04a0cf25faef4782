package kittest

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"sync"
	"testing"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// wineHolder is a program that waits for the end of its input, which is the end
// of this process.
var wineHolder *exec.Cmd

// NeedsWine marks a test that runs Windows code.
func NeedsWine(t testing.TB) {
	t.Helper()
	Slow(t, "Wine")
	keepWine()
}

// keepWine keeps Wine's server up. It leaves with its last program, and one that
// starts at that very moment fails with "Connection reset by peer". Where Wine does
// not work, the test that needs it says so.
var keepWine = sync.OnceFunc(func() {
	for range 3 { // this one may meet that moment too
		if holdWine() == nil {
			return
		}
	}
})

func holdWine() error {
	prefix, err := toolchain.WindowsAMD64.CheckWine(context.Background())
	if err != nil {
		return err
	}
	wineHolder, err = toolchain.Command(context.Background(), toolchain.WindowsAMD64, prefix+"/drive_c/windows/system32/cmd.exe")
	if err != nil {
		return err
	}
	wineHolder.Dir = "/"
	if _, err := wineHolder.StdinPipe(); err != nil {
		return err
	}
	output, err := wineHolder.StdoutPipe()
	if err != nil {
		return err
	}
	if err := wineHolder.Start(); err != nil {
		return err
	}
	process, exited, prompted := wineHolder.Process, make(chan error, 1), make(chan error, 1)
	go func() {
		_, _ = process.Wait() // Wine's services may keep the pipe open
		exited <- io.ErrUnexpectedEOF
	}()
	go func() {
		_, err := bufio.NewReader(output).ReadString('>')
		prompted <- err
	}()
	select {
	case err = <-exited:
	case err = <-prompted:
	}
	return err
}
