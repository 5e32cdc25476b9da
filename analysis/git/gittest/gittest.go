// Package gittest builds small repositories for tests, with the real git.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Repository is a work tree whose commits are an hour apart.
type Repository struct {
	Folder string
	t      testing.TB
	clock  *int64
}

// New makes a folder an empty repository on the branch `main`.
func New(t testing.TB, folder string) *Repository {
	return (&Repository{t: t, clock: new(int64(1_700_000_000))}).Beside(folder)
}

// Beside is New for a second repository, whose commits are on the same clock.
func (r *Repository) Beside(folder string) *Repository {
	other := &Repository{folder, r.t, r.clock}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		r.t.Fatal(err)
	}
	other.Git("init", "--quiet", "--initial-branch=main")
	return other
}

// Git runs a command, whatever the user's configuration, and returns its output.
func (r *Repository) Git(arguments ...string) string {
	r.t.Helper()
	*r.clock += 3600
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, arguments...)...)
	date := fmt.Sprint(*r.clock, " +0000")
	command.Dir = r.Folder
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	output, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Write saves the files of a txtar archive, and deletes those that are empty in it.
func (r *Repository) Write(archive string) {
	r.t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(r.Folder, file.Name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && len(file.Data) == 0 {
			err = os.Remove(path)
		} else if err == nil {
			err = os.WriteFile(path, file.Data, 0o644)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes an archive, commits all changes, and returns the commit's short id.
func (r *Repository) Commit(subject, archive string) string {
	r.t.Helper()
	r.Write(archive)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", subject)
	return r.Git("rev-parse", "HEAD")[:7]
}
