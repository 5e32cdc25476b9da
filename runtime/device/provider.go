package device

import (
	"context"
)

// Platform is the value of `maestro.platform`.
type Platform string

const (
	Android Platform = "android"
	IOS     Platform = "ios"
	Web     Platform = "web"
)

// Provider finds and opens the devices of one platform.
type Provider interface {
	// List starts no device. Where the platform's tools are absent it is empty.
	List(ctx context.Context) ([]Info, error)
	// Open makes a listed device ready for a whole suite. ctx bounds the
	// start-up only. Each Open of a browser gives an isolated one.
	Open(ctx context.Context, id string) (Device, error)
	// Doctor checks each prerequisite.
	Doctor(ctx context.Context) []Check
}

// Info describes a device.
type Info struct {
	ID       string
	Name     string
	Platform Platform
	// Problem says why a listed device cannot be opened, and what to do about it.
	Problem string

	// The rest is known once the device is open.
	Helper        string // the backend that captures and taps
	HelperVersion string // as the running helper reports it
}

// Check is the state of one prerequisite.
type Check struct {
	Name   string
	OK     bool
	Detail string // what was found, or what is wrong
	Fix    string
}
