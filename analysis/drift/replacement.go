package drift

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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
	if i < 0 || len(olds) != len(news) || isCrossed(olds, news, i) {
		return app.Name{}, false
	}
	return news[i], true
}

// isCrossed is true if a name resembles another new one more than that in its place, as when an edit also reorders them.
func isCrossed(olds, news []app.Name, i int) bool {
	if len(news) == 1 {
		return false
	}
	apart := func(n app.Name) int { return levenshtein.ComputeDistance(olds[i].Value, n.Value) }
	inPlace := apart(news[i])
	return slices.ContainsFunc(news, func(n app.Name) bool {
		return apart(n) < inPlace && 2*apart(n) <= max(len(n.Value), len(olds[i].Value))
	})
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
		return weave([]string{next.Value, ""}, []string{text[len(old.Value):]})
	case old.IsTemplate():
		fills, ok := app.Fit(old.Value, text)
		if pieces := strings.Split(next.Value, app.Hole); ok && len(pieces) == len(fills)+1 {
			return weave(pieces, fills)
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

// weave puts parts of a selector between pieces of the app's text, which must not turn into a pattern.
func weave(pieces, fills []string) string {
	plain, quoted := pieces[0], pattern.Quote(pieces[0])
	for i, fill := range fills {
		plain, quoted = plain+fill+pieces[i+1], quoted+fill+pattern.Quote(pieces[i+1])
	}
	if isPattern := func(text string) bool { return strings.ContainsAny(text, `\[{*+|`) }; slices.ContainsFunc(fills, isPattern) {
		return quoted
	}
	return pattern.Readable(plain)
}
