// Command handles says whether Stdio left the inherited handles open, with both
// C runtimes loaded.
package main

import (
	"fmt"
	"log"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gkekit/gkekit/internal/child"
)

func main() {
	windows.MustLoadDLL("msvcrt.dll")
	windows.MustLoadDLL("ucrtbase.dll")
	original := windows.Stdout
	_, out, err := child.Stdio()
	if err != nil {
		log.Fatal(err)
	}
	// A closed handle's number is soon given out again, so ask for its mark.
	var flags uint32
	getHandleInformation := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetHandleInformation")
	_, _, _ = getHandleInformation.Call(uintptr(original), uintptr(unsafe.Pointer(&flags)))
	fmt.Fprintln(out, "flags", flags)
}
