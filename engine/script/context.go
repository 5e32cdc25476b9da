// Package script runs a flow's JavaScript: script files and `${...}` expressions.
// Scripts are the user's own code. The limits here catch mistakes; they are no sandbox.
package script

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/dop251/goja"

	"maestro-tools/analysis/source"
)

// DefaultTimeout leaves room for a script that polls a mailbox for a quarter of an hour.
const DefaultTimeout = 30 * time.Minute

// Options configure a Context.
type Options struct {
	Platform string
	// Timeout limits each script or expression, its HTTP calls included. Zero means DefaultTimeout.
	Timeout time.Duration
	// Log receives what `console` prints, during Run or Eval.
	Log func(message string)
}

// Context is the JavaScript state of one flow. One goroutine uses it at a time.
type Context struct {
	options    Options
	heapLimit  uint64
	copiedText *string
	machine    *machine // nil until some code runs
	stuck      error    // why the machine had to be left running
}

// New costs nothing until some code runs.
func New(options Options) *Context {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	return &Context{options: options, heapLimit: maxHeapGrowth}
}

// SetCopiedText sets `maestro.copiedText`.
func (c *Context) SetCopiedText(text string) {
	c.copiedText = &text
	if c.machine != nil && c.stuck == nil {
		c.machine.setCopiedText(text)
	}
}

// Run runs a script in a scope of its own, with variables as its globals. The
// error is an *Error, or that of ctx.
func (c *Context) Run(ctx context.Context, file *source.File, variables map[string]string) error {
	_, err := guarded(ctx, c, c.options.Timeout, func(m *machine) (goja.Value, error) {
		program, err := m.compile(file)
		if err != nil {
			return nil, err
		}
		m.enter(variables, filepath.Dir(file.Path))
		if _, err := m.vm.RunProgram(program); err != nil {
			return nil, err
		}
		return nil, m.unhandled()
	})
	return err
}

// Eval gives the value of the content of a `${...}` as text. The error is an *Error, or that of ctx.
func (c *Context) Eval(ctx context.Context, code string, variables map[string]string) (string, error) {
	return guarded(ctx, c, c.options.Timeout, func(m *machine) (string, error) {
		m.enter(variables, "")
		value, err := m.eval(goja.Undefined(), m.vm.ToValue(mendExpression(code)))
		if err != nil {
			return "", err
		}
		return value.String(), m.unhandled()
	})
}

// readTimeout limits the reading of a value, which may run a script's getter or toString.
const readTimeout = 5 * time.Second

// Lookup reads a path from `output` or `maestro`, such as {"output", "list", "0"},
// as text. It returns false for a path that leads nowhere or to `undefined`.
func (c *Context) Lookup(path []string) (string, bool) {
	if len(path) == 0 || path[0] != "output" && path[0] != "maestro" {
		return "", false
	}
	if c.machine == nil && len(path) == 2 && path[0] == "maestro" {
		switch {
		case path[1] == "platform":
			return c.options.Platform, true
		case path[1] == "copiedText" && c.copiedText != nil:
			return *c.copiedText, true
		}
		return "", false
	}
	text, _ := guarded(context.Background(), c, readTimeout, func(m *machine) (*string, error) {
		var value goja.Value = m.global
		for _, name := range path {
			value = m.member(value, name)
			if value == nil || goja.IsUndefined(value) {
				return nil, nil
			}
		}
		return new(value.String()), nil
	})
	if text == nil {
		return "", false
	}
	return *text, true
}
