package drift

import (
	"cmp"
	"context"
	"slices"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/git"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// Suite is the flows that test one app.
type Suite struct {
	App   app.App
	Flows []*flow.Flow

	// These are set by Trace.
	Uses    []Use
	queries []app.Query
	// now holds the hits of each query.
	now [][]app.Hit
	// translated is true for each query that is made of a translated app.
	translated []bool
}

// Use is a selector in one of the flows.
type Use struct {
	app.Selector
	// Hits is what it traces to now.
	Hits  []app.Hit
	query int
}

// Path is that of the flow.
func (u Use) Path() string { return u.Slot.Node.Span.File.Path }

// Suites sorts flows by their app, and leaves out those that have none. It reads no source.
func Suites(apps *app.Apps, flows []*flow.Flow, fallbacks ...string) (suites []*Suite) {
	for _, f := range flows {
		a := apps.Of(f.File.Path, fallbacks...)
		if i := slices.IndexFunc(suites, func(s *Suite) bool { return slices.Equal(s.App.Indexes, a.Indexes) }); i >= 0 {
			suites[i].Flows = append(suites[i].Flows, f)
		} else if a.Indexes != nil {
			suites = append(suites, &Suite{App: a, Flows: []*flow.Flow{f}})
		}
	}
	return suites
}

// Refresh reads what has changed in the app.
func (s *Suite) Refresh(ctx context.Context) error {
	for _, x := range s.App.Indexes {
		if err := x.Refresh(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Trace finds the selectors of the flows in the app as it was last read.
func (s *Suite) Trace(ws *workspace.Workspace) {
	s.Uses, s.queries = nil, nil
	resolver, numbers := app.NewResolver(ws, variables.New(ws)), map[app.Query]int{}
	for _, f := range s.Flows {
		for _, selector := range resolver.Selectors(f) {
			if _, ok := numbers[selector.Query]; !ok {
				numbers[selector.Query], s.queries = len(s.queries), append(s.queries, selector.Query)
			}
			s.Uses = append(s.Uses, Use{Selector: selector, query: numbers[selector.Query]})
		}
	}
	s.now = s.App.Trace(s.queries)
	s.findTranslated()
	for query, hits := range s.now {
		s.now[query] = nil
		for _, hit := range hits {
			if hit, counts := inLanguage(hit, s.translated[query]); counts {
				s.now[query] = append(s.now[query], hit)
			}
		}
	}
	for i := range s.Uses {
		s.Uses[i].Hits = s.now[s.Uses[i].query]
	}
}

// repositories returns those that hold the app's folders.
func (s *Suite) repositories() (all []git.Repository) {
	for _, x := range s.App.Indexes {
		if r := git.Find(x.Folder); r != "" && !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	return all
}

// base returns the commit of the app at which the flows' branch left a ref, or "" if the app had none yet.
func (s *Suite) base(ctx context.Context, repository git.Repository, ref string) (git.Commit, error) {
	own := cmp.Or(git.Find(s.Flows[0].File.Path), repository)
	id, err := own.Base(ctx, ref)
	if err != nil {
		return git.Commit{}, err
	}
	commit, err := own.Describe(ctx, id)
	if err != nil {
		return commit, err
	}
	return meanwhile(ctx, repository, own, commit)
}

// meanwhile returns the app's commit at the time of one of the flows', which is the same if they share a repository.
func meanwhile(ctx context.Context, ofApp, ofFlows git.Repository, commit git.Commit) (_ git.Commit, err error) {
	if ofApp != ofFlows {
		commit.ID, err = ofApp.At(ctx, commit.Time)
	}
	return commit, err
}
