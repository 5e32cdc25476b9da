package script

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/idna"
)

// An address is read as Maestro's client, OkHttp, reads it, which is more forgiving than
// net/url. Until it is sent, its Path is kept as it goes over the wire.

var addressParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^(?:(?:(https?):[/\\]*|[/\\]{2})(?:[^/\\?#]*@)?([^/\\?#]+))?([^?#]*)(\?[^#]*)?`)
})

var otherScheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^[a-z][a-z\d+.-]*:`) })

// resolve reads an address, which may be relative if there is a base.
func resolve(base *url.URL, address string) (*url.URL, error) {
	tidy := strings.NewReplacer("\t", "", "\n", "", "\r", "", "\f", "").Replace(strings.Trim(address, " \t\n\r\f"))
	parts := addressParts().FindStringSubmatch(tidy)
	scheme, host, path, query := strings.ToLower(parts[1]), parts[2], parts[3], parts[4]
	if scheme == "" && (base == nil || otherScheme().MatchString(tidy)) {
		return nil, fmt.Errorf("the address %q does not start with http:// or https://", address)
	}
	ascii, err := idna.Punycode.ToASCII(strings.ToLower(host))
	if err != nil {
		return nil, err
	}
	if base == nil {
		base = &url.URL{}
	}
	resolved := base.ResolveReference(&url.URL{
		Scheme: scheme, Host: ascii, Path: encode(strings.ReplaceAll(path, `\`, "/"), "\"<>^`{}|"),
		ForceQuery: query == "?", RawQuery: encode(strings.TrimPrefix(query, "?"), `"'<>`),
	})
	resolved.RawPath = ""
	return resolved, nil
}

func encode(text, unsafe string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || strings.IndexByte(unsafe, c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// onWire gives an address in the form that net/http sends unchanged.
func onWire(address url.URL) *url.URL {
	if path, err := url.PathUnescape(address.Path); err == nil {
		address.Path, address.RawPath = path, address.Path
	} else {
		address.Opaque = address.Path // it holds a bare %
	}
	return &address
}
