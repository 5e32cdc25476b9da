package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"maestro-tools/runtime/web/internal/devtools"
)

//go:embed agent/*.js
var scripts embed.FS

// The agent has a JavaScript world to itself in every frame: it shares the
// document with the page, but neither can touch the other's globals. Only the
// hooks that count the page's timers run among the page's own scripts.
var (
	agentSource = bundle("describe.js", "clip.js", "cover.js", "select.js", "watch.js", "capture.js", "field.js", "agent.js")
	hooksSource = bundle("hooks.js")
)

const worldName = "maestro"

func bundle(names ...string) string {
	var source strings.Builder
	for _, name := range names {
		text, err := scripts.ReadFile("agent/" + name)
		if err != nil {
			panic(err)
		}
		source.Write(text)
	}
	return "(() => {'use strict';\n" + source.String() + "})()"
}

func installAgent(s *devtools.Session) {
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: "reportChange", ExecutionContextName: worldName})
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hooksSource, RunImmediately: new(true)})
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: agentSource, WorldName: worldName, RunImmediately: new(true)})
}

// world is where the agent of one document runs.
type world struct {
	session *devtools.Session
	id      string
}

func (b *browser) followWorlds(t *tab, s *devtools.Session) {
	on(b, s, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) {
		var about struct{ FrameID cdp.FrameID }
		if e.Context.Name == worldName && json.Unmarshal(e.Context.AuxData, &about) == nil {
			t.worlds[about.FrameID], b.changed = world{s, e.Context.UniqueID}, true
		}
	})
	on(b, s, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		maps.DeleteFunc(t.worlds, func(_ cdp.FrameID, w world) bool { return w.id == e.ExecutionContextUniqueID })
	})
	on(b, s, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) { t.forget(s) })
	on(b, s, runtime.BindingCalled, func(runtime.EventBindingCalled) { b.changed = true })
}

func (t *tab) forget(s *devtools.Session) {
	maps.DeleteFunc(t.worlds, func(_ cdp.FrameID, w world) bool { return w.session == s })
}

// worlds returns those of the tab's documents that can answer now.
func (b *browser) worlds(t *tab) map[cdp.FrameID]world {
	return locked(b, func() map[cdp.FrameID]world {
		present := maps.Clone(t.worlds)
		maps.DeleteFunc(present, func(_ cdp.FrameID, w world) bool { return t.navigating[w.session] })
		return present
	})
}

// mainWorld waits for the agent of the tab's own document.
func (b *browser) mainWorld(ctx context.Context, t *tab) (w world, err error) {
	var ended error
	err = b.await(ctx, func() bool {
		w, ended = t.worlds[t.mainFrame()], t.ended
		return w.session != nil || ended != nil
	})
	if ended != nil {
		return w, ended
	}
	return w, err
}

// question is a call of one of the agent's functions that is under way.
type question struct {
	reply devtools.Reply[runtime.EvaluateResult]
}

func (w world) ask(function string, arguments ...any) question {
	list, err := json.Marshal(append([]any{}, arguments...))
	if err != nil {
		panic(err)
	}
	return question{devtools.Send(w.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      fmt.Sprintf("maestro.%s(...%s)", function, list),
		UniqueContextID: w.id,
		ReturnByValue:   new(true),
		AwaitPromise:    new(true),
	})}
}

func answer[T any](ctx context.Context, q question) (value T, err error) {
	result, err := q.reply.Wait(ctx)
	if err != nil {
		return value, err
	}
	if result.ExceptionDetails != nil {
		return value, fmt.Errorf("cannot read the page: %s", describeException(result.ExceptionDetails))
	}
	err = json.Unmarshal(result.Result.Value, &value)
	return value, err
}

// gone reports whether a question failed because its document went away. The
// browser words that in many ways, and rejects a question for no other reason.
func gone(err error) bool {
	var rejected *cdproto.Error
	return errors.Is(err, devtools.ErrDetached) || errors.As(err, &rejected)
}

// read is onPage for work that changes nothing, and so can start again when
// the page navigates or closes under it.
func (b *browser) read(ctx context.Context, work func(context.Context, *tab, world) error) error {
	for deadline := time.Now().Add(b.limit); ; time.Sleep(2 * time.Millisecond) {
		err := b.onPage(ctx, func(ctx context.Context, t *tab) error {
			w, err := b.mainWorld(ctx, t)
			if err != nil {
				return err
			}
			return work(ctx, t, w)
		})
		if !gone(err) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the page kept navigating for %v: %w", b.limit, err)
		}
	}
}
