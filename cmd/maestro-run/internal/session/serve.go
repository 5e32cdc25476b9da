// Package session lets the language server use a device that this process
// holds: between the runs of a warm runner, or while the debugger is paused.
package session

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/event/live"
	"maestro-tools/runtime/device"
)

// Holder is whoever has the device. Its methods are called from many goroutines.
type Holder interface {
	Status() live.Status
	// Lend calls use with the device, unless there is none or it is running a step.
	Lend(use func(Loan) error) error
	Run(ctx context.Context, request live.RunRequest, observe event.Observer) live.RunResult
	// Stop ends what Run started, and Release lets the device go too.
	Stop()
	Release()
}

// Loan is a device at rest, and what its last flow knew.
type Loan struct {
	Device    device.Device
	Variables *engine.Variables
	Secrets   *secret.Set
}

// Listen answers for a holder until stop is called.
func Listen(holder Holder) (socket string, stop func(), err error) {
	folder, err := live.Folder()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", nil, fmt.Errorf("there is no folder for the runner's socket: %w", err)
	}
	removeStale(folder)
	socket = filepath.Join(folder, fmt.Sprint(os.Getpid()))
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return "", nil, fmt.Errorf("%w; if the path is too long, set MAESTRO_RUN_CACHE to a short one", err)
	}
	server := &http.Server{Handler: routes(holder), ReadHeaderTimeout: time.Minute}
	go server.Serve(listener)
	return socket, func() {
		// The last lines of a run may still be on their way.
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = server.Shutdown(ctx)
	}, nil
}

// removeStale clears the sockets of runners that were killed.
func removeStale(folder string) {
	sockets, _ := os.ReadDir(folder)
	for _, socket := range sockets {
		path := filepath.Join(folder, socket.Name())
		if connection, err := net.DialTimeout("unix", path, time.Second); err == nil {
			connection.Close()
		} else {
			_ = os.Remove(path)
		}
	}
}

func routes(holder Holder) http.Handler {
	mux := http.NewServeMux()
	type none struct{}
	route(mux, live.StatusRoute, func(context.Context, none) (live.Status, error) { return holder.Status(), nil })
	route(mux, live.StopRoute, func(context.Context, none) (none, error) { holder.Stop(); return none{}, nil })
	route(mux, live.ReleaseRoute, func(context.Context, none) (none, error) { holder.Release(); return none{}, nil })
	route(mux, live.ScreenRoute, lending(holder, Loan.screen))
	route(mux, live.PickRoute, lending(holder, Loan.pick))
	mux.HandleFunc("POST "+live.RunRoute, func(w http.ResponseWriter, r *http.Request) {
		request, ok := read[live.RunRequest](w, r)
		if !ok {
			return
		}
		// A client that has gone away cancels the request, and so the run.
		send := func(reply live.RunReply) {
			_ = json.NewEncoder(w).Encode(reply)
			_ = http.NewResponseController(w).Flush()
		}
		result := holder.Run(r.Context(), request, func(e event.Event) { send(live.RunReply{Event: &e}) })
		send(live.RunReply{Result: &result})
	})
	return mux
}

func route[Request, Reply any](mux *http.ServeMux, path string, answer func(context.Context, Request) (Reply, error)) {
	mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		if request, ok := read[Request](w, r); !ok {
			return
		} else if reply, err := answer(r.Context(), request); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		} else {
			_ = json.NewEncoder(w).Encode(reply)
		}
	})
}

func read[Request any](w http.ResponseWriter, r *http.Request) (request Request, ok bool) {
	err := json.NewDecoder(r.Body).Decode(&request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return request, err == nil
}

func lending[Request, Reply any](holder Holder, answer func(Loan, context.Context, Request) (Reply, error)) func(context.Context, Request) (Reply, error) {
	return func(ctx context.Context, request Request) (reply Reply, err error) {
		err = holder.Lend(func(loan Loan) (err error) {
			// Typing cancels requests all the time, and a driver should not be cut off for that.
			reply, err = answer(loan, context.WithoutCancel(ctx), request)
			return err
		})
		return reply, err
	}
}
