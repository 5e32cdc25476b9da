package drift

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/pattern"
)

// successor returns the name that stands where an old one stood, in a later version of its file.
func successor(relative, before, after string, old app.Name) (app.Name, bool) {
	olds, news := app.Read(relative, before), app.Read(relative, after)
	i := slices.IndexFunc(olds, func(n app.Name) bool { return n.Start == old.Start && n.Value == old.Value })
	if i < 0 {
		return app.Name{}, false
	}
	old = olds[i]
	unlike := func(n app.Name) bool { return n.Key != old.Key || n.Kind != old.Kind }
	olds, news = slices.DeleteFunc(olds, unlike), slices.DeleteFunc(news, unlike)

	// A resource keeps its key wherever it moves. All else must be on the lines that replaced its own.
	if !app.IsResource(relative) || old.Kind == app.ID || len(olds) != 1 || len(news) != 1 {
		was, is, ok := hunk(before, after, old.Start)
		if !ok {
			return app.Name{}, false
		}
		olds, news = was.only(olds), is.only(news)
	}
	// What the edit kept is no one's successor.
	kept := func(among []app.Name) func(app.Name) bool {
		among = slices.Clone(among)
		return func(n app.Name) bool {
			return slices.ContainsFunc(among, func(other app.Name) bool { return other.Value == n.Value })
		}
	}
	inNews, inOlds := kept(news), kept(olds)
	olds, news = slices.DeleteFunc(olds, inNews), slices.DeleteFunc(news, inOlds)
	i = slices.Index(olds, old)
	if i < 0 || len(olds) != len(news) {
		return app.Name{}, false
	}
	return news[i], true
}

type stretch struct{ start, end int }

func (s stretch) only(names []app.Name) []app.Name {
	return slices.DeleteFunc(names, func(n app.Name) bool { return n.End < s.start || n.Start >= s.end })
}

// hunk returns the changed lines around an offset, and those that took their place. Indentation and line ends do not count.
func hunk(before, after string, offset int) (was, is stretch, ok bool) {
	oldText, oldStarts := trimmed(before)
	newText, newStarts := trimmed(after)
	line, done, shift := 0, 0, 0
	for _, edit := range udiff.Lines(oldText, newText) {
		line += strings.Count(oldText[done:edit.Start], "\n")
		removed, added := strings.Count(oldText[edit.Start:edit.End], "\n"), strings.Count(edit.New, "\n")
		was = (stretch{oldStarts[line], oldStarts[line+removed]})
		if was.start <= offset && offset < was.end {
			return was, stretch{newStarts[line+shift], newStarts[line+shift+added]}, true
		}
		done, shift = edit.Start, shift+added-removed
	}
	return was, is, false
}

// trimmed also returns where each line started, and where the last one ended.
func trimmed(text string) (string, []int) {
	var out strings.Builder
	starts := []int{0}
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimSpace(line) + "\n")
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return out.String(), starts
}

// rewrite returns a query's text once a name that it traced to has become another, or "" if that cannot be told.
func rewrite(q app.Query, old app.Hit, next app.Name) string {
	text := q.Pattern
	if prefix, _, ok := strings.Cut(text, "id/"); ok && q.IsID && !strings.Contains(old.Value, "id/") {
		q.Pattern = text[len(prefix+"id/"):]
		if id := rewrite(q, old, next); id != "" {
			return prefix + "id/" + id
		}
		return ""
	}
	switch {
	case (old.Strength == app.Part || old.Fill != "") && !old.IsTemplate() && !next.IsTemplate() && len(text) > len(old.Value):
		return next.Value + text[len(old.Value):]
	case old.IsTemplate():
		fills, ok := app.Fit(old.Value, text)
		if pieces := strings.Split(next.Value, app.Hole); ok && len(pieces) == len(fills)+1 {
			text = pieces[0]
			for i, fill := range fills {
				text += fill + pieces[i+1]
			}
			return text
		}
	case !next.IsTemplate() && !strings.Contains(text, app.Hole):
		// `.*Old.*` allows for text around the name, and must go on doing so.
		core := strings.TrimSuffix(strings.TrimPrefix(text, ".*"), ".*")
		if core == text {
			return pattern.Readable(next.Value)
		}
		return strings.Replace(text, core, pattern.Quote(next.Value), 1)
	}
	return ""
}
