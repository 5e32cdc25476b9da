package webdriver

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"
)

// Session is a client whose paths lie below /session/ID.
type Session struct {
	*Client
	ID           string
	Capabilities map[string]any // as the server returned them
}

// NewSession starts a session that must match all of capabilities, which may be nil.
func (c *Client) NewSession(ctx context.Context, capabilities map[string]any) (*Session, error) {
	if capabilities == nil {
		capabilities = map[string]any{}
	}
	var value struct {
		SessionID    string
		Capabilities map[string]any
	}
	body := map[string]any{"capabilities": map[string]any{"alwaysMatch": capabilities}}
	r, err := c.call(ctx, http.MethodPost, "/session", body, &value)
	if err != nil {
		return nil, err
	}
	id := cmp.Or(value.SessionID, r.SessionID)
	if id == "" {
		return nil, errors.New("the server started a session without an id")
	}
	scoped := *c
	scoped.prefix = "/session/" + url.PathEscape(id)
	return &Session{Client: &scoped, ID: id, Capabilities: value.Capabilities}, nil
}

// Within returns the same session with another deadline for its calls.
func (s *Session) Within(timeout time.Duration) *Session {
	return &Session{Client: s.Client.Within(timeout), ID: s.ID, Capabilities: s.Capabilities}
}

// Close ends the session.
func (s *Session) Close(ctx context.Context) error { return s.Delete(ctx, "") }

// Capability returns a returned capability that is text, with or without
// Appium's prefix, or "".
func (s *Session) Capability(name string) string {
	plain, _ := s.Capabilities[name].(string)
	prefixed, _ := s.Capabilities["appium:"+name].(string)
	return cmp.Or(plain, prefixed)
}

// Execute runs a script such as "mobile: terminateApp" with one argument, or
// with none if that is nil.
func (s *Session) Execute(ctx context.Context, script string, argument, value any) error {
	arguments := []any{}
	if argument != nil {
		arguments = append(arguments, argument)
	}
	return s.Post(ctx, "/execute/sync", map[string]any{"script": script, "args": arguments}, value)
}

// Screenshot returns a PNG.
func (s *Session) Screenshot(ctx context.Context) ([]byte, error) {
	var png []byte
	err := s.Get(ctx, "/screenshot", &png)
	return png, err
}

// Element is a reference to a live element.
type Element struct {
	ID string `json:"element-6066-11e4-a52e-4f735466cecf"`
}

// Path is the path of the element's own commands.
func (e Element) Path() string { return "/element/" + url.PathEscape(e.ID) }
