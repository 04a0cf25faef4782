// Package engines knows how the kit's own engines are built.
package engines

import (
	"context"
	"fmt"

	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
)

// Build returns the build of an engine in the checkout at root, all but its Out.
func Build(ctx context.Context, root string, target toolchain.Target, name string) (toolchain.Build, error) {
	switch name {
	case "refengine":
		return toolchain.Build{Target: target, Dir: root, Package: "./refengine/dll"}, nil
	case "neural":
		return toolchain.Build{Target: target, Dir: root, Package: "./refengine/neural/dll"}, nil
	case "gnulink":
		return gnugo.Build(ctx, target, root)
	case "gtplink":
		return toolchain.Build{Target: target, Dir: root, Package: "./gnulink/gtpengine/dll"}, nil
	}
	return toolchain.Build{}, fmt.Errorf("the kit has no engine %q", name)
}
