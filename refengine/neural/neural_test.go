package neural_test

import (
	"testing"

	"github.com/gkekit/gkekit/host/verify/verifytest"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/refengine/neural"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func TestConformance(t *testing.T) {
	verifytest.Run(t, neural.Descriptor(), "network="+kittest.Network(t, networks.B6))
}
