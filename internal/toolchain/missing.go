package toolchain

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// A MissingTool is the error for a tool that is missing or unfit.
type MissingTool struct {
	Problem string
	Remedy  string // a command for this system, where there is one
}

func (m *MissingTool) Error() string { return m.Problem + "\nTo fix it: " + m.Remedy }

// asRoot returns a command line that works for this user.
func asRoot(commands ...string) string {
	sudo := "sudo "
	if os.Geteuid() == 0 {
		sudo = ""
	}
	return sudo + strings.Join(commands, " && "+sudo)
}

// packages names what to install on each family of systems.
type packages struct{ debian, fedora, arch string }

func (p packages) install() string {
	has := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	apt := "apt-get install --no-install-recommends " + p.debian
	switch {
	case !has("apt-get") && has("dnf"):
		return asRoot("dnf install " + p.fedora)
	case !has("apt-get") && has("pacman"):
		return asRoot("pacman -S --needed " + p.arch)
	case strings.Contains(p.debian, ":i386"):
		return asRoot("dpkg --add-architecture i386", "apt-get update", apt)
	}
	return asRoot(apt)
}

// CheckGo returns the version of the go command, or a *MissingTool.
func CheckGo(ctx context.Context) (string, error) {
	const oldest = "go1.26"
	const remedy = "install Go 1.26 or later from https://go.dev/dl and put it on PATH"
	out, err := exec.CommandContext(ctx, "go", "env", "GOVERSION").Output()
	found, _, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", &MissingTool{fmt.Sprintf("the go command does not run: %v", err), remedy}
	case version.IsValid(found) && version.Compare(found, oldest) < 0:
		return "", &MissingTool{fmt.Sprintf("%s is too old", found), remedy}
	}
	return found, nil
}

// CheckCC returns the path of t's C compiler, or a *MissingTool.
func (t Target) CheckCC() (string, error) {
	path, err := exec.LookPath(t.CC())
	if err == nil {
		return path, nil
	}
	remedy := map[Target]packages{
		Windows386:   {"gcc-mingw-w64-i686-win32", "mingw32-gcc", "mingw-w64-gcc"},
		WindowsAMD64: {"gcc-mingw-w64-x86-64-win32", "mingw64-gcc", "mingw-w64-gcc"},
		LinuxAMD64:   {"gcc libc6-dev", "gcc", "gcc"},
		LinuxARM64:   {"gcc-aarch64-linux-gnu libc6-dev-arm64-cross", "gcc-aarch64-linux-gnu", "aarch64-linux-gnu-gcc"},
	}[t].install()
	if runtime.GOOS == "windows" {
		remedy = "build on Linux, or put mingw-w64 on PATH"
	}
	return "", &MissingTool{fmt.Sprintf("%s, the C compiler for %v, is not installed", t.CC(), t), remedy}
}

// CheckCXX returns the path of t's C++ compiler, or a *MissingTool. Debian's mingw comes in
// two variants, and only the one with POSIX threads is sure to have std::thread.
func (t Target) CheckCXX() (string, error) {
	name := strings.TrimSuffix(t.CC(), "gcc") + "g++"
	path, err := exec.LookPath(name + "-posix")
	if _, noOtherVariant := exec.LookPath(name + "-win32"); err != nil && noOtherVariant != nil {
		path, err = exec.LookPath(name)
	}
	if err == nil {
		return path, nil
	}
	return "", &MissingTool{fmt.Sprintf("the C++ compiler for %v, %s with POSIX threads, is not installed", t, name), map[Target]packages{
		Windows386:   {"g++-mingw-w64-i686-posix", "mingw32-gcc-c++ mingw32-winpthreads-static", "mingw-w64-gcc"},
		WindowsAMD64: {"g++-mingw-w64-x86-64-posix", "mingw64-gcc-c++ mingw64-winpthreads-static", "mingw-w64-gcc"},
		LinuxAMD64:   {"g++", "gcc-c++ libstdc++-static", "gcc"},
		LinuxARM64:   {"g++-aarch64-linux-gnu", "gcc-c++-aarch64-linux-gnu", "aarch64-linux-gnu-gcc"},
	}[t].install()}
}

func missingWine(t Target) *MissingTool {
	if t == Windows386 {
		return &MissingTool{
			"32-bit Wine, which runs windows-386 code here, is not installed",
			packages{"wine wine64 wine32:i386", "wine", "wine"}.install(),
		}
	}
	return &MissingTool{"Wine, which runs Windows code here, is not installed", packages{"wine wine64", "wine", "wine"}.install()}
}
