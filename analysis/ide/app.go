package ide

import (
	"fmt"
	"slices"
	"strings"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/reference"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
)

// QueriesAt returns the id or text under a cursor, with each value that it may have.
func (ide *IDE) QueriesAt(file *source.File, offset int) (span source.Span, queries []app.Query) {
	f := ide.flow(file.Path)
	if f == nil || !slices.ContainsFunc(f.Slots, func(s *flow.Slot) bool { return isPattern(s.Shape) && s.Node.Span.Contains(offset) }) {
		return span, nil
	}
	for _, selector := range app.NewResolver(ide.ws, ide.variables).Selectors(f) {
		if selector.Span.Contains(offset) {
			span, queries = selector.Span, append(queries, selector.Query)
		}
	}
	return span, queries
}

// CallerAt is a selector, with its place as seen from a file of the app.
func CallerAt(selector source.Span, from string) Caller {
	return Caller{selector, place(selector, startOf(from).File)}
}

func isPattern(shape *flow.Shape) bool {
	return shape != nil && (shape.Role == flow.IDPattern || shape.Role == flow.TextPattern)
}

// mostPlaces keeps a word such as `Cancel` from opening every file of the app.
const mostPlaces = 50

// Places returns where some queries trace to in an app. It leaves out what may be chance.
func Places(a app.App, queries []app.Query) (places []source.Span) {
	files := map[string]*source.File{}
	for _, hits := range a.Trace(queries) {
		best, strength := app.Best(hits)
		for _, hit := range app.Closest(best) {
			if strength < app.Likely || len(places) == mostPlaces {
				break
			} else if files[hit.Path] == nil {
				files[hit.Path] = a.File(hit.Path)
			}
			if place := hit.Span(files[hit.Path]); !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
}

// DescribePlaces shows the first few lines of an app that a selector traces to.
func DescribePlaces(a app.App, places []source.Span, secrets *secret.Set) (paragraphs []string) {
	const most = 3
	for _, place := range places[:min(len(places), most)] {
		_, path := a.IndexOf(place.File.Path)
		line, _ := place.LineColumn()
		paragraphs = append(paragraphs, fmt.Sprintf("In %s:  \n%s", reference.Code(fmt.Sprint(app.Brief(path), ":", line)), reference.Code(excerpt(place, secrets))))
	}
	if more := len(places) - most; more > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("And in %s.", count(more, "more place")))
	}
	return paragraphs
}

// excerpt is the line that a name starts on, or the part of a long one around it.
func excerpt(place source.Span, secrets *secret.Set) string {
	const around = 80
	line := place.File.Line(place.File.LineAt(place.Start))
	// A secret that was cut in half would no longer be found.
	before := secrets.Mask(strings.TrimLeft(line.File.Text[line.Start:min(max(place.Start, line.Start), line.End)], " \t"))
	whole := secrets.Mask(strings.TrimSpace(line.Text()))
	start := min(max(len(before)-around, 0), len(whole))
	end := min(start+3*around, len(whole))
	text := strings.ToValidUTF8(whole[start:end], "")
	if start > 0 {
		text = "…" + text
	}
	if end < len(whole) {
		text += "…"
	}
	return text
}
