package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

// `make test-grid` tries a real grid. These are the parts that need none.

func TestGridCapabilities(t *testing.T) {
	theirs := map[string]any{"binary": "/opt/edge", "args": []any{"--lang=de"}}
	got := gridCapabilities(Options{Headless: true, Capabilities: map[string]any{"browserName": "MicrosoftEdge", "ms:edgeOptions": theirs}})
	options := got["ms:edgeOptions"].(map[string]any)
	flags := options["args"].([]any)
	if options["binary"] != "/opt/edge" || flags[len(flags)-1] != "--lang=de" || !slices.Contains(flags, "--headless") {
		t.Errorf("got %v", got)
	}
	if len(theirs["args"].([]any)) != 1 {
		t.Error("the user's capabilities have changed")
	}
}

func TestGridSessionWithoutDevToolsIsEnded(t *testing.T) {
	var requests []string
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests = append(requests, r.Method+" "+r.URL.Path)
		io.WriteString(w, `{"value": {"sessionId": "1", "capabilities": {"browserName": "firefox"}}}`)
	}))
	_, err := New(Options{WebDriverURL: strings.Replace(hub.URL, "//", "//ada:canary@", 1)}).Open(t.Context(), deviceID)
	hub.Close()
	if err == nil || !strings.Contains(err.Error(), "se:cdp") || strings.Contains(err.Error(), "canary") {
		t.Errorf("got %v", err)
	}
	if want := []string{"POST /session", "DELETE /session/1"}; !slices.Equal(requests, want) {
		t.Errorf("got %q", requests)
	}
}
