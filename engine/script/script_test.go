package script

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/analysis/js/library"
	"maestro-tools/analysis/source"
)

func run(t *testing.T, c *Context, code string, variables map[string]string) error {
	return c.Run(t.Context(), source.NewFile("s.js", code), variables)
}

func expect(t *testing.T, c *Context, variables map[string]string, cases ...[2]string) {
	t.Helper()
	for _, test := range cases {
		got, err := c.Eval(t.Context(), test[0], variables)
		if err != nil {
			got = "! " + err.Error()
		}
		if !regexp.MustCompile(`^(?s:` + test[1] + `)$`).MatchString(got) {
			t.Errorf("%s = %q, want %s", test[0], got, test[1])
		}
	}
}

func TestExpressionsShareOnlyOutput(t *testing.T) {
	c := New(Options{Platform: "ios"})
	expect(t, c, map[string]string{"USER": "ann", "output": "hidden"}, [][2]string{
		{"USER + 1", "ann1"}, {"NOPE", "undefined"}, {"NOPE || 'x'", "x"}, {"maestro.platform", "ios"},
		{"var a = 1; const b = 2; stray = 3; USER = 'bob'; output.n = a + b + stray", "6"},
		{"[typeof a, typeof b, typeof stray, USER, output.n]", "undefined,undefined,undefined,ann,6"},
		{"json('{\"a\":[1]}').a[0]", "1"}, {"JSON.parse('[1]', (k, v) => k ? v + 1 : v)", "2"},
		{"(function f(n) { return n && 1 + f(n - 1) })(1000)", "1000"}, {"relativePoint(0.131, 0.5)", "14%,50%"},
		{"1 +", "! SyntaxError.*"}, {"null.x", "! TypeError.*"}, {"throw {code: 1}", `! {"code":1}`},
		{"({toString() { throw new Error('no') }})", "! Error: no"},
		{"[[1, [2]], 3].flat(Infinity).join('-') + 'a'.repeat(2) + new Uint8Array(2).length", "1-2-3aa2"},
	}...)
}

// The answers of Intl are compared with Maestro's in conformance/scripts.
func TestRefusalsAreThoseThatTheCheckerKnows(t *testing.T) {
	c := New(Options{})
	for _, name := range slices.Concat(library.Missing(), library.Nowhere()) {
		expect(t, c, nil, [2]string{"typeof " + name, "undefined|! TypeError: " + regexp.QuoteMeta(name) + " is not supported here.*"})
	}
	for _, option := range library.RefusedOptions() {
		name, value, _ := strings.Cut(option, ": ")
		options := fmt.Sprintf("{year: 'numeric', style: 'currency', currency: 'EUR', %s: '%s'}", name, value)
		if name == "compactDisplay" {
			options = "{notation: 'compact', compactDisplay: 'long'}"
		}
		expect(t, c, nil, [2]string{fmt.Sprintf("new Date().toLocaleString('en', %[1]s), (1).toLocaleString('en', %[1]s)", options), "! RangeError: .*`" + name + "`.*"})
	}
}

// The oracle's answers are in UTC, so this package runs where there is daylight time.
func init() { time.Local, _ = time.LoadLocation("America/Santiago") }

// The clocks skip 00:00 to 01:00 on 7 September 2031, and repeat 23:00 to 24:00 on 5 April.
func TestLocalTimesAtAChangeOfTheClocks(t *testing.T) {
	expect(t, New(Options{}), nil, [][2]string{
		{"new Date(2031, 8, 7).toISOString()", "2031-09-07T04:00.*"}, {"new Date('9/7/2031 0:00').getDate()", "7"},
		{"const d = new Date(2031, 8, 7, 12); d.setHours(0); d.getDate()", "7"}, {"const d = new Date(2031, 8, 6); d.setDate(7); d.getDate()", "7"},
		{"new Date('2031-04-05T23:30').toISOString()", "2031-04-06T02:30.*"}, {"new Date(2031, 3, 6).toISOString()", "2031-04-06T04:00.*"},
		{"new Date('2031-04-06').toISOString()", "2031-04-06T00:00.*"},
	}...)
}

// The conformance fixtures were captured in UTC, where this cannot show.
func TestADateWithNoTimeIsInUTC(t *testing.T) {
	for _, text := range []string{"2031-03-04 ", "2031-3-4", "2031/03/04", "3/4/31", "March 4, 2031", "Tue, 04 Mar 2031"} {
		expect(t, New(Options{}), map[string]string{"TEXT": text}, [2]string{"new Date(TEXT).toISOString()", "2031-03-04T00:00.*"})
	}
}

// A file's patterns are mended in another place than an expression's.
func TestPatternsInAFileFindEmoji(t *testing.T) {
	c := New(Options{})
	if err := run(t, c, `output.text = "a😀b".replace(/[\uD800-\uDBFF][\uDC00-\uDFFF]/, "-")`, nil); err != nil {
		t.Fatal(err)
	}
	expect(t, c, nil, [2]string{"output.text", "a-b"})
}

func TestAddresses(t *testing.T) {
	base, _ := resolve(nil, "https://shop.test/a/b")
	for address, want := range map[string]string{
		"https:/c": "https://shop.test/c", "https:c": "https://shop.test/a/c", "//shop.test:443/": "https://shop.test/",
		"http://Bücher.test:0443": "http://xn--bcher-kva.test:443", "http://[::1]:80/": "http://[::1]/", "%2E%2e/c": "https://shop.test/c",
		"https://shop.test:port/": "", "https://shop.test:99999/": "", "https:///": "", "shop://sign-in": "",
	} {
		got := ""
		if resolved, err := resolve(base, address); err == nil {
			got = resolved.String()
		}
		if got != want {
			t.Errorf("%s leads to %q, want %q", address, got, want)
		}
	}
}

func TestHeaderNamesKeepTheirCase(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	// A server of net/http would hide the case.
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		reply := "HTTP/1.0 200 OK\r\n\r\n"
		for lines := bufio.NewScanner(conn); lines.Scan() && lines.Text() != ""; {
			reply += lines.Text() + "|"
		}
		io.WriteString(conn, reply)
	}()
	expect(t, New(Options{}), map[string]string{"HOST": listener.Addr().String()},
		[2]string{"http.get('http://' + HOST, {headers: {apikey: 1, 'X-API-ID': 2, 'user-agent': 3}}).body", `.*\|User-Agent: 3\|X-API-ID: 2\|apikey: 1\|.*`})
}

func TestConsole(t *testing.T) {
	var got []string
	err := run(t, New(Options{Log: func(line string) { got = append(got, line) }}), `
		console.group('g'); print('a', [1]); console.count(); console.count(); console.countReset(); console.count(); console.groupEnd(); console.groupEnd()
		console.assert(1, 'no'); console.assert(0, 'why'); console.assert(); console.time('t'); console.timeLog('t', 'x'); console.timeEnd('t'); console.timeEnd('t')`, nil)
	want := `^g\|  a \[1\]\|  default: 1\|  default: 2\|  default: 1\|Assertion failed: why\|Assertion failed\|t: \d+ms x\|t: \d+ms$`
	if err != nil || !regexp.MustCompile(want).MatchString(strings.Join(got, "|")) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBarePercentIsSentAsWritten(t *testing.T) {
	address, err := resolve(nil, "http://bücher.example/100%/a b")
	if got := onWire(*address); err != nil || got.Host != "xn--bcher-kva.example" || got.RequestURI() != "/100%/a%20b" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestLookup(t *testing.T) {
	c := New(Options{Platform: "web"})
	check := func(want map[string]string) {
		for path, want := range want {
			if got, ok := c.Lookup(strings.Split(path, ".")); ok != (want != "?") || ok && got != want {
				t.Errorf("%s = %q, %v; want %q", path, got, ok, want)
			}
		}
	}
	check(map[string]string{"maestro.platform": "web", "maestro.copiedText": "?"})
	c.SetCopiedText("hi")
	if c.Output(); c.machine != nil {
		t.Error("an interpreter was made although no code ran")
	}
	for range 2 {
		if err := run(t, c, "const a = {b: B, none: null, empty: ''}; output.a = a; output.list = [7]", map[string]string{"B": "x"}); err != nil {
			t.Fatal(err)
		}
	}
	check(map[string]string{
		"output.a.b": "x", "output.a.none": "null", "output.a.empty": "", "output.list.0": "7", "output.list.length": "1",
		"output.list.1": "?", "output.a.none.x": "?", "output.constructor": "?", "JSON": "?", "maestro.copiedText": "hi",
	})
	expect(t, c, nil, [2]string{"B", "undefined"})
}

func TestErrorsNameTheLineAndCharacter(t *testing.T) {
	for code, want := range map[string]string{
		"'é😀'; throw new Error('x')":               "s.js:1:13: Error: x",
		"\ufeff// c\r\n\r\n'é'; throw 'x'":         "s.js:3:6: x",
		"#!/bin/node\nlet a = ;":                   "s.js:2:9: SyntaxError",
		"\nlet a; let a":                           "s.js:2:12: SyntaxError",
		"\n\njson('{')":                            "s.js:3:5: SyntaxError",
		"function f() {\n f() }\nf()":              "calls nest deeper",
		"\n'x'.repeat(2**32)":                      "s.js:2:11: RangeError",
		"const a = []; a.push(a); a.flat(1/0)":     "RangeError",
		"const a = []; a.push(a); a.join(); a.b.c": "Error",
		"new Array(2**32-1).fill(0)":               "RangeError",
		"({get a() { return this.a }}).a":          "calls nest deeper",
		"function f() { [1].forEach(f) } f()":      "calls nest deeper",
		"json('['.repeat(3e7))":                    "s.js:1:5: Error: the JSON nests deeper",
		"const fs = require('fs')":                 "s.js:1:19: TypeError: require is not a function",
		"new Intl.Collator()":                      "s.js:1:1: TypeError: Intl.Collator is not a constructor",
		"\n(1).toLocaleString('sw')":               `s.js:2:19: RangeError: the locale "sw" is not supported here`,
		"new Float64Array(2**31)":                  "RangeError",
		"faker.pokemon().name()":                   "faker has no provider `pokemon` here; it has address",
		"faker.name().nick()":                      "faker.name() has no method `nick`",
	} {
		if err := run(t, New(Options{}), code, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", code, err, want)
		}
	}
}

func TestUnhandledRejectionFails(t *testing.T) {
	const rejected = "a promise was rejected and nothing handled it: "
	c := New(Options{})
	for code, want := range map[string]string{
		"async function check() {\n await 1\n throw new Error('no user') }\ncheck()": "s.js:3:8: " + rejected + "Error: no user",
		"\nPromise.reject({code: 7})":                                                        "s.js:2:15: " + rejected + `{"code":7}`,
		"Promise.resolve().then(() => null.x).then(() => 1)":                                 "s.js:1:35: " + rejected + "TypeError",
		"(async () => { await 1; throw 'late' })()":                                          rejected + "late",
		"Promise.reject(1).finally(() => {})":                                                rejected + "1",
		"Promise.reject(1).catch(() => {})":                                                  "",
		"const p = Promise.reject(1); (async () => { await 1; try { await p } catch {} })()": "",
		"Promise.allSettled([Promise.reject(1)])":                                            "",
	} {
		if err := run(t, c, code, nil); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", code, err, want)
		}
	}
	expect(t, c, nil, [2]string{"Promise.reject('no'), 1", "! " + rejected + "no"}, [2]string{"2", "2"})
}

func TestEndlessScriptsEnd(t *testing.T) {
	c := New(Options{Timeout: 50 * time.Millisecond})
	if err := run(t, c, "for (;;) try { for (;;); } catch (e) {}", nil); err == nil || !strings.Contains(err.Error(), "limit of 50 ms") {
		t.Errorf("timeout: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	c = New(Options{Log: func(string) { cancel() }})
	if _, err := c.Eval(ctx, "console.log(); for (;;);", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancel: %v", err)
	}
	c.heapLimit = 16 << 20
	expect(t, c, nil, [2]string{"const a = []; for (;;) a.push('x'.repeat(9999))", "! .*limit of 16 MiB"}, [2]string{"1 + 1", "2"})
}

func TestOutputSnapshotAndConsole(t *testing.T) {
	var got []string
	c := New(Options{Log: func(line string) { got = append(got, line) }})
	err := run(t, c, `console.log('a', 1, {b: [2]}); output.huge = Array(200000).fill(null)
		output.users = [{password: 'p', 'a b': true, get bad() { throw 1 }}]; output.self = output`, nil)
	for leaf := range c.Output().Leaves() {
		got = append(got, leaf.Path+"="+leaf.Text)
	}
	if want := []string{`a 1 {"b":[2]}`, "output.users[0].password=p", `output.users[0]["a b"]=true`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestHTTP(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/endless":
			for chunk := make([]byte, 1<<20); r.Context().Err() == nil; {
				w.Write(chunk)
			}
		case "/silent":
			cancel()
			<-r.Context().Done()
		case "/form":
			if _, file, err := r.FormFile("f"); err == nil {
				fmt.Fprint(w, r.FormValue("n"), " ", file.Filename, " ", file.Size, " ", file.Header.Get("Content-Type"))
			}
		default:
			body, _ := io.ReadAll(r.Body)
			w.Header()["X-Two"] = []string{"a", "b"}
			w.WriteHeader(http.StatusTeapot)
			fmt.Fprintf(w, "%s %s%s%s", r.Method, r.Header.Get("K"), body, r.URL.Query().Get("q"))
		}
	}))
	defer server.Close()
	c, variables, dir := New(Options{}), map[string]string{"U": server.URL}, t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a b.txt"), []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	upload := `output.r = http.post(U + '/form', {multipartForm: {n: 1, f: {filePath: 'a b.txt', mediaType: 'text/plain'}}}).body`
	if err := c.Run(ctx, source.NewFile(filepath.Join(dir, "s.js"), upload), variables); err != nil {
		t.Fatal(err)
	}
	expect(t, c, variables, [][2]string{
		{"output.r", "1 a b.txt 3 text/plain"},
		{"const r = http.get(U + '?q=é b'); [r.ok, r.status, r.headers['x-two'], r.body]", "false,418,a,b,GET é b"},
		{"http.request(U, {method: 'PATCH', headers: {K: 1}, body: 'é'}).body", "PATCH 1é"},
		{"try { http.get('nonsense') } catch (e) { String(e) }", "Error: http.get: .*"},
		{"http.get(U + '/endless')", "! .*limit of 32 MiB"},
	}...)
	if _, err := c.Eval(ctx, "http.get(U + '/silent')", variables); !errors.Is(err, context.Canceled) {
		t.Errorf("cancel: %v", err)
	}
}

func TestFakeValues(t *testing.T) {
	c := New(Options{})
	expect(t, c, nil, [][2]string{
		{"faker.number().numberBetween(4, 5)", "4"}, {"faker.bothify('##-??')", `\d\d-[a-z]{2}`},
		{`faker.expression("#{number.numberBetween '1' '10'} #{Name.first_name}")`, `\d \pL.*`},
		{"faker.internet().password(9, 9, true)", `[a-zA-Z\d]{9}`},
	}...)
}
