//go:build linux

package rooms

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"9fans.net/go/plan9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
)

func TestRoomsAreKeptByDefaultAndApartForEachAddress(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("GKE_ROOMS", "")
	begin := func(listen string, flags ...string) (s server, hasRoom bool) {
		s = listening(start(t, "", "", append([]string{kittest.GKE(t), "serve", "--listen", listen}, flags...)...))
		_, err := s.attach("alice").Create("r", plan9.OREAD, plan9.DMDIR|0o755)
		return s, err != nil
	}
	sockets := t.TempDir()
	for _, listen := range []string{"tcp:127.0.0.1:0", "unix:" + sockets + "/a", "unix:" + sockets + "/b"} {
		s, hasRoom := begin(listen)
		assert.False(t, hasRoom, listen)
		s.stop()
		listen = s.address.String()
		s, hasRoom = begin(listen)
		assert.True(t, hasRoom, listen)
		s.stop()
		s, hasRoom = begin(listen, "--memory")
		assert.False(t, hasRoom, listen)
		s.stop()
	}
	rooms, _ := filepath.Glob(os.ExpandEnv("$XDG_CONFIG_HOME/gkekit/rooms/*/*.room.jsonl"))
	require.Len(t, rooms, 3)
	for _, path := range []string{rooms[0], filepath.Dir(rooms[0])} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, path)
	}
}

// What needs no second user is tested in host/gofs and internal/peer.
func TestAnotherUserTakesOnlyTheirOwnName(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can start a program as another user")
	}
	const guest = 3999999 // who has no name but that
	dir, err := os.MkdirTemp("", "guest")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	program, err := os.ReadFile(kittest.GKE(t))
	require.NoError(t, err)
	require.NoError(t, errors.Join(os.WriteFile(dir+"/gke", program, 0o700), os.Chown(dir+"/gke", guest, guest), os.Chown(dir, guest, guest)))

	for _, listen := range []string{"tcp:127.0.0.1:0", "unix:" + dir + "/socket"} {
		s := serve(t, listen)
		_ = os.Chmod(dir+"/socket", 0o777) // if there is one
		join := func(args ...string) (string, error) {
			cmd := exec.CommandContext(t.Context(), dir+"/gke", append([]string{"join", "r", "-", "--server", s.address.String()}, args...)...)
			cmd.Dir, cmd.Env, cmd.Stdin = dir, []string{"HOME=" + dir}, strings.NewReader("resign\n")
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: guest, Gid: guest}}
			output, err := cmd.CombinedOutput()
			return string(output), err
		}
		alice := s.join(t.TempDir(), "", "r", "-", "--as", "W", "--user", "alice", "--create", "--invite", "3999999", "--size", "5")
		alice.await("Playing White")

		output, err := join("--as", "W", "--user", "alice", "--remove")
		assert.Error(t, err)
		assert.Contains(t, output, "you are 3999999, and can take no other name")
		output, err = join("--as", "B")
		require.NoError(t, err, output)
		alice.await("Result: W+R")
	}
}
