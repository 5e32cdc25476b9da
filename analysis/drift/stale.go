// Package drift compares flows with the history of their app: which selectors
// it has left behind, and which flows a change may concern.
package drift

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/git"
	"maestro-tools/analysis/source"
)

// Stale holds the removal of each stale selector, by the flow's path. It does not
// say where they stand, so it stays true while a flow is edited.
type Stale map[string]map[app.Query]*Removal

// Removal says how a selector's name left the app.
type Removal struct {
	// By is a phrase that names the commit or the edit.
	By string
	// File held the name, and is in brief.
	File string
	// Successor is the name that stands there now, and Place is where. Both may be zero.
	Successor string
	Place     source.Span
	// Pattern is what the selector should become, if that can be told.
	Pattern string
}

func (s Stale) add(u Use, r *Removal) {
	if r == nil {
		return
	} else if s[u.Flow] == nil {
		s[u.Flow] = map[app.Query]*Removal{}
	}
	s[u.Flow][u.Query] = r
}

// suspects returns the uses that do not plainly trace, and should.
func (s *Suite) suspects() (uses []Use) {
	for _, u := range s.Uses {
		// A text that the suite types is data, even if the app once had it too.
		isTyped := !u.IsID && s.typed[strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(u.Pattern, ".*"), ".*"))]
		if !u.Absent && !isTyped && s.standings[u.query].strength < app.Named && !u.IsSystem() {
			uses = append(uses, u)
		}
	}
	return uses
}

// usesAtOnce bounds the memory of a search. Real suites have a tenth as many suspects.
const usesAtOnce = 10_000

// FindStale adds the selectors that the app had when their lines
// were written, or else since a ref, and has lost. It starts git. After an error
// it has added what it could still know.
func (s *Suite) FindStale(ctx context.Context, ref string, stale Stale) error {
	uses := s.suspects()
	// Those that a template accounts for are the least likely to be stale.
	if len(uses) > usesAtOnce {
		uses = slices.DeleteFunc(uses, func(u Use) bool { return s.standings[u.query].proof > 0 })
	}
	if ref == "" {
		ctx = git.Offline(ctx)
	}
	var faults []error
	for _, repository := range s.repositories() {
		for some := range slices.Chunk(uses, usesAtOnce) {
			if err := s.findIn(ctx, repository, some, ref, stale); err != nil {
				faults = append(faults, err)
				break
			}
		}
		// A ref that does not exist is an error even if nothing is suspect.
		if len(uses) == 0 && ref != "" {
			_, err := s.base(ctx, repository, ref)
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

func (s *Suite) findIn(ctx context.Context, repository git.Repository, uses []Use, ref string, stale Stale) error {
	p, err := s.openPast(ctx, repository, uses)
	if err != nil || p.head == "" {
		return err
	}
	var cases []evidence
	var older []Use
	for _, u := range uses {
		if atHead := p.trees[p.head]; atHead.standing(u.query).isLostBy(s.standings[u.query]) {
			cases = append(cases, evidence{Use: u, loss: &loss{Before: atHead.hits(u.query), After: s.Hits(u)}, by: uncommitted, before: p.head})
		} else {
			older = append(older, u)
		}
	}

	var base git.Commit
	var losses []*loss
	if ref == "" {
		losses, err = p.sinceWritten(ctx, older)
	} else {
		base, err = s.base(ctx, repository, ref)
	}
	if base.ID != "" && err == nil {
		losses, err = p.since(ctx, older, slices.Repeat([][]git.Commit{{base}}, len(older)))
	}
	for i, l := range losses {
		if u := older[i]; l != nil {
			cases = append(cases, evidence{Use: u, loss: l, by: "commit " + l.Commit[:7] + ` ("` + source.Short(l.Subject) + `")`, before: l.Commit + "^", after: l.Commit})
		} else if before := p.trees[base.ID]; before.standing(u.query).isLostBy(s.standings[u.query]) {
			cases = append(cases, evidence{Use: u, loss: &loss{Before: before.hits(u.query), After: s.Hits(u)}, by: "a change since " + ref, before: base.ID})
		}
	}
	return cmp.Or(err, s.explainAll(ctx, repository, cases, stale))
}

const uncommitted = "an uncommitted edit"

// evidence is a use's loss, with the commits on either side. An empty one is the work tree.
type evidence struct {
	Use
	*loss
	by, before, after string
}

// chief is the hit that tells most of where a name was.
func chief(before []app.Hit) app.Hit {
	best, _ := app.Best(before)
	return app.Closest(best)[0]
}

func (s *Suite) explainAll(ctx context.Context, repository git.Repository, cases []evidence, stale Stale) error {
	elsewhere, err := inLibraries(ctx, repository, cases)
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(e evidence) bool { return elsewhere[chief(e.Before).Value] })
	var blobs []string
	for _, e := range cases {
		path := chief(e.Before).Path
		blobs = append(blobs, repository.In(e.before, path), repository.In(cmp.Or(e.after, e.before), path))
	}
	blobs = slices.Compact(slices.Sorted(slices.Values(blobs)))
	texts := map[string]string{}
	err = repository.Read(ctx, blobs, func(i int, data []byte) { texts[blobs[i]] = app.Decode(data) })
	explained := map[string]*Removal{}
	for _, e := range cases {
		path, key := chief(e.Before).Path, digest(e.Query, e.by)
		if _, ok := explained[key]; !ok {
			after := s.App.File(path).Text
			if e.after != "" {
				after = texts[repository.In(e.after, path)]
			}
			explained[key] = s.explain(e, texts[repository.In(e.before, path)], after)
		}
		stale.add(e.Use, explained[key])
	}
	return err
}

// explain takes the chief hit's file on either side of a loss. It returns nil if the name may live on.
func (s *Suite) explain(e evidence, before, after string) *Removal {
	if !isLost(e.Before, s.Hits(e.Use)) || isRewritten(e.Before, e.After, app.Weak) || isRewritten(e.Before, s.Hits(e.Use), app.Likely) {
		return nil
	}
	old := chief(e.Before)
	x, relative := s.App.IndexOf(old.Path)
	if x == nil {
		return nil
	}
	removal, current := &Removal{By: e.by, File: app.Brief(relative)}, x.File(old.Path)
	// The name may have changed again since, or the lines around it.
	next, ok := successor(relative, before, after, old.Name)
	if isSplit(old, app.Read(relative, before), app.Read(relative, after)) || isPassedOn(s.Hits(e.Use), app.Read(relative, after), next) {
		return nil
	}
	if ok && after != current.Text {
		names := app.Read(relative, current.Text)
		if i := slices.IndexFunc(names, func(n app.Name) bool { return n.Value == next.Value }); i >= 0 {
			next = names[i]
		} else {
			next, ok = successor(relative, after, current.Text, next)
		}
	}
	if ok {
		removal.Successor, removal.Place, removal.Pattern = next.Shown(), next.Span(current), rewrite(e.Query, old, next)
	}
	return removal
}
