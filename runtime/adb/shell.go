package adb

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// maxOutput limits what one command may print.
const maxOutput = 32 << 20

// The packets of the shell protocol that a device sends.
const (
	packetStdout = 1
	packetStderr = 2
	packetExit   = 3
)

// Result is what a command printed and how it ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int // 128+n after signal n
}

// Output is both streams as one trimmed text: Android's tools use them at random.
func (r Result) Output() string {
	return strings.TrimSpace(strings.TrimSpace(r.Stdout) + "\n" + r.Stderr)
}

// Quote makes text one word for the device's shell, with nothing expanded.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func commandLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = Quote(word)
	}
	return strings.Join(words, " ")
}

// Shell runs a program with exactly these arguments and waits for it. If ctx
// ends first, the device hangs the program up. An exit code is not an error.
// The device needs the feature "shell_v2".
func (d *Device) Shell(ctx context.Context, command ...string) (result Result, err error) {
	err = d.client.use(ctx, func(conn io.ReadWriter) (err error) {
		result, err = readResult(bufio.NewReader(conn))
		return err
	}, d.transport(), "shell,v2,raw:"+commandLine(command))
	return result, err
}

func readResult(r io.Reader) (Result, error) {
	var stdout, stderr strings.Builder
	for total := int64(0); ; {
		header, err := readBytes(r, 5)
		if err != nil {
			return Result{}, err
		}
		length := int64(binary.LittleEndian.Uint32(header[1:]))
		total += length
		if total > maxOutput {
			return Result{}, fmt.Errorf("the command's output is over the limit of %d MiB", maxOutput>>20)
		}
		stream := &stdout
		switch {
		case header[0] == packetExit && length == 1:
			code, err := readBytes(r, 1)
			if err != nil {
				return Result{}, err
			}
			return Result{stdout.String(), stderr.String(), int(code[0])}, nil
		case header[0] == packetStderr:
			stream = &stderr
		case header[0] != packetStdout:
			return Result{}, notAdb(header)
		}
		if _, err := io.CopyN(stream, r, length); err != nil {
			return Result{}, ErrCutOff
		}
	}
}

// Process is a program that runs on while other calls are made.
type Process struct {
	hangUp context.CancelFunc
	done   chan struct{}
	result Result
	err    error
}

// Start runs a program as Shell does, until it ends or Close is called.
func (d *Device) Start(command ...string) *Process {
	ctx, cancel := context.WithCancel(context.Background())
	p := &Process{hangUp: cancel, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.result, p.err = d.Shell(ctx, command...)
	}()
	return p
}

// Done is closed when the program has ended or was cut off.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns what Shell would.
func (p *Process) Wait() (Result, error) {
	<-p.done
	return p.result, p.err
}

// Close hangs the program up, if it still runs.
func (p *Process) Close() {
	p.hangUp()
	<-p.done
}
