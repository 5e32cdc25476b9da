package main

import (
	"fmt"
	"os"
	"strings"
)

// memory is the most that a process has held, without its children, in MiB.
type memory struct {
	resident float64
	// private leaves out the pages of the program's own files, which the system shares and can drop.
	private float64
}

// observe takes in a process's present state. Only Linux tells it.
func (m *memory) observe(pid int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	field := func(name string) (kib float64) {
		_, rest, _ := strings.Cut(string(status), name+":")
		_, _ = fmt.Sscan(rest, &kib)
		return kib
	}
	m.resident, m.private = max(m.resident, field("VmHWM")/1024), max(m.private, field("RssAnon")/1024)
}
