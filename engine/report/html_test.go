package report

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"maestro-tools/engine/event"
)

func html(t *testing.T, run *Run) string {
	t.Helper()
	var b strings.Builder
	if err := HTML(&b, run); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func save(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

// noise is a PNG that does not compress.
func noise(width, height int) []byte {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var b bytes.Buffer
	png.Encode(&b, picture)
	return b.Bytes()
}

func TestScreenshotsAreFoundBesideADownloadedLog(t *testing.T) {
	dir := t.TempDir()
	save(t, filepath.Join(dir, "shard 1", "orders", "failure.png"), noise(4, 8))
	for log, want := range map[string]string{"shard 1/events.jsonl": `src="data:image/png;base64,`, "events.jsonl": "Screenshot: not found"} {
		run, err := Read(filepath.Join(dir, log), strings.NewReader(sample("/home/runner/gone").log()))
		if err != nil {
			t.Fatal(err)
		}
		contains(t, html(t, run), want)
	}
}

func TestOnlyPicturesAreEmbeddedAndLargeOnesShrink(t *testing.T) {
	o, pictures := &origin{dir: t.TempDir()}, &album{budget: 100}
	large := noise(300, 3000)
	save(t, filepath.Join(o.dir, "notes.png"), []byte("private"))
	save(t, filepath.Join(o.dir, "large.png"), large)
	if url, problem := pictures.embed(o, "notes.png"); url != "" || problem == "" {
		t.Errorf("a text file gives %q", url)
	}
	if url, _ := pictures.embed(o, "large.png"); !strings.HasPrefix(string(url), "data:image/jpeg;") || len(url) > len(large)/2 {
		t.Errorf("%d bytes became %d: %.30s", len(large), len(url), url)
	}
	_, problem := pictures.embed(o, "large.png")
	equal(t, problem, "left out to keep this report small")
}

func TestAScreenshotComparisonShowsAllThree(t *testing.T) {
	r, end := begin(event.Event{Dir: t.TempDir()}), event.Event{}
	for _, kind := range []event.ArtifactKind{event.Diff, event.Screenshot, event.Reference} {
		save(t, filepath.Join(r.events[0].Dir, string(kind)), noise(4, 8))
		end.Artifacts = append(end.Artifacts, event.Artifact{Kind: kind, Path: string(kind)})
	}
	r.flow("A", event.Event{}).fail("assertScreenshot: home", end)
	var captions []string
	for _, rest := range strings.Split(html(t, r.run()), `alt="`)[1:] {
		caption, _, _ := strings.Cut(rest, `"`)
		captions = append(captions, caption)
	}
	equal(t, fmt.Sprint(captions), "[Expected Actual Difference]")
}
