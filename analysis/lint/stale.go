package lint

import (
	"fmt"
	"slices"
	"strings"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

var staleSelector = &Rule{
	Code: "stale-selector", Severity: source.Warning,
	Doc: "The app's source had this id or text when the line was written, and has lost it. The message names the commit or the " +
		"uncommitted edit that took it away. If a new value took its place, a quick fix writes that. A selector that " +
		"the source never had is not reported, and neither is one under `assertNotVisible` or `notVisible`.",
	run: func(p *pass) {
		removals := p.stale[p.file.Path]
		if p.flow == nil || len(removals) == 0 {
			return
		}
		for _, selector := range app.NewResolver(p.ws, p.variables).Selectors(p.flow) {
			if removal := removals[selector.Query]; removal != nil && !selector.Absent {
				p.reportStale(selector, removal)
			}
		}
	},
}

// SetStale gives the linter what the app's history says. Until then no selector is stale.
func (l *Linter) SetStale(stale drift.Stale) {
	defer l.lock()()
	l.stale = stale
}

func (p *pass) reportStale(selector app.Selector, removal *drift.Removal) {
	lost := fmt.Sprintf("the app no longer has the %s `%s`: %s", selector.Field(), source.Short(selector.Shown()), removal.By)
	d := p.report(selector.Span, "%s removed it from %s", lost, removal.File)
	if removal.Successor != "" {
		d.Message = fmt.Sprintf("%s changed it to `%s`", lost, source.Short(removal.Successor))
		d.Note(removal.Place, "the new %s is here", selector.Field())
	}
	if selector.Origin.File != p.file || !selector.Span.Contains(selector.Origin.Start) {
		d.Note(selector.Origin, "the selector's value is written here")
	}
	if edit, ok := p.retarget(selector, removal.Pattern); ok {
		d.Offer("Change to `"+source.Short(strings.ReplaceAll(removal.Pattern, app.Hole, "…"))+"`", edit)
	}
}

// retarget writes a new pattern where the selector's is written.
func (p *pass) retarget(selector app.Selector, pattern string) (source.Edit, bool) {
	origin := selector.Origin
	slot := p.flow.Slots[slices.IndexFunc(p.flow.Slots, func(s *flow.Slot) bool { return s.Template != nil && s.Node.Span == selector.Span })]
	if pattern == "" || strings.Contains(pattern, "${") {
		return source.Edit{}, false
	}
	// Each hole is one of the selector's own placeholders, which stays.
	if slot.Template.With(app.Hole) == selector.Pattern && strings.Count(pattern, app.Hole) == len(slot.Template.Placeholders) {
		for _, placeholder := range slot.Template.Placeholders {
			pattern = strings.Replace(pattern, app.Hole, "${"+placeholder.Code+"}", 1)
		}
		return slot.Node.Span.Replace(slot.Node.Replace(pattern)), true
	} else if strings.Contains(pattern, app.Hole) {
		return source.Edit{}, false
	}
	if workspace.IsYAML(origin.File.Path) {
		if f, err := p.ws.Digest(origin.File.Path); err == nil {
			for _, entry := range f.Slots {
				if entry.IsEnvEntry() && entry.Node.Content() == origin && entry.Node.Value == selector.Pattern {
					return entry.Node.Span.Replace(entry.Node.Replace(pattern)), true
				}
			}
		}
		return source.Edit{}, false
	}
	// In a script or the settings it stands between quotes, of a kind that these characters would have to know.
	return origin.Replace(pattern), origin.Text() == selector.Pattern && !strings.ContainsAny(pattern, "\\\"'`")
}
