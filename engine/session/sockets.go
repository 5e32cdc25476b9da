package session

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"maestro-tools/analysis/workspace"
)

// Runners and editors each listen on a socket, in a folder that only the user can
// read. Whichever starts later calls the others, so nobody polls, and a debugger
// has the editor's text before its first step.
const (
	runnerSocket = "r"
	editorSocket = "e"
)

var socketCount atomic.Int32

// listen hands each caller to accept, until the listener is closed.
func listen(kind string, accept func(net.Conn)) (net.Listener, error) {
	folder, err := workspace.CachePath("live")
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("there is no folder for sockets: %w", err)
	}
	path := filepath.Join(folder, fmt.Sprintf("%s%d-%d", kind, os.Getpid(), socketCount.Add(1)))
	_ = os.Remove(path) // a killed process may have had our id
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, fmt.Errorf("%w; if the path is too long, set MAESTRO_RUN_CACHE to a short one", err)
	}
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			go accept(socket)
		}
	}()
	return listener, nil
}

// dialAll calls everybody of a kind, and clears the sockets of those who were killed.
func dialAll(kind string) (sockets []net.Conn) {
	folder, _ := workspace.CachePath("live")
	entries, _ := os.ReadDir(folder) // with no folder there is nobody
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), kind) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		socket, err := net.DialTimeout("unix", path, time.Second)
		if err == nil {
			sockets = append(sockets, socket)
		} else if !errors.Is(err, os.ErrDeadlineExceeded) {
			_ = os.Remove(path)
		}
	}
	return sockets
}

// Near is true if one folder is, or lies in, the other: the two belong to one project.
func Near(a, b string) bool {
	a, b = workspace.RealPath(a), workspace.RealPath(b)
	return workspace.Within(a, b) || workspace.Within(b, a)
}
