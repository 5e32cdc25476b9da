package script

import (
	"errors"
	"fmt"
	"sort"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"

	"maestro-tools/analysis/js"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
)

// Error is a fault in a script or an expression.
type Error struct {
	// Span is the place in a script file. It is zero for a fault in an expression itself.
	Span    source.Span
	Message string
}

func (e *Error) Error() string {
	if e.Span.File == nil {
		return e.Message
	}
	return e.Span.String() + ": " + e.Message
}

// A source map comment would make the parser read a file.
var noSourceMaps = parser.WithDisableSourceMaps

// opening gives a script its own scope.
const opening = "(function(){"

type compiled struct {
	file    *source.File
	wrapped *file.File
	program *goja.Program
}

func (m *machine) compile(f *source.File) (*goja.Program, error) {
	if known := m.scripts[f.Path]; known != nil && known.file.Text == f.Text {
		return known.program, nil
	}
	if problem := f.Unreadable(); problem != nil {
		return nil, &Error{problem.Span, problem.Message}
	}
	code := f.Text[f.Start():]
	// Parsed bare first, as the wrapper would let a stray `}` or `return` pass.
	if _, fault := js.Parse(code); fault != nil {
		return nil, &Error{f.Span(f.Start()+fault.Offset, f.Start()+fault.Offset), "SyntaxError: " + fault.Message}
	}
	if len(code) >= 2 && code[:2] == "#!" {
		code = "//" + code[2:]
	}
	text := opening + code + "\n})()"
	c := &compiled{file: f, wrapped: file.NewFile(f.Path, text, 1)}
	tree, err := parser.ParseFile(nil, f.Path, text, 0, noSourceMaps)
	if err == nil {
		mendLiterals(tree)
		c.program, err = goja.CompileAST(tree, strict)
	}
	if faults, ok := errors.AsType[parser.ErrorList](err); ok {
		return nil, &Error{c.span(faults[0].Offset), "SyntaxError: " + faults[0].Message}
	} else if fault, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return nil, &Error{c.span(fault.Offset), "SyntaxError: " + fault.Message}
	} else if err != nil {
		return nil, &Error{f.Span(0, 0), err.Error()}
	}
	m.scripts[f.Path] = c
	return c.program, nil
}

// place inverts the interpreter's own count of lines and byte columns.
func (c *compiled) place(p file.Position) source.Span {
	return c.span(sort.Search(len(c.wrapped.Source()), func(offset int) bool {
		at := c.wrapped.Position(offset)
		return at.Line > p.Line || at.Line == p.Line && at.Column >= p.Column
	}))
}

func (c *compiled) span(wrappedOffset int) source.Span {
	offset := min(max(wrappedOffset-len(opening), 0)+c.file.Start(), len(c.file.Text))
	return c.file.Span(offset, offset)
}

// attempt turns every way in which work can fail into an Error.
func (m *machine) attempt(work func() error) (fault *Error) {
	defer func() {
		if problem := recover(); problem != nil {
			fault = &Error{Message: fmt.Sprint("the script failed: ", problem)}
		}
	}()
	var err error
	if thrown := m.vm.Try(func() { err = work() }); thrown != nil {
		err = thrown
	}
	switch err := err.(type) {
	case nil:
		return nil
	case *Error:
		return err
	case *goja.StackOverflowError:
		return &Error{m.innermost(err.Stack()), fmt.Sprintf("RangeError: calls nest deeper than the limit of %d", maxCallDepth)}
	case *goja.InterruptedError:
		return &Error{m.innermost(err.Stack()), "the script was stopped"}
	case *goja.Exception:
		at := m.innermost(err.Stack())
		return &Error{at, nameCallee(m.display(err.Value()), at)}
	}
	return &Error{Message: err.Error()}
}

var (
	callee      = lazy.Regexp(`[\pL\d_$]+$`)
	constructed = lazy.Regexp(`^new\s+([\pL\d_$.]+)`)
)

// nameCallee rewords the call of an undefined name, of which the interpreter gives only the position.
func nameCallee(message string, at source.Span) string {
	if message != "TypeError: Value is not an object: undefined" || at.File == nil {
		return message
	}
	before, after := at.File.Text[:at.Start], at.File.Text[at.Start:]
	if found := constructed().FindStringSubmatch(after); found != nil {
		return "TypeError: " + found[1] + " is not a constructor"
	} else if name := callee().FindString(before); name != "" && strings.HasPrefix(after, "(") {
		return "TypeError: " + name + " is not a function"
	}
	return message
}

// innermost is the first frame that lies in a script file.
func (m *machine) innermost(stack []goja.StackFrame) source.Span {
	for _, frame := range stack {
		if c := m.scripts[frame.SrcName()]; c != nil {
			return c.place(frame.Position())
		}
	}
	return source.Span{}
}
