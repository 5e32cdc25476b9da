package script

import (
	"slices"

	"github.com/dop251/goja"
)

// rejection is a rejected promise that has no handler so far.
type rejection struct {
	promise *goja.Promise
	stack   []goja.StackFrame // where it was rejected
}

func (m *machine) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionHandle {
		// Sought from the end, since a handler nearly always follows its rejection at once.
		for i, r := range slices.Backward(m.rejections) {
			if r.promise == promise {
				m.rejections = slices.Delete(m.rejections, i, i+1)
				break
			}
		}
		return
	}
	m.rejections = append(m.rejections, rejection{promise, m.vm.CaptureCallStack(0, nil)})
}

// unhandled is the first rejection that the code left without a handler. It is a
// fault, or else a check that fails inside an async function would pass.
func (m *machine) unhandled() error {
	if len(m.rejections) == 0 {
		return nil
	}
	first := m.rejections[0]
	reason := first.promise.Result()
	// An Error that is thrown again still knows where it was made.
	at := m.innermost(m.vm.Try(func() { panic(reason) }).Stack())
	if at.File == nil {
		at = m.innermost(first.stack)
	}
	return &Error{at, "a promise was rejected and nothing handled it: " + nameCallee(m.display(reason), at)}
}
