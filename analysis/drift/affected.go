package drift

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/git"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// Affected says, for each of some flows that the changes since a ref may concern, why. The
// changes include those that are not committed. Governing are the files that govern all the flows, or "".
func Affected(ctx context.Context, ws *workspace.Workspace, flows []*flow.Flow, governing []string, ref string) (map[string]string, error) {
	c := changes{ws: ws, files: map[string]bool{}, read: map[git.Repository]bool{}, selectors: map[string]string{}}
	var paths, inputs []string
	for _, f := range ws.Reach(flows...) {
		paths, inputs = append(paths, f.File.Path), append(inputs, f.File.Path)
		for slot := range f.Refs() {
			inputs = append(inputs, slot.Ref.Path)
		}
	}
	for _, f := range flows {
		repository := git.Find(f.File.Path)
		if repository == "" {
			return nil, fmt.Errorf("%s is not in a git repository", source.DisplayPath(f.File.Path))
		} else if !c.read[repository] {
			base, err := repository.Base(ctx, ref)
			if err == nil {
				err = c.addFiles(ctx, repository, base)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	for _, path := range append(inputs, governing...) {
		if repository := git.Find(realPath(path)); path != "" && repository != "" && len(flows) > 0 {
			if err := c.addOther(ctx, repository, git.Find(flows[0].File.Path), ref); err != nil {
				return nil, err
			}
		}
	}
	suites, err := NewTracer(ws, app.NewApps(ws)).Trace(ctx, paths)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		for _, repository := range s.repositories() {
			if err := c.addSelectors(ctx, s, repository, ref); err != nil {
				return nil, err
			}
		}
	}
	c.sorted = slices.Sorted(maps.Keys(c.files))
	for _, path := range c.sorted {
		if name := filepath.Base(path); name == workspace.SettingsName || slices.Contains(workspace.ConfigNames, name) {
			c.settings = append(c.settings, path)
		}
	}
	reasons := map[string]string{}
	for _, f := range flows {
		if reason := c.reason(f, governing); reason != "" {
			reasons[f.File.Path] = reason
		}
	}
	return reasons, nil
}

type changes struct {
	ws   *workspace.Workspace
	read map[git.Repository]bool
	// files holds real paths, as a flow may be reached through a link. Settings are those among them that govern a folder.
	files            map[string]bool
	sorted, settings []string
	// selectors holds a reason for each file that has a selector which traces into a changed file.
	selectors map[string]string
}

// realPath works for a deleted file too.
func realPath(path string) string {
	if _, err := filepath.EvalSymlinks(path); err != nil && filepath.Dir(path) != path {
		return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
	}
	return workspace.RealPath(path)
}

// has counts a folder too: git names only the submodule that moved, or the link that leads elsewhere.
func (c *changes) has(path string) bool {
	for path = realPath(path); !c.files[path]; path = filepath.Dir(path) {
		if filepath.Dir(path) == path {
			return false
		}
	}
	return true
}

// addOther reads a repository that holds some of what the flows use, such as a submodule of shared subflows.
func (c *changes) addOther(ctx context.Context, repository, ofFlows git.Repository, ref string) error {
	if c.read[repository] || realPath(string(ofFlows)) == string(repository) {
		return nil
	}
	base, err := baseIn(ctx, repository, ofFlows, ref)
	if err != nil {
		return err
	} else if base.ID == "" { // all of it is newer than the ref
		c.files[string(repository)] = true
		return nil
	}
	return c.addFiles(ctx, repository, base.ID)
}

func (c *changes) addFiles(ctx context.Context, repository git.Repository, base string) error {
	head, err := repository.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	steps, err := repository.Steps(ctx, base, head)
	if err != nil {
		return err
	}
	uncommitted, err := repository.Uncommitted(ctx)
	for _, change := range append(steps[0], uncommitted...) {
		c.files[realPath(change.Path)] = true
	}
	c.read[repository] = true
	return err
}

// addSelectors takes what they traced to at the ref as well as now: a name that is gone concerns a flow most.
func (c *changes) addSelectors(ctx context.Context, s *Suite, repository git.Repository, ref string) error {
	base, err := s.base(ctx, repository, ref)
	if err != nil || base.ID == "" {
		return err
	}
	p, err := s.openPast(ctx, repository, s.Uses)
	if err == nil && !c.read[repository] {
		err = c.addFiles(ctx, repository, base.ID)
	}
	if err == nil {
		err = p.visit(ctx, p.head, base.ID)
	}
	if err != nil {
		return err
	}
	reasons := make([]string, len(s.queries))
	for i, q := range s.queries {
		for _, hits := range [][]app.Hit{s.hits[i], p.trees[base.ID].hits(i)} {
			best, strength := app.Best(hits)
			if j := slices.IndexFunc(best, func(hit app.Hit) bool { return c.has(hit.Path) }); j >= 0 && strength >= app.Likely {
				reasons[i] = fmt.Sprintf("the %s `%s` traces to %s, which changed", q.Field(), source.Short(q.Shown()), source.DisplayPath(best[j].Path))
			}
		}
	}
	for _, u := range s.Uses {
		if c.selectors[u.Flow] == "" {
			c.selectors[u.Flow] = reasons[u.query]
		}
	}
	return nil
}

// reason gives the most direct one, or "".
func (c *changes) reason(f *flow.Flow, governing []string) string {
	if c.has(f.File.Path) {
		return "it changed"
	}
	reached := c.ws.Reach(f)
	nouns := map[flow.Role]string{flow.FlowFile: "subflow", flow.ScriptFile: "script", flow.MediaFile: "media file"}
	for _, part := range reached {
		for slot := range part.Refs() {
			if c.has(slot.Ref.Path) {
				return fmt.Sprintf("its %s %s changed", nouns[slot.Shape.Role], source.DisplayPath(slot.Ref.Path))
			}
		}
		for step := range part.AllSteps() {
			if picture := c.picture(step, part, f); picture != "" {
				return fmt.Sprintf("its reference picture %s changed", source.DisplayPath(picture))
			}
		}
	}
	settings := slices.Clone(governing)
	for _, path := range c.settings {
		if workspace.Within(filepath.Dir(path), realPath(f.File.Path)) && (filepath.Base(path) == workspace.SettingsName || c.ws.Stat(path) != nil) {
			settings = append(settings, path)
		}
	}
	for _, path := range settings {
		if path != "" && c.has(path) {
			return fmt.Sprintf("its settings in %s changed", source.DisplayPath(path))
		}
	}
	for _, part := range reached {
		if reason := c.selectors[part.File.Path]; reason != "" && part != f {
			return "in " + source.DisplayPath(part.File.Path) + ", " + reason
		} else if reason != "" {
			return reason
		}
	}
	return ""
}

// picture returns a changed file that an `assertScreenshot` may compare with, or "". A variable in its name stands for any text.
func (c *changes) picture(step *flow.Step, part, f *flow.Flow) string {
	args := flow.AssertScreenshot.Args(step)
	if args == nil {
		return ""
	}
	name, _ := args.Path.Eval(func(*flow.Placeholder) (string, error) { return app.Hole, nil })
	name = flow.PictureFile(name)
	places := []string{name}
	if !filepath.IsAbs(name) {
		places = append(places, filepath.Join(filepath.Dir(part.File.Path), name), filepath.Join(filepath.Dir(f.File.Path), name))
	}
	for _, place := range places {
		if !strings.Contains(place, app.Hole) {
			if c.has(place) {
				return realPath(place)
			}
			continue
		}
		fits, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(realPath(place)), app.Hole, ".*") + "$")
		for _, path := range c.sorted {
			if err == nil && fits.MatchString(path) {
				return path
			}
		}
	}
	return ""
}
