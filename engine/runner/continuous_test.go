package runner

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"maestro-tools/runtime/devicetest/fake"
)

func TestContinuousSeesEveryKindOfChange(t *testing.T) {
	inFolder(t, "-- s/a.yaml --\nFLOW\n- runFlow: new/c.yaml\n-- s/b.yaml --\nFLOW\n-- elsewhere/d.yaml --\nFLOW")
	if err := os.Symlink("../elsewhere/d.yaml", "s/d.yaml"); err != nil {
		t.Skip(err)
	}
	r := onFakeDevice(t, fake.New())
	request := requestFor("s")
	request.ExcludeTags, request.Events = []string{"draft"}, "s/events.jsonl"
	const flow = "appId: a\n---\n- back\n"
	synctest.Test(t, func(t *testing.T) {
		said := make(lines, 1000)
		go r.Continuously(t.Context(), request, Caller{Out: said, Err: said})
		for _, step := range []struct{ file, text, want string }{
			{"s/notes.txt", "", "Nothing"},
			{"s/new/c.yaml", flow, "a b d"}, // with those that the error kept from running
			{"elsewhere/d.yaml", flow + "- back\n", "d"},
			{"s/notes.txt", "more", ""},
			{"s/e.yaml", "tags: [draft]\n" + flow, ""},
			{"s/e.yaml", flow, "e"},
			{"maestro-run.toml", "", "a b d e"},
			{"s/config.yaml", "flows: b.yaml", "b"},
		} {
			if os.MkdirAll(filepath.Dir(step.file), 0o755) != nil || os.WriteFile(step.file, []byte(step.text), 0o644) != nil {
				t.Fatal("cannot write", step.file)
			}
			time.Sleep(time.Minute)
			var got []string
			for len(said) > 0 {
				for _, match := range regexp.MustCompile(`(?m)^(?:ok +(\w) |(Nothing) was run)`).FindAllStringSubmatch(<-said, -1) {
					got = append(got, match[1]+match[2])
				}
			}
			if strings.Join(got, " ") != step.want {
				t.Errorf("after %s: got %v; want %q", step.file, got, step.want)
			}
		}
	})
}

type lines chan string

func (l lines) Write(text []byte) (int, error) {
	l <- string(text)
	return len(text), nil
}
