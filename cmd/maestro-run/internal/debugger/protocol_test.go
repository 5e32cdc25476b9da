package debugger

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"maestro-tools/engine/runner"
)

func TestOddRequestsAreAnsweredAndEndNothing(t *testing.T) {
	requests, toServer := io.Pipe()
	fromServer, replies := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Serve(t.Context(), requests, replies, runner.New("", nil)) }()
	in := bufio.NewReader(fromServer)
	next := func() (m struct{ Message, Event string }) {
		text, err := dap.ReadBaseMessage(in)
		if err != nil || json.Unmarshal(text, &m) != nil {
			t.Fatal(err)
		}
		return m
	}
	for _, c := range []struct{ command, arguments, want string }{
		{"stackTrace", `{}`, "not paused"},
		{"attach", `{}`, `set ` + "`request`"},
		{"setFunctionBreakpoints", `{}`, "not supported"},
		{"nonsense", `{}`, "not supported"},
		{"scopes", `{"frameId": "one"}`, "frameId"},
		{"launch", `null`, "set `program`"},
		{"launch", `{"program": "a.yaml", "args": "--headless"}`, "`args` cannot take this string"},
		{"launch", `{"program": "a.yaml", "env": {"A": []}}`, "`env` cannot take this array"},
		{"launch", `{"program": "a.yaml", "env": {"A": 1, "B": true}}`, ""},
		{"launch", `{"program": "a.yaml"}`, "launched already"},
		{"terminate", `{}`, ""},
	} {
		_ = dap.WriteBaseMessage(toServer, fmt.Appendf(nil, `{"seq": 1, "type": "request", "command": %q, "arguments": %s}`, c.command, c.arguments))
		if got := next().Message; !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s %s: got %q; want %q", c.command, c.arguments, got, c.want)
		}
	}
	if got := next().Event; got != "terminated" {
		t.Errorf("got the event %q", got)
	}
	toServer.Close()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
