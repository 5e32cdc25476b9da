package drift

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/git"
)

// loss is how a query stopped tracing.
type loss struct {
	// Commit is empty for an edit that is not committed, and where the history is missing.
	Commit, Subject string
	// Before and After are the query's hits on either side.
	Before, After []app.Hit
}

// search is for the commit that took a query's last good hit.
type search struct {
	query int
	// from is a visited commit at which it still traced.
	from git.Commit
	// tried holds the commits after which it still traced, because the name had only moved.
	tried []string
	loss  *loss
}

// maxRounds bounds the moves that a name is followed through.
const maxRounds = 8

// findCulprits gives a loss to each search that the history can settle.
func (p *past) findCulprits(ctx context.Context, searches []*search) error {
	for round := 0; round < maxRounds && len(searches) > 0; round++ {
		holders := map[string]bool{}
		for _, s := range searches {
			best, _ := app.Best(p.trees[s.from.ID].hits(s.query))
			for _, hit := range best {
				holders[hit.Path] = true
			}
		}
		log, err := p.repository.Log(ctx, []string{p.head}, slices.Sorted(maps.Keys(holders)))
		if err != nil {
			return err
		}
		var unsettled []*search
		for _, s := range searches {
			suspect, err := p.nextSuspect(ctx, s, log)
			if err != nil {
				return err
			} else if suspect == nil {
				continue
			} else if err := p.try(ctx, s, *suspect); err != nil {
				return err
			} else if s.loss == nil {
				unsettled = append(unsettled, s)
			}
		}
		searches = unsettled
	}
	return nil
}

// try asks the whole tree whether a commit is the culprit.
func (p *past) try(ctx context.Context, s *search, suspect git.Commit) error {
	if err := p.visit(ctx, s.from.ID, suspect.ID); err != nil {
		return err
	}
	parent, err := p.before(ctx, suspect)
	before, after := parent.hits(s.query), p.trees[suspect.ID].hits(s.query)
	s.tried = append(s.tried, suspect.ID)
	if isLost(after, p.trees[p.head].hits(s.query)) {
		s.from = suspect
	} else if isLost(before, after) {
		s.loss = &loss{suspect.ID, suspect.Subject, before, after}
	}
	return err
}

// batch is how many commits' files are read at once. The culprit is often near, and a busy file has hundreds of versions.
const batch = 32

// nextSuspect returns the commit by which every file that held the query had dropped it, or nil.
func (p *past) nextSuspect(ctx context.Context, s *search, log []git.Commit) (*git.Commit, error) {
	best, strength := app.Best(p.trees[s.from.ID].hits(s.query))
	holders := map[string]bool{}
	for _, hit := range best {
		holders[hit.Path] = true
	}
	type edit struct {
		commit *git.Commit
		change git.Change
	}
	var later, earlier []edit
	for i, commit := range log {
		for _, change := range commit.Changes {
			if !holders[change.Path] || slices.Contains(s.tried, commit.ID) || commit.ID == s.from.ID {
			} else if commit.Time >= s.from.Time {
				later = append(later, edit{&log[i], change})
			} else {
				earlier = append(earlier, edit{&log[i], change})
			}
		}
	}
	slices.Reverse(later)
	holds := func(path, blob string) bool {
		return slices.ContainsFunc(hitsOf(p.read[version{path, blob}], s.query), func(hit app.Hit) bool {
			return hit.Strength >= min(strength, app.Named) || slices.ContainsFunc(best, func(h app.Hit) bool { return h.Value == hit.Value && h.Kind == hit.Kind })
		})
	}
	// A branch that was merged later may have dropped it earlier.
	var suspect *git.Commit
	for _, edits := range [][]edit{later, earlier} {
		for some := range slices.Chunk(edits, batch) {
			var versions []version
			for _, e := range some {
				if holders[e.change.Path] {
					versions = append(versions, version{e.change.Path, e.change.Old}, version{e.change.Path, e.change.New})
				}
			}
			if err := p.load(ctx, versions); err != nil {
				return nil, err
			}
			for _, e := range some {
				if path := e.change.Path; holders[path] && holds(path, e.change.Old) && !holds(path, e.change.New) {
					delete(holders, path)
					suspect = e.commit
				}
			}
		}
		if suspect != nil {
			break
		}
	}
	return suspect, nil
}

func newestFirst(a, b git.Commit) int {
	return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.ID, b.ID))
}
