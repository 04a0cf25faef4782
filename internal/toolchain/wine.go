package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/gkekit/gkekit/internal/atomicfile"
)

// ErrCannotRun says that this machine has no way to run a target's programs.
var ErrCannotRun = errors.New("cannot run")

// ForeignLinux reports whether t is a Linux whose code this machine can neither run nor emulate.
func (t Target) ForeignLinux() bool {
	return t.OS == "linux" && t != Native() && (t != LinuxARM64 || runtime.GOOS != "linux")
}

// Command returns a command that runs a program of target t: directly, under
// qemu-user, or under Wine in the kit's own prefix, which it makes the first
// time. Pass any file name among args through t.Path.
func Command(ctx context.Context, t Target, program string, args ...string) (*exec.Cmd, error) {
	switch {
	case t == Native() || t.OS == "windows" && runtime.GOOS == "windows" && t.HasLibrary():
		return exec.CommandContext(ctx, program, args...), nil
	case t == Wasm:
		return nodeCommand(ctx, program, args)
	case t == LinuxARM64 && !t.ForeignLinux():
		const libc = "/usr/aarch64-linux-gnu" // where Debian's cross compiler keeps it
		cmd := exec.CommandContext(ctx, "qemu-aarch64", append([]string{"-L", cmp.Or(os.Getenv("QEMU_LD_PREFIX"), libc), program}, args...)...)
		if cmd.Err != nil {
			return nil, fmt.Errorf("%v code %w without qemu-user", t, ErrCannotRun)
		}
		return cmd, nil
	case !t.needsWine() || !t.HasLibrary():
		return nil, fmt.Errorf("%v code %w on %v", t, ErrCannotRun, Native())
	}
	prefix, err := t.CheckWine(ctx)
	if err != nil {
		return nil, err
	}
	return wine(ctx, t.wineLoader(), prefix, append([]string{winePath(program)}, args...)...), nil
}

// Path returns the name by which a program of target t finds a file.
func (t Target) Path(path string) string {
	if t.needsWine() {
		return winePath(path)
	} else if t.rootsDrives() {
		return "/" + filepath.ToSlash(absolute(path)) // as in a file URL
	}
	return absolute(path)
}

// rootsDrives reports whether t's programs see this machine's drives below one root.
func (t Target) rootsDrives() bool { return t == Wasm && runtime.GOOS == "windows" }

// HasDrive reports whether t has its own names for this machine's files, as under
// Wine, and path is an absolute one of those.
func (t Target) HasDrive(path string) bool {
	rest, rooted := strings.CutPrefix(path, "/")
	return t.needsWine() && drive.MatchString(path) || t.rootsDrives() && rooted && drive.MatchString(rest)
}

var drive = regexp.MustCompile(`^[A-Za-z]:[\\/]`)

// HostPath is the inverse of Path, but leaves a relative path relative. Only
// drive Z has a name here.
func (t Target) HostPath(path string) string {
	switch {
	case t.rootsDrives() && t.HasDrive(path):
		return filepath.FromSlash(path[1:])
	case !t.needsWine():
		return path
	case !t.HasDrive(path):
		return strings.ReplaceAll(path, `\`, "/")
	case strings.EqualFold(path[:1], "z"):
		return strings.ReplaceAll(path[2:], `\`, "/")
	}
	return path
}

// winePath returns the name that a Linux file has under Wine.
func winePath(path string) string { return "Z:" + strings.ReplaceAll(absolute(path), "/", `\`) }

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// wineLoader avoids Debian's wine for 64-bit programs: it is a 32-bit one, and
// would run them as a second process, which signals and exit statuses miss.
func (t Target) wineLoader() string {
	if t == WindowsAMD64 {
		if path, err := exec.LookPath("wine64"); err == nil {
			return path
		}
		const debians = "/usr/lib/wine/wine64"
		if wine, _ := exec.LookPath("wine"); (wine == "/usr/bin/wine" || wine == "/bin/wine") && exists(debians) {
			return debians
		}
	}
	return "wine"
}

// fixedAddresses returns the words that run a program without address
// randomization, or none where that is forbidden, as in many containers. A Wine
// with no preloader, such as Debian's, cannot start when Linux happens to put its
// heap on the page that Windows shares with every process.
var fixedAddresses = sync.OnceValue(func() []string {
	setarch, err := exec.LookPath("setarch")
	if err != nil || exec.Command(setarch, "-R", "true").Run() != nil {
		return nil
	}
	return []string{setarch, "-R"}
})

func wine(ctx context.Context, loader, prefix string, args ...string) *exec.Cmd {
	words := slices.Concat(fixedAddresses(), []string{loader}, args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Env = append(os.Environ(),
		"WINEPREFIX="+prefix, "WINEARCH=win64",
		"WINEDEBUG=-all,err+virtual", // so that it does not fail in silence for want of an address
		// No installers, menu entries, debugger or windows on the user's desktop.
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d", "DISPLAY=", "WAYLAND_DISPLAY=",
		"LC_ALL=C.UTF-8", // or Wine garbles file names that are not ASCII
	)
	return cmd
}

// CheckWine makes sure that Wine can run t's programs, and returns the prefix,
// or a *MissingTool. The user's own prefix is never touched.
func (t Target) CheckWine(ctx context.Context) (prefix string, err error) {
	if _, err := exec.LookPath("wine"); err != nil {
		return "", missingWine(t)
	}
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	prefix = filepath.Join(cache, "wine")
	if exists(t.readyFile(prefix)) {
		return prefix, nil
	}
	lock := flock.New(prefix + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if !exists(t.readyFile(prefix)) {
		if err := fillPrefix(ctx, prefix); err != nil {
			return "", err
		}
	}
	if !exists(t.readyFile(prefix)) {
		return "", missingWine(t)
	}
	return prefix, nil
}

func (t Target) systemDir(prefix string) string {
	if t == Windows386 {
		return filepath.Join(prefix, "drive_c", "windows", "syswow64")
	}
	return filepath.Join(prefix, "drive_c", "windows", "system32")
}

func (t Target) readyFile(prefix string) string {
	return filepath.Join(t.systemDir(prefix), "gkekit-ready-10")
}

// fillPrefix makes or updates the prefix, and marks each target that it serves.
func fillPrefix(ctx context.Context, prefix string) error {
	// A file, because Wine's services would hold a pipe open.
	log, err := os.Create(prefix + ".log")
	if err != nil {
		return err
	}
	defer log.Close()
	// Wine 8.0 would pose as Windows 7, where engines do not load.
	for _, step := range [][]string{{"wineboot", "--update"}, {"winecfg", "-v", "win10"}} {
		cmd := wine(ctx, "wine", prefix, step...)
		cmd.Stdout, cmd.Stderr = log, log
		if err := cmd.Run(); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return &MissingTool{
				fmt.Sprintf("Wine could not set up its prefix (%v); see %s", err, log.Name()),
				fmt.Sprintf("rm -r %q && gke doctor", prefix),
			}
		}
	}
	for _, t := range []Target{Windows386, WindowsAMD64} {
		if !exists(filepath.Join(t.systemDir(prefix), "kernel32.dll")) {
			continue
		}
		if dll := filepath.Join(t.systemDir(prefix), prngName); !exists(dll) {
			if err := atomicfile.Write(dll, prngDLL(t)); err != nil {
				return err
			}
		}
		if err := atomicfile.Write(t.readyFile(prefix), nil); err != nil {
			return err
		}
	}
	return nil
}
