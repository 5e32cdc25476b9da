package drift

import (
	"maps"
	"slices"

	"maestro-tools/analysis/app"
)

// Witness remembers what selectors traced to while it watched. That is all that
// an editor can know without git, and it covers a name that was never committed.
// The zero Witness has seen nothing.
type Witness struct {
	seen  map[subject]sighting
	round int32
}

type subject struct {
	index *app.Index
	app.Query
}

// sighting is a query's hits, with the text of the file that has the best.
type sighting struct {
	hits []app.Hit
	standing
	// round is the last call in which a flow had the query.
	round int32
	text  string
}

// Observe adds the selectors that traced in an earlier call, and no longer do.
func (w *Witness) Observe(suites []*Suite, stale Stale) {
	if w.seen == nil {
		w.seen = map[subject]sighting{}
	}
	w.round++
	seen, texts := w.seen, map[string]string{}
	for _, s := range suites {
		for i, hits := range s.hits {
			key := subject{s.App.Indexes[0], s.queries[i]}
			if last, ok := seen[key]; ok && (last.isLostBy(s.standings[i]) || slices.Equal(last.hits, hits)) {
				last.round = w.round
				seen[key] = last
			} else if s.standings[i].proof > 0 {
				path := chief(hits).Path
				if texts[path] == "" {
					texts[path] = s.App.File(path).Text
				}
				seen[key] = sighting{hits, s.standings[i], w.round, texts[path]}
			}
		}
		for _, u := range s.suspects() {
			if last := seen[subject{s.App.Indexes[0], u.Query}]; last.round == w.round && stale[u.Flow][u.Query] == nil && last.isLostBy(s.standings[u.query]) {
				e := evidence{Use: u, loss: &loss{Before: last.hits, After: s.Hits(u)}, by: "an edit"}
				stale.add(u, s.explain(e, last.text, s.App.File(chief(last.hits).Path).Text))
			}
		}
	}
	maps.DeleteFunc(seen, func(_ subject, s sighting) bool { return s.round != w.round })
}
