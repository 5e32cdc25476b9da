package drift

import (
	"context"
	"maps"
	"slices"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/git"
)

// sinceWritten returns the loss of each use that traced when its line was written, and does not at HEAD.
func (p *past) sinceWritten(ctx context.Context, uses []Use) ([]*loss, error) {
	heads := map[git.Repository]string{p.repository: p.head}
	owners := map[string]git.Repository{}
	for _, u := range uses {
		if _, ok := owners[u.line.path]; !ok {
			owners[u.line.path] = git.Find(u.line.path)
		}
		if r := owners[u.line.path]; r != "" && heads[r] == "" {
			heads[r], _ = r.Resolve(ctx, "HEAD")
		}
	}
	folders := []string{string(p.repository)}
	for _, x := range p.app.Indexes {
		folders = append(folders, x.Folder)
	}
	// A clone that is deepened has more to say at the same HEAD.
	c := openCache(folders, digest(p.head, p.repository.Boundary(ctx)))
	key := func(u Use) string {
		return digest(u.line, u.Query, p.translated[u.query], heads[owners[u.line.path]])
	}

	unknown := map[git.Repository][]Use{}
	keys := make([]string, len(uses))
	for i, u := range uses {
		keys[i] = key(u)
		if _, ok := c.Losses[keys[i]]; !ok && heads[owners[u.line.path]] != "" {
			unknown[owners[u.line.path]] = append(unknown[owners[u.line.path]], u)
		}
	}
	for _, r := range slices.Sorted(maps.Keys(unknown)) {
		losses, err := p.investigate(ctx, r, unknown[r], c.Proofs)
		if err != nil {
			return nil, err
		}
		for i, u := range unknown[r] {
			c.Losses[key(u)] = losses[i]
		}
		c.save()
	}
	losses := make([]*loss, len(uses))
	for i := range uses {
		losses[i] = c.Losses[keys[i]]
	}
	return losses, nil
}

// investigate reads the history of uses that are written in one repository.
func (p *past) investigate(ctx context.Context, ofFlows git.Repository, uses []Use, proofs map[string]app.Strength) ([]*loss, error) {
	var lines []line
	seen := map[line]bool{}
	for _, u := range uses {
		if !seen[u.line] {
			seen[u.line], lines = true, append(lines, u.line)
		}
	}
	writers, err := written(ctx, ofFlows, lines)
	if err != nil {
		return nil, err
	}
	key := func(commit git.Commit, u Use) string { return digest(commit.ID, u.Query, p.translated[u.query]) }
	inApp := map[string]git.Commit{}
	starts := make([][]git.Commit, len(uses))
	for i, u := range uses {
		atHead := p.trees[p.head].standing(u.query).strength
		for _, writer := range writers[u.line] {
			if _, ok := inApp[writer.ID]; !ok {
				inApp[writer.ID], err = meanwhile(ctx, p.repository, ofFlows, writer)
				if err != nil {
					return nil, err
				}
			}
			commit := inApp[writer.ID]
			if known, ok := proofs[key(commit, u)]; commit.ID != "" && (!ok || known > atHead) {
				starts[i] = append(starts[i], commit)
			}
		}
	}
	losses, err := p.since(ctx, uses, starts)
	for i, u := range uses {
		for _, commit := range starts[i] {
			if t := p.trees[commit.ID]; t != nil {
				proofs[key(commit, u)] = t.standing(u.query).proof
			}
		}
	}
	return losses, err
}

// since returns the loss of each use that traced at one of its starts, and does not at HEAD.
func (p *past) since(ctx context.Context, uses []Use, starts [][]git.Commit) ([]*loss, error) {
	all := slices.Concat(starts...)
	slices.SortFunc(all, newestFirst)
	all = slices.CompactFunc(all, func(a, b git.Commit) bool { return a.ID == b.ID })
	var route []string
	for _, commit := range all {
		route = append(route, commit.ID)
	}
	if err := p.visit(ctx, p.head, route...); err != nil {
		return nil, err
	}
	var searches []*search
	byQuery, isStale := map[int]*search{}, make([]bool, len(uses))
	for i, u := range uses {
		atHead := p.trees[p.head].standing(u.query)
		traced := func(commit git.Commit) bool { return p.trees[commit.ID].standing(u.query).isLostBy(atHead) }
		// The newest commit at which it is known to have traced is nearest to the culprit.
		isStale[i] = slices.ContainsFunc(starts[i], traced)
		if isStale[i] && byQuery[u.query] == nil {
			byQuery[u.query] = &search{query: u.query, from: all[slices.IndexFunc(all, traced)]}
			searches = append(searches, byQuery[u.query])
		}
	}
	err := p.findCulprits(ctx, searches)
	losses := make([]*loss, len(uses))
	for i, u := range uses {
		if isStale[i] {
			losses[i] = byQuery[u.query].loss
		}
	}
	return losses, err
}
