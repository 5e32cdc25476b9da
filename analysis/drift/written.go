package drift

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"maestro-tools/analysis/git"
)

// line is a value as it is written in a flow, a script or the settings.
type line struct{ path, text string }

// maxMoves bounds the renames that a file is followed through.
const maxMoves = 8

// written returns the commits that wrote each line, newest first, back to the one
// that first brought its value into the file. Blame would do, but it takes a
// process for each file, and would count a change of indentation or quotes as writing.
func written(ctx context.Context, repository git.Repository, lines []line) (map[line][]git.Commit, error) {
	commits := map[line][]git.Commit{}
	// open holds the lines still sought, by the path that their file had then.
	open := map[string][]line{}
	for _, l := range lines {
		open[l.path] = append(open[l.path], l)
	}
	tips := []string{"HEAD"}
	for round := 0; round < maxMoves && len(open) > 0; round++ {
		log, err := repository.Log(ctx, tips, slices.Sorted(maps.Keys(open)))
		if err != nil {
			return nil, err
		}
		texts, err := versionsOf(ctx, repository, log, open)
		if err != nil {
			return nil, err
		}
		moved, movers := map[string][]line{}, []string(nil)
		for _, commit := range log {
			for _, change := range commit.Changes {
				var older []line
				for _, l := range open[change.Path] {
					was, is := count(texts[change.Old], l.text), count(texts[change.New], l.text)
					if is > was {
						commits[l] = append(commits[l], git.Commit{ID: commit.ID, Time: commit.Time})
					}
					if was > 0 && change.OldPath != change.Path {
						moved[change.OldPath], movers = append(moved[change.OldPath], l), append(movers, commit.ID)
					} else if was > 0 || is == 0 {
						older = append(older, l)
					}
				}
				if open[change.Path] != nil {
					open[change.Path] = older
				}
			}
		}
		open, tips = moved, movers
	}
	return commits, nil
}

// versionsOf reads each version of some files in a log, in which it first tells a rename from a new file.
func versionsOf(ctx context.Context, repository git.Repository, log []git.Commit, files map[string][]line) (map[string]string, error) {
	var adders, patterns, blobs []string
	var changes []*git.Change
	for _, commit := range log {
		for i, change := range commit.Changes {
			if files[change.Path] == nil {
				continue
			}
			changes = append(changes, &commit.Changes[i])
			if change.Old == "" && slices.ContainsFunc(commit.Changes, func(c git.Change) bool { return c.New == "" }) {
				adders, patterns = append(adders, commit.ID), append(patterns, "*"+filepath.Ext(change.Path))
			}
		}
	}
	slices.Sort(patterns)
	renames, err := repository.Renames(ctx, slices.Compact(adders), append(slices.Compact(patterns), "*.yaml", "*.yml")...)
	if err != nil {
		return nil, err
	}
	byResult := map[version]git.Change{}
	for _, rename := range slices.Concat(renames...) {
		if rename.OldPath != rename.Path {
			byResult[version{rename.Path, rename.New}] = rename
		}
	}
	for _, change := range changes {
		if rename, ok := byResult[version{change.Path, change.New}]; ok && change.Old == "" {
			*change = rename
		}
		blobs = append(blobs, change.Old, change.New)
	}
	slices.Sort(blobs)
	blobs = slices.DeleteFunc(slices.Compact(blobs), func(blob string) bool { return blob == "" })
	texts := map[string]string{}
	return texts, repository.Read(ctx, blobs, func(i int, data []byte) { texts[blobs[i]] = string(data) })
}

// count returns how often a text holds a value whole, outside comments.
func count(text, value string) (n int) {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	for done := 0; value != ""; done += len(value) {
		i := strings.Index(text[done:], value)
		if i < 0 {
			break
		}
		done += i
		lead := text[max(done-200, 0):done]
		lead = strings.TrimSpace(lead[strings.LastIndexByte(lead, '\n')+1:])
		before, _ := utf8.DecodeLastRuneInString(lead)
		after, _ := utf8.DecodeRuneInString(strings.TrimLeft(text[done+len(value):], " \t"))
		if !isWord(before) && !isWord(after) && !strings.HasPrefix(lead, "#") {
			n++
		}
	}
	return n
}
