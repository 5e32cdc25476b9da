package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

func TestNames(t *testing.T) {
	s := NewSet()
	s.Declare("CARD", "output.pin")
	for name, want := range map[string]bool{
		"PASSWORD": true, "dbPassword": true, "MY_API_KEY": true, "apikey": true, "Secret": true, "output.user.password": true,
		`output["auth token"]`: true, "CARD": true, "output.order.CARD": true, "output.pin": true,
		"output.pin.digits[0]": true, `output["CARD"].number`: true, "output.pins": false, "output.resetPassword.title": false,
		"PASSWORD_HINT": false, "output.token.length": false, "pin": false, "KEY": false, "": false,
	} {
		if s.IsSecretName(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}

func TestMask(t *testing.T) {
	s := NewSet()
	for _, value := range []string{"abcd", "cdef", "it's a/b", "two\nlines", "a long secret value", "p@s +*!~ä", "5%41 b", "x/ä😀", " ", ""} {
		s.Add(value)
	}
	for text, want := range map[string]string{
		"x abcdef y": "x *** y", "abcdabcd": "***", "?q=it%27s+a%2Fb": "?q=***", "'it''s a/b'": "'***'", "it&#39;s a/b": "***",
		"?a=p@s%20+*!~%C3%A4&b": "?a=***&b", "p%40s+%2B*%21%7E%c3%a4": "***", "5%2541+b": "***", "5%41%20b": "***", "50% off %2": "50% off %2",
		`"x\/\u00e4\ud83d\ude00\n"`: `"***\n"`, `C:\users\`: `C:\users\`,
		"two lines": "***", `"two\nlines"`: `"***"`, "`a long secr…` is bad": "`***…` is bad", "a b…": "a b…", "plain text": "plain text",
	} {
		if got := s.Mask(text); got != want {
			t.Errorf("%q gives %q; want %q", text, got, want)
		}
	}
}

func expect(t *testing.T, mask func(string) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := mask(text); got != want {
			t.Errorf("%q gives %q; want %q", text, got, want)
		}
	}
}

func parse(t *testing.T, name, text string) *flow.Flow {
	path, err := filepath.Abs(name)
	if err != nil {
		t.Fatal(err)
	}
	return flow.Parse(source.NewFile(path, "appId: a\n"+text))
}

func TestAnyChainOfEscapes(t *testing.T) {
	encoders := []func(string) string{url.QueryEscape, url.PathEscape, html.EscapeString, func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted[1 : len(quoted)-1])
	}}
	alphabet := []rune(`ab1 +&/"'<=@ä😀\%`)
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		value := "canary"
		for range 1 + random.IntN(6) {
			value += string(alphabet[random.IntN(len(alphabet))])
		}
		value += "z"
		s, text := NewSet(), value
		s.Add(value)
		for range random.IntN(5) {
			text = encoders[random.IntN(len(encoders))](text)
		}
		if got := s.Mask("( " + text + " )"); got != "( *** )" {
			t.Errorf("%q as %q gives %q", value, text, got)
		}
	}
}

func TestShortValuesAreMaskedOnlyInPlace(t *testing.T) {
	s := NewSet()
	s.Add("1")
	s.AddNamed("PIN_SECRET", "42")
	expect(t, s.Mask, map[string]string{
		"step-1 of 42": "step-1 of 42", `- inputText: "1"`: `- inputText: "***"`, "inputText: 12": "inputText: 12",
		"- inputText:\n    label: Digit\n    text: 1": "- inputText:\n    label: Digit\n    text: ***",
		"tapOn: {text: 1}":                            "tapOn: {text: 1}", "{PIN_SECRET: 42, AGE: 42}": "{PIN_SECRET: ***, AGE: 42}",
	})
}

func TestSelectorsOfAPageObjectAreNotSought(t *testing.T) {
	uses := parse(t, "a.yaml", "---\n- tapOn: {id: '${output.login.password}'}\n- tapOn: {id: '${FIELD}'}\n")
	for _, flowFirst := range []bool{true, false} {
		s := NewSet()
		if flowFirst {
			s.AddAuthored(uses)
		}
		for name, value := range map[string]string{
			"output.login.password": "pw-field", "output.reset.newPassword": "New password", "output.a.token": "handed-on", "output.user.password": "canary",
		} {
			s.AddNamed(name, value)
		}
		s.AddAuthored(uses)
		s.AddNamed("FIELD", "handed-on")
		expect(t, s.Mask, map[string]string{"pw-field, New password, handed-on, canary": "pw-field, New password, handed-on, ***"})
		s.Add("pw-field")
		expect(t, s.Mask, map[string]string{"typed pw-field": "typed ***"})
	}
}

func TestDataNamesItsOwnSecrets(t *testing.T) {
	s := NewSet()
	s.Declare("card")
	expect(t, s.Mask, map[string]string{
		`{"access_token": "a\"b c", "n": 1}`:            `{"access_token": "***", "n": 1}`,
		`{"body":"{\"Password\":\"abc\"}"}`:             `{"body":"{\"Password\":\"***\"}"}`,
		`{"card":{"number":4111,"on":["x"]},"to":"me"}`: `{"card":{"number":***,"on":["***"]},"to":"me"}`,
		`{"X-Api-Key":"cut sho`:                         `{"X-Api-Key":"***`,
		`{"token":null,"tokens":"3"}`:                   `{"token":null,"tokens":"3"}`,
		"https://me:pw1@host/?token=abc&page=2":         "https://me:***@host/?token=***&page=2",
		"/in?next=%2Fx%3Ftoken%3Dabc":                   "/in?next=%2Fx%3Ftoken%3D***",
		"openLink: /?token=${T}":                        "openLink: /?token=${T}",
		"Unexpected token: x":                           "Unexpected token: x",
	})
	s.AddLogged(`reply {"user":{"id_token":"abc\"def\/x"}}`)
	expect(t, s.Mask, map[string]string{`Bearer abc"def/x`: "Bearer ***", "abc": "abc"})
}

func TestALogOfKeystrokes(t *testing.T) {
	s := NewSet()
	s.Add("password123")
	const log = "now pas\nnow passw\nnow password12\npast passwords"
	expect(t, s.MaskLog, map[string]string{log: "now ***\nnow ***\nnow ***\npast passwords"})
	expect(t, s.Mask, map[string]string{"Forgot password?": "Forgot password?"})
}

func TestWhatAFlowSpellsOut(t *testing.T) {
	s := NewSet()
	s.AddAuthored(parse(t, "admin/a.yaml", `env:
  PASSWORD: admin
  TOKEN: ${TOKEN || 'canary-1'}
---
- evalScript: ${output.password = "canary-2"; output.user = "ann"}
- evalScript: '${output.a = {apiKey: live ? "canary-3" : "canary-4", host: "shop"}}'
- evalScript: ${output.token = json(http.get("/login").body)["jwt"]}
- runFlow: ../admin/in.yaml
`))
	expect(t, s.Mask, map[string]string{
		"canary-1 canary-2 canary-3 canary-4": "*** *** *** ***", "ann shop /login jwt TOKEN": "ann shop /login jwt TOKEN",
		"no admin (admin/a.yaml:3:4) in ../admin/in.yaml": "no *** (admin/a.yaml:3:4) in ../admin/in.yaml",
	})
}

func TestCredentialsOfADeviceCloud(t *testing.T) {
	s, key := NewSet(), strings.Repeat("k", 24)
	s.AddCredentials("https://hub/"+key+"/wd", map[string]any{"cloud:options": map[string]any{"accessKey": "canary", "user": "ann"}})
	expect(t, s.Mask, map[string]string{"hub/" + key + "/wd canary ann": "hub/***/wd *** ann"})
}

func TestShortLinesOfASecretAreMaskedTogether(t *testing.T) {
	s := NewSet()
	s.AddAuthored(parse(t, "a.yaml", "env:\r\n  TOKEN: |\r\n    abcd\r\n    efgh\r\n---\r\n- back"))
	expect(t, s.Mask, map[string]string{"abcd\nefgh": "***", "TOKEN: |\n    abcd\n    efgh": "TOKEN: ***"})
}

func TestALogNamesSecretsOutsideAddressesToo(t *testing.T) {
	s := NewSet()
	expect(t, s.MaskLog, map[string]string{
		"login password=hunter2 ok":           "login password=*** ok",
		"Session(token=abc.def, user=ann)":    "Session(token=***, user=ann)",
		`level=info token="a b c" n=1`:        `level=info token="***" n=1`,
		"{user=ann, api_key=k3y}":             "{user=ann, api_key=***}",
		`{"token":["one1","two2"],"a":["b"]}`: `{"token":["***","***"],"a":["b"]}`,
		"token=null hasToken=true":            "token=null hasToken=true",
	})
	expect(t, s.Mask, map[string]string{"var token=reply.body": "var token=reply.body"})
	s.AddLogged("got token=abc123 password=undefined")
	expect(t, s.Mask, map[string]string{"abc123 is undefined": "*** is undefined"})
}

func TestBase64IsMaskedAtAnyOffset(t *testing.T) {
	s := NewSet()
	s.Add("hunter2?>")
	s.Add("1234")
	s.Add("abc")
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	expect(t, s.Mask, map[string]string{
		"Basic " + encode("al:hunter2?>"): "Basic YWw***", "Basic " + encode("ann:hunter2?>"): "Basic YW5uO***", encode("anna:hunter2?>") + ".": "YW5uYT***.",
		base64.RawURLEncoding.EncodeToString([]byte("hunter2?>")): "***", url.QueryEscape(encode("hunter2?>")): "***", encode("1234"): "***",
		encode("hunter3?>"): encode("hunter3?>"), encode("abc"): encode("abc"),
	})
}
