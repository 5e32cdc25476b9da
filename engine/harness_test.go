package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/tools/txtar"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
	"maestro-tools/engine/mask"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

// trial is one run of a flow on a recording device, on a fake clock.
type trial struct {
	t      *testing.T
	dev    *fake.Device
	events []event.Event
	result Result
	took   time.Duration
	cancel context.CancelFunc
}

// setUp changes a trial before it runs. It may return another device to use.
type setUp func(*trial, *Options) device.Device

func javaScript(_ *trial, o *Options) device.Device { o.Mode = flow.JavaScriptMode; return nil }

func with(change func(*Options)) setUp {
	return func(_ *trial, o *Options) device.Device { change(o); return nil }
}

// play runs a txtar archive whose first part is the flow. Any flow without a header gets one.
func play(t *testing.T, dev *fake.Device, text string, setUps ...setUp) *trial {
	t.Helper()
	archive, ws := txtar.Parse([]byte(text)), workspace.New("")
	for _, file := range append(archive.Files, txtar.File{Name: "flow.yaml", Data: archive.Comment}) {
		content := strings.TrimPrefix(string(file.Data), "\n")
		if strings.HasPrefix(content, "- ") {
			content = "appId: app\n---\n" + content
		}
		path, _ := filepath.Abs(file.Name)
		ws.SetBuffer(path, content)
	}
	path, _ := filepath.Abs("flow.yaml")
	f, _ := ws.Flow(path)
	if fault := f.Diagnostics.FirstError(); fault != nil {
		t.Fatalf("%s: %s", fault.Span, fault.Message)
	}
	tr := &trial{t: t, dev: dev}
	options := Options{
		Library: ws, Secrets: secret.NewSet(), ArtifactDir: t.TempDir(), Observer: func(e event.Event) { tr.events = append(tr.events, e) },
		Timeouts: Timeouts{Lookup: DefaultTimeout, Optional: DefaultOptionalTimeout},
	}
	synctest.Test(t, func(*testing.T) {
		var ctx context.Context
		ctx, tr.cancel = context.WithCancel(context.Background())
		defer tr.cancel()
		var on device.Device = dev
		for _, change := range setUps {
			if other := change(tr, &options); other != nil {
				on = other
			}
		}
		emitter := event.NewEmitter(func(e event.Event) event.Event { return mask.Event(options.Secrets, e) }, options.Observer)
		defer emitter.Close()
		options.Observer = func(e event.Event) {
			emitter.Emit(e)
			emitter.Flush()
		}
		began := time.Now()
		tr.result = Run(ctx, on, f, options)
		tr.took = time.Since(began)
	})
	return tr
}

func (tr *trial) end() event.Event { return tr.events[len(tr.events)-1] }

func (tr *trial) of(kind event.Kind) []event.Event {
	return slices.DeleteFunc(slices.Clone(tr.events), func(e event.Event) bool { return e.Kind != kind })
}

func (tr *trial) passes() *trial {
	tr.t.Helper()
	if tr.result.Status != event.Passed {
		tr.t.Fatalf("the flow failed at line %d: %s", tr.end().Line, tr.end().Message)
	}
	return tr
}

// fails takes the place as "file:line".
func (tr *trial) fails(place, saying string) *trial {
	tr.t.Helper()
	end := tr.end()
	if got := fmt.Sprintf("%s:%d", end.File, end.Line); end.Status != event.Failed || got != place || !strings.Contains(end.Message, saying) {
		tr.t.Fatalf("the flow %s at %s with %q; want a failure at %s with %q", end.Status, got, end.Message, place, saying)
	}
	return tr
}

func (tr *trial) same(what string, got, want []string) *trial {
	tr.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		tr.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
	return tr
}

// calls checks every call that the device got.
func (tr *trial) calls(want ...string) *trial {
	tr.t.Helper()
	return tr.same("calls", tr.dev.Named(), want)
}

// only checks the calls with one of the names, which have spaces between.
func (tr *trial) only(names string, want ...string) *trial {
	tr.t.Helper()
	return tr.same(names, tr.dev.Named(strings.Fields(names)...), want)
}

func (tr *trial) statuses(want ...string) *trial {
	tr.t.Helper()
	var got []string
	for _, e := range tr.of(event.StepEnd) {
		got = append(got, e.Command+" "+string(e.Status))
	}
	return tr.same("steps", got, want)
}

func (tr *trial) takes(want time.Duration) *trial {
	tr.t.Helper()
	if tr.took != want {
		tr.t.Errorf("the flow took %s; want %s", tr.took, want)
	}
	return tr
}

// after shows other rows from a delay after the first call of a name on.
func after(dev *fake.Device, name string, delay time.Duration, rows ...string) *fake.Device {
	before := dev.Show
	dev.Show = func() []*device.Node {
		if i := slices.IndexFunc(dev.Calls, func(c fake.Call) bool { return c.Name == name }); i >= 0 && time.Since(dev.Calls[i].At) >= delay {
			return fake.Rows(rows...)
		}
		return before()
	}
	return dev
}

func failing(dev *fake.Device, name string, err error) *fake.Device {
	dev.On = func(c fake.Call) error { return map[string]error{name: err}[c.Name] }
	return dev
}

func browser(dev *fake.Device) *fake.Device {
	dev.Platform = device.Web
	return dev
}

func iPhone(dev *fake.Device) *fake.Device {
	dev.Platform = device.IOS
	return dev
}
