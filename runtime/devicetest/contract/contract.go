// Package contract is the one test suite that every driver passes. It is for
// tests only. It drives the app that runtime/devicetest/app describes, or that
// app's twin as a web page.
package contract

import (
	_ "embed"
	"io"
	"net/http"
	"testing"

	"maestro-tools/runtime/device"
)

// Subject is a device that has the app installed.
type Subject struct {
	Device device.Device
	// App is the app's id, or the address at which Twin is served.
	App string
}

// Run checks each clause in turn, on the app freshly cleared and launched.
func Run(t *testing.T, subject Subject) {
	for _, clause := range clauses {
		t.Run(clause.name, func(t *testing.T) {
			u := &user{Subject: subject, t: t, ctx: t.Context()}
			u.must(u.Device.ClearState(u.ctx, u.App))
			u.launch()
			clause.check(u)
		})
	}
}

//go:embed twin.html
var twin string

// Twin serves the app as a web page, at any path. It needs a viewport of 400 by 600 or more.
func Twin(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	io.WriteString(w, twin)
}
