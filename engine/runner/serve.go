package runner

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// server gives the files of one folder, and none outside it, to this machine.
type server struct {
	http *http.Server
	root *os.Root
	url  string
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
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", errors.Join(err, root.Close())
	}
	files := http.FileServerFS(root.FS())
	s := &server{root: root, url: "http://" + listener.Addr().String(), http: &http.Server{
		ReadHeaderTimeout: time.Minute,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			// A warm browser must see a file that was edited within the second.
			w.Header().Set("Cache-Control", "no-store")
			files.ServeHTTP(w, request)
		}),
	}}
	go s.http.Serve(listener)
	r.servers[key] = s
	return s.url, nil
}

func (s *server) Close() error { return errors.Join(s.http.Close(), s.root.Close()) }
