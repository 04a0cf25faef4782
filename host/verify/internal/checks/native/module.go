package native

import (
	"strings"

	"github.com/gkekit/gkekit/host/verify/internal/checks"
)

// forModule gives the checks of a library's process their meaning for a .wasm.
// Most have none, as a module cannot touch its host.
func (p *process) forModule(all []checks.Check) []checks.Check {
	if len(p.node) == 0 {
		return all
	}
	runs := map[string]func(*checks.T){
		"timing/poll": func(t *checks.T) { t.Skipf("it would time the pipe to Node") },
		"manners/quiet": func(t *checks.T) {
			t.Tour()
			if text := p.module.Usage().Printed; text != "" {
				t.Failf("expected nothing on standard output, got %.100q", text)
			}
		},
		"manners/memory": func(t *checks.T) {
			levelsOff(t, "KiB of memory", memoryTrend(), func() (int, error) { return p.module.Usage().KiB, nil })
		},
		"manners/handles": func(t *checks.T) {
			levelsOff(t, "handles", handleTrend(), func() (int, error) { return p.module.Usage().Files, nil })
		},
	}
	for i, c := range all {
		if run := runs[c.Name]; run != nil {
			all[i].Run = run
		} else if strings.HasPrefix(c.Name, "manners/") || c.Name == "file/stack-balance" {
			all[i].Run = func(t *checks.T) { t.Skipf("a WebAssembly module cannot touch its host's process") }
		}
	}
	return all
}
