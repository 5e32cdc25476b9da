package adb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const programTimeout = 30 * time.Second

// ErrNoProgram says that adb is not installed.
var ErrNoProgram = errors.New("adb is not on the PATH or in the Android SDK")

// Program finds the adb executable: on the PATH, else in the Android SDK.
func Program() (string, error) {
	home, _ := os.UserHomeDir()
	candidates := []string{"adb"}
	for _, sdk := range [][]string{
		{os.Getenv("ANDROID_HOME")},
		{os.Getenv("ANDROID_SDK_ROOT")},
		{home, "Android", "Sdk"},
		{home, "Library", "Android", "sdk"},
		{os.Getenv("LOCALAPPDATA"), "Android", "Sdk"},
	} {
		if sdk[0] != "" {
			candidates = append(candidates, filepath.Join(append(sdk, "platform-tools", "adb")...))
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", ErrNoProgram
}

// EnsureServer starts the server if it belongs on this machine and does not
// run. As with the adb program, the server stays: other tools share it.
func (c *Client) EnsureServer(ctx context.Context) error {
	_, err := c.query(ctx, "host:version")
	local := c.host == "localhost" || net.ParseIP(c.host).IsLoopback()
	if !errors.Is(err, ErrNoServer) || !local {
		return err
	}
	if _, err := runProgram(ctx, "-P", c.port, "start-server"); err != nil {
		return err
	}
	_, err = c.query(ctx, "host:version")
	return err
}

// Console sends a command to an emulator's console, which the server does not offer.
func (d *Device) Console(ctx context.Context, command ...string) error {
	output, err := runProgram(ctx, append([]string{"-P", d.client.port, "-s", d.serial, "emu"}, command...)...)
	if _, reason, refused := strings.Cut(output, "KO:"); refused {
		return &FailError{strings.TrimSpace(reason)}
	}
	return err
}

func runProgram(ctx context.Context, arguments ...string) (string, error) {
	program, err := Program()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, arguments...)
	// A server that was just started may keep the output pipes open.
	command.WaitDelay = 100 * time.Millisecond
	output, err := command.CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return string(output), fmt.Errorf("`adb %s` failed (%w): %s", strings.Join(arguments, " "), err, bytes.TrimSpace(output))
	}
	return string(output), nil
}
