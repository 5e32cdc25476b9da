package variables

import (
	"slices"

	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
)

// findKey follows the object that m is a key of. A file that spells the key may
// be part of other runs too, so the search widens until it finds no more.
func (x *Index) findKey(s *Symbol, m *Mention) {
	codes := map[*js.Program]*code{}
	locate := func(p js.Place) source.Span { return codes[p.Program].locate(p.Start, p.End) }
	s.Mentions, s.Files = []*Mention{m}, x.runsOf([]string{m.path()})
	for {
		var programs []*js.Program
		for _, path := range s.Files {
			for _, c := range x.file(path).code {
				codes[c.Program], programs = c, append(programs, c.Program)
			}
		}
		key := js.FollowObjects(programs).Key(m.code.Program, m.offset)
		if key == nil {
			s.Computed = m.Span
			return
		}
		var paths []string
		for _, place := range key.Places {
			paths = append(paths, locate(place).File.Path)
		}
		if wider := x.runsOf(paths); len(wider) > len(s.Files) {
			s.Files = wider
			continue
		}

		s.Mentions = nil
		writes := map[js.Place]bool{}
		for _, place := range key.Writes {
			writes[place] = true
		}
		for _, place := range key.Places {
			mention := &Mention{Name: m.Name, Span: locate(place), Shorthand: place.Shorthand, Slot: codes[place.Program].slot}
			if writes[place] {
				mention.Kind = Result
			}
			s.Mentions = append(s.Mentions, mention)
		}
		for name, place := range key.Siblings {
			s.Rivals[name] = locate(place)
		}
		if key.Exposed != nil {
			s.Computed = locate(*key.Exposed)
		}
		return
	}
}

// IsAssigned is true if some mention gives the symbol a value.
func (s *Symbol) IsAssigned() bool {
	return slices.ContainsFunc(s.Mentions, func(m *Mention) bool { return m.Kind != Use })
}
