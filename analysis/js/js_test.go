package js

import (
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, code string) *Program {
	t.Helper()
	program, fault := Parse(code)
	if fault != nil {
		t.Fatalf("%s: %s", code, fault.Message)
	}
	return program
}

func TestPath(t *testing.T) {
	for code, want := range map[string]string{
		" USER ": "USER", "output.list[0]['a b']": "output/list/0/a b", "a[i]": "", "a-b": "", "f().a": "", "a; b": "",
	} {
		if got := strings.Join(parse(t, code).Path(), "/"); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestFaultIsAtItsByte(t *testing.T) {
	const code = "'é😀'\n+ * 2"
	if _, fault := Parse(code); fault == nil || fault.Offset != strings.Index(code, "*") {
		t.Errorf("got %+v", fault)
	}
}

func TestPlatformTest(t *testing.T) {
	test := parse(t, `maestro.platform == 'ios' || ("web" !== maestro.platform && maestro.platform != 'android')`).PlatformTest()
	if test == nil || !test("ios") || test("web") || test("android") {
		t.Error("the test must hold on iOS only")
	}
	for _, code := range []string{"maestro.platform == A", "a == 'ios'", "maestro.platform == 'ios' && A"} {
		if parse(t, code).PlatformTest() != nil {
			t.Errorf("%s is no platform test", code)
		}
	}
}

// In the results, = marks an assignment and ? a guarded read.
func TestNames(t *testing.T) {
	for code, want := range map[string]string{
		"output.a = {b: B, 'c': {d}}":                   "=output.a =output.a.b =output.a.c =output.a.c.d B d",
		"A || B; typeof C; D ? 1 : 2":                   "?A B ?C ?D",
		"const {a, b: c} = X; [1].map((n, ...r) => n)":  "X.a X.b",
		"function f(x = Y) { try {} catch (e) { e } }":  "Y",
		"outer: for (const i of L) { continue outer }":  "L",
		"`é ${T}`; f(1).g; class K { m() { new K() } }": "T f",
		"function f(A) { return A } f(A)":               "A",
		"{ let A; A } A; for (let B;;) {} B":            "A B",
		"if (1) { var A } A; try {} catch ({B}) {} B":   "B",
		"(function A() { A }); A; (a = B) => { var B }": "A B",
		"const {a = A, [B]: b} = {}":                    "A B",
		"var A = A || 'x'; A":                           "=A ?A A",
		"if (typeof A == 'undefined') { var A = 1 }":    "?A =A",
		"const f = () => f() + g; const g = 1":          "",
		"function f(A) { var A = A || 1 }":              "",
		"A = A.trim(); B += 1; globalThis.C":            "=A A.trim B C",
		"const {a, b: {c}, d = 1} = output":             "output.a output.b.c ?output.d",
		"const {a, ...b} = output; output.e?.f":         "output.a output ?output.e.f",
	} {
		var got []string
		accesses, _ := parse(t, code).Names()
		for _, access := range accesses {
			var names []string
			for _, segment := range access.Path {
				names = append(names, segment.Name)
				if code[segment.Start:segment.End] != segment.Name {
					t.Errorf("%s: %s is not at %q", code, segment.Name, code[segment.Start:segment.End])
				}
			}
			mark := ""
			if access.Assigns {
				mark = "="
			} else if access.Guarded {
				mark = "?"
			}
			got = append(got, mark+strings.Join(names, "."))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestALongChainIsRefused(t *testing.T) {
	for _, link := range []string{"+a", ".a", "()"} {
		longest := parse(t, "a"+strings.Repeat(link, maxDepth-10))
		longest.Names()
		FollowObjects([]*Program{longest})
		if _, fault := Parse("a" + strings.Repeat(link, maxDepth+10)); fault == nil || !strings.Contains(fault.Message, "limit") {
			t.Errorf("%s: got %v", link, fault)
		}
	}
}
