package kittest

import (
	"context"
	"testing"

	"github.com/gkekit/gkekit/toolchain/networks"
)

// Network returns the path of one of KataGo's networks. If it cannot be had, the
// test is skipped, or fails in CI.
func Network(t testing.TB, n networks.Network) string {
	t.Helper()
	path, err := n.Path(context.Background())
	if err != nil {
		SkipOutsideCI(t, "%v", err)
	}
	return path
}
