package runs

import (
	"fmt"
	"strings"

	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// MatchRequest asks the runner to match a selector as it is written.
func MatchRequest(selector *syntax.Node) session.ScreenRequest {
	column := selector.Span.File.Position(selector.Span.Start, source.Characters).Column
	return session.ScreenRequest{Selector: strings.Repeat(" ", column) + selector.Span.Text()}
}

// Describe says how many elements match and which is acted on, or what is close.
func Describe(screen session.Screen) string {
	switch {
	case screen.Problem != "":
		return "Not matched on the screen: " + screen.Problem
	case len(screen.Matches) == 0:
		return "Nothing on the screen matches." + event.ListNearMisses(screen.NearMisses, code)
	}
	first := screen.Matches[0]
	name := "an element"
	if first.Text != "" || first.ID != "" {
		name = event.NearMiss{Text: first.Text, ID: first.ID}.Element(code)
	}
	which := fmt.Sprintf("%s at %d,%d", name, first.Bounds.X+first.Bounds.Width/2, first.Bounds.Y+first.Bounds.Height/2)
	if len(screen.Matches) == 1 {
		return "1 element on the screen matches: " + which + "."
	}
	return fmt.Sprintf("%d elements on the screen match. A tap goes to %s.", len(screen.Matches), which)
}

func code(text string) string { return "`" + source.Short(text) + "`" }

// Explain is a step's message with its near misses.
func Explain(end event.Event) string { return end.Message + event.ListNearMisses(end.NearMisses, code) }

// offerNearMisses offers to rewrite a failed step's selector so that it matches what was close.
func offerNearMisses(d *source.Diagnostic, at anchor, misses []event.NearMiss) {
	selector := ide.MainSelector(at.flow, at.step)
	offered := map[string]bool{}
	for _, near := range misses {
		title := fmt.Sprintf("Use the %s `%s`, which is on the screen", near.Field, source.Short(near.Value))
		if selector == nil || near.Field == "" || offered[title] {
			continue
		}
		offered[title] = true
		d.Offer(title, ide.Retarget(selector, near.Field, syntax.Scalar(strings.ReplaceAll(near.Value, "${", `\${`))))
	}
}
