package secret

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"maestro-tools/analysis/lazy"
)

// stretch is the bytes of a text from start up to end.
type stretch struct{ start, end int }

// Mask replaces each run of text that secrets cover, overlapping ones too.
func (s *Set) Mask(text string) string { return replace(text, s.find(text, false)) }

// MaskLog is Mask for a device's log. An app may log a field at each keystroke,
// so the start of a secret is masked there too.
func (s *Set) MaskLog(text string) string { return replace(text, s.find(text, true)) }

func replace(text string, secrets []stretch) string {
	if len(secrets) == 0 {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, at := range secrets {
		masked.WriteString(text[done:at.start] + Hidden)
		done = at.end
	}
	return masked.String() + text[done:]
}

// find returns what secrets cover, in order and joined where it touches.
func (s *Set) find(text string, isLog bool) []stretch {
	var found []stretch
	for r := range readings(text) {
		inReading := s.known(r.text, isLog)
		for _, member := range s.members(r, isLog) {
			inReading = append(inReading, member.stretch)
		}
		for _, at := range inReading {
			found = append(found, stretch{r.origin(at.start), r.origin(at.end)})
		}
	}
	return join(s.outsidePaths(text, found))
}

func join(all []stretch) (joined []stretch) {
	slices.SortFunc(all, func(a, b stretch) int { return a.start - b.start })
	for _, at := range all {
		if last := len(joined) - 1; last >= 0 && at.start <= joined[last].end {
			joined[last].end = max(joined[last].end, at.end)
		} else if at.start < at.end {
			joined = append(joined, at)
		}
	}
	return joined
}

// known finds the values of the set.
func (s *Set) known(text string, withStarts bool) (found []stretch) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	cuts := slices.Collect(occurrences(text, "…"))
	for plain, v := range s.values {
		if !v.isSought() || v.spellings == nil {
			found = append(found, inPlace(text, plain, v.names)...)
			continue
		}
		for _, encoded := range v.encodings {
			for start := range occurrences(text, encoded) {
				found = append(found, withSharedEnds(text, stretch{start, start + len(encoded)}))
			}
		}
		for _, spelling := range v.spellings {
			for start := range occurrences(text, spelling) {
				found = append(found, stretch{start, start + len(spelling)})
			}
			found = append(found, cutShort(text, cuts, spelling)...)
			if withStarts {
				found = append(found, starts(text, spelling)...)
			}
		}
	}
	return found
}

// nameBefore matches the end of a text that a named value follows. In `inputText: {text: ` the name is the step's.
var nameBefore = lazy.Regexp(`(?:(inputText):[^}]*\btext|([\w-]+))["'\]]*\s*[:=]\s*["']?$`)

// inPlace finds a value where it stands whole after one of its names.
func inPlace(text, plain string, names []string) (found []stretch) {
	const reach = 200
	if !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) }) {
		return nil
	}
	for start := range occurrences(text, plain) {
		if at := (stretch{start, start + len(plain)}); standsAlone(text, at) {
			m := nameBefore().FindStringSubmatch(text[max(start-reach, 0):start])
			if m != nil && slices.Contains(names, m[1]+m[2]) {
				found = append(found, at)
			}
		}
	}
	return found
}

// standsAlone is true unless a letter or a digit touches a stretch.
func standsAlone(text string, at stretch) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at.start])
	after, _ := utf8.DecodeRuneInString(text[at.end:])
	return !isWordPart(before) && !isWordPart(after)
}

// shortestPart is the least of a secret's start that counts as giving it away.
const shortestPart = 3

// cutShort finds a secret that a message has cut short at one of cuts.
func cutShort(text string, cuts []int, spelling string) (found []stretch) {
	for _, end := range cuts {
		for length := min(len(spelling), end); length > shortestPart; length-- {
			if strings.HasSuffix(text[:end], spelling[:length]) {
				found = append(found, stretch{end - length, end})
				break
			}
		}
	}
	return found
}

// starts finds the words that a secret starts with.
func starts(text, spelling string) (found []stretch) {
	for start := range occurrences(text, spelling[:shortestPart]) {
		end := start
		for end < len(text) && end-start < len(spelling) && text[end] == spelling[end-start] {
			end++
		}
		for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
			end--
		}
		if standsAlone(text, stretch{start, end}) {
			found = append(found, stretch{start, end})
		}
	}
	return found
}

var lineAndColumn = lazy.Regexp(`^(:\d+){0,2}`)

// outsidePaths drops what lies within the path of a known file, or the position after it.
func (s *Set) outsidePaths(text string, found []stretch) []stretch {
	if len(found) == 0 {
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for path := range s.paths {
		for start := range occurrences(text, path) {
			end := start + len(path)
			end += len(lineAndColumn().FindString(text[end:]))
			found = slices.DeleteFunc(found, func(at stretch) bool { return start <= at.start && at.end <= end })
		}
	}
	return found
}

func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(part) {
			next := strings.Index(text[from:], part)
			from += next
			if next < 0 || !yield(from) {
				return
			}
		}
	}
}
