package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// A Check looks for one tool. Run says what it found, or returns an error,
// which is a *MissingTool if the remedy is known.
type Check struct {
	Name string
	Run  func(ctx context.Context) (string, error)
}

// Checks returns a check for each tool that building and verifying need.
func Checks() []Check {
	checks := []Check{{"Go", CheckGo}}
	for _, t := range Targets() {
		if t.OS == "windows" || t.OS == runtime.GOOS {
			checks = append(checks, Check{"compiler for " + t.String(), func(context.Context) (string, error) { return t.CheckCC() }})
		}
	}
	for _, t := range Targets() {
		if t.OS == "windows" || t.OS == runtime.GOOS {
			checks = append(checks, Check{"C++ for " + t.String(), t.findCXX})
		}
	}
	for _, t := range Targets() {
		if t.needsWine() {
			checks = append(checks, Check{"Wine for " + t.String(), t.tryWine})
		}
	}
	return append(checks, Check{"Node for wasm", func(context.Context) (string, error) { return optional("the target wasm")(checkNode()) }})
}

// optional turns the lack of a tool that few need into advice.
func optional(need string) func(string, error) (string, error) {
	return func(path string, err error) (string, error) {
		if missing, ok := errors.AsType[*MissingTool](err); ok {
			return "not installed; only for " + need + ", run: " + missing.Remedy, nil
		}
		return path, err
	}
}

// findCXX never fails, as most engines have no C++.
func (t Target) findCXX(context.Context) (string, error) {
	return optional("an engine in C++")(t.CheckCXX())
}

// tryWine runs a Go program, since only that shows that the prefix is sound.
func (t Target) tryWine(ctx context.Context) (string, error) {
	prefix, err := t.CheckWine(ctx)
	if err != nil {
		return "", err
	}
	runner, err := Runner(ctx, t)
	if err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd := wine(limited, t.wineLoader(), prefix, winePath(runner))
	cmd.WaitDelay = 200 * time.Millisecond // Wine's services keep the pipe open
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); exited && strings.Contains(string(output), RunnerName+" is started by") {
		return "runs Go programs, in the prefix " + prefix, nil
	}
	first, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	return "", &MissingTool{
		fmt.Sprintf("a Go program does not start in the prefix %s (%v): %s", prefix, err, first),
		fmt.Sprintf("rm -r %q && gke doctor", prefix),
	}
}
