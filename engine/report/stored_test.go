package report

import (
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/engine/event"
)

func file(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// storedLog was recorded from a real run. Never update it: it stands for the logs that users have kept.
const storedLog = "testdata/v1.jsonl"

func TestAVersion1LogStillOpens(t *testing.T) {
	run := read(t, file(t, storedLog))
	equal(t, verdicts(run), "Stay signed in flaky, Optional banner warned, Pay for a green tea failed, A wrong password is refused skipped")
	contains(t, summary(run), "subflows/green.yaml:4:3: nothing on the screen matches", "5 |     text: Breakfast", "included from flows/pay.yaml:14:3", `"Breakfast Blend" matches`)
	contains(t, junit(t, run), `name="Nightly" device="Chrome" tests="4" failures="1" skipped="1"`, `<property name="owner" value="payments">`)
	contains(t, html(t, run), "second line", "onFlowComplete")
}

func TestNoVersion1FieldIsDroppedOrChanged(t *testing.T) {
	for line := range strings.Lines(file(t, storedLog)) {
		var e event.Event
		var stored, rewritten any
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(e)
		json.Unmarshal([]byte(line), &stored)
		json.Unmarshal(text, &rewritten)
		if diff := cmp.Diff(stored, withoutAdditions(rewritten, stored)); diff != "" {
			t.Fatal(diff)
		}
	}
}

// withoutAdditions removes the keys that an older object did not have.
func withoutAdditions(value, older any) any {
	object, _ := value.(map[string]any)
	known, _ := older.(map[string]any)
	for key := range object {
		if _, existed := known[key]; existed {
			withoutAdditions(object[key], known[key])
		} else {
			delete(object, key)
		}
	}
	return value
}

func TestEveryFieldIsDocumented(t *testing.T) {
	page := file(t, "../../docs/events.md")
	for _, value := range []any{event.Event{}, event.Device{}, event.Artifact{}, event.NearMiss{}, event.Bounds{}, event.Metrics{}} {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if name := regexp.MustCompile(`^\w*`).FindString(field.Tag.Get("json")); name != "" && !strings.Contains(page, "`"+name+"`") {
				t.Errorf("docs/events.md lacks `%s`", name)
			}
		}
	}
}
