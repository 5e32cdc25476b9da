package lint

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/variables"
)

// Where a caller gives one name and a subflow reads a near one, either may be the
// slip, and a fix on the wrong side spreads it. The spelling that is used more is
// taken for right. With nothing to choose by, the caller is told, and gets both fixes.

var misspeltVariable = &Rule{
	Code: "misspelt-variable", Severity: source.Warning,
	Doc: "Nothing reads this entry of an `env`, and a subflow or script that it reaches reads a name that is nearly the same.",
	Example: steps("- runFlow:\n    file: unlock.yaml\n    env:\n      PASSCOED: 1234") +
		"-- unlock.yaml --\n" + steps("- inputText: ${PASSCODE}"),
	run: func(p *pass) {
		reported := map[*variables.Mention]bool{}
		for call := range p.includes() {
			inputs := p.variables.Inputs(call.Ref.Path)
			if len(inputs) == 0 {
				continue
			}
			given := p.variables.Given(call)
			for _, use := range inputs {
				p.comparisons += len(given)
				if p.comparisons > maxComparisons || slices.ContainsFunc(given, func(m *variables.Mention) bool { return m.Name == use.Name }) {
					continue
				}
				for _, entry := range given {
					if !reported[entry] && spelling.IsSlip(entry.Name, use.Name) && p.isMisspelt(entry, use) {
						reported[entry] = true
						p.reportMisspelt(entry, use)
					}
				}
			}
		}
	},
}

// isMisspelt is true if an entry of a caller's `env` is the slip, and not a use with a near name.
func (p *pass) isMisspelt(entry, use *variables.Mention) bool {
	if !entry.IsEntry() || entry.Span.File.Path == use.Span.File.Path {
		return false
	}
	p.weighed = append(p.weighed, entry.Span.File.Path, use.Span.File.Path)
	if p.variables.IsRead(entry) {
		return false
	}
	asGiven := *use
	asGiven.Name = entry.Name
	return p.variables.IsDefined(use) || len(p.variables.Definitions(&asGiven)) == 1 && lead(entry, use) <= 0
}

// lead is how much more often the two files spell the entry's name than the use's, as words in any text.
func lead(entry, use *variables.Mention) (lead int) {
	for _, file := range []*source.File{entry.Span.File, use.Span.File} {
		for word := range strings.FieldsFuncSeq(filepath.Base(file.Path)+" "+file.Text, isNoNamePart) {
			if strings.EqualFold(word, entry.Name) {
				lead++
			}
			if strings.EqualFold(word, use.Name) {
				lead--
			}
		}
	}
	return lead
}

func isNoNamePart(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (p *pass) reportMisspelt(entry, use *variables.Mention) {
	given, read, reader := source.Short(entry.Name), source.Short(use.Name), filepath.Base(use.Span.File.Path)
	d := p.report(entry.Span, "nothing reads `%s`, but `%s` reads `%s`; make them one name", given, reader, read).
		Note(use.Span, "`%s` is read here", read).
		Offer("Change to `"+read+"`", entry.Span.Replace(use.Name))
	if p.variables.IsDefined(use) || lead(entry, use) < 0 {
		return
	}
	var edits []source.Edit
	for _, m := range p.variables.In(use.Span.File.Path) {
		if m.Name == use.Name && m.Shorthand {
			edits = append(edits, m.Span.Replace(m.Name+": "+entry.Name))
		} else if m.Name == use.Name {
			edits = append(edits, m.Span.Replace(entry.Name))
		}
	}
	d.Offer("Change `"+reader+"` to read `"+given+"`", edits...)
}
