package script

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"maestro-tools/analysis/lazy"
)

// An address is read as Maestro's client, OkHttp, reads it, which is more forgiving than
// net/url. Until it is sent, its Path is kept as it goes over the wire.

var (
	addressParts = lazy.Regexp(`(?is)^(?:(?:(https?):[/\\]*|[/\\]{2})(?:[^/\\?#]*@)?([^/\\?#]*))?([^?#]*)(\?[^#]*)?`)
	hostAndPort  = lazy.Regexp(`^(\[[^\]]+\]|[^\s:\[\]]+)(?::(\d+))?$`)
	anyScheme    = lazy.Regexp(`(?i)^([a-z][a-z\d+.-]*):([/\\]*)`)
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// resolve reads an address, which may be relative if there is a base.
func resolve(base *url.URL, address string) (*url.URL, error) {
	tidy := strings.NewReplacer("\t", "", "\n", "", "\r", "", "\f", "").Replace(strings.Trim(address, " \t\n\r\f"))
	lead := anyScheme().FindStringSubmatch(tidy)
	if base == nil && lead == nil || lead != nil && defaultPorts[strings.ToLower(lead[1])] == "" {
		return nil, fmt.Errorf("the address %q does not start with http:// or https://", address)
	} else if base == nil {
		base = &url.URL{}
	} else if lead != nil && strings.EqualFold(lead[1], base.Scheme) && len(lead[2]) < 2 {
		tidy = tidy[len(lead[1])+1:] // `http:/next` stays on the host
	}
	parts := addressParts().FindStringSubmatch(tidy)
	path, query := parts[3], parts[4]
	next := &url.URL{
		Scheme: strings.ToLower(parts[1]), Path: tidyPath(path),
		ForceQuery: query == "?", RawQuery: encode(strings.TrimPrefix(query, "?"), `"'<>`),
	}
	if hasHost := parts[0] != path+query; hasHost {
		next.Host = tidyHost(parts[2], defaultPorts[cmp.Or(next.Scheme, base.Scheme)])
		if next.Host == "" {
			return nil, fmt.Errorf("the address %q has no valid host and port", address)
		}
	}
	resolved := base.ResolveReference(next)
	resolved.RawPath = ""
	return resolved, nil
}

// tidyHost is empty if the host or the port is not valid.
func tidyHost(authority, defaultPort string) string {
	parts := hostAndPort().FindStringSubmatch(authority)
	if parts == nil {
		return ""
	}
	host, hostErr := idna.Punycode.ToASCII(strings.ToLower(parts[1]))
	port, portErr := strconv.ParseUint(cmp.Or(parts[2], defaultPort), 10, 16)
	if hostErr != nil || portErr != nil || port == 0 {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%s:%d", host, port), ":"+defaultPort)
}

// tidyPath spells out `.` and `..`, so that they are resolved.
func tidyPath(path string) string {
	segments := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	for i, segment := range segments {
		if dots := strings.ReplaceAll(strings.ToLower(segment), "%2e", "."); dots == "." || dots == ".." {
			segments[i] = dots
		}
	}
	return encode(strings.Join(segments, "/"), "\"<>^`{}|")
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
	} else if strings.HasPrefix(address.Path, "//") {
		address.Opaque = "//" + address.Host + address.Path // or the path would be taken for a host
	} else {
		address.Opaque = address.Path // it holds a bare %
	}
	return &address
}
