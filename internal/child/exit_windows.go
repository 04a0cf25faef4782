package child

import (
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/windows"
)

// Exit is os.Exit. In 32-bit Wine it first lets threads finish starting or ending:
// otherwise one exit in some hundreds is a segmentation fault.
func Exit(status int) {
	if runtime.GOARCH == "386" && windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		time.Sleep(50 * time.Millisecond)
	}
	os.Exit(status)
}
