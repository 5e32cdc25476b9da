package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"

	"maestro-tools/runtime/process"
)

const folderPrefix = "maestro-web-"

// Process is a running browser with a profile of its own. Neither outlives
// this program, however that ends.
type Process struct {
	// Pipe carries the DevTools protocol. No port is opened.
	Pipe chromedp.Transport

	folder  string
	browser *process.Process
}

// Start runs the browser at path. It opens no window until it is asked for one.
func Start(path string, flags []string) (_ *Process, err error) {
	folder, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			os.RemoveAll(folder)
		}
	}()
	folder, err = filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	output, err := os.Create(filepath.Join(folder, "output"))
	if err != nil {
		return nil, err
	}
	defer output.Close()
	commands, toBrowser, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commands.Close()
	fromBrowser, answers, err := os.Pipe()
	if err != nil {
		toBrowser.Close()
		return nil, err
	}
	defer answers.Close()

	cmd := exec.Command(path, append(slices.Clip(flags), "--remote-debugging-pipe", "--no-startup-window",
		"--disable-dev-shm-usage", "--user-data-dir="+filepath.Join(folder, "profile"))...)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, NoSandbox)
	}
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, output, output
	p := &Process{Pipe: chromedp.NewPipeConn(fromBrowser, toBrowser), folder: folder}
	err = prepare(cmd, commands, answers)
	if err == nil {
		p.browser, err = process.Start(cmd, process.Options{Folder: folder})
	}
	if err != nil {
		p.Pipe.Close()
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	return p, nil
}

// Output returns what the browser has printed.
func (p *Process) Output() string {
	output, _ := os.ReadFile(filepath.Join(p.folder, "output"))
	return strings.TrimSpace(string(output))
}

// Close kills the browser, as it has nothing to save, and removes its profile.
func (p *Process) Close() error {
	defer p.Pipe.Close()
	return p.browser.Stop()
}
