package main

import (
	"fmt"
	"net"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/host/gofs"
)

func init() { register(newServeCommand) }

// defaultRoomsAddress is where serve listens and join calls. 9P's own port,
// 564, is for root only.
const defaultRoomsAddress = "tcp:127.0.0.1:5640"

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve game rooms as files, over 9P",
		Long: `Serve game rooms as files, over 9P2000, until interrupted.

A directory made in the root is a room, with the files B and W. A write is a
move, a read waits for the next one, and the two files take turns. gke join
takes a seat. Rooms end with the server, unless --dir keeps them.

9P takes a user's name on trust: whoever can connect can play as anyone. To
reach the server from another machine, prefer an ssh tunnel to --allow-remote.`,
		Example: `  gke serve
  gke serve --dir rooms
  gke serve --listen unix:rooms.sock
  ssh -N -L 5640:127.0.0.1:5640 HOST   # on the other machine`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var server gofs.Server
	flags := cmd.Flags()
	listen := flags.String("listen", defaultRoomsAddress, "where to listen: unix:PATH or tcp:HOST:PORT")
	allowRemote := flags.Bool("allow-remote", false, "allow an address that other machines can reach")
	flags.StringVar(&server.Dir, "dir", "", "keep the rooms in this `folder`, so that they outlast the server")
	flags.IntVar(&server.MaxRooms, "max-rooms", gofs.DefaultMaxRooms, "most rooms at once")
	flags.IntVar(&server.MaxConnections, "max-connections", gofs.DefaultMaxConnections, "most connections at once")
	flags.IntVar(&server.MaxGame, "max-game", gofs.DefaultMaxGame, "most bytes of moves in a room")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if min(server.MaxRooms, server.MaxConnections, server.MaxGame) < 1 {
			return usageErrorf("--max-rooms, --max-connections and --max-game must be at least 1")
		}
		address, err := listenAddress(*listen, *allowRemote)
		if err != nil {
			return err
		}
		listener, err := address.Listen()
		if err != nil {
			return err
		}
		if !address.IsLocal() {
			cmd.PrintErrln("gke: warning: whoever reaches this address can act as any user")
		}
		return server.Serve(cmd.Context(), announcer{listener, sync.OnceFunc(func() {
			fmt.Fprintf(cmd.OutOrStdout(), "Serving rooms at %s:%v\n", listener.Addr().Network(), listener.Addr())
		})})
	}
	return cmd
}

// An announcer speaks once the server has read its rooms and wants a client.
type announcer struct {
	net.Listener
	announce func()
}

func (a announcer) Accept() (net.Conn, error) {
	a.announce()
	return a.Listener.Accept()
}

func listenAddress(text string, allowRemote bool) (gofs.Address, error) {
	address, err := gofs.ParseAddress(text)
	switch {
	case err != nil:
		return address, usageErrorf("--listen: %w", err)
	case !address.IsLocal() && !allowRemote:
		return address, usageErrorf("%v is not loopback, and 9P takes a user's name on trust: use an ssh tunnel, or --allow-remote", address)
	}
	return address, nil
}
