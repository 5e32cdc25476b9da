package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/analysis/git/gittest"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

func TestHowWellASelectorTraces(t *testing.T) {
	id, text := func(s string) Query { return Query{true, s} }, func(s string) Query { return Query{false, s} }
	for _, c := range []struct {
		source string
		query  Query
		want   Strength
	}{
		{`<A testID="pay"/>`, id("PAY"), Sure},
		{`<A testID="pay"/>`, id("com.shop:id/pay"), Sure},
		{`<A testID="pay"/>`, id("android:id/pay"), 0},
		{`<A testID="pay"/>`, id("back|pay"), Sure},
		{`<A testID="pay-now"/>`, id("pay"), 0},
		{`<A testID="pay-now"/>`, id("pay-.*"), Sure},
		{`<A testID="pay"/>`, text("Pay"), Weak},
		{`const a = "pay-now"`, id("pay-now"), Named},
		{`const a = "pay"`, id("pay"), Likely},
		{`<A>Pay</A>`, id("pay"), Weak},
		{"<A testID={`row-${a}`}/>", id("row-12"), Likely},
		{"<A testID={`row-${a}`}/>", id(`row-\d+`), Likely},
		{"<A testID={`row-${a}`}/>", id("row-" + Hole), Sure},
		{"<A testID={`row-${a}`}/>", id(".*row-12.*"), Likely},
		{"<A testID={`pin${a}`}/>", id("pin4"), Likely},
		{"<A testID={`pin${a}`}/>", id("pineapple"), 0},
		{"const a = `create${x}`", id("CreateGroupButton"), Weak},
		{"<A testID={`${testID}-input`}/>", id("mail-input"), Likely},
		{"<A testID={`${testID}-input`}/>; <B testID='mail'/>", id("mail-input"), Named},
		{`<List testIDPrefix="home-token"/>`, id("home-token-XLM"), Likely},
		{`<List testID="home-token"/>`, id("home-token-list"), 0},
		{`<A>Are you sure?</A>`, text("Are you sure?"), Sure},
		{`<A>Total (net)</A>`, text(`Total \(net\)`), Sure},
		{`<A>Welcome back, friend</A>`, text(".*welcome.*"), Sure},
		{`<A>Привет</A>`, text("ПРИВЕТ"), Sure},
		{`<A>{n} items</A>`, text("12 items"), Likely},
		{`<A>{n} items</A>`, text("Remove all of the items"), Weak},
		{`<A>Pay</A>`, text(".*"), 0},
	} {
		var hits []Hit
		matcher := NewMatcher([]Query{c.query})
		for _, n := range Read("a.tsx", c.source) {
			matcher.Match("a.tsx", n, func(_ int, hit Hit) { hits = append(hits, hit) })
		}
		if _, got := Best(hits); got != c.want {
			t.Errorf("%+v in %s: got %d, want %d", c.query, c.source, got, c.want)
		}
	}
}

func TestValuesOfSelectors(t *testing.T) {
	r := gittest.New(t, t.TempDir())
	r.Write(`
-- maestro-run.toml --
env = { SHOP = "Tea shop" }
-- page.js --
const shared = { back: 'back-button' };
output.page = { shared, rows: ['first', 'second'], pay: 'pay-' + suffix };
output.page.title = ` + "`Your ${'basket'}`" + `;
var a = b, b = a; output.circle = a;
-- caller.yaml --
appId: a
---
- runScript: page.js
- runFlow: {file: flow.yaml, env: {ROW: one, OWN: overridden}}
- runFlow: {file: flow.yaml, env: {ROW: two}}
-- flow.yaml --
appId: a
env: {OWN: mine}
---
- tapOn: {id: "${output.page.shared.back}", below: "${SHOP}"}
- tapOn: ${output.page.rows[1]}
- tapOn: {id: "${output.page.pay}"}
- tapOn: ${output.page.title}
- tapOn: {id: "row-${ROW}"}
- tapOn: ${'.*' + OWN}
- tapOn: ${UNKNOWN}
- tapOn: ${output.circle}
- assertNotVisible: {text: Gone, below: Above}
- extendedWaitUntil: {notVisible: Loading, visible: Done}
`)
	ws := workspace.New("")
	ws.Scan(r.Folder)
	f, _ := ws.Flow(filepath.Join(r.Folder, "flow.yaml"))
	var got []string
	for _, s := range NewResolver(ws, variables.New(ws)).Selectors(f) {
		got = append(got, s.Shown()+" in "+filepath.Base(s.Origin.File.Path)+map[bool]string{true: ", absent"}[s.Absent])
	}
	want := []string{
		"back-button in page.js", "Tea shop in maestro-run.toml", "second in page.js", "pay-… in page.js", "Your basket in page.js",
		"row-one in flow.yaml", "row-two in flow.yaml", ".*mine in flow.yaml",
		"Gone in flow.yaml, absent", "Above in flow.yaml, absent", "Loading in flow.yaml, absent", "Done in flow.yaml",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIndexFollowsTheFolder(t *testing.T) {
	r := gittest.New(t, filepath.Join(t.TempDir(), "my app"))
	r.Write(`
-- .gitignore --
out
-- out/a.ts --
x = 'ignored'
-- src/a.ts --
x = 'first'
-- flows/ids.js --
var id = 'of a script'
-- flows/a.yaml --
appId: a
---
- runScript: ids.js
-- src/data.json --
["huge", "` + strings.Repeat(" ", 200<<10) + `"]
`)
	if err := os.WriteFile(filepath.Join(r.Folder, "src/a.strings"), []byte("\xff\xfe=\x00\"\x00w\x00i\x00d\x00e\x00\"\x00"), 0o644); err != nil {
		t.Fatal(err)
	}
	ws := workspace.New("")
	ws.Scan(r.Folder)
	apps := NewApps(ws)
	a, path := apps.Of(filepath.Join(r.Folder, "flows/a.yaml")), filepath.Join(r.Folder, "src/a.ts")
	expect := func(want ...string) {
		t.Helper()
		var got []string
		err := a.Update(t.Context())
		for _, n := range a.Names() {
			got = append(got, n.Value)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	change := func(archive, name string) {
		r.Write(archive)
		apps.Changed(filepath.Join(r.Folder, name))
	}
	expect("wide", "first")
	apps.SetBuffer(path, "x = 'unsaved'")
	apps.SetBuffer(filepath.Join(r.Folder, "out/a.ts"), "x = 'unsaved and ignored'")
	expect("wide", "unsaved")
	apps.CloseBuffer(path)
	apps.CloseBuffer(filepath.Join(r.Folder, "out/a.ts"))
	change("-- src/a.ts --\nx = 'second'\n", "src/a.ts")
	expect("wide", "second")
	change("-- src/a.ts --\n", "src/a.ts")
	change("-- src/new/b.ts --\nx = 'third'\n", "src/new")
	expect("wide", "third")
	change("-- .gitignore --\nsrc\n", ".gitignore")
	expect("ignored")
	for _, name := range []string{"flows/a.yaml", "node_modules/a/b.js", ".git/index", "../beside.ts"} {
		if apps.Changed(filepath.Join(r.Folder, name)) {
			t.Errorf("%s concerns the app", name)
		}
	}
}

func TestSourceSetting(t *testing.T) {
	for setting, want := range map[string][]string{
		"": {"."}, "source = true": {"."}, "source = false": nil, "source = []": nil, `source = "../web"`: {"web"}, `source = ["../web", "../ios"]`: {"web", "ios"},
	} {
		r := gittest.New(t, t.TempDir())
		r.Write("-- flows/maestro-run.toml --\n" + setting + "\n")
		var got []string
		for _, x := range NewApps(workspace.New("")).Of(filepath.Join(r.Folder, "flows/a.yaml")).Indexes {
			relative, _ := filepath.Rel(r.Folder, x.Folder)
			got = append(got, relative)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v", setting, got)
		}
	}
}

func TestALongPathKeepsItsEnd(t *testing.T) {
	if got := Brief("app/src/main/java/com/example/shop/screens/basket/BasketScreen.kt"); got != "…/com/example/shop/screens/basket/BasketScreen.kt" {
		t.Errorf("got %s", got)
	}
}
