package lsp

import (
	"bytes"
	"maps"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/cmd/maestro-ls/internal/manual"
)

// diagnostics keeps the client's view of every file up to date.
type diagnostics struct {
	linter *lint.Linter
	// edited and affected are the files to check, the edited ones first.
	edited, affected []string
	waiting          map[string]bool
	scheduled        bool
	// published is what the client shows, for each file that has findings.
	published map[string][]byte
	// searching holds the files that may lead to a missing one, which any new file may be meant for.
	searching map[string]bool
	// refused holds the files with an expression that lookup mode refuses.
	refused  map[string]bool
	prompted bool
}

func newDiagnostics(ws *workspace.Workspace) diagnostics {
	ws.SetBudget(workspace.Budget)
	return diagnostics{linter: lint.New(ws), waiting: map[string]bool{}, published: map[string][]byte{}, searching: map[string]bool{}, refused: map[string]bool{}}
}

// recheck publishes the diagnostics of some files soon, if they have changed.
func (s *server) recheck(paths ...string) {
	for _, path := range paths {
		if !s.waiting[path] {
			s.waiting[path], s.affected = true, append(s.affected, path)
		}
	}
	s.schedule()
}

func (s *server) recheckSet(paths map[string]bool) { s.recheck(slices.Sorted(maps.Keys(paths))...) }

// recheckFirst is for the file that has itself changed.
func (s *server) recheckFirst(path string) {
	if !s.isOpen(path) {
		s.recheck(path)
	} else if !slices.Contains(s.edited, path) {
		s.edited = append(s.edited, path)
		s.schedule()
	}
}

// schedule puts the checking behind the messages that have already come, so a
// burst of edits is checked once, with no timer.
func (s *server) schedule() {
	if !s.scheduled && len(s.edited)+len(s.affected) > 0 {
		s.scheduled = true
		s.later(s.checkSome)
	}
}

// slice is how long checking goes on before messages get their turn again.
const slice = 5 * time.Millisecond

func (s *server) checkSome() {
	defer s.schedule()
	defer s.ws.Trim()
	s.scheduled = false
	if s.phase != serving {
		s.edited, s.affected = nil, nil
	}
	for len(s.edited) > 0 {
		path := s.edited[0]
		s.edited = s.edited[1:]
		delete(s.waiting, path)
		s.publish(path, true)
	}
	for start := time.Now(); len(s.affected) > 0 && time.Since(start) < slice; {
		path := s.affected[0]
		s.affected = s.affected[1:]
		if s.waiting[path] {
			delete(s.waiting, path)
			s.publish(path, false)
		}
	}
	if len(s.affected)+len(s.scans) == 0 && s.phase == serving {
		s.offerJavaScript()
	}
}

// findings returns what is wrong with one of Maestro's files.
func (s *server) findings(path string) source.Diagnostics {
	return slices.Concat(s.linter.Check(path), s.failures.Diagnostics(path))
}

// publish says nothing of a file that is not Maestro's, except to take back what it said before.
func (s *server) publish(path string, edited bool) {
	for _, included := range s.failures.Edited(path) {
		s.publish(included, false)
		s.refreshLenses()
	}
	var found source.Diagnostics
	followed := s.follows(path)
	ours := followed && s.ws.Kind(path) != workspace.Foreign
	if ours {
		found = s.findings(path)
		s.watchAround(path)
	} else if !followed {
		// It must not count as anyone's caller.
		s.ws.CloseBuffer(path)
	}

	mark(s.searching, path, slices.ContainsFunc(found, func(d *source.Diagnostic) bool {
		return d.Code == "missing-file" || d.Code == "broken-include"
	}))

	mark(s.refused, path, slices.ContainsFunc(found, lint.NeedsJavaScript))
	// A hint is for the line that one is looking at. In a list, hundreds would say the same.
	if !s.isOpen(path) {
		found = slices.DeleteFunc(found, func(d *source.Diagnostic) bool { return d.Severity == source.Hint })
	}

	params := &protocol.PublishDiagnosticsParams{URI: uri.File(path), Diagnostics: each(found, s.client.diagnostic)}
	var shown []byte
	if len(found) > 0 {
		shown = raw(params.Diagnostics)
	}
	if bytes.Equal(shown, s.published[path]) && !(ours && edited) {
		return
	}
	s.published[path] = shown
	if shown == nil {
		delete(s.published, path)
	}
	if version, ok := s.open[path]; ok {
		params.Version.Set(version)
	}
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

var severities = map[source.Severity]protocol.DiagnosticSeverity{
	source.Error:   protocol.DiagnosticSeverityError,
	source.Warning: protocol.DiagnosticSeverityWarning,
	source.Hint:    protocol.DiagnosticSeverityHint,
}

// rulePages gives each rule's link, which is empty if its page cannot be saved.
var rulePages = func() map[source.Code]func() uri.URI {
	pages := map[source.Code]func() uri.URI{}
	for _, rule := range lint.Rules() {
		pages[rule.Code] = sync.OnceValue(func() uri.URI {
			path, err := manual.Page(rule.Code)
			if err != nil {
				return ""
			}
			return uri.File(path)
		})
	}
	return pages
}()

// isRule is false for the failure of a run, which has no page and cannot be silenced.
func isRule(code source.Code) bool { return rulePages[code] != nil }

func (c *client) diagnostic(d *source.Diagnostic) protocol.Diagnostic {
	result := protocol.Diagnostic{
		Range:    c.rangeOf(d.Span),
		Severity: severities[d.Severity],
		Code:     protocol.String(d.Code),
		Source:   protocol.NewOptional("maestro"),
		Message:  protocol.String(d.Message),
	}
	if c.ruleLinks && isRule(d.Code) {
		result.CodeDescription.Href = rulePages[d.Code]()
	}
	if c.relatedInformation {
		for _, note := range d.Notes {
			related := protocol.DiagnosticRelatedInformation{Location: c.location(note.Span), Message: note.Message}
			result.RelatedInformation = append(result.RelatedInformation, related)
		}
	}
	return result
}
