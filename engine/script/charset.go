package script

import (
	"fmt"
	"mime"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"maestro-tools/analysis/lazy"
)

// decode goes by a byte order mark, else by the charset, and else takes UTF-8.
func decode(body []byte, contentType string) (string, error) {
	_, parameters, _ := mime.ParseMediaType(contentType)
	name := registeredName(parameters["charset"])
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
	if slices.Contains([]string{"shift_jis", "shift-jis", "sjis", "euc-jp"}, name) {
		// Go reads these signs as Windows does, and Java as the standard does.
		return strings.NewReplacer("～", "〜", "∥", "‖", "－", "−", "￠", "¢", "￡", "£", "￢", "¬", "―", "—").Replace(string(text)), err
	}
	return string(text), err
}

var isoCharset = lazy.Regexp(`^(?:iso[-_]?)?8859[-_]`)

// registeredName knows the other spellings that Java takes, and that browsers read as another charset or not at all.
func registeredName(charset string) string {
	name := strings.ToLower(strings.Trim(charset, "'"))
	switch name {
	case "ascii":
		return "us-ascii"
	case "utf16", "unicode":
		return "utf-16"
	}
	return isoCharset().ReplaceAllString(name, "iso-8859-")
}
