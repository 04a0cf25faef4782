package quickstart_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEditOutsideThePackageIsRebuilt(t *testing.T) {
	u := developer(t)
	u.run("gke new mine")
	u.write("mine/dll/main.go", `package main

// #cgo CFLAGS: -I../shared
// #cgo LDFLAGS: -L../lib -lpart
// #define SOURCE "sub folder/first.c"
// #include SOURCE
// int second(void), third(void);
import "C"

import (
	"fmt"

	engine "example.com/mine"
	"github.com/gkekit/gkekit/gkeabi/shim"
)

func init() {
	engine.Descriptor.Name = fmt.Sprint("parts", C.first(), C.second(), C.third())
	shim.Register(engine.Descriptor)
}

func main() {}
`)
	u.write("mine/dll/second.c", "int second(void) { return\n#include <table.inc>\n; }")
	u.write("mine/dll/sub folder/first.c", "static int first(void) { return 1; }")
	u.write("mine/shared/table.inc", "1")
	archive := func(n int) {
		u.write("mine/lib/third.c", fmt.Sprintf("int third(void) { return %d; }", n))
		u.run("cd mine/lib; gcc -fPIC -c third.c; ar rc libpart.a third.o")
	}
	expect := func(name string) {
		t.Helper()
		u.run("gke build mine --target linux-amd64")
		assert.Contains(t, u.run("gke info mine/dist/linux-amd64/mine.so"), name)
		assert.Contains(t, u.run("echo name | mine/dist/linux-amd64/mine"), name)
	}
	archive(1)
	expect("parts1 1 1")
	u.write("mine/dll/sub folder/first.c", "static int first(void) { return 2; }")
	expect("parts2 1 1")
	expectInLibrary := func(name string) {
		t.Helper()
		assert.Contains(t, u.run("gke build mine --target linux-amd64 --no-program; gke info mine/dist/linux-amd64/mine.so"), name)
	}
	u.write("mine/shared/table.inc", "3")
	expectInLibrary("parts2 3 1")
	archive(4)
	expectInLibrary("parts2 3 4")
}
