package debugger

import (
	"encoding/json"
	"strings"

	"github.com/google/go-dap"
	"go.lsp.dev/uri"
)

// dialect is how a client names places. Inside the debugger lines and columns count from 1,
// and files are named by path.
type dialect struct {
	lineShift, columnShift int
	uris                   bool
}

// applyDefaults reads the request again, since go-dap cannot tell false from absent, which means true.
func applyDefaults(r *dap.InitializeRequest, text []byte) {
	r.Arguments.LinesStartAt1, r.Arguments.ColumnsStartAt1 = true, true
	_ = json.Unmarshal(text, r) // it has been read once
}

func dialectOf(a dap.InitializeRequestArguments) dialect {
	shift := map[bool]int{false: -1}
	return dialect{shift[a.LinesStartAt1], shift[a.ColumnsStartAt1], a.PathFormat == "uri"}
}

// hear rewrites the places in a request.
func (d dialect) hear(request dap.RequestMessage) {
	switch r := request.(type) {
	case *dap.SetBreakpointsRequest:
		r.Arguments.Source.Path = pathOf(r.Arguments.Source.Path)
		for i := range r.Arguments.Breakpoints {
			r.Arguments.Breakpoints[i].Line -= d.lineShift
		}
	case *dap.GotoTargetsRequest:
		r.Arguments.Source.Path = pathOf(r.Arguments.Source.Path)
		r.Arguments.Line -= d.lineShift
	}
}

// say rewrites the places in an answer.
func (d dialect) say(body any) any {
	switch b := body.(type) {
	case dap.SetBreakpointsResponseBody:
		for i := range b.Breakpoints {
			b.Breakpoints[i].Line += d.lineShift
		}
	case dap.GotoTargetsResponseBody:
		for i := range b.Targets {
			b.Targets[i].Line += d.lineShift
		}
	case dap.StackTraceResponseBody:
		for i := range b.StackFrames {
			frame := &b.StackFrames[i]
			frame.Line, frame.Column = frame.Line+d.lineShift, frame.Column+d.columnShift
			if d.uris {
				frame.Source.Path = string(uri.File(frame.Source.Path))
			}
		}
	}
	return body
}

// pathOf takes a path or a file's URI.
func pathOf(name string) string {
	if parsed, err := uri.Parse(name); err == nil && strings.HasPrefix(name, "file:") {
		return parsed.FsPath()
	}
	return name
}
