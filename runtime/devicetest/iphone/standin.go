package iphone

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

const macVariable = "SIMULATED_MAC"

type request struct{ Args, Env []string }

type reply struct {
	Stdout, Stderr string
	Exit           *int
}

// A stand-in program is the test's own executable under another name, so
// there is nothing to build. It relays its run to the Mac in the test's process.
func init() {
	program, address := filepath.Base(os.Args[0]), os.Getenv(macVariable)
	if programs[program] == nil || address == "" {
		return
	}
	status, err := relay(address, append([]string{program}, os.Args[1:]...))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

func relay(address string, args []string) (int, error) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return 70, err
	}
	requests, replies := json.NewEncoder(conn), json.NewDecoder(conn)
	if err := requests.Encode(request{args, os.Environ()}); err != nil {
		return 70, err
	}
	go func() { _ = requests.Encode((<-signals).String()) }()
	for {
		var r reply
		if err := replies.Decode(&r); err != nil {
			return 70, err
		}
		fmt.Fprint(os.Stdout, r.Stdout)
		fmt.Fprint(os.Stderr, r.Stderr)
		if r.Exit != nil {
			return *r.Exit, nil
		}
	}
}
