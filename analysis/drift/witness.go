package drift

import (
	"slices"

	"maestro-tools/analysis/app"
)

// Witness remembers what selectors traced to while it watched. That is all that
// an editor can know without git, and it covers a name that was never committed.
// The zero Witness has seen nothing.
type Witness struct{ seen map[subject]sighting }

type subject struct {
	folder string
	app.Query
}

// sighting is a query's hits, with the text of the file that has the best.
type sighting struct {
	hits []app.Hit
	standing
	text string
}

// Observe adds the selectors that traced in an earlier call, and no longer do.
func (w *Witness) Observe(suites []*Suite, stale Stale) {
	seen, texts := map[subject]sighting{}, map[string]string{}
	for _, s := range suites {
		for i, hits := range s.hits {
			key := subject{s.App.Indexes[0].Folder, s.queries[i]}
			if last, ok := w.seen[key]; ok && (last.isLostBy(s.standings[i]) || slices.Equal(last.hits, hits)) {
				seen[key] = last
			} else if s.standings[i].proof > 0 {
				path := chief(hits).Path
				if texts[path] == "" {
					texts[path] = s.App.File(path).Text
				}
				seen[key] = sighting{hits, s.standings[i], texts[path]}
			}
		}
		for _, u := range s.suspects() {
			if last := seen[subject{s.App.Indexes[0].Folder, u.Query}]; stale[u.Flow][u.Query] == nil && last.isLostBy(s.standings[u.query]) {
				e := evidence{Use: u, loss: &loss{Before: last.hits, After: s.Hits(u)}, by: "an edit"}
				stale.add(u, s.explain(e, last.text, s.App.File(chief(last.hits).Path).Text))
			}
		}
	}
	w.seen = seen
}
