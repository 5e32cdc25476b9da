package bundle

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestClaim(t *testing.T) {
	parent, long := t.TempDir(), strings.Repeat("é", 200)
	for _, test := range [][3]string{
		{"Sign in", "", "Sign in"}, {"Sign in", "", "Sign in-2"}, {"Sign in", "", "Sign in-3"}, {"Sign in", "-shard-2", "Sign in-shard-2"},
		{"../a/b\n", "", ".._a_b_"}, {"..", "", "_"}, {long, "", long[:254]}, {long, "", long[:252] + "-2"},
	} {
		if got := Claim(parent, test[0], test[1]); got != filepath.Join(parent, test[2]) {
			t.Errorf("%q gives %s, want %s", test[0], got, test[2])
		}
	}
}
