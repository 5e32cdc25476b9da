package androidsim

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
)

const maxSyncData = 64 << 10

// service returns the handler of an adb service, or nil to refuse it.
func (p *Phone) service(name string) func(net.Conn) {
	kind, rest, _ := strings.Cut(name, ":")
	switch {
	case kind == "shell,v2,raw" && p.options.APILevel >= 24:
		return func(conn net.Conn) { p.serveShell(conn, rest) }
	case kind == "exec":
		return func(conn net.Conn) { p.serveInstall(conn, rest) }
	case name == "sync:":
		return p.serveSync
	case name == "tcp:6790" && p.HelperRunning():
		return p.serveHelper
	case name != "tcp:6790":
		p.reject("adb service %q", name)
	}
	return nil
}

func (p *Phone) serveShell(conn net.Conn, line string) {
	hungUp := make(chan struct{})
	p.tasks.Go(func() {
		io.Copy(io.Discard, conn)
		close(hungUp)
	})
	out := p.sh(line)
	if out.process != nil {
		select {
		case out = <-out.process.exit:
		case <-hungUp:
			p.locked(out.process.hangUp)
			return
		}
	}
	for id, data := range []string{1: out.stdout, 2: out.stderr, 3: string([]byte{out.status})} {
		if data != "" {
			conn.Write(append(binary.LittleEndian.AppendUint32([]byte{byte(id)}, uint32(len(data))), data...))
		}
	}
}

func (p *Phone) serveInstall(conn net.Conn, line string) {
	words := p.split(line)
	command := []string{"cmd", "package", "install", "-r", "-t", "-S"}
	if len(words) != len(command)+1 || !slices.Equal(words[:len(command)], command) {
		p.reject("exec of %q", line)
		return
	}
	size, _ := strconv.Atoi(words[len(command)])
	apk := make([]byte, size)
	if _, err := io.ReadFull(conn, apk); err != nil || !p.arrive(strings.Join(words, " ")) {
		return
	}
	var verdict string
	p.locked(func() { verdict = p.install(string(apk)) })
	fmt.Fprintln(conn, verdict)
}

func (p *Phone) serveSync(conn net.Conn) {
	var path string
	var content []byte
	reply := func(id string, data []byte) {
		conn.Write(append(binary.LittleEndian.AppendUint32([]byte(id), uint32(len(data))), data...))
	}
	for {
		var frame struct {
			ID     [4]byte
			Length uint32
		}
		if binary.Read(conn, binary.LittleEndian, &frame) != nil {
			return
		}
		id := string(frame.ID[:])
		if id == "DONE" {
			frame.Length = 0 // it holds a time
		}
		if frame.Length > maxSyncData {
			p.reject("a sync frame of %d bytes", frame.Length)
			return
		}
		data := make([]byte, frame.Length)
		if _, err := io.ReadFull(conn, data); err != nil {
			return
		}
		switch id {
		case "SEND":
			path, content = strings.TrimSuffix(string(data), ",33188"), []byte{}
			p.arrive("push " + path)
		case "DATA":
			content = append(content, data...)
		case "DONE":
			if !strings.HasPrefix(path, "/sdcard/") && !strings.HasPrefix(path, "/data/local/tmp/") {
				reply("FAIL", []byte("couldn't create file: Read-only file system"))
				return
			}
			p.locked(func() { p.files[path] = content })
			reply("OKAY", nil)
		case "RECV":
			p.arrive("pull " + string(data))
			file := p.File(string(data))
			if file == nil {
				reply("FAIL", []byte("open failed: "+os.ErrNotExist.Error()))
				return
			}
			for chunk := range slices.Chunk(file, maxSyncData) {
				reply("DATA", chunk)
			}
			reply("DONE", nil)
		default:
			p.reject("sync request %q", id)
			return
		}
	}
}
