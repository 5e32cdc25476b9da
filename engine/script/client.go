package script

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// These are the limits of Maestro's client, but for the size.
const (
	maxReplyBytes  = 32 << 20
	maxRedirects   = 20
	connectTimeout = 10 * time.Second
	callTimeout    = 5 * time.Minute
)

// userAgent is Maestro's, since a firewall that lets its scripts through must let ours through.
const userAgent = "okhttp/4.12.0"

// transport keeps no connection open, so a context needs no closing.
var transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext}

type request struct {
	method  string
	address *url.URL
	header  http.Header
	// spelling has each header's name as the script wrote it, since some servers mind the case.
	spelling map[string]string
	body     []byte // nil for none
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send follows redirects itself: net/http fails on one to an app's own scheme, and adds a Referer.
func (r request) send(ctx context.Context) (*reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, fmt.Errorf("the call ran past the limit of %v", callTimeout))
	defer cancel()
	previous := 0
	for range maxRedirects + 1 {
		response, err := r.sendOnce(ctx)
		if err == nil && (r.follow(response) || invitesRetry(response) && response.StatusCode != previous) {
			previous = response.StatusCode
			response.Body.Close()
			continue
		}
		var answer *reply
		if err == nil {
			answer, err = read(response)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", r.method, r.address.Host, cmp.Or(context.Cause(ctx), err))
		}
		return answer, nil
	}
	return nil, fmt.Errorf("there are more than %d redirects", maxRedirects)
}

// managedHeaders are those that net/http looks for, under these names only.
var managedHeaders = []string{"Accept-Encoding", "Connection", "Content-Length", "Expect", "Host", "Range", "Trailer", "Transfer-Encoding", "User-Agent"}

func (r *request) sendOnce(ctx context.Context) (*http.Response, error) {
	sent, err := http.NewRequestWithContext(ctx, r.method, "", bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	sent.URL, sent.Host = onWire(*r.address), r.header.Get("Host")
	for name, values := range r.header {
		if !slices.Contains(managedHeaders, name) {
			name = cmp.Or(r.spelling[name], name)
		}
		sent.Header[name] = values
	}
	if r.body != nil {
		sent.TransferEncoding = []string{"identity"} // so that an empty body has a length too
	}
	return transport.RoundTrip(sent)
}

// invitesRetry says whether Maestro's client would send the request once more.
func invitesRetry(response *http.Response) bool {
	delay := last(response.Header, "Retry-After")
	return response.StatusCode == http.StatusRequestTimeout && (delay == "" || delay == "0") ||
		response.StatusCode == http.StatusServiceUnavailable && delay == "0"
}

// follow turns the request into the next one, if the response is a redirect to the web.
func (r *request) follow(response *http.Response) bool {
	location := last(response.Header, "Location")
	next, err := resolve(r.address, location)
	if location == "" || err != nil || !slices.Contains([]int{300, 301, 302, 303, 307, 308}, response.StatusCode) {
		return false
	}
	if response.StatusCode < 307 && !slices.Contains([]string{"GET", "HEAD", "PROPFIND"}, r.method) {
		r.method, r.body = "GET", nil
		r.header.Del("Content-Type")
	}
	if next.Scheme != r.address.Scheme || next.Host != r.address.Host {
		r.header.Del("Authorization")
	}
	if next.Hostname() != r.address.Hostname() {
		r.header.Del("Cookie")
		r.header.Del("Host")
	}
	r.address = next
	return true
}

// last is the value that counts when a header is repeated.
func last(header http.Header, name string) string {
	if values := header[name]; values != nil {
		return values[len(values)-1]
	}
	return ""
}

func read(response *http.Response) (*reply, error) {
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, err
	} else if len(body) > maxReplyBytes {
		return nil, fmt.Errorf("the reply is larger than the limit of %d MiB", maxReplyBytes>>20)
	}
	if response.TransferEncoding != nil {
		response.Header["Transfer-Encoding"] = response.TransferEncoding // net/http takes it out
	}
	text, err := decode(body, last(response.Header, "Content-Type"))
	return &reply{response.StatusCode, response.Header, text}, err
}
