// Package git reads a repository by starting the git program, and changes
// nothing in it. Only Find starts no program.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/workspace"
)

// Repository is the absolute path of a work tree.
type Repository string

// Find returns the work tree that holds a file or a folder, or "".
func Find(folder string) Repository {
	for ; ; folder = filepath.Dir(folder) {
		if workspace.IsRepository(folder) {
			return Repository(folder)
		} else if filepath.Dir(folder) == folder {
			return ""
		}
	}
}

// Path makes absolute a path as git gives it.
func (r Repository) Path(name string) string {
	return filepath.Join(string(r), filepath.FromSlash(name))
}

// Name is the reverse of Path.
func (r Repository) Name(path string) string {
	name, _ := filepath.Rel(string(r), path)
	return filepath.ToSlash(name)
}

type offlineKey struct{}

// Offline keeps a partial clone from downloading what it lacks. Such a read fails instead.
func Offline(ctx context.Context) context.Context { return context.WithValue(ctx, offlineKey{}, true) }

// In a hook these name the hook's repository, which may be another.
var inherited = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

func (r Repository) command(ctx context.Context, input []string, arguments ...string) (*exec.Cmd, *bytes.Buffer) {
	command := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, arguments...)...)
	command.Dir, command.WaitDelay = string(r), time.Second
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(inherited, name)
	})
	command.Env = append(command.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(string(r)), "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=0")
	if ctx.Value(offlineKey{}) != nil {
		command.Env = append(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	}
	var complaint bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(append(slices.Clip(input), ""), "\n")), &complaint
	return command, &complaint
}

func failure(err error, complaint *bytes.Buffer) error {
	if err == nil {
		return nil
	}
	first, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
	return fmt.Errorf("git: %s", cmp.Or(strings.TrimPrefix(first, "fatal: "), err.Error()))
}

func (r Repository) run(ctx context.Context, input []string, arguments ...string) (string, error) {
	command, complaint := r.command(ctx, input, arguments...)
	output, err := command.Output()
	return string(output), failure(err, complaint)
}

// Resolve returns the id of a commit, or "" if the repository has no such commit.
func (r Repository) Resolve(ctx context.Context, ref string) (string, error) {
	output, err := r.run(ctx, []string{strings.ReplaceAll(ref, "\n", " ") + "^{commit}"}, "cat-file", "--batch-check=%(objectname)")
	if id := strings.TrimSpace(output); !strings.Contains(id, " ") {
		return id, err
	}
	return "", err
}

// Base returns the commit at which HEAD left a ref. Where the clone is too shallow to tell, it is the ref itself.
func (r Repository) Base(ctx context.Context, ref string) (string, error) {
	id, err := r.Resolve(ctx, ref)
	if err != nil {
		return "", err
	} else if id == "" {
		return "", fmt.Errorf("the repository has no commit `%s`; a shallow clone must fetch it first", ref)
	}
	base, _ := r.run(ctx, nil, "merge-base", id, "HEAD")
	return cmp.Or(strings.TrimSpace(base), id), nil
}

// At returns the commit that the branch had reached by a time, or "".
func (r Repository) At(ctx context.Context, time int64) (string, error) {
	output, err := r.run(ctx, nil, "rev-list", "-1", "--first-parent", fmt.Sprint("--min-age=", time), "HEAD", "--")
	return strings.TrimSpace(output), err
}

// Boundary returns the commits at which a shallow clone is cut off.
func (r Repository) Boundary(ctx context.Context) string {
	path, _ := r.run(ctx, nil, "rev-parse", "--git-path", "shallow")
	path = strings.TrimSpace(path)
	if !filepath.IsAbs(path) {
		path = r.Path(path)
	}
	commits, _ := os.ReadFile(path)
	return string(commits)
}
