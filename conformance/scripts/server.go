package scripts

import (
	"cmp"
	"compress/gzip"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
)

// server answers the HTTP questions. Any path but those below echoes the request.
type server struct{ busy atomic.Bool }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	number := func(name, fallback string) int {
		n, _ := strconv.Atoi(cmp.Or(query.Get(name), fallback))
		return n
	}
	switch r.URL.Path {
	case "/redirect":
		// HOST stands for another name of this server.
		for _, to := range query["to"] {
			w.Header().Add("Location", strings.Replace(to, "HOST", strings.Replace(r.Host, "127.0.0.1", "localhost", 1), 1))
		}
		w.WriteHeader(number("status", "302"))
	case "/busy":
		// Only the first request after one to /rest is turned away.
		if s.busy.Swap(false) {
			w.Header()["Retry-After"] = query["after"]
			w.WriteHeader(number("status", ""))
		}
	case "/rest":
		s.busy.Store(true)
	case "/chunks":
		w.(http.Flusher).Flush()
	case "/hops":
		if left := number("left", "0"); left > 0 {
			http.Redirect(w, r, fmt.Sprint("/hops?left=", left-1), http.StatusFound)
		}
	case "/bytes":
		body, _ := hex.DecodeString(query.Get("hex"))
		w.Header().Set("Content-Type", "text/plain; charset="+query.Get("charset"))
		w.Write(body)
	case "/gzip":
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		io.WriteString(zipped, "unpacked")
		zipped.Close()
	default:
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s [%s]", r.Method, r.RequestURI, body)
		for _, name := range []string{"Authorization", "Content-Type", "Content-Length", "Cookie", "Referer", "X-Key"} {
			if value := r.Header.Get(name); value != "" {
				fmt.Fprintf(w, " %s: %s", name, value)
			}
		}
		if query.Has("agent") {
			fmt.Fprint(w, " ", r.UserAgent())
		}
	}
}
