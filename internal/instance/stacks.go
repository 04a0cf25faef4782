package instance

import (
	"runtime"
	"slices"
	"strings"
)

const kit = "github.com/gkekit/gkekit/"

var (
	// machinery begins the frames that say nothing of where an engine is stuck.
	machinery = []string{"runtime.", "runtime/", "internal/", "iter.", "_cgoexp", kit + "internal/", kit + "gkeabi.", kit + "gkeabi/shim."}
	// idle begins those that the kit's own goroutines wait in.
	idle = []string{"sync.", "time.", "context.", "syscall.", "os/signal."}
)

func among(prefixes []string, frame string) bool {
	frame = strings.TrimPrefix(frame, "created by ")
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(frame, prefix) })
}

// Stacks returns where each of the engine's goroutines stands, and adds that to
// the log of every job that is under way.
func (l *Library) Stacks() string {
	stacks := l.stacks()
	l.mu.Lock()
	instances := l.instances
	l.mu.Unlock()
	for _, in := range instances {
		if in != nil && in.lifecycle.watched.Load() {
			in.lifecycle.log.stacks("the host takes the engine for hung", stacks)
		}
	}
	return stacks
}

func (l *Library) stacks() string {
	dump := make([]byte, 1<<20)
	goroutines := strings.Split(string(dump[:runtime.Stack(dump, true)]), "\n\n")[1:] // the first is this one
	if l.Hooks.Status == nil {
		goroutines = ofJobs(goroutines) // the rest are the host's
	}
	var kept []string
	for _, g := range goroutines {
		lines := strings.Split(strings.TrimSpace(g), "\n")
		shown, engines := lines[:1:1], false
		for frame := range slices.Chunk(lines[1:], 2) {
			if len(frame) == 2 && !among(machinery, frame[0]) {
				engines = engines || !among(idle, frame[0])
				place, _, _ := strings.Cut(frame[1], " +0x")
				shown = append(shown, frame[0], place)
			}
		}
		if engines {
			kept = append(kept, strings.Join(shown, "\n"))
		}
	}
	return strings.Join(kept, "\n\n")
}

// ofJobs keeps the goroutines that work on a job, and those that they started.
func ofJobs(goroutines []string) []string {
	family := map[string]bool{}
	belongs := func(g string) bool {
		id, _, _ := strings.Cut(strings.TrimPrefix(g, "goroutine "), " ")
		_, parent, _ := strings.Cut(g, " in goroutine ")
		if parent, _, _ = strings.Cut(parent, "\n"); family[parent] || strings.Contains(g, "internal/instance.(*job).") {
			family[id] = true
		}
		return family[id]
	}
	for known := -1; known < len(family); {
		known = len(family)
		for _, g := range goroutines {
			belongs(g)
		}
	}
	return slices.DeleteFunc(goroutines, func(g string) bool { return !belongs(g) })
}
