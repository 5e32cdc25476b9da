package mask

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"sync"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
)

// File masks a file of ours again, for the secrets that have become known since it was written.
func File(path string, hide func(string) string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil // it was never written, or is gone
	}
	masked := hide(string(content))
	if masked == string(content) {
		return nil
	}
	return os.WriteFile(path, []byte(masked), 0o644)
}

// jsonString matches a string, and the colon that makes it a key.
var jsonString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`) })

// JSON masks the strings in JSON that we wrote, and changes no other byte.
func JSON(s *secret.Set, text string) string {
	key := ""
	return jsonString().ReplaceAllStringFunc(text, func(written string) string {
		if name, isKey := strings.CutSuffix(written, ":"); isKey {
			key = strings.Trim(name, `"`)
			return written
		}
		var plain string
		if isFixed(key) || json.Unmarshal([]byte(written), &plain) != nil {
			return written
		}
		masked := s.Mask(plain)
		if masked == plain {
			return written
		}
		// This escapes `<`, as JSON within a page must.
		encoded, _ := json.Marshal(masked)
		return string(encoded)
	})
}

// isFixed is true of the keys, in events and artifacts, of what is never masked: names, paths, times, pictures and our own words.
func isFixed(key string) bool {
	switch key {
	case "name", "tags", "file", "path", "dir", "time", "began", "pictures", "version", "shard", "plan", "helper", "helperVersion",
		"event", "command", "hook", "status", "level", "kind", "field", "verb", "what", "type", "Type", "states", "platform", "Platform":
		return true
	}
	return event.IsName(key)
}
