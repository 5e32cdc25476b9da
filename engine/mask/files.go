package mask

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/natefinch/atomic"

	"maestro-tools/analysis/lazy"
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
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(masked))
}

// Repeat calls pass in the background until stop returns, since a run that is killed has no end to
// mask its files at. It rests four times as long as a pass took, to leave the run its processor.
func Repeat(pass func()) (stop func()) {
	const leastRest = 100 * time.Millisecond
	done := make(chan struct{})
	var working sync.WaitGroup
	working.Go(func() {
		for rest := leastRest; ; {
			select {
			case <-done:
				return
			case <-time.After(rest):
			}
			began := time.Now()
			pass()
			rest = max(leastRest, 4*time.Since(began))
		}
	})
	return func() {
		close(done)
		working.Wait()
	}
}

// jsonString matches a string, and the colon that makes it a key.
var jsonString = lazy.Regexp(`"(?:[^"\\]|\\.)*":?`)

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
		// JSON within a page has every `<` escaped, and must keep it so.
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(!strings.ContainsAny(written, "<>&"))
		_ = encoder.Encode(masked)
		return strings.TrimSuffix(encoded.String(), "\n")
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
