package ide

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// TakesName is true where a selector's id or text is being typed.
func (site *Site) TakesName() bool {
	return site != nil && isPattern(site.Value()) && !strings.Contains(site.Span.Text(), "${")
}

// mostNames is how many are offered at once. An app has tens of thousands of strings.
const mostNames = 200

// enough is how much must be typed for strings that are not marked as ids or texts to be offered too.
const enough = 3

// CompleteFromApp offers the app's ids or texts that hold what is typed at a site
// that TakesName. If there are more, the editor should ask again at the next key.
func CompleteFromApp(a app.App, site *Site, secrets *secret.Set) (items []Completion, more bool) {
	typed := strings.TrimLeft(site.typed.Text(), `"'`)
	quote := strings.TrimSuffix(site.typed.Text(), typed)
	isID, prefix := site.Value().Role == flow.IDPattern, ""
	// Android's ids may be written with their package, which stays.
	if before, id, ok := strings.Cut(typed, ":id/"); ok && isID {
		prefix, typed = before+":id/", id
	}
	typed = strings.ToLower(strings.TrimRight(typed, `"'`))

	type offer struct {
		app.Name
		path string
		rank int
	}
	offers := map[string]offer{}
	for path, n := range a.Names() {
		rank := 0
		if isID && n.Kind != app.ID || !isID && n.Kind != app.Text {
			rank = 1
			if !n.MayBe(isID) {
				continue
			}
		}
		if at := strings.Index(strings.ToLower(n.Value), typed); at < 0 {
			continue
		} else if rank > 0 && len(typed) < enough {
			more = true
			continue
		} else if at > 0 {
			rank += 2
		}
		if known, ok := offers[n.Value]; !ok || rank < known.rank {
			offers[n.Value] = offer{n, path, rank}
		}
	}
	sorted := slices.SortedFunc(maps.Values(offers), func(a, b offer) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.Value, b.Value)) })
	written := &syntax.Node{Style: map[string]syntax.Style{`"`: syntax.DoubleQuoted, "'": syntax.SingleQuoted}[quote]}
	for _, o := range sorted[:min(len(sorted), mostNames)] {
		if secrets.Mask(o.Value) == o.Value {
			items = append(items, Completion{
				Label: source.Short(o.Shown()), Detail: filepath.Base(o.path), Kind: ValueKind, Filter: quote + prefix + o.Shown() + quote,
				Edit: site.Span.Replace(site.gap() + written.Replace(prefix+o.Pattern())),
			})
		}
	}
	return items, more || len(sorted) > mostNames
}
