package gofs

import (
	"bytes"
	"errors"
	"strings"

	"9fans.net/go/plan9"
)

// Linux's client, v9fs, needs other answers than the rest. It is known by the
// extension that it asks for, or else by attaching to this tree.
const linuxTree = "linux"

func asksForLinux(version message) bool {
	return bytes.HasSuffix(version, []byte("9P2000.L")) || bytes.HasSuffix(version, []byte("9P2000.u"))
}

// linuxErrors maps the start of our errors to the exact words that v9fs knows.
// Any others reach the user as "Unknown error 526".
var linuxErrors = [][2]string{
	{"file does not exist", "No such file or directory"},
	{"file not found", "No such file or directory"},
	{"the room has been removed", "No such file or directory"},
	{"unknown specifier in attach", "No such file or directory"},
	{"file already exists", "File exists"},
	{"permission denied", "Permission denied"},
	{"the root holds only rooms", "Permission denied"},
	{"not your turn", "Device or resource busy"},
	{"the game is over", "Read-only file system"},
	{"bad ", "Invalid argument"},
	{"move too large", "Message too long"},
	{"game too large", "File too large"},
	{"too many rooms", "Disk quota exceeded"},
	{"too many connections", "Too many users"},
	{"too many ", "Too many open files"},
	{"not saved: no space", "No space left on device"},
	{"interrupted", "Interrupted system call"},
	{"", "Input/output error"},
}

func errorForLinux(reply message) message {
	call, err := plan9.UnmarshalFcall(reply)
	if err != nil {
		return reply
	}
	for _, words := range linuxErrors {
		if strings.HasPrefix(call.Ename, words[0]) {
			call.Ename = words[1]
			break
		}
	}
	reply, _ = call.Bytes() // it has just been read
	return reply
}

// statForLinux leaves permissions to the server. v9fs would check them itself,
// without knowing any owner or group.
func statForLinux(d plan9.Dir) plan9.Dir {
	d.Mode |= 0o666
	return d
}

// errNoChgrp answers what chgrp and chown send, since v9fs leaves the names out.
var errNoChgrp = errors.New("permission denied: invite by writing to " + playersFile)
