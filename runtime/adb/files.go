package adb

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

const (
	// maxChunk is the most that one frame of the sync protocol carries.
	maxChunk = 64 << 10
	// regularFile is the mode rw-r--r-- of a regular file, in decimal as SEND wants it.
	regularFile = "33188"
)

// Push writes a file on the device, with any folders it needs.
func (d *Device) Push(ctx context.Context, content io.Reader, path string) error {
	return d.client.use(ctx, func(conn io.ReadWriter) error {
		chunk := make([]byte, maxChunk)
		// A write that fails is explained by the reply, or by the lack of one.
		sent := writeFrame(conn, "SEND", []byte(path+","+regularFile))
		for sent {
			n, err := content.Read(chunk)
			if n > 0 {
				sent = writeFrame(conn, "DATA", chunk[:n])
			}
			if err == io.EOF {
				conn.Write(frameHeader("DONE", uint32(time.Now().Unix())))
				break
			}
			if err != nil {
				return err
			}
		}
		id, _, err := readFrame(conn)
		if err == nil && id != "OKAY" {
			return notAdb([]byte(id))
		}
		return err
	}, d.transport(), "sync:")
}

// Pull copies a file from the device.
func (d *Device) Pull(ctx context.Context, path string, content io.Writer) error {
	return d.client.use(ctx, func(conn io.ReadWriter) error {
		if !writeFrame(conn, "RECV", []byte(path)) {
			return ErrCutOff
		}
		return readFile(conn, content)
	}, d.transport(), "sync:")
}

func readFile(r io.Reader, content io.Writer) error {
	for {
		id, data, err := readFrame(r)
		if err != nil || id == "DONE" {
			return err
		}
		if id != "DATA" {
			return notAdb([]byte(id))
		}
		if _, err := content.Write(data); err != nil {
			return err
		}
	}
}

func frameHeader(id string, value uint32) []byte {
	return binary.LittleEndian.AppendUint32([]byte(id), value)
}

func writeFrame(w io.Writer, id string, data []byte) bool {
	_, err := w.Write(append(frameHeader(id, uint32(len(data))), data...))
	return err == nil
}

func readFrame(r io.Reader) (id string, data []byte, err error) {
	header, err := readBytes(r, 8)
	if err != nil {
		return "", nil, err
	}
	id, length := string(header[:4]), binary.LittleEndian.Uint32(header[4:])
	if id == "DONE" || id == "OKAY" {
		return id, nil, nil
	}
	if length > maxChunk {
		return "", nil, notAdb(header)
	}
	data, err = readBytes(r, int(length))
	if err == nil && id == "FAIL" {
		err = &FailError{string(data)}
	}
	return id, data, err
}

// Install streams an APK of size bytes to the package manager, which replaces
// an installed version. Its refusal is a FailError. The device needs the feature "cmd".
func (d *Device) Install(ctx context.Context, apk io.Reader, size int64) error {
	command := commandLine([]string{"cmd", "package", "install", "-r", "-t", "-S", strconv.FormatInt(size, 10)})
	return d.client.use(ctx, func(conn io.ReadWriter) error {
		// The package manager may refuse before it has read all, and says why.
		if _, err := io.CopyN(lossy{conn}, apk, size); err != nil {
			return fmt.Errorf("cannot read the APK: %w", err)
		}
		reply, _ := io.ReadAll(io.LimitReader(conn, maxChunk))
		switch text := strings.TrimSpace(string(reply)); {
		case text == "":
			return ErrCutOff
		case !strings.HasPrefix(text, "Success"):
			return &FailError{text}
		}
		return nil
	}, d.transport(), "exec:"+command)
}

// lossy is a writer that drops what it cannot write.
type lossy struct{ w io.Writer }

func (l lossy) Write(data []byte) (int, error) {
	l.w.Write(data)
	return len(data), nil
}
