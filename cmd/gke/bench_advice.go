package main

import (
	"fmt"

	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/catalog"
)

// b28FromNodes is what b10 searches on 19x19 while b28 gives its quickest answer,
// which is already the stronger. docs/performance.md has the matches.
const b28FromNodes = 70

// adviseNetwork says from what time a move b28 is the better network, given b10's
// nodes a second on 19x19. It says nothing of an engine with another network.
func adviseNetwork(engine host.Identity, nodesPerSecond float64) string {
	if engine.Files["network"] != catalog.B10.SHA256 || nodesPerSecond == 0 {
		return ""
	}
	return fmt.Sprintf(`On 19x19, b28 should beat this network, b10, from about %.1f s a move. On 9x9 keep b10.
b28 needs a 64-bit library and 700 MiB: gke networks get b28, then -o network=b28.
`, max(b28FromNodes/nodesPerSecond, 0.1))
}
