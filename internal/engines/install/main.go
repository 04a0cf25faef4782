// Command install puts one of the kit's engines, for this machine, into a folder.
// A host runs it from the kit's root when that engine is missing:
//
//	go run ./internal/engines/install NAME DIR
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/engines"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: install NAME DIR")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := install(ctx, os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func install(ctx context.Context, name, dir string) error {
	if name == networks.FileName {
		return networks.B10.Install(ctx, dir)
	}
	b, err := engines.Build(ctx, ".", toolchain.Native(), name)
	if err != nil {
		return err
	}
	b.Out = filepath.Join(dir, toolchain.Native().Library(name))
	return b.Library(ctx)
}
