package runner

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/workspace"
)

// server gives the files of one folder to this machine. It gives none outside it, no dotfile and no listing.
type server struct {
	http   *http.Server
	folder string
	url    string
}

// serve returns the address of a folder, which stays the same while the runner is warm.
func (r *Runner) serve(folder string) (string, error) {
	key, _ := filepath.Abs(folder)
	if running := r.servers[key]; running != nil {
		return running.url, nil
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", fmt.Errorf("the folder to serve cannot be opened: %w", err)
	}
	_ = root.Close() // nothing was written
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	s := &server{folder: key, url: "http://" + listener.Addr().String()}
	s.http = &http.Server{ReadHeaderTimeout: time.Minute, Handler: s}
	go s.http.Serve(listener)
	r.servers[key] = s
	return s.url, nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	// A page elsewhere can point a name of its own at loopback, and would then read the answers.
	if host, _, _ := net.SplitHostPort(request.Host); host != "127.0.0.1" && !strings.EqualFold(host, "localhost") {
		http.Error(w, "this server answers only for "+s.url, http.StatusMisdirectedRequest)
		return
	}
	// A warm browser must see a file that was edited within the second.
	w.Header().Set("Cache-Control", "no-store")
	// The folder is opened anew, since a build may have put another in its place.
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		http.NotFound(w, request)
		return
	}
	defer root.Close()
	name := path.Clean("/" + request.URL.Path)
	switch files := root.FS(); {
	case strings.Contains(name, "/."):
		http.NotFound(w, request)
	case s.hasFile(name) || s.hasFile(path.Join(name, "index.html")):
		http.FileServerFS(files).ServeHTTP(w, request)
	case isDeepLink(request) && s.hasFile(name+".html"):
		http.ServeFileFS(w, request, files, name+".html")
	case isDeepLink(request) && s.hasFile("/index.html"):
		http.ServeFileFS(w, request, files, "index.html")
	default:
		http.NotFound(w, request)
	}
}

// hasFile is false if a link leads out of the folder, or to a dotfile in it.
func (s *server) hasFile(name string) bool {
	target := workspace.RealPath(filepath.Join(s.folder, name))
	inside, err := filepath.Rel(workspace.RealPath(s.folder), target)
	if err != nil || strings.Contains("/"+filepath.ToSlash(inside), "/.") {
		return false
	}
	info, err := os.Stat(target)
	return err == nil && info.Mode().IsRegular()
}

// isDeepLink is true for a page that a single-page app may know. A missing script,
// picture, document or API call must still fail, as it would on a real host.
func isDeepLink(request *http.Request) bool {
	mode := request.Header.Get("Sec-Fetch-Mode")
	return (request.Method == http.MethodGet || request.Method == http.MethodHead) &&
		(mode == "navigate" || mode == "") && !fileExtension().MatchString(request.URL.Path)
}

// fileExtension tells `/terms.pdf` from the route `/users/ann.lee`. The system's list
// of types would differ between machines, and has `.com` and `.org` on some.
var fileExtension = lazy.Regexp(`(?i)\.(html?|[cm]?js|css|map|json|xml|txt|csv|pdf|zip|wasm|png|jpe?g|gif|svg|webp|avif|ico|woff2?|[ot]tf|mp[34]|webm)$`)

func (s *server) Close() error { return s.http.Close() }
