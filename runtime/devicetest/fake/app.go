package fake

import (
	"context"
	"image"
	"slices"
	"time"

	"maestro-tools/runtime/device"
)

// Reply is an app's answer to an action.
type Reply struct {
	// Delay is how long nothing shows, as during a request.
	Delay time.Duration
	// Transition is how long the old rows and the new then slide past each other.
	Transition time.Duration
	// Decoration is how long a ripple goes on after that. Only a Browser tells of it.
	Decoration time.Duration
	Rows       []string
}

// App takes its time to answer.
type App struct {
	old   []string
	reply Reply
	asked time.Time
}

// NewApp shows rows at rest.
func NewApp(rows ...string) *App { return &App{reply: Reply{Rows: rows}} }

// Answer starts a reply now.
func (a *App) Answer(reply Reply) { a.old, a.reply, a.asked = a.reply.Rows, reply, time.Now() }

// Rows are those that the app will show at rest.
func (a *App) Rows() []string { return a.reply.Rows }

// until is how long it is before the app's activity is no more than the given one.
func (a *App) until(activity device.Activity) time.Duration {
	phases := []time.Duration{a.reply.Delay, a.reply.Transition, a.reply.Decoration}
	end := a.asked
	for _, phase := range phases[:device.Loading-activity] {
		end = end.Add(phase)
	}
	return max(time.Until(end), 0)
}

// Activity is Loading during the delay and Busy during the transition.
func (a *App) Activity() device.Activity {
	activity := device.Idle
	for a.until(activity) > 0 {
		activity++
	}
	return activity
}

// Show is for Device.Show.
func (a *App) Show() []*device.Node {
	switch a.Activity() {
	case device.Loading:
		return Rows(a.old...)
	case device.Busy:
		rows := Rows(slices.Concat(a.old, a.reply.Rows)...)
		for _, row := range rows {
			row.Bounds = row.Bounds.Add(image.Pt(1+int(a.until(device.Decorating)/(10*time.Millisecond)), 0))
		}
		return rows
	}
	return Rows(a.reply.Rows...)
}

// Browser is a device that knows exactly what its app is doing.
type Browser struct {
	*Device
	App *App
}

func (b Browser) AwaitIdle(ctx context.Context, limit time.Duration, enough device.Activity) (device.Activity, error) {
	time.Sleep(min(b.App.until(enough), limit))
	return b.App.Activity(), ctx.Err()
}

func (b Browser) AwaitChange(ctx context.Context, limit time.Duration) error {
	if activity := b.App.Activity(); activity != device.Idle {
		limit = min(limit, b.App.until(activity-1))
	}
	time.Sleep(limit)
	return ctx.Err()
}
