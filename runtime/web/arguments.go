package web

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

// argumentScript is the script that sets the launch arguments in one tab.
type argumentScript struct {
	session *devtools.Session
	added   devtools.Reply[page.AddScriptToEvaluateOnNewDocumentResult]
}

// setArguments makes launch arguments globals of every later page. As in
// Maestro they are text, and add to those of the flow's earlier launches.
func (b *browser) setArguments(ctx context.Context, arguments []device.Argument) error {
	before := maps.Clone(b.arguments)
	for _, argument := range arguments {
		b.arguments[argument.Name] = fmt.Sprint(argument.Value)
	}
	if maps.Equal(before, b.arguments) {
		return nil
	}
	values, err := json.Marshal(b.arguments)
	if err != nil {
		return err
	}
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf("Object.assign(window, %s)", values)}
	return b.set(ctx, "arguments", setting{apply: func(s *devtools.Session) func(context.Context) error {
		b.scripts = append(b.scripts, argumentScript{s, devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, script)})
		return func(ctx context.Context) error { return ping(ctx, s) }
	}})
}

func (b *browser) dropArguments(ctx context.Context) error {
	// A window keeps its name from one page to the next.
	if _, named := b.arguments["name"]; named {
		for _, t := range locked(b, func() []*tab { return slices.Clone(b.tabs) }) {
			devtools.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: `window.name = ""`})
		}
	}
	clear(b.arguments)
	var scripts []argumentScript
	b.update(func() {
		scripts, b.scripts = b.scripts, nil
		delete(b.settings, "arguments")
	})
	return b.call(ctx, func(ctx context.Context) error {
		for _, script := range scripts {
			added, err := script.added.Wait(ctx)
			if err == nil {
				remove := page.RemoveScriptToEvaluateOnNewDocumentParams(added)
				err = devtools.All(ctx, devtools.Send(script.session, page.RemoveScriptToEvaluateOnNewDocument, remove))
			}
			// A tab that has closed or crashed has taken its script with it.
			if err != nil && !inpage.Gone(err) && err != errCrashed {
				return err
			}
		}
		return nil
	})
}
