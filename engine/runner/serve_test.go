package runner

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

func TestServeGivesNothingOutsideItsFolder(t *testing.T) {
	inFolder(t, "-- private --\nprivate text\n-- app/é a.html --\npublic text")
	_ = os.Symlink("../private", "app/link") // Windows may refuse, which leaves a missing file
	r := New("", nil)
	defer r.Release()
	address, err := r.serve("app")
	if err != nil || !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatal(address, err)
	}
	for path, served := range map[string]bool{"/%C3%A9%20a.html": true, "/../private": false, "/%2e%2e/private": false, "/..%2fprivate": false, "/..%5cprivate": false, "/link": false} {
		reply, err := http.Get(address + path)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(reply.Body)
		reply.Body.Close()
		if (reply.StatusCode == http.StatusOK) != served || strings.Contains(string(body), "private text") {
			t.Errorf("%s: %s %q", path, reply.Status, body)
		}
	}
}
