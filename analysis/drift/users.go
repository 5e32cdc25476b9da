package drift

import (
	"slices"

	"maestro-tools/analysis/app"
)

// Users returns, for each id in one of the app's files, as it is shown, the uses that trace to it.
func (s *Suite) Users(path string) map[string][]Use {
	values := make([][]string, len(s.queries))
	for query, hits := range s.hits {
		if !s.queries[query].IsID || !slices.ContainsFunc(hits, func(hit app.Hit) bool { return hit.Path == path }) {
			continue
		}
		best, strength := app.Best(hits)
		for _, hit := range app.Closest(best) {
			if hit.Path == path && strength >= app.Likely && !slices.Contains(values[query], hit.Shown()) {
				values[query] = append(values[query], hit.Shown())
			}
		}
	}
	users := map[string][]Use{}
	for _, u := range s.Uses {
		for _, value := range values[u.query] {
			users[value] = append(users[value], u)
		}
	}
	return users
}

// Stranded returns, for each name in one of the app's files, the stale uses of the name that it replaced.
func (s *Suite) Stranded(path string, stale Stale) map[string][]Use {
	users := map[string][]Use{}
	for _, u := range s.Uses {
		if r := stale[u.Flow][u.Query]; r != nil && !u.Absent && r.Place.File != nil && r.Place.File.Path == path {
			users[r.Successor] = append(users[r.Successor], u)
		}
	}
	return users
}
