package android

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// leastAPILevel is Android 8, the oldest that the helper runs on.
const leastAPILevel = 26

// complaint matches the line with which Android's tools report a failure,
// whatever their exit code.
var complaint = regexp.MustCompile(`(?m)^(Error\b|Failure\b|Failed\b|Exception\b|Security ?[eE]xception\b|java\.[\w.]+Exception\b|Unknown command|No shell command implementation).*`)

// commandError is a failure that a command on the device reported.
type commandError string

func (e commandError) Error() string { return string(e) }

func complained(format string, args ...any) error { return commandError(fmt.Sprintf(format, args...)) }

// shell runs commands on one device and turns their failures into the port's errors.
type shell struct {
	server *adb.Client
	adb    *adb.Device
	serial string
}

func newShell(server *adb.Client, serial string) shell {
	return shell{server, server.Device(serial), serial}
}

// read returns a command's output. A nonzero exit is a commandError.
func (s shell) read(ctx context.Context, command ...string) (string, error) {
	var result adb.Result
	name := "`" + strings.Join(command[:min(2, len(command))], " ") + "`"
	err := s.within(ctx, commandTimeout, name, func(ctx context.Context) (err error) {
		result, err = s.adb.Shell(ctx, command...)
		return err
	})
	if err == nil && result.ExitCode != 0 {
		err = complained("%s failed with status %d: %s", name, result.ExitCode, gist(result.Output()))
	}
	return result.Output(), err
}

// do runs a command for its effect. A complaint is a commandError even if it exits with 0.
func (s shell) do(ctx context.Context, command ...string) error {
	output, err := s.read(ctx, command...)
	if err == nil && complaint.MatchString(output) {
		return complained("`%s %s` failed: %s", command[0], command[1], gist(output))
	}
	return err
}

// gist is the telling line of a tool's output, which may hold a Java stack trace.
func gist(output string) string {
	if complaints := complaint.FindAllString(output, 2); len(complaints) > 0 {
		return strings.TrimSpace(complaints[len(complaints)-1])
	}
	first, _, _ := strings.Cut(output, "\n")
	return strings.TrimSpace(first)
}

// within gives an adb call a deadline and explains its failure.
func (s shell) within(ctx context.Context, limit time.Duration, what string, call func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := call(limited)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, adb.ErrUnsendable):
		return err
	}
	if lost := s.probe(ctx); lost != nil {
		return lost
	}
	if _, ok := errors.AsType[*adb.FailError](err); ok {
		return complained("%s failed: %s", what, gist(err.Error()))
	}
	if limited.Err() != nil {
		return fmt.Errorf("%s did not finish within %s", what, limit)
	}
	return fmt.Errorf("%s failed: %w", what, err)
}

// probe returns a LostError, with the reason, unless the device answers.
func (s shell) probe(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if _, err := s.adb.Shell(limited, "true"); err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if limited.Err() != nil {
		return device.Lost("lost Android device %s: it does not answer", s.serial)
	}
	entries, err := s.server.Devices(limited)
	if err != nil {
		return device.Lost("lost Android device %s: the adb server at %s has stopped", s.serial, s.server.Address())
	}
	i := slices.IndexFunc(entries, func(e adb.Entry) bool { return e.Serial == s.serial })
	if i >= 0 && entries[i].State == adb.Unauthorized {
		return device.Lost("lost Android device %s: it is %s", s.serial, describe(entries[i]).Problem)
	}
	return device.Lost("lost Android device %s: it was disconnected", s.serial)
}

// apiLevel returns the device's API level, or says why the device cannot be driven.
func (s shell) apiLevel(ctx context.Context) (int, error) {
	const tooOld = "device %s runs an Android older than 8 (API level %d), which the helper needs"
	features, err := s.adb.Features(ctx)
	if err != nil {
		return 0, fmt.Errorf("device %s: %w", s.serial, err)
	}
	// The server would pass our commands on to a device that cannot read them.
	if !slices.Contains(features, "shell_v2") || !slices.Contains(features, "cmd") {
		return 0, fmt.Errorf(tooOld, s.serial, leastAPILevel)
	}
	output, err := s.read(ctx, "getprop", "ro.build.version.sdk")
	if err != nil {
		return 0, err
	}
	level, _ := strconv.Atoi(output)
	if level < leastAPILevel {
		return 0, fmt.Errorf(tooOld, s.serial, leastAPILevel)
	}
	output, err = s.read(ctx, "getprop", "sys.boot_completed")
	if err == nil && output != "1" {
		err = fmt.Errorf("device %s is still starting; try again when it shows its home screen", s.serial)
	}
	return level, err
}

// answered reports whether a call failed on a device that works: a command complained,
// or a server replied with an error. Only the caller knows if that is the app's refusal.
func answered(err error) bool {
	_, complained := errors.AsType[commandError](err)
	return (complained || webdriver.Reported(err)) && !isLoss(err)
}

func isLoss(err error) bool {
	_, ok := errors.AsType[*device.LostError](err)
	return ok
}
