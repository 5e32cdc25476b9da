package androidsim

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

const serverTimeout = 30 * time.Second

// Server is the real adb server, on a private port and with discovery off.
type Server struct {
	address string
	process *os.Process
	exited  chan struct{}
}

// StartServer starts a server for one test and points the environment at it,
// which a program started by the test inherits. Without adb the test is skipped.
func StartServer(t testing.TB) *Server {
	t.Helper()
	needs(t, "adb")
	needs(t, "sh")
	// Another test may take the port before adb has bound it.
	for range 3 {
		if s := startServerOn(t, FreePort(t)); s != nil {
			t.Setenv("ADB_SERVER_SOCKET", "tcp:"+s.address)
			return s
		}
	}
	t.Fatal("the adb server ends as soon as it starts")
	return nil
}

// startServerOn is nil if the server ends before it answers.
func startServerOn(t testing.TB, port string) *Server {
	t.Helper()
	home := t.TempDir()
	command := exec.Command("adb", "-L", "tcp:"+port, "server", "nodaemon")
	command.Env = append(os.Environ(), "ADB_MDNS=0", "ADB_EMU=0", "ADB_USB=0", "HOME="+home, "TMPDIR="+home, "ANDROID_SDK_HOME="+home)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	s := &Server{address: "127.0.0.1:" + port, process: command.Process, exited: make(chan struct{})}
	go func() {
		command.Wait()
		close(s.exited)
	}()
	t.Cleanup(s.Kill)
	if !s.await(t, "host:version", func(answer string) bool { return strings.HasPrefix(answer, "OKAY") }) {
		return nil
	}
	return s
}

func needs(t testing.TB, program string) {
	if runtime.GOOS == "windows" {
		t.Skip("the simulated Android device needs a shell that gets its arguments as they are")
	}
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("the simulated Android device needs %s", program)
	}
}

// FreePort returns a loopback port on which nothing listens.
func FreePort(t testing.TB) string {
	listener := listen(t)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func listen(t testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

// Kill ends the server without warning.
func (s *Server) Kill() {
	s.process.Kill()
	<-s.exited
}

// Attach connects a new phone, until the end of t.
func (s *Server) Attach(t testing.TB, options Options) *Phone {
	t.Helper()
	p, listener := newPhone(t, options), listen(t)
	p.Serial = listener.Addr().String()
	p.tasks.Go(func() { p.accept(listener) })
	t.Cleanup(func() {
		s.ask("host:disconnect:" + p.Serial)
		listener.Close()
		p.Unplug()
		p.tasks.Wait()
	})
	state := "device"
	if options.Unauthorized {
		state = "unauthorized"
	}
	// The answer waits for a handshake that an unauthorised phone never ends.
	go s.ask("host:connect:" + p.Serial)
	if !s.await(t, "host:devices", func(list string) bool { return strings.Contains(list, p.Serial+"\t"+state) }) {
		t.Fatal("the adb server has ended")
	}
	return p
}

// await is false if the server ends first.
func (s *Server) await(t testing.TB, request string, done func(answer string) bool) bool {
	t.Helper()
	for deadline := time.Now().Add(serverTimeout); !done(s.ask(request)); {
		select {
		case <-s.exited:
			return false
		case <-time.After(2 * time.Millisecond):
		}
		if time.Now().After(deadline) {
			t.Fatalf("the adb server's answer to %s is still %q", request, s.ask(request))
		}
	}
	return true
}

// ask returns the raw answer to a request, or "" if there is none.
func (s *Server) ask(request string) string {
	select {
	case <-s.exited:
		return ""
	default:
	}
	conn, err := net.Dial("tcp", s.address)
	if err != nil {
		return ""
	}
	defer conn.Close()
	conn.SetDeadline(time.Now().Add(serverTimeout))
	fmt.Fprintf(conn, "%04x%s", len(request), request)
	answer, _ := io.ReadAll(conn)
	return string(answer)
}
