// Package mcp serves coding agents over the Model Context Protocol. It is a client
// of the session, as an editor is. The tools that Maestro has too take its arguments.
package mcp

import (
	"context"
	"os"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"maestro-tools/analysis/reference"
	"maestro-tools/engine/devices"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
)

// Options are those of the command line.
type Options struct {
	Version string
	Drivers devices.Drivers
	// Devices is the choice that each call narrows with its `device_id`.
	Devices session.Devices
	Profile string
}

type server struct {
	Options
	hub    *session.Hub
	launch session.Launch
	// turn is held by the call that uses the device, and guards the fields below.
	turn chan struct{}
	// device is the one that the last call named, and opened the one that the last run had.
	device device.Info
	opened string
	// before may be read without the turn.
	before atomic.Pointer[sequel]
}

// idle is how long a device stays open with no call.
const idle = 30 * time.Minute

const instructions = `These tools write and run Maestro flows. Read cheat_sheet for the commands.
Start the app with run: a header, ---, and "- launchApp". Then inspect_screen, and run a few steps at a time with the selectors that it gives.
Save the steps as a file, check it, and run the file, which shows that it passes from the start.`

// Serve answers on the standard streams until the client leaves, and then lets the device go.
func Serve(ctx context.Context, options Options) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	s := &server{
		Options: options, launch: session.Launch{Program: program, Dir: dir, Idle: idle, Agent: true}, turn: make(chan struct{}, 1),
		hub: session.NewHub(session.Owner{Changed: func(session.Status, error) {}}),
	}
	s.before.Store(&sequel{})
	defer s.hub.Close()
	defer context.AfterFunc(ctx, s.hub.Close)()

	tools := sdk.NewServer(&sdk.Implementation{Name: "maestro-run", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions})
	reading := func(name, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
	}
	add(tools, reading("list_devices", "List the phones, simulators and the browser that flows can run on."), s.listDevices)
	add(tools, reading("inspect_screen", "List the elements in sight, each with a selector that matches it alone. Use it as it is: `- tapOn: SELECTOR`."), s.inspectScreen)
	add(tools, reading("take_screenshot", "Take a picture of the screen. For selectors, use inspect_screen."), s.takeScreenshot)
	add(tools, reading("check", "Find the mistakes in flows, with their fixes. It needs no device. Give `files` or `yaml`."), s.check)
	add(tools, reading("cheat_sheet", "Every command and selector key of a flow, with examples."), cheatSheet)
	add(tools, &sdk.Tool{Name: "run", Description: "Check and run steps or flows. Give one of `yaml`, `files` and `dir`. " +
		"`yaml` acts on the screen as it is; with no header it has the app and variables of the run before. A failure gives its line, the near misses, the screen and the trace."}, s.run)
	return tools.Run(ctx, &sdk.StdioTransport{})
}

func cheatSheet(context.Context, struct{}) (sdk.Content, error) {
	return text(reference.CheatSheet()), nil
}
