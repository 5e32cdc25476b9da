package webdriver_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// serve returns a client of handler, at an address with credentials, a path and a query.
func serve(t *testing.T, handler http.HandlerFunc) *webdriver.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := webdriver.New(strings.Replace(server.URL, "//", "//ada:s%2Fcret@", 1)+"/wd/hub/?key=t0ken", webdriver.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestSessionRequests(t *testing.T) {
	var requests []string
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if user, key, _ := r.BasicAuth(); user != "ada" || key != "s/cret" {
			t.Errorf("credentials %s, %s", user, key)
		}
		body, _ := io.ReadAll(r.Body)
		requests = append(requests, fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body))
		io.WriteString(w, `{"value":{"sessionId":"a/b","capabilities":{"appium:udid":"U"}}}`)
	})
	ctx := t.Context()
	session, err := client.NewSession(ctx, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(session.Get(ctx, "/source?format=xml", nil), session.Post(ctx, "/back", nil, nil),
		session.Execute(ctx, "mobile: lock", nil, nil), session.Close(ctx)); err != nil {
		t.Fatal(err)
	}
	want := []string{
		`POST /wd/hub/session?key=t0ken {"capabilities":{"alwaysMatch":{}}}`,
		`GET /wd/hub/session/a%2Fb/source?format=xml&key=t0ken `,
		`POST /wd/hub/session/a%2Fb/back?key=t0ken {}`,
		`POST /wd/hub/session/a%2Fb/execute/sync?key=t0ken {"args":[],"script":"mobile: lock"}`,
		`DELETE /wd/hub/session/a%2Fb?key=t0ken `,
	}
	if diff := cmp.Diff(want, requests); diff != "" {
		t.Error(diff)
	}
	if udid := session.Capability("udid"); udid != "U" {
		t.Errorf("udid = %q", udid)
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		code       webdriver.Code
	}{
		{404, `{"value":{"error":"no such element","message":"gone"}}`, "gone", webdriver.NoSuchElement},
		{404, `{"value":{"error":"invalid session id"}}`, "invalid session id", webdriver.InvalidSession},
		{502, `<html>`, "HTTP 502 Bad Gateway", ""},
		{307, ``, "HTTP 307 Temporary Redirect", ""},
		{401, `{"value":{"error":"unknown error","message":"bad key s/cret, s%2Fcret, t0ken"}}`, "bad key ***, ***, ***", webdriver.UnknownError},
		{500, `{"value":{"error":"unknown error","message":"the adapter failed for ada"}}`, "the adapter failed for ***", webdriver.UnknownError},
	} {
		err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			io.WriteString(w, c.body)
		}).Post(t.Context(), "/x", nil, nil)
		if !webdriver.Reported(err) || !webdriver.Is(err, c.code) || err.Error() != c.want {
			t.Errorf("%d %s: got %#v", c.status, c.body, err)
		}
	}
}

func TestUnusableReplies(t *testing.T) {
	for body, want := range map[string]string{
		`<html>`:          "not understood",
		`{"value":[1,2]}`: "not understood",
		`{"value":"` + strings.Repeat("x", device.MaxCaptureBytes): "over the limit of 32 MiB",
	} {
		var text string
		err := serve(t, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) }).Get(t.Context(), "/source", &text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v", body, err)
		}
	}
}

func TestRequestIsSentOnceWhenItsReplyIsLost(t *testing.T) {
	var taps atomic.Int32
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			taps.Add(1)
			panic(http.ErrAbortHandler)
		}
		io.WriteString(w, `{"value":null}`)
	})
	if err := client.Get(t.Context(), "/status", nil); err != nil { // a used connection is what invites a retry
		t.Fatal(err)
	}
	err := client.Post(t.Context(), "/actions", nil, nil)
	if !errors.As(err, new(*webdriver.NoReplyError)) || taps.Load() != 1 {
		t.Errorf("%d taps, %v", taps.Load(), err)
	}
	if text := err.Error() + client.Address(); strings.Contains(text, "cret") || strings.Contains(text, "t0ken") {
		t.Errorf("a credential shows in %q", text)
	}
}

func TestSilentServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := webdriver.New("http://phone", webdriver.Options{Dial: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go io.Copy(io.Discard, far)
			return near, nil
		}})
		if err := client.Get(t.Context(), "/source", nil); err == nil || err.Error() != "no reply to GET /source within 1m0s" {
			t.Errorf("got %v", err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if err := client.Get(ctx, "/source", nil); err != context.Canceled {
			t.Errorf("when interrupted, got %v", err)
		}
	})
}

func TestBadAddressIsNotQuoted(t *testing.T) {
	for _, address := range []string{"", "localhost:4723", "ftp://host", "https://ada:se/cret@host", "https://ada:12#secret@host"} {
		if _, err := webdriver.New(address, webdriver.Options{}); err == nil || strings.Contains(err.Error(), "cret") {
			t.Errorf("%q: %v", address, err)
		}
	}
}
