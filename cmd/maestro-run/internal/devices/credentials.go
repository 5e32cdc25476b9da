package devices

import (
	"net/url"
	"regexp"
)

// The WebDriver client hides an address's user, password and query. Device
// clouds also take credentials in its path and in the capabilities.
var (
	token   = regexp.MustCompile(`[\w-]{24,}`)
	keyName = regexp.MustCompile(`(?i)(password|secret|token|(access|api)_?key)$`)
)

func tokensIn(address string) []string {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	return token.FindAllString(parsed.Path, -1)
}

func keysIn(capabilities map[string]any) (keys []string) {
	for name, value := range capabilities {
		if nested, ok := value.(map[string]any); ok {
			keys = append(keys, keysIn(nested)...)
		} else if key, ok := value.(string); ok && keyName.MatchString(name) {
			keys = append(keys, key)
		}
	}
	return keys
}
