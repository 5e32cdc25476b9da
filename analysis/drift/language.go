package drift

import (
	"slices"

	"maestro-tools/analysis/app"
)

// Translation files lag behind: they keep a text in English long after the app has
// dropped it. So they count only for flows that are written for a translated app,
// and then they count in full.

// weighTranslations marks the queries of each flow that has more texts from translations
// than from the default language. With as many of each, the rest of the suite decides.
func (s *Suite) weighTranslations() {
	votes := make([]int, len(s.queries))
	for i, q := range s.queries {
		if best, strength := app.Best(s.hits[i]); !q.IsID && strength >= app.Likely {
			votes[i] = 1
			if slices.ContainsFunc(best, func(hit app.Hit) bool { return hit.Kind != app.Translation }) {
				votes[i] = -1
			}
		}
	}
	lead, total := map[string]int{}, 0
	for _, u := range s.Uses {
		lead[u.Flow], total = lead[u.Flow]+votes[u.query], total+votes[u.query]
	}
	s.translated = make([]bool, len(s.queries))
	for _, u := range s.Uses {
		if own := lead[u.Flow]; !u.IsID && (own > 0 || own == 0 && total >= 0) {
			s.translated[u.query] = true
		}
	}
	for query, hits := range s.hits {
		if !slices.ContainsFunc(hits, func(hit app.Hit) bool { return hit.Kind == app.Translation }) {
			continue
		}
		s.hits[query] = nil
		for _, hit := range hits {
			if hit, counts := inLanguage(hit, s.translated[query]); counts {
				s.hits[query] = append(s.hits[query], hit)
			}
		}
	}
}

// inLanguage weighs a hit for a query that is translated or not. It is false if the hit does not count.
func inLanguage(hit app.Hit, isTranslated bool) (app.Hit, bool) {
	if hit.Kind == app.Translation && !hit.IsTemplate() {
		hit.Strength = app.Sure
	}
	return hit, isTranslated || hit.Kind != app.Translation
}
