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

func TestServeGivesPagesAndNothingElse(t *testing.T) {
	inFolder(t, "-- index.html --\napp\n-- about.html --\nabout\n-- docs/index.html --\ndocs\n-- assets/a.js --\ncode\n-- .env --\nprivate\n-- assets/.git/config --\nprivate")
	r := New("", nil)
	defer r.Release()
	address, _ := r.serve(".")
	for _, c := range []struct{ path, mode, host, want string }{
		{path: "/", want: "app"},
		{path: "/", host: "localhost:1", want: "app"},
		{path: "/docs", want: "docs"},
		{path: "/assets/a.js", mode: "no-cors", want: "code"},
		{path: "/about", mode: "navigate", want: "about"},
		{path: "/orders/12?tab=a.js", mode: "navigate", want: "app"},
		{path: "/users/ann@example.com", mode: "navigate", want: "app"},
		{path: "/assets/", mode: "navigate", want: "app"},
		{path: "/assets/", mode: "cors", want: "404"},
		{path: "/api/orders", mode: "cors", want: "404"},
		{path: "/assets/b.js", want: "404"},
		{path: "/terms.html", mode: "navigate", want: "404"},
		{path: "/.env", want: "404"},
		{path: "/%2Eenv", want: "404"},
		{path: "/assets/.git/config", mode: "navigate", want: "404"},
		{path: "/", host: "other.example:80", want: "this server answers only for"},
	} {
		request, _ := http.NewRequest(http.MethodGet, address+c.path, nil)
		request.Host = c.host
		request.Header.Set("Sec-Fetch-Mode", c.mode)
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(reply.Body)
		reply.Body.Close()
		if !strings.HasPrefix(string(body), c.want) {
			t.Errorf("%+v: %s %q", c, reply.Status, body)
		}
	}
}

func get(t *testing.T, address string) string {
	t.Helper()
	reply, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return strings.TrimSpace(string(body))
}

func TestServeFollowsNoLinkToADotfile(t *testing.T) {
	inFolder(t, "-- .out/app/.env --\nprivate\n-- .out/app/.git/index.html --\nprivate\n-- .out/app/docs/a.txt --\npublic")
	for link, target := range map[string]string{"env": ".env", "again": "env", "repo": ".git", "page.html": ".env", "docs/index.html": "../.env", "b.txt": "docs/a.txt"} {
		if err := os.Symlink(target, ".out/app/"+link); err != nil {
			t.Skip(err)
		}
	}
	r := New("", nil)
	defer r.Release()
	address, _ := r.serve(".out/app")
	for _, path := range []string{"/env", "/again", "/repo/", "/repo/index.html", "/page", "/docs/"} {
		holds(t, get(t, address+path), 1, "404")
	}
	holds(t, get(t, address+"/b.txt"), 1, "public")
}

func TestServeGivesTheBuildThatIsThereNow(t *testing.T) {
	inFolder(t, "-- app/index.html --\nold\n-- next/index.html --\nnew")
	r := New("", nil)
	defer r.Release()
	address, _ := r.serve("app")
	if os.Rename("app", "last") != nil || os.Rename("next", "app") != nil {
		t.Fatal("the build cannot be replaced")
	}
	holds(t, get(t, address), 1, "new")
}
