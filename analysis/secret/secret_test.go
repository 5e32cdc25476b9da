package secret

import "testing"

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
