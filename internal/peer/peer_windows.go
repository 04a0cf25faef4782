package peer

import (
	"encoding/binary"
	"net/netip"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// KnowsTCP says that Of can tell who is at the other end of local TCP.
const KnowsTCP = true

var getTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

// Self returns the user of this process.
func Self() User {
	u, _ := ofToken(windows.GetCurrentProcessToken()) // no peer is the empty user
	return u
}

func credentials(socket uintptr) (User, error) {
	const getPeerPID = 0x58000100 // SIO_AF_UNIX_GETPEERPID
	var pid, size uint32
	if err := windows.WSAIoctl(windows.Handle(socket), getPeerPID, nil, 0, (*byte)(unsafe.Pointer(&pid)), 4, &size, nil, 0); err != nil {
		return "", err
	}
	return ofProcess(pid)
}

// ofTCP finds the connection from far to near in the system's table.
func ofTCP(far, near netip.AddrPort) (User, error) {
	// The offsets are those of MIB_TCPROW_OWNER_PID and MIB_TCP6ROW_OWNER_PID.
	family, rowSize, local, remote, port, state := windows.AF_INET, 24, 4, 12, 4, 0
	if far.Addr().Is6() {
		family, rowSize, local, remote, port, state = windows.AF_INET6, 56, 0, 24, 20, 48
	}
	table, err := connections(family)
	if err != nil {
		return "", err
	}
	end := func(field []byte) netip.AddrPort {
		ip, _ := netip.AddrFromSlice(field[:far.Addr().BitLen()/8])
		return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(field[port:]))
	}
	const established = 5 // the process of any other may have gone, and its id be another's
	for i := range int(binary.LittleEndian.Uint32(table)) {
		row := table[4+i*rowSize:][:rowSize]
		if end(row[local:]) == far && end(row[remote:]) == near && row[state] == established {
			return ofProcess(binary.LittleEndian.Uint32(row[rowSize-4:]))
		}
	}
	return "", errElsewhere
}

func connections(family int) ([]byte, error) {
	const withOwners = 5 // TCP_TABLE_OWNER_PID_ALL
	for size := uint32(1 << 14); ; {
		table := make([]byte, size)
		code, _, _ := getTCPTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, uintptr(family), withOwners, 0)
		if code == 0 {
			return table, nil
		} else if syscall.Errno(code) != windows.ERROR_INSUFFICIENT_BUFFER {
			return nil, syscall.Errno(code)
		}
	}
}

func ofProcess(pid uint32) (User, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return "", err
	}
	defer windows.Close(process)
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return "", err
	}
	defer token.Close()
	return ofToken(token)
}

func ofToken(token windows.Token) (User, error) {
	owner, err := token.GetTokenUser()
	if err != nil {
		return "", err
	}
	return User(owner.User.Sid.String()), nil
}
