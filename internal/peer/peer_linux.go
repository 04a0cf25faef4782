package peer

import (
	"encoding/binary"
	"fmt"
	"math"
	"net/netip"

	"golang.org/x/sys/unix"
)

// KnowsTCP says that Of can tell who is at the other end of local TCP.
const KnowsTCP = true

func credentials(socket uintptr) (User, error) {
	c, err := unix.GetsockoptUcred(int(socket), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return "", err
	}
	return User(fmt.Sprint(c.Uid)), nil
}

// These are the structs of sock_diag(7), each after its netlink header.
type (
	socketID struct {
		SourcePort, DestinationPort [2]byte
		Source, Destination         [16]byte
		Interface                   uint32
		Cookie                      uint64
	}
	diagRequest struct {
		Header           unix.NlMsghdr
		Family, Protocol uint8
		_                uint16
		States           uint32
		ID               socketID
	}
	diagReply struct {
		Header     unix.NlMsghdr
		_          uint32
		ID         socketID
		_          [3]uint32
		UID, Inode uint32
	}
)

// ofTCP asks the kernel for the one socket that leads from far to near.
func ofTCP(far, near netip.AddrPort) (User, error) {
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: math.MaxUint32, ID: socketID{Cookie: math.MaxUint64}}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	if far.Addr().Is4() {
		request.Family = unix.AF_INET
	}
	binary.BigEndian.PutUint16(request.ID.SourcePort[:], far.Port())
	binary.BigEndian.PutUint16(request.ID.DestinationPort[:], near.Port())
	copy(request.ID.Source[:], far.Addr().AsSlice())
	copy(request.ID.Destination[:], near.Addr().AsSlice())

	reply, err := ask(request)
	if err != nil {
		return "", fmt.Errorf("the kernel does not tell who has a socket: %w", err)
	}
	// A socket that its program has closed has no inode, and may pass for root's.
	// With no such socket, the kernel answers with one that listens on the port.
	if reply.Header.Type != unix.SOCK_DIAG_BY_FAMILY || reply.Inode == 0 || reply.ID.DestinationPort != request.ID.DestinationPort {
		return "", errElsewhere
	}
	return User(fmt.Sprint(reply.UID)), nil
}

func ask(request diagRequest) (reply diagReply, err error) {
	kernel, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return reply, err
	}
	defer unix.Close(kernel)
	message, _ := binary.Append(nil, binary.NativeEndian, request) // its size is fixed
	if err := unix.Sendto(kernel, message, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return reply, err
	}
	answer := make([]byte, 1024)
	if _, _, err := unix.Recvfrom(kernel, answer, unix.MSG_DONTWAIT); err != nil { // it answered as it was asked
		return reply, err
	}
	_, err = binary.Decode(answer, binary.NativeEndian, &reply)
	return reply, err
}
