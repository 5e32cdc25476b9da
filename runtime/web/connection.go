package web

import (
	"context"
	"fmt"
	"strings"
	"sync"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"maestro-tools/runtime/web/devtools"
)

// connection is a browser program. It hands each new tab to the device that owns it.
type connection struct {
	*devtools.Conn
	product, version string
	close            func() error

	owners sync.Map // cdp.BrowserContextID → *browser
}

// connect greets a browser. Once that has worked, stop is called when the connection ends.
func connect(ctx context.Context, transport chromedp.Transport, stop func() error) (*connection, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("no answer within %v", startLimit))
	defer cancel()
	c := &connection{Conn: devtools.Connect(transport), close: sync.OnceValue(stop)}
	devtools.On(c.Browser, target.AttachedToTarget, c.attached)
	devtools.On(c.Browser, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		for _, owner := range c.owners.Range {
			owner.(*browser).detached(e)
		}
	})
	attaching := devtools.Send(c.Browser, target.SetAutoAttach, autoAttach("page"))
	about, err := devtools.Call(ctx, c.Browser, cdpbrowser.GetVersion, cdp.Empty{})
	if err == nil {
		_, err = attaching.Wait(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.product, c.version, _ = strings.Cut(about.Product, "/")
	go func() {
		<-c.Done()
		c.close()
	}()
	return c, nil
}

// autoAttach holds each new target of some kinds until it has been prepared.
func autoAttach(kinds ...string) target.SetAutoAttachParams {
	params := target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
	for _, kind := range kinds {
		params.Filter = append(params.Filter, target.Filter{{Type: kind}}...)
	}
	return params
}

func (c *connection) attached(e target.EventAttachedToTarget) {
	if owner, ok := c.owners.Load(e.TargetInfo.BrowserContextID); ok && e.TargetInfo.Subtype == "" {
		owner.(*browser).tabOpened(e)
		return
	}
	devtools.Send(c.Browser, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
}

func (c *connection) lost() bool {
	select {
	case <-c.Done():
		return true
	default:
		return false
	}
}
