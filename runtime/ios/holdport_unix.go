//go:build unix

package ios

import (
	"os"
	"syscall"
)

// holdPort binds a free TCP port on every interface and does not listen. Nobody
// can connect to it, and no other program can listen there until release.
func holdPort() (port int, release func(), err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := syscall.Socket(syscall.AF_INET6, syscall.SOCK_STREAM, 0)
	var everywhere syscall.Sockaddr = new(syscall.SockaddrInet6)
	if err == nil {
		_ = syscall.SetsockoptInt(socket, syscall.IPPROTO_IPV6, syscall.IPV6_V6ONLY, 0)
	} else { // the system has no IPv6
		socket, err = syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
		everywhere = new(syscall.SockaddrInet4)
	}
	if err != nil {
		return 0, nil, os.NewSyscallError("socket", err)
	}
	syscall.CloseOnExec(socket)
	release = func() { syscall.Close(socket) }
	if err := syscall.Bind(socket, everywhere); err != nil {
		release()
		return 0, nil, os.NewSyscallError("bind", err)
	}
	bound, err := syscall.Getsockname(socket)
	switch address := bound.(type) {
	case *syscall.SockaddrInet6:
		return address.Port, release, nil
	case *syscall.SockaddrInet4:
		return address.Port, release, nil
	}
	release()
	return 0, nil, os.NewSyscallError("getsockname", err)
}
