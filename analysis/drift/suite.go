package drift

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/git"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// Tracer traces the flows of a workspace, again and again, and redoes only what
// has changed. It is not safe for concurrent use, but what it returns is.
type Tracer struct {
	ws       *workspace.Workspace
	apps     *app.Apps
	sketches map[string]*app.Sketch
}

// NewTracer takes a workspace and its apps.
func NewTracer(ws *workspace.Workspace, apps *app.Apps) *Tracer { return &Tracer{ws: ws, apps: apps} }

// Suite is the flows that test one app, and what their selectors trace to.
type Suite struct {
	App  app.App
	Uses []Use

	flows   []string
	queries []app.Query
	// hits holds what each query traces to, and translated whether it is made of a translated app.
	hits       [][]app.Hit
	standings  []standing
	translated []bool
	// typed holds the texts that the flows enter, in lower case.
	typed map[string]bool
}

// Use is a selector that a flow has, once or more.
type Use struct {
	Flow string
	app.Query
	// Absent is true if the step wants no such element.
	Absent bool

	line  line
	query int
}

// Hits returns what a use traces to.
func (s *Suite) Hits(u Use) []app.Hit { return s.hits[u.query] }

// Trace sorts some flows by their app, reads it, and finds their selectors in it. It starts
// no program. It leaves out flows that have no app, and with an error those whose app cannot be read.
func (t *Tracer) Trace(ctx context.Context, flows []string, fallbacks ...string) (suites []*Suite, err error) {
	var all []*Suite
	for _, path := range flows {
		a := t.apps.Of(path, fallbacks...)
		if i := slices.IndexFunc(all, func(s *Suite) bool { return slices.Equal(s.App.Indexes, a.Indexes) }); i >= 0 {
			all[i].flows = append(all[i].flows, path)
		} else if a.Indexes != nil {
			all = append(all, &Suite{App: a, flows: []string{path}, typed: map[string]bool{}})
		}
	}
	var indexes []*app.Index
	sketches := map[string]*app.Sketch{}
	for _, s := range all {
		indexes = append(indexes, s.App.Indexes...)
		if fault := s.App.Update(ctx); fault != nil {
			err = errors.Join(err, fault)
			continue
		}
		resolver, numbers := app.NewResolver(t.ws, variables.New(t.ws)), map[app.Query]int{}
		for _, path := range s.flows {
			sketches[path] = t.sketch(path)
			if sketches[path] != nil {
				s.add(resolver, sketches[path], numbers)
			}
		}
		s.hits = s.App.Trace(s.queries)
		s.weighTranslations()
		for _, hits := range s.hits {
			s.standings = append(s.standings, standingOf(hits))
		}
		suites = append(suites, s)
	}
	t.sketches = sketches
	t.apps.Keep(indexes)
	return suites, err
}

// sketch is nil for a file that cannot be read. It adds nothing to what the workspace holds.
func (t *Tracer) sketch(path string) *app.Sketch {
	f, err := t.ws.Digest(path)
	if err != nil {
		return nil
	} else if known := t.sketches[path]; known != nil && known.File == f.File {
		return known
	} else if f.IsDigest {
		f = flow.Parse(f.File)
	}
	return app.NewSketch(f)
}

func (s *Suite) add(resolver *app.Resolver, sketch *app.Sketch, numbers map[app.Query]int) {
	selectors, typed := resolver.Resolve(sketch)
	for _, text := range typed {
		s.typed[strings.ToLower(text)] = true
	}
	seen := map[Use]bool{}
	for _, selector := range selectors {
		if _, ok := numbers[selector.Query]; !ok {
			numbers[selector.Query], s.queries = len(s.queries), append(s.queries, selector.Query)
		}
		origin := line{selector.Origin.File.Path, selector.Origin.Text()}
		origin.text, _, _ = strings.Cut(strings.ReplaceAll(origin.text, "\r", "\n"), "\n")
		if u := (Use{sketch.File.Path, selector.Query, selector.Absent, origin, numbers[selector.Query]}); !seen[u] {
			seen[u], s.Uses = true, append(s.Uses, u)
		}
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
	return baseIn(ctx, repository, cmp.Or(git.Find(s.flows[0]), repository), ref)
}

// baseIn is base for any repository, given the flows' own.
func baseIn(ctx context.Context, repository, own git.Repository, ref string) (git.Commit, error) {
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
