package drift

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/git"
)

// past traces some queries at earlier commits. Indexing a whole tree for each
// would take minutes, so it starts from what they trace to now, and steps from
// commit to commit, reading only the files that differ.
type past struct {
	repository git.Repository
	app        app.App
	matcher    *app.Matcher
	// translated holds the queries for which translations count. Most suites have none, and those files are most of the history.
	translated map[int]bool
	// head is empty before the first commit.
	head  string
	trees map[string]*tree // by commit
	read  map[version][]found
}

// tree is what the queries trace to at one commit.
type tree struct {
	files map[string][]found // by path
	// These are filled when they are first asked.
	byQuery   map[int][]app.Hit
	standings map[int]standing
}

type found struct {
	query int
	app.Hit
}

// version is one content of a file. An empty blob is no file.
type version struct{ path, blob string }

// hits is nil for a tree that has not been visited.
func (t *tree) hits(query int) []app.Hit {
	if t == nil {
		return nil
	} else if t.byQuery == nil {
		t.byQuery = map[int][]app.Hit{}
		for _, path := range slices.Sorted(maps.Keys(t.files)) {
			for _, f := range t.files[path] {
				t.byQuery[f.query] = append(t.byQuery[f.query], f.Hit)
			}
		}
	}
	return t.byQuery[query]
}

func (t *tree) standing(query int) standing {
	if t == nil {
		return standing{}
	} else if _, ok := t.standings[query]; !ok {
		t.standings[query] = standingOf(t.hits(query))
	}
	return t.standings[query]
}

func hitsOf(list []found, query int) (hits []app.Hit) {
	for _, f := range list {
		if f.query == query {
			hits = append(hits, f.Hit)
		}
	}
	return hits
}

// openPast goes back from the work tree to HEAD, for the queries of some uses. The others keep their numbers, and trace to nothing.
func (s *Suite) openPast(ctx context.Context, repository git.Repository, uses []Use) (p *past, err error) {
	p = &past{repository: repository, app: s.App, translated: map[int]bool{}, trees: map[string]*tree{}, read: map[version][]found{}}
	p.head, err = repository.Resolve(ctx, "HEAD")
	if p.head == "" {
		return p, err
	}
	queries, current := make([]app.Query, len(s.queries)), map[string][]found{}
	for _, u := range uses {
		if queries[u.query] == u.Query {
			continue
		}
		queries[u.query] = u.Query
		if s.translated[u.query] {
			p.translated[u.query] = true
		}
		for _, hit := range s.Hits(u) {
			current[hit.Path] = append(current[hit.Path], found{u.query, hit})
		}
	}
	p.matcher = app.NewMatcher(queries)
	changes, err := repository.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	var committed []version
	for _, change := range changes {
		committed = append(committed, version{change.Path, change.Old})
	}
	for _, x := range s.App.Indexes {
		_, buffers := x.Paths()
		for _, path := range buffers {
			if git.Find(path) == repository {
				committed = append(committed, version{path, repository.In(p.head, path)})
			}
		}
	}
	err = p.load(ctx, committed)
	p.trees[p.head] = p.with(&tree{files: current}, committed)
	return p, err
}

// load reads the versions that are the app's source, each once.
func (p *past) load(ctx context.Context, versions []version) error {
	var wanted []version
	for _, v := range versions {
		if _, isRead := p.read[v]; !isRead && v.blob != "" {
			if x, relative := p.app.IndexOf(v.path); x != nil && (len(p.translated) > 0 || app.ResourceKind(relative) != app.Translation) {
				wanted = append(wanted, v)
			}
			p.read[v] = nil
		}
	}
	// Git stores a file's versions as deltas of each other, and is quickest when they come together.
	slices.SortStableFunc(wanted, func(a, b version) int { return strings.Compare(a.path, b.path) })
	blobs, results := make([]string, len(wanted)), make([][]found, len(wanted))
	for i, v := range wanted {
		blobs[i] = v.blob
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	err := p.repository.Read(ctx, blobs, func(i int, data []byte) {
		group.Go(func() error {
			results[i] = p.match(wanted[i].path, app.Decode(data))
			return nil
		})
	})
	_ = group.Wait()
	held := map[string]bool{}
	for i, v := range wanted {
		if _, isKnown := held[v.path]; !isKnown && results[i] != nil {
			x, _ := p.app.IndexOf(v.path)
			held[v.path] = x.Holds(v.path) && !p.app.IsScript(v.path)
		}
		if held[v.path] {
			p.read[v] = results[i]
		}
	}
	return err
}

func (p *past) match(path, text string) (list []found) {
	_, relative := p.app.IndexOf(path)
	for _, n := range app.Read(relative, text) {
		p.matcher.Match(path, n, func(query int, hit app.Hit) {
			// These would keep the whole text in memory.
			hit.Value, hit.Key, hit.Fill = strings.Clone(hit.Value), "", strings.Clone(hit.Fill)
			if hit, counts := inLanguage(hit, p.translated[query]); counts {
				list = append(list, found{query, hit})
			}
		})
	}
	return list
}

// with returns a copy of a tree that has some loaded versions.
func (p *past) with(t *tree, versions []version) *tree {
	files := maps.Clone(t.files)
	for _, v := range versions {
		files[v.path] = p.read[v]
		if files[v.path] == nil {
			delete(files, v.path)
		}
	}
	return &tree{files: files, standings: map[int]standing{}}
}

// visit adds the trees of some commits, stepping from one that is known. Near commits should be neighbours in the list.
func (p *past) visit(ctx context.Context, from string, commits ...string) error {
	route := []string{from}
	for _, commit := range commits {
		if p.trees[commit] == nil && !slices.Contains(route, commit) {
			route = append(route, commit)
		}
	}
	steps, err := p.repository.Steps(ctx, route...)
	if err != nil {
		return err
	}
	versions := make([][]version, len(steps))
	for i, changes := range steps {
		for _, change := range changes {
			versions[i] = append(versions[i], version{change.Path, change.New})
		}
	}
	if err := p.load(ctx, slices.Concat(versions...)); err != nil {
		return err
	}
	for i := range steps {
		p.trees[route[i+1]] = p.with(p.trees[route[i]], versions[i])
	}
	return nil
}

// before returns the tree of the parent of a commit that has been visited.
func (p *past) before(ctx context.Context, commit git.Commit) (*tree, error) {
	var versions []version
	for _, change := range commit.Changes {
		versions = append(versions, version{change.Path, change.Old})
	}
	err := p.load(ctx, versions)
	return p.with(p.trees[commit.ID], versions), err
}
