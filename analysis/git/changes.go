package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Change is what became of one file. Paths are absolute.
type Change struct {
	// OldPath differs from Path only after a rename.
	Path, OldPath string
	// Old and New name its content for Read, and are empty where there is no file.
	Old, New string
}

// Commit is one that is no merge, or is asked for by its id.
type Commit struct {
	ID, Subject string
	Time        int64
	Changes     []Change
}

// Describe returns one commit, without its changes.
func (r Repository) Describe(ctx context.Context, id string) (Commit, error) {
	commits, err := r.list(ctx, []string{id}, "--no-walk")
	if len(commits) == 0 {
		return Commit{ID: id}, err
	}
	return commits[0], err
}

func (r Repository) list(ctx context.Context, input []string, flags ...string) (commits []Commit, err error) {
	output, err := r.run(ctx, input, slices.Concat([]string{"--literal-pathspecs", "rev-list", "--stdin", "--encoding=UTF-8", "--format=%H %ct %s"}, flags)...)
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(fields) == 3 {
			time, _ := strconv.ParseInt(fields[1], 10, 64)
			commits = append(commits, Commit{ID: fields[0], Time: time, Subject: fields[2]})
		}
	}
	return commits, err
}

// Log returns the commits up to some that changed any of paths, newest first, each with all of its changes.
func (r Repository) Log(ctx context.Context, tips, paths []string) ([]Commit, error) {
	input := append(slices.Clip(tips), "--")
	for _, path := range paths {
		if !strings.Contains(path, "\n") {
			input = append(input, r.Name(path))
		}
	}
	commits, err := r.list(ctx, input, "--no-merges", "--date-order")
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, c := range commits {
		ids = append(ids, c.ID)
	}
	changes, err := r.diffs(ctx, ids)
	for i := range changes {
		commits[i].Changes = changes[i]
	}
	return commits, err
}

// Renames returns, for each commit, the files that it moved among those that some patterns match.
func (r Repository) Renames(ctx context.Context, commits []string, patterns ...string) ([][]Change, error) {
	return r.diffs(ctx, commits, append([]string{"--find-renames", "--"}, patterns...)...)
}

// Steps returns the changes that lead from each commit to the next in a list. They need not be related.
func (r Repository) Steps(ctx context.Context, commits ...string) ([][]Change, error) {
	var pairs []string
	for i, commit := range commits[1:] {
		pairs = append(pairs, commit+" "+commits[i])
	}
	return r.diffs(ctx, pairs)
}

// diffs returns one list for each line: a commit, and what to compare it with if not its parent.
func (r Repository) diffs(ctx context.Context, lines []string, flags ...string) (all [][]Change, err error) {
	if len(lines) == 0 {
		return nil, nil
	}
	output, err := r.run(ctx, lines, append([]string{"diff-tree", "--stdin", "--always", "--root", "-r", "-z"}, flags...)...)
	if err != nil {
		return nil, err
	}
	next := func() (field string) {
		field, output, _ = strings.Cut(output, "\x00")
		return field
	}
	for output != "" {
		// `:100644 100644 OLD NEW M`, or a commit's id.
		fields := strings.Fields(strings.TrimPrefix(next(), ":"))
		if len(fields) < 5 {
			all = append(all, nil)
			continue
		}
		c := Change{OldPath: r.Path(next()), Old: blob(fields[0], fields[2]), New: blob(fields[1], fields[3])}
		c.Path = c.OldPath
		if fields[4][0] == 'R' {
			c.Path = r.Path(next())
		}
		all[len(all)-1] = append(all[len(all)-1], c)
	}
	if len(all) != len(lines) {
		return nil, fmt.Errorf("git: %d of %d commits could be compared", len(all), len(lines))
	}
	return all, nil
}

// blob is empty for no file, a link or a submodule.
func blob(mode, id string) string {
	if strings.HasPrefix(mode, "100") {
		return id
	}
	return ""
}

// Uncommitted returns the files that differ from HEAD, untracked ones among them, without New.
func (r Repository) Uncommitted(ctx context.Context) (changes []Change, err error) {
	output, err := r.run(ctx, nil, "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	for entry := range strings.SplitSeq(output, "\x00") {
		var name, old string
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "1":
			fields := strings.SplitN(rest, " ", 8)
			name, old = fields[7], blob(fields[2], fields[5])
		case "u": // in conflict, where the second stage is HEAD's
			fields := strings.SplitN(rest, " ", 10)
			name, old = fields[9], blob(fields[3], fields[7])
		case "?":
			name = rest
		default:
			continue
		}
		changes = append(changes, Change{Path: r.Path(name), OldPath: r.Path(name), Old: old})
	}
	return changes, err
}

// In names the content of a file at a commit, for Read.
func (r Repository) In(commit, path string) string { return commit + ":" + r.Name(path) }

// maxBlob is larger than any file that we read.
const maxBlob = 16 << 20

// Read calls found with the number and content of each blob that exists, in order.
func (r Repository) Read(ctx context.Context, blobs []string, found func(i int, data []byte)) error {
	if len(blobs) == 0 {
		return nil
	}
	blobs = slices.Clone(blobs)
	for i := range blobs {
		blobs[i] = strings.ReplaceAll(blobs[i], "\n", " ")
	}
	command, complaint := r.command(ctx, blobs, "cat-file", "--batch=%(objectsize)", "--buffer")
	pipe, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		return failure(err, complaint)
	}
	output := bufio.NewReaderSize(pipe, 64<<10)
	for i := range blobs {
		header, _ := output.ReadString('\n')
		if size, err := strconv.Atoi(strings.TrimSpace(header)); err == nil && size > maxBlob {
			_, _ = output.Discard(size + 1)
		} else if err == nil {
			data := make([]byte, size+1)
			if _, err := io.ReadFull(output, data); err == nil {
				found(i, data[:size])
			}
		}
	}
	return failure(command.Wait(), complaint)
}

// Grep returns those of some texts that the tracked files hold, among the files that some globs match.
func (r Repository) Grep(ctx context.Context, texts, globs []string) ([]string, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	arguments := []string{"--glob-pathspecs", "grep", "-I", "-h", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "--only-matching", "--fixed-strings", "-f", "-", "--"}
	command, complaint := r.command(ctx, texts, append(arguments, globs...)...)
	output, err := command.Output()
	if command.ProcessState.ExitCode() == 1 { // nothing was found
		err = nil
	}
	lines := strings.Split(string(output), "\n")
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !slices.Contains(lines, text) }), failure(err, complaint)
}
