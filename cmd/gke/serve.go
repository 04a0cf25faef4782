package main

import (
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/host/gofs"
	"github.com/gkekit/gkekit/internal/outfile"
	"github.com/gkekit/gkekit/internal/peer"
	"github.com/gkekit/gkekit/internal/userdata"
)

func init() { register(newServeCommand) }

// defaultRoomsAddress is where serve listens and join calls. 9P's own port,
// 564, is for root only. A system that cannot tell who calls over TCP gets a
// socket file in the user's own folder.
func defaultRoomsAddress() string {
	if !peer.KnowsTCP {
		if dir, err := userdata.Dir("rooms"); err == nil {
			return "unix:" + filepath.Join(dir, "socket")
		}
	}
	return "tcp:127.0.0.1:5640"
}

// roomsDir returns the folder that keeps the rooms of an address.
func roomsDir(address net.Addr) (string, error) {
	dir, err := userdata.Dir("rooms")
	name := strings.NewReplacer(":", "-", "[", "", "]", "").Replace(address.String())
	if address.Network() == "unix" {
		name = fmt.Sprintf("%.8x", sha256.Sum256([]byte(outfile.RealPath(address.String()))))
	}
	return filepath.Join(dir, address.Network()+"-"+name), err
}

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve game rooms as files, over 9P",
		Long: `Serve game rooms as files, over 9P2000, until interrupted.

A directory made in the root is a room, with the files B and W. A write is a
move, a read waits for the next one, and the two files take turns. gke join
takes a seat. Rooms outlast the server, unless --memory is given.

You and root may take any name, and other users of this machine only their own.
To reach the server from another machine, prefer an ssh tunnel to --allow-remote.`,
		Example: `  gke serve
  gke serve --dir rooms
  gke serve --listen unix:rooms.sock
  ssh -N -L ./rooms.sock:127.0.0.1:5640 HOST   # on the other machine`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var server gofs.Server
	flags := cmd.Flags()
	listen := flags.String("listen", defaultRoomsAddress(), "where to listen: unix:PATH or tcp:HOST:PORT")
	flags.BoolVar(&server.AllowRemote, "allow-remote", false, "allow an address that other machines can reach, and any name from there")
	flags.StringVar(&server.Dir, "dir", "", "keep the rooms in this `folder` (default: one for this address, in GKE_ROOMS or your settings)")
	memory := flags.Bool("memory", false, "keep the rooms in memory only, so that they end with the server")
	cmd.MarkFlagsMutuallyExclusive("dir", "memory")
	flags.IntVar(&server.MaxRooms, "max-rooms", gofs.DefaultMaxRooms, "most rooms at once")
	flags.IntVar(&server.MaxConnections, "max-connections", gofs.DefaultMaxConnections, "most connections at once")
	flags.IntVar(&server.MaxGame, "max-game", gofs.DefaultMaxGame, "most bytes of moves in a room")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if min(server.MaxRooms, server.MaxConnections, server.MaxGame) < 1 {
			return usageErrorf("--max-rooms, --max-connections and --max-game must be at least 1")
		}
		address, err := listenAddress(*listen, server.AllowRemote)
		if err != nil {
			return err
		}
		if socket, ok := strings.CutPrefix(defaultRoomsAddress(), "unix:"); ok && *listen == defaultRoomsAddress() {
			_ = os.MkdirAll(filepath.Dir(socket), userdata.DirMode) // or else listening says why not
		}
		listener, err := address.Listen()
		if err != nil {
			return err
		}
		defer listener.Close()
		if server.Dir == "" && !*memory {
			if server.Dir, err = roomsDir(listener.Addr()); err != nil {
				return err
			}
		}
		if !address.IsLocal() {
			cmd.PrintErrln("gke: warning: whoever reaches this address can act as any user")
		}
		return server.Serve(cmd.Context(), announcer{listener, sync.OnceFunc(func() {
			fmt.Fprintf(cmd.OutOrStdout(), "Serving rooms at %s:%v\n", listener.Addr().Network(), listener.Addr())
			if server.Dir != "" {
				cmd.PrintErrln("They are kept in", server.Dir)
			}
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
