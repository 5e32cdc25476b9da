package app

import (
	"regexp/syntax"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
)

// Query is the id or the text that a selector asks for.
type Query struct {
	IsID bool
	// Pattern is as the flow has it, with a Hole for each value that only a run knows.
	Pattern string
}

// Shown is the pattern with an ellipsis for each hole.
func (q Query) Shown() string { return strings.ReplaceAll(q.Pattern, Hole, "…") }

var systemID = lazy.Regexp(`^(android:|com\\?\.android\\?\.|com\\?\.google\\?\.)`)

// IsSystem is true for an id of Android's own, which no app's source holds.
func (q Query) IsSystem() bool { return q.IsID && systemID().MatchString(q.Pattern) }

// own leaves out the package before an Android id, which the source does not spell.
func (q Query) own() string {
	if _, id, ok := strings.Cut(q.Pattern, "id/"); ok && q.IsID && (strings.Contains(q.Pattern, ":id/") || strings.HasPrefix(q.Pattern, ".*id/")) {
		return id
	}
	return q.Pattern
}

// maxSamples bounds the alternatives of one pattern.
const maxSamples = 16

// samples returns texts that the pattern matches, with a Hole where it matches many.
func (q Query) samples() []string {
	all := []string{q.Pattern, q.own()}
	// Java's syntax beyond Go's is rare in selectors, and leaves the text as it is written.
	if tree, err := syntax.Parse(q.own(), syntax.Perl); err == nil {
		all = append(all, spell(tree)...)
	}
	for i, sample := range all {
		all[i] = squeeze(holes().ReplaceAllString(sample, Hole))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func spell(tree *syntax.Regexp) (texts []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		return []string{string(tree.Rune)}
	case syntax.OpCapture:
		return spell(tree.Sub[0])
	case syntax.OpQuest:
		return append(spell(tree.Sub[0]), "")
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			texts = append(texts, spell(sub)...)
		}
		return texts
	case syntax.OpConcat:
		texts = []string{""}
		for _, sub := range tree.Sub {
			var longer []string
			for _, tail := range spell(sub) {
				for _, head := range texts {
					longer = append(longer, head+tail)
				}
			}
			texts = longer[:min(len(longer), maxSamples)]
		}
		return texts
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpWordBoundary:
		return []string{""}
	}
	return []string{Hole}
}

// Field is the selector's key: "id" or "text".
func (q Query) Field() string {
	if q.IsID {
		return "id"
	}
	return "text"
}
