package iphone

import (
	"os"
	"path/filepath"
	"regexp"
)

// InstallSimUtils puts applesimutils on the PATH.
func (m *Mac) InstallSimUtils() {
	self, err := os.Executable()
	must(m.t, err)
	must(m.t, os.Symlink(self, filepath.Join(m.dir, "applesimutils")))
}

var simUtilsSettings = regexp.MustCompile(`^((camera|faceid|homekit|speech|userTracking)=(YES|NO|unset)(,|$))+$`)

func (m *Mac) simUtils(run *invocation) int {
	args := run.Args[1:]
	if !match(args, "--byId", "*", "--bundle", "*", "--setPermissions", "*") || !simUtilsSettings.MatchString(args[5]) {
		return run.unknown()
	}
	d := m.find(args[1], true)
	if d == nil {
		return run.unknown()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.admit("applesimutils") != NoFault {
		return run.fail(3, "Got error: TCC database not found")
	}
	d.state.Privacy = append(d.state.Privacy, args[5])
	return 0
}
