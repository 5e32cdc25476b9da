package script

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	body    []byte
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
	for range maxRedirects + 1 {
		answer, err := r.sendOnce(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", r.method, r.address.Host, cmp.Or(context.Cause(ctx), err))
		}
		if !r.follow(answer) {
			return answer, nil
		}
	}
	return nil, fmt.Errorf("there are more than %d redirects", maxRedirects)
}

func (r *request) sendOnce(ctx context.Context) (*reply, error) {
	sent, err := http.NewRequestWithContext(ctx, r.method, "", bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	sent.URL, sent.Header, sent.Host = onWire(*r.address), r.header, r.header.Get("Host")
	response, err := transport.RoundTrip(sent)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, err
	} else if len(body) > maxReplyBytes {
		return nil, fmt.Errorf("the reply is larger than the limit of %d MiB", maxReplyBytes>>20)
	}
	text, err := decode(body, response.Header.Get("Content-Type"))
	return &reply{response.StatusCode, response.Header, text}, err
}

// follow turns the request into the next one, if the answer is a redirect to the web.
func (r *request) follow(answer *reply) bool {
	location := answer.header.Get("Location")
	next, err := resolve(r.address, location)
	if location == "" || err != nil || !slices.Contains([]int{300, 301, 302, 303, 307, 308}, answer.status) {
		return false
	}
	if answer.status < 307 && r.method != "HEAD" {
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

// decode goes by a byte order mark, else by the charset, and else takes UTF-8.
func decode(body []byte, contentType string) (string, error) {
	_, parameters, _ := mime.ParseMediaType(contentType)
	name := parameters["charset"]
	var charset encoding.Encoding = unicode.UTF8
	// The registry comes first, as browsers read ISO-8859-1 as another charset.
	if registered, err := ianaindex.IANA.Encoding(name); registered != nil {
		charset = registered
	} else if alias, _ := htmlindex.Get(name); alias != nil && alias != encoding.Replacement {
		charset = alias
	} else if err == nil {
		return "", fmt.Errorf("the reply's charset %q is not supported here", name)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), body)
	return string(text), err
}
