package flow

import "slices"

// HasTag is true if the flow has any of these tags.
func (f *Flow) HasTag(tags ...string) bool {
	return slices.ContainsFunc(f.Header.Tags, func(tag Literal[string]) bool { return tag.IsSet() && slices.Contains(tags, tag.Value) })
}

// Tags returns the config's `includeTags` and `excludeTags`, after any that are given besides.
func (c *Config) Tags(include, exclude []string) TagFilter {
	join := func(given []string, own []Literal[string]) []string {
		all := slices.Clone(given)
		for _, tag := range own {
			if tag.IsSet() {
				all = append(all, tag.Value)
			}
		}
		return all
	}
	return TagFilter{join(include, c.IncludeTags), join(exclude, c.ExcludeTags)}
}

// TagFilter chooses flows by their tags.
type TagFilter struct{ Include, Exclude []string }

// Keeps is true of a flow with an included tag, if there are any, and with no excluded one.
func (t TagFilter) Keeps(f *Flow) bool {
	return (len(t.Include) == 0 || f.HasTag(t.Include...)) && !f.HasTag(t.Exclude...)
}
