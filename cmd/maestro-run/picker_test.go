package main

import (
	"errors"
	"image"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/engine"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/ios"
	"maestro-tools/runtime/web"
)

// checkPicked writes each element's selector into a flow, in block form and on
// one line, and checks that what the parser reads back finds that element alone.
func checkPicked(t *testing.T, screen *device.Screen) (picked int) {
	t.Helper()
	picker := selector.NewPicker(screen)
	for n := range screen.Root.All() {
		q := picker.For(n)
		if q == nil {
			continue
		}
		picked++
		text := "appId: a.b\n---\n" + q.Step("tapOn") + "\n- tapOn: " + q.String() + "\n"
		parsed := flow.Parse(source.NewFile("picked.yaml", text))
		if len(parsed.Diagnostics) > 0 || len(parsed.Steps) != 2 {
			t.Fatalf("%q is not a clean flow: %v", text, parsed.Diagnostics)
		}
		for _, step := range parsed.Steps {
			again, err := engine.Query(flow.TapOn.Args(step), func(*flow.Placeholder) (string, error) { return "", errors.New("it holds a variable") })
			if err != nil {
				t.Fatalf("%q: %v", step.Span.Text(), err)
			}
			if matches, err := selector.Find(screen, again); len(matches) != 1 || matches[0].Node != n {
				t.Fatalf("%q finds %d elements, and not only the one at %v: %v", step.Span.Text(), len(matches), n.Bounds, err)
			}
		}
	}
	return picked
}

// awkwardParts mean something in YAML, in a pattern or in a template.
var awkwardParts = append(strings.Fields(`yes No null ~ 007 1.50 0x1F 1e3 2024-01-02 - --- ? : # & * ! | > ' " % @ , [ ] { } ( ) \ \Q \E . + ^ $ ${a} \${a} << é İ 😀 字`),
	" ", " ", ": ", " #", "\n", "\r\n", "\t", "\x00", "\x1b", "\u0085", "\u00a0", "\u2028", "\ufeff", "\u200f", strings.Repeat("long ", 13))

// makeAwkward rewrites a screen's texts and ids. Those that were equal stay equal.
func makeAwkward(screen *device.Screen, random *rand.Rand) {
	rewritten := map[string]string{"": ""}
	rewrite := func(text *string) {
		if _, known := rewritten[*text]; !known {
			for range 1 + random.IntN(3) {
				rewritten[*text] += awkwardParts[random.IntN(len(awkwardParts))]
			}
		}
		*text = rewritten[*text]
	}
	for n := range screen.Root.All() {
		rewrite(&n.Text)
		rewrite(&n.Label)
		for i := range n.IDs {
			rewrite(&n.IDs[i])
		}
	}
}

func TestPickedSelectorsFindTheirElementsOnCapturedPhones(t *testing.T) {
	corpus := os.Getenv("MAESTRO_CORPUS")
	if corpus == "" {
		t.Skip("MAESTRO_CORPUS is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(corpus, "hierarchies", "*.xml"))
	if len(paths) == 0 {
		t.Fatal("the corpus has no hierarchies")
	}
	for seed, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			parse := android.ParseHierarchy
			if strings.Contains(string(content), "<XCUIElementType") {
				parse = ios.ParseHierarchy
			}
			screen, err := parse(content)
			if err != nil {
				t.Fatal(err)
			}
			picked := checkPicked(t, screen)
			if t.Logf("%d elements have a selector", picked); picked == 0 {
				t.Fail()
			}
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			for range 3 {
				makeAwkward(screen, random)
				checkPicked(t, screen)
			}
		})
	}
}

func TestPickedSelectorsFindTheirElementsInTheShop(t *testing.T) {
	shop := httptest.NewServer(http.FileServer(http.Dir("../../examples/shop/app")))
	defer shop.Close()
	provider, ctx, random := web.New(web.Options{Headless: true}), t.Context(), rand.New(rand.NewPCG(1, 1))
	defer provider.Close()
	browser, err := provider.Open(ctx, "")
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// look checks the page once it shows a text or an id, and returns the point to tap that at.
	look := func(name string) image.Point {
		t.Helper()
		for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); {
			_, err := browser.(device.Idler).AwaitIdle(ctx, time.Second, device.Idle)
			must(err)
			screen, err := browser.Capture(ctx, device.Want{})
			must(err)
			for _, q := range []*selector.Query{{Text: &name}, {ID: &name}} {
				if matches, _ := selector.Find(screen, q); len(matches) > 0 {
					picked := checkPicked(t, screen)
					if t.Logf("at %q, %d elements have a selector", name, picked); picked == 0 {
						t.Fail()
					}
					makeAwkward(screen, random)
					checkPicked(t, screen)
					return matches[0].Point()
				}
			}
		}
		t.Fatalf("%q never showed", name)
		return image.Point{}
	}
	tap := func(names ...string) {
		t.Helper()
		for _, name := range names {
			must(browser.Tap(ctx, device.Tap{At: look(name)}))
		}
	}

	must(browser.Launch(ctx, shop.URL, nil))
	tap("email")
	must(browser.Type(ctx, "ada@example.com"))
	tap("password")
	must(browser.Type(ctx, "oolong-42"))
	tap("Sign in", "Add .+")
	for range 3 {
		must(browser.Pan(ctx, device.Pan{Origin: image.Pt(500, 700), Delta: image.Pt(0, -100-random.IntN(400)), Duration: 20 * time.Millisecond, Scroll: true}))
		look("Add .+")
	}
	must(browser.OpenLink(ctx, device.Link{URL: shop.URL + "/#tea/Silver Needle"}))
	look("Steep for .*")
	tap("Add", "Basket", "Place order")
	look("Thank you, Ada")
}
