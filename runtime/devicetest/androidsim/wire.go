package androidsim

import (
	"encoding/binary"
	"io"
	"net"
	"strings"
	"sync"
)

const (
	wireVersion = 0x01000001
	maxPayload  = 256 << 10
)

// header starts each message between the adb server and adbd.
type header struct {
	Command                        [4]byte
	Arg0, Arg1, Length, Sum, Magic uint32
}

// cable is one connection of the server to the phone.
type cable struct {
	conn    net.Conn
	writing sync.Mutex
}

// stream is one open service.
type stream struct {
	incoming chan []byte
	acked    chan struct{}
}

func (p *Phone) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		p.tasks.Go(func() {
			<-p.unplugged
			conn.Close()
		})
		p.tasks.Go(func() { p.serveCable(&cable{conn: conn}) })
	}
}

func (c *cable) send(command string, arg0, arg1 uint32, payload []byte) {
	h := header{Command: [4]byte([]byte(command)), Arg0: arg0, Arg1: arg1, Length: uint32(len(payload))}
	h.Magic = ^binary.LittleEndian.Uint32(h.Command[:])
	for _, b := range payload {
		h.Sum += uint32(b)
	}
	message, _ := binary.Append(nil, binary.LittleEndian, h)
	c.writing.Lock()
	defer c.writing.Unlock()
	c.conn.Write(append(message, payload...))
}

func (c *cable) receive() (h header, payload []byte, err error) {
	err = binary.Read(c.conn, binary.LittleEndian, &h)
	if err == nil {
		payload = make([]byte, h.Length)
		_, err = io.ReadFull(c.conn, payload)
	}
	return h, payload, err
}

// serveCable is adbd's read loop. A stream has the same id at both ends.
func (p *Phone) serveCable(c *cable) {
	streams := map[uint32]*stream{}
	drop := func(id uint32) {
		close(streams[id].incoming)
		close(streams[id].acked)
		delete(streams, id)
	}
	defer func() {
		for id := range streams {
			drop(id)
		}
	}()
	for {
		h, payload, err := c.receive()
		if err != nil || p.isUnplugged() {
			return
		}
		switch command, s := string(h.Command[:]), streams[h.Arg1]; {
		case p.options.Unauthorized:
			// A second token makes the server offer its key, which nobody accepts.
			if command == "CNXN" || h.Arg0 == 2 {
				c.send("AUTH", 1, 0, make([]byte, 20))
			}
		case command == "CNXN":
			c.send("CNXN", wireVersion, maxPayload, []byte(p.banner()))
		case command == "OPEN":
			if serve := p.service(strings.TrimSuffix(string(payload), "\x00")); serve != nil {
				streams[h.Arg0] = p.openStream(c, h.Arg0, serve)
			} else {
				c.send("CLSE", 0, h.Arg0, nil)
			}
		case s == nil:
		case command == "WRTE":
			s.incoming <- payload
		case command == "OKAY":
			s.acked <- struct{}{}
		case command == "CLSE":
			drop(h.Arg1)
		default:
			p.reject("adb message %s", command)
		}
	}
}

func (p *Phone) banner() string {
	banner := "device::ro.product.name=sim;ro.product.model=" + Model + ";ro.product.device=sim"
	if p.options.APILevel >= 24 {
		banner += ";features=shell_v2,cmd"
	}
	return banner
}

// openStream runs a service on one end of a pipe and pumps the other, with one write in flight each way.
func (p *Phone) openStream(c *cable, id uint32, serve func(net.Conn)) *stream {
	s := &stream{incoming: make(chan []byte, 1), acked: make(chan struct{}, 1)}
	outer, inner := net.Pipe()
	c.send("OKAY", id, id, nil)
	p.tasks.Go(func() {
		defer inner.Close()
		serve(inner)
	})
	p.tasks.Go(func() {
		defer outer.Close()
		for data := range s.incoming {
			outer.Write(data)
			c.send("OKAY", id, id, nil)
		}
	})
	p.tasks.Go(func() {
		defer c.send("CLSE", id, id, nil)
		for buffer := make([]byte, 32<<10); ; <-s.acked {
			n, err := outer.Read(buffer)
			if err != nil {
				return
			}
			c.send("WRTE", id, id, buffer[:n])
		}
	})
	return s
}
