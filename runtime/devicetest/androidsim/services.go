package androidsim

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxSyncData = 64 << 10

var streamedInstall = regexp.MustCompile(`^cmd package install(?: -[rt])+ -S (\d+)$`)

// service returns the handler of an adb service, or nil to refuse it.
func (p *Phone) service(name string) func(net.Conn) {
	kind, rest, _ := strings.Cut(name, ":")
	switch {
	case strings.HasPrefix(kind, "shell,v2") && p.options.APILevel >= 24:
		return func(conn net.Conn) { p.serveShell(conn, rest) }
	case kind == "exec":
		return func(conn net.Conn) { p.serveInstall(conn, rest) }
	case kind == "localabstract":
		return p.devToolsService(rest)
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
	send := func(id byte, data string) {
		if data != "" {
			conn.Write(append(binary.LittleEndian.AppendUint32([]byte{id}, uint32(len(data))), data...))
		}
	}
	for out.process != nil {
		select {
		case text := <-out.process.printed:
			send(1, text)
		case out = <-out.process.exit:
		case <-hungUp:
			p.locked(out.process.hangUp)
			return
		}
	}
	send(1, out.stdout)
	send(2, out.stderr)
	send(3, string([]byte{out.status}))
}

func (p *Phone) serveInstall(conn net.Conn, line string) {
	words := p.split(line)
	command := streamedInstall.FindStringSubmatch(strings.Join(words, " "))
	if command == nil {
		p.reject("exec of %q", line)
		return
	}
	size, _ := strconv.Atoi(command[1])
	apk := make([]byte, size)
	if _, err := io.ReadFull(conn, apk); err != nil || !p.arrive(strings.Join(words, " ")) {
		return
	}
	if p.options.AsksToInstall {
		io.Copy(io.Discard, conn)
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
			path, content = string(data[:bytes.LastIndexByte(data, ',')]), []byte{} // a mode follows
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
		case "STAT": // from adb's own client: mode, size and time, or zeros
			var stat [3]uint32
			if file := p.File(string(data)); file != nil {
				stat = [3]uint32{0o100644, uint32(len(file)), now}
			}
			answer, _ := binary.Append([]byte(id), binary.LittleEndian, stat)
			conn.Write(answer)
		case "QUIT":
			return
		default:
			p.reject("sync request %q", id)
			return
		}
	}
}
