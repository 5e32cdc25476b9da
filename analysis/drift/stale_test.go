package drift

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/git/gittest"
	"maestro-tools/analysis/workspace"
)

func TestMain(m *testing.M) {
	cache, _ := os.MkdirTemp("", "cache")
	os.Setenv("MAESTRO_RUN_CACHE", cache)
	defer os.RemoveAll(cache)
	m.Run()
}

func flowOf(steps string) string { return "-- flows/a.yaml --\nappId: a\n---\n" + steps + "\n" }
func screen(code string) string  { return "-- src/A.tsx --\n" + code + "\n" }

const (
	tapPay = "- tapOn: {id: pay}"
	hasPay = `<A testID="pay"/>`
	hasBuy = `<A testID="buy"/>`
)

func traced(t *testing.T, folder string) *Suite {
	t.Helper()
	ws := workspace.New("")
	flows := slices.DeleteFunc(ws.Scan(folder), func(path string) bool { return !workspace.IsYAML(path) })
	suites, err := NewTracer(ws, app.NewApps(ws)).Trace(t.Context(), flows, folder)
	if err != nil {
		t.Fatal(err)
	}
	return suites[0]
}

// summary is "PATTERN by SUBJECT", with " to PATTERN" if there is a fix.
func summary(stale Stale) string {
	var lines []string
	for _, removals := range stale {
		for query, r := range removals {
			line := query.Shown() + " by " + r.By
			if _, subject, ok := strings.Cut(r.By, `("`); ok {
				line = query.Shown() + " by " + strings.TrimSuffix(subject, `")`)
			}
			if r.Pattern != "" {
				line += " to " + app.Query{Pattern: r.Pattern}.Shown()
			}
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

// expect asks twice, so that the cache answers too.
func expect(t *testing.T, folder, ref, want string) {
	t.Helper()
	for range 2 {
		suite := traced(t, folder)
		stale := Stale{}
		if err := suite.FindStale(t.Context(), ref, stale); err != nil || summary(stale) != want {
			t.Fatalf("got %q, %v; want %q", summary(stale), err, want)
		}
	}
}

// Each case is a list of commits, whose subjects are their numbers from 1.
func TestHistories(t *testing.T) {
	strings := func(folder, text string) string {
		return "-- res/" + folder + "/strings.xml --\n<resources>\n" + text + "\n</resources>\n"
	}
	for name, c := range map[string]struct {
		commits []string
		want    string
	}{
		"renamed":       {[]string{screen(hasPay) + flowOf(tapPay), screen(hasBuy), ""}, "pay by 2 to buy"},
		"renamed twice": {[]string{screen(hasPay) + flowOf(tapPay), screen(hasBuy), screen(`<A testID="order"/>`)}, "pay by 2 to order"},
		"deleted":       {[]string{screen(hasPay) + flowOf(tapPay), "-- src/A.tsx --\n"}, "pay by 2"},
		"two renamed and indented": {
			[]string{screen("<>\n<A testID='pay'/>\n<A testID='back'/>\n</>") + flowOf(tapPay+"\n- tapOn: {id: back}"), screen("<>\r\n  <A testID='buy'/>\r\n  <A testID='up'/>\r\n</>")},
			"back by 2 to up; pay by 2 to buy",
		},
		"two renamed and swapped": {
			[]string{screen("<>\n<A testID='save-btn'/>\n<A testID='delete-btn'/>\n</>") + flowOf("- tapOn: {id: save-btn}"), screen("<>\n<A testID='delete-button'/>\n<A testID='save-button'/>\n</>")},
			"save-btn by 2",
		},
		"two renamed alike": {
			[]string{screen("<>\n<A testID='save-btn'/>\n<A testID='delete-btn'/>\n</>") + flowOf("- tapOn: {id: save-btn}"), screen("<>\n<A testID='save-button'/>\n<A testID='delete-button'/>\n</>")},
			"save-btn by 2 to save-button",
		},
		"a template gains brackets around a wildcard": {
			[]string{screen("<A testID={`cart-row-${n}`}/>") + flowOf("- tapOn: {id: cart-row-.*}"), screen("<A testID={`items[${n}]`}/>")}, `cart-row-.* by 2 to items\[.*]`,
		},
		"a template gains a bar": {
			[]string{screen("<A testID={`cart-row-${n}`}/>") + flowOf("- tapOn: {id: cart-row-3}"), screen("<A testID={`cart|item-${n}`}/>")}, `cart-row-3 by 2 to cart\|item-3`,
		},
		"another added elsewhere": {[]string{screen(hasPay+";\nx()") + flowOf(tapPay), screen("x();\ny();\nz()\n" + "-- src/B.tsx --\n" + hasBuy)}, "pay by 2"},
		"never there":             {[]string{screen(hasBuy) + flowOf(tapPay), screen("x()")}, ""},
		"gone before the line":    {[]string{screen(hasPay) + flowOf("- back"), screen(hasBuy), flowOf(tapPay)}, ""},
		"put back":                {[]string{screen(hasPay) + flowOf(tapPay), screen(hasBuy), screen(hasPay)}, ""},
		"moved":                   {[]string{screen(hasPay) + flowOf(tapPay), screen("x()") + "-- src/B.tsx --\n" + hasPay}, ""},
		"copied, and then lost twice": {
			[]string{screen(hasPay) + flowOf(tapPay), "-- src/B.tsx --\n" + hasPay, screen("x()"), "-- src/B.tsx --\n" + hasBuy}, "pay by 4 to buy",
		},
		"made a constant":  {[]string{screen(`<A testID="pay-now"/>`) + flowOf("- tapOn: {id: pay-now}"), screen(`const P = "pay-now"; x = <A testID={P}/>`)}, ""},
		"made a template":  {[]string{screen(`<A testID="row-1"/>`) + flowOf("- tapOn: {id: row-1}"), screen("<A testID={`row-${n}`}/>")}, ""},
		"left in a test":   {[]string{screen(hasPay) + flowOf(tapPay) + "-- src/A.test.tsx --\n" + hasPay, screen(hasBuy)}, "pay by 2 to buy"},
		"left in a remark": {[]string{screen(hasPay) + flowOf(tapPay), screen("// " + hasPay)}, "pay by 2"},
		"left as a word":   {[]string{screen(hasPay+";\ngo('pay')") + flowOf(tapPay), screen(hasBuy + ";\ngo('pay')")}, "pay by 2 to buy"},
		"beside an old template": {
			[]string{screen(`<A testID="pay-button"/>`) + flowOf("- tapOn: {id: pay-button}") + "-- src/B.tsx --\n<B testID={`${a}-button`}/>", screen(`<A testID="buy-button"/>`)},
			"pay-button by 2 to buy-button",
		},
		"passed to an old template": {
			[]string{screen(`<A testID="tab-home"/>`) + flowOf("- tapOn: {id: tab-home}") + "-- src/B.tsx --\n<B testID={`tab-${a}`}/>", screen(`<B a="home"/>`)}, "",
		},
		"a template": {
			[]string{screen("<A testID={`row-${n}`}/>") + flowOf("- tapOn: {id: row-7}\n- tapOn: {id: 'row-${N}'}"), screen("<A testID={`item-${n}`}/>")},
			"row-7 by 2 to item-7; row-… by 2 to item-…",
		},
		"the start of a composed id": {
			[]string{screen(`<B testID="mail"/>`) + flowOf("- tapOn: {id: mail-input}") + "-- src/B.tsx --\n<I testID={`${testID}-input`}/>", screen(`<B testID="email"/>`)},
			"mail-input by 2 to email-input",
		},
		"an Android id": {
			[]string{"-- res/layout/a.xml --\n<A android:id=\"@+id/pay\"/>\n" + flowOf("- tapOn: {id: 'com.shop:id/pay'}"), "-- res/layout/a.xml --\n<A android:id=\"@+id/buy\"/>\n"},
			"com.shop:id/pay by 2 to com.shop:id/buy",
		},
		"a pattern":        {[]string{screen("<A>Pay now</A>") + flowOf("- tapOn: .*Pay now.*"), screen("<A>Buy (1)</A>")}, `.*Pay now.* by 2 to .*Buy \(1\).*`},
		"absent by design": {[]string{screen(hasPay) + flowOf("- assertNotVisible: {id: pay}\n- extendedWaitUntil: {notVisible: {id: pay}}"), screen(hasBuy)}, ""},
		"typed":            {[]string{screen("<A>Green tea</A>") + flowOf("- inputText: Green tea\n- tapOn: Green tea"), screen("x()")}, ""},
		"split in two":     {[]string{screen("<A>New? Sign up</A>") + flowOf("- tapOn: New? Sign up"), screen("<A>New? <B>Sign up</B></A>")}, ""},
		"moved to a library": {
			[]string{screen("<A>Pay now</A>") + flowOf("- tapOn: Pay now"), screen("x()") + "-- node_modules/pay/index.js --\nshow(\"Pay now\")"}, "",
		},
		"a translation lags": {
			[]string{
				strings("values", `<string name="a">Pay</string><string name="b">Back</string>`) + strings("values-de", `<string name="a">Pay</string>`) +
					flowOf("- tapOn: Pay\n- tapOn: Back\n- tapOn: {id: x}") + "-- flows/b.yaml --\nappId: a\n---\n- tapOn: Back\n",
				strings("values", "<string name=\"b\">Back</string>\n\n<string name=\"a\">Buy</string>"),
			},
			"Pay by 2 to Buy",
		},
		"a translated flow": {
			[]string{strings("values-de", `<string name="a">Zahlen</string>`) + flowOf("- tapOn: Zahlen"), strings("values-de", `<string name="a">Kaufen</string>`)}, "Zahlen by 2 to Kaufen",
		},
		"the flow is reformatted": {[]string{screen(hasPay) + flowOf(tapPay), screen(hasBuy), flowOf("- back\r\n- tapOn:\r\n    id: \"pay\"\r")}, "pay by 2 to buy"},
		"the flow is moved twice": {
			[]string{
				screen(hasPay) + flowOf(tapPay), screen(hasBuy), "-- flows/a.yaml --\n-- e2e/b c.yml --\nappId: a\n---\n" + tapPay,
				"-- e2e/b c.yml --\n-- .maestro/支払い.yaml --\nappId: a\n---\n" + tapPay,
			},
			"pay by 2 to buy",
		},
		"from a page object": {
			[]string{screen(hasPay) + flowOf("- runScript: p.js\n- tapOn: {id: '${output.p.pay}'}") + "-- flows/p.js --\noutput.p = {pay: 'pay'}", screen(hasBuy)}, "pay by 2 to buy",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t, t.TempDir())
			for i, archive := range c.commits {
				r.Commit(fmt.Sprint(i+1), archive)
			}
			expect(t, r.Folder, "", c.want)
		})
	}
}

func TestUncommittedEdits(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, t.TempDir())
	r.Write(screen(hasPay) + flowOf(tapPay))
	expect(t, r.Folder, "", "")
	r.Commit("add", "")
	r.Write(screen(hasBuy))
	expect(t, r.Folder, "", "pay by an uncommitted edit to buy")
	r.Git("add", ".")
	expect(t, r.Folder, "", "pay by an uncommitted edit to buy")
	r.Commit("rename", "")
	expect(t, r.Folder, "", "pay by rename to buy")
	r.Write("-- src/New.tsx --\n" + hasPay)
	expect(t, r.Folder, "", "")
}

func TestARenameOnAnotherBranch(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, t.TempDir())
	r.Commit("add", screen(hasPay))
	r.Git("branch", "tests")
	r.Commit("rename", screen(hasBuy))
	r.Git("switch", "tests")
	r.Commit("test", flowOf(tapPay))
	r.Git("merge", "--no-edit", "main")
	expect(t, r.Folder, "", "pay by rename to buy")
}

func TestSinceAndShallowClones(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, t.TempDir())
	r.Commit("add", screen(hasPay)+"-- src/B.tsx --\n<B>Old</B>\n"+flowOf(tapPay+"\n- tapOn: Old"))
	r.Commit("earlier", "-- src/B.tsx --\n<B>New</B>")
	r.Git("switch", "--create", "topic")
	r.Commit("rename", screen(hasBuy))
	r.Commit("more", "")
	r.Git("config", "uploadpack.allowFilter", "true")
	expect(t, r.Folder, "main", "pay by rename to buy")
	expect(t, r.Folder, "HEAD", "")

	shallow := filepath.Join(t.TempDir(), "clone")
	r.Git("clone", "--depth=1", "--no-single-branch", "file://"+r.Folder, shallow)
	expect(t, shallow, "", "")
	expect(t, shallow, "origin/main", "pay by a change since origin/main to buy")
	r.Git("-C", shallow, "fetch", "--unshallow")
	expect(t, shallow, "", "Old by earlier to New; pay by rename to buy")

	// A clone without old contents downloads them only when it is asked about a ref.
	partial := filepath.Join(t.TempDir(), "clone")
	r.Git("clone", "--filter=blob:none", "file://"+r.Folder, partial)
	objects := r.Git("-C", partial, "count-objects", "-v")
	suite := traced(t, partial)
	stale := Stale{}
	_ = suite.FindStale(t.Context(), "", stale)
	if len(stale) > 0 || r.Git("-C", partial, "count-objects", "-v") != objects {
		t.Errorf("the partial clone fetched, and gave %q", summary(stale))
	}
	expect(t, partial, "origin/main", "pay by rename to buy")

	if err := suite.FindStale(t.Context(), "--nowhere", stale); err == nil || !strings.Contains(err.Error(), "no commit `--nowhere`") {
		t.Errorf("got %v", err)
	}
}

func TestAnAppInAnotherRepository(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	shop := gittest.New(t, filepath.Join(folder, "shop"))
	tests := shop.Beside(filepath.Join(folder, "tests"))
	shop.Commit("add", screen(hasPay+";\n<B>Old</B>"))
	shop.Commit("early", screen(hasPay))
	tests.Commit("test", flowOf(tapPay+"\n- tapOn: Old")+"-- maestro-run.toml --\nsource = '../shop'")
	shop.Commit("rename", screen(hasBuy))
	expect(t, tests.Folder, "", "pay by rename to buy")
	expect(t, tests.Folder, "HEAD", "pay by rename to buy")
}
