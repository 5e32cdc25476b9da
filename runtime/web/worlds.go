package web

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

func (b *browser) followWorlds(t *tab, s *devtools.Session) {
	on(b, s, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) {
		var about struct{ FrameID cdp.FrameID }
		if e.Context.Name == inpage.WorldName && json.Unmarshal(e.Context.AuxData, &about) == nil {
			t.worlds[about.FrameID], b.changed = inpage.World{Session: s, ID: e.Context.UniqueID}, true
		}
	})
	on(b, s, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		maps.DeleteFunc(t.worlds, func(_ cdp.FrameID, w inpage.World) bool { return w.ID == e.ExecutionContextUniqueID })
	})
	on(b, s, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) { t.forget(s) })
	on(b, s, runtime.BindingCalled, func(runtime.EventBindingCalled) { b.changed = true })
}

func (t *tab) forget(s *devtools.Session) {
	maps.DeleteFunc(t.worlds, func(_ cdp.FrameID, w inpage.World) bool { return w.Session == s })
}

// worlds returns those of the tab's documents that can answer now.
func (b *browser) worlds(t *tab) map[cdp.FrameID]inpage.World {
	return locked(b, func() map[cdp.FrameID]inpage.World {
		present := maps.Clone(t.worlds)
		maps.DeleteFunc(present, func(_ cdp.FrameID, w inpage.World) bool { return t.navigating[w.Session] })
		return present
	})
}

// mainWorld waits for the world of the tab's own document.
func (b *browser) mainWorld(ctx context.Context, t *tab) (w inpage.World, err error) {
	var ended error
	err = b.await(ctx, func() bool {
		w, ended = t.worlds[t.mainFrame()], t.ended
		return w.Session != nil || ended != nil
	})
	if ended != nil {
		return w, ended
	}
	return w, err
}

// ask is askAll for the tab in front.
func (b *browser) ask(ctx context.Context, function string, arguments ...any) (yes bool, err error) {
	err = b.read(ctx, func(ctx context.Context, t *tab, _ inpage.World) (err error) {
		yes, err = b.askAll(ctx, t, function, arguments...)
		return err
	})
	return yes, err
}

// askAll puts a question to each of a tab's documents, and reports whether any said yes.
func (b *browser) askAll(ctx context.Context, t *tab, function string, arguments ...any) (yes bool, _ error) {
	var questions []inpage.Question
	for _, w := range b.worlds(t) {
		questions = append(questions, w.Ask(function, arguments...))
	}
	for _, q := range questions {
		answer, err := inpage.Answer[bool](ctx, q)
		if err != nil && !inpage.Gone(err) {
			return false, err
		}
		yes = yes || answer
	}
	return yes, nil
}

// read is onPage for work that changes nothing, and so can start again when
// the page navigates or closes under it.
func (b *browser) read(ctx context.Context, work func(context.Context, *tab, inpage.World) error) error {
	for deadline := time.Now().Add(b.limit); ; time.Sleep(2 * time.Millisecond) {
		err := b.onPage(ctx, func(ctx context.Context, t *tab) error {
			w, err := b.mainWorld(ctx, t)
			if err != nil {
				return err
			}
			return work(ctx, t, w)
		})
		if !inpage.Gone(err) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the page kept navigating for %v: %w", b.limit, err)
		}
	}
}
