// Package inpage holds the scripts that run inside a web page, and reads the
// page through them. It serves a browser's tab and an Android WebView alike.
//
// The scripts have a JavaScript world to themselves in every frame: it shares
// the document with the page, but neither can touch the other's globals. Only
// hooks.js, which follows the page's timers, runs among the page's own scripts.
package inpage

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

//go:embed *.js
var scripts embed.FS

var (
	worldSource = bundle("describe.js", "clip.js", "sight.js", "select.js", "watch.js", "animation.js", "capture.js", "aim.js", "field.js", "api.js")
	hooksSource = bundle("hooks.js")
)

const (
	// WorldName is the name of the scripts' execution contexts.
	WorldName = "maestro"
	// BackgroundMark is a function in the stack of each request that the last input did not cause.
	BackgroundMark = "maestroBackground"
)

func bundle(names ...string) func() string {
	return sync.OnceValue(func() string {
		parts := []string{"(() => {'use strict';\n"}
		for _, name := range names {
			text, err := scripts.ReadFile(name)
			if err != nil {
				panic(err)
			}
			parts = append(parts, string(text))
		}
		return strings.Join(append(parts, "})()"), "")
	})
}

// Install puts the scripts into every document that a session will show. After
// a capture, each calls a binding at its first change.
func Install(s *devtools.Session) {
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: "reportChange", ExecutionContextName: WorldName})
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hooksSource(), RunImmediately: new(true)})
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: worldSource(), WorldName: WorldName, RunImmediately: new(true)})
}

// ReadOnce captures the page of a session that has nothing installed, and leaves the page's own world alone.
func ReadOnce(ctx context.Context, s *devtools.Session, css []string) (*device.Screen, error) {
	tree, err := devtools.Call(ctx, s, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	enter := func(ctx context.Context, frame cdp.FrameID) (World, error) {
		created, err := devtools.Call(ctx, s, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: WorldName})
		if err != nil {
			return World{}, err
		}
		w := World{Session: s, number: created.ExecutionContextID}
		_, err = Answer[bool](ctx, w.evaluate("(globalThis.maestro || "+worldSource()+", true)", true))
		return w, err
	}
	main, err := enter(ctx, tree.FrameTree.Frame.ID)
	if err != nil {
		return nil, err
	}
	return Read(ctx, main, enter, device.Want{CSS: css})
}

// World is where the scripts of one document run. The zero World is none.
type World struct {
	Session *devtools.Session
	// ID is the unique id of its execution context. A world that ReadOnce made has a number instead.
	ID     string
	number runtime.ExecutionContextID
}

// Question is a call of one of the functions of api.js that is under way.
type Question struct {
	reply devtools.Reply[runtime.EvaluateResult]
}

// Ask calls a function of api.js.
func (w World) Ask(function string, arguments ...any) Question {
	list, err := json.Marshal(append([]any{}, arguments...))
	if err != nil {
		panic(err)
	}
	return w.evaluate(fmt.Sprintf("maestro.%s(...%s)", function, list), true)
}

func (w World) evaluate(expression string, byValue bool) Question {
	return Question{devtools.Send(w.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: w.ID, ContextID: w.number, ReturnByValue: &byValue, AwaitPromise: new(true),
	})}
}

// Answer waits for a question's result.
func Answer[T any](ctx context.Context, q Question) (value T, err error) {
	result, err := q.reply.Wait(ctx)
	if err != nil {
		return value, err
	}
	if result.ExceptionDetails != nil {
		return value, fmt.Errorf("cannot read the page: %s", devtools.DescribeException(result.ExceptionDetails))
	}
	err = json.Unmarshal(result.Result.Value, &value)
	return value, err
}

// Gone reports whether a question failed because its document went away. The
// browser words that in many ways, and rejects a question for no other reason.
func Gone(err error) bool {
	var rejected *cdproto.Error
	return errors.Is(err, devtools.ErrDetached) || errors.As(err, &rejected)
}
