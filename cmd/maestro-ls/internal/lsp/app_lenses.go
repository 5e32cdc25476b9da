package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
)

const showUsesCommand = "maestro.showUses"

// usersOf returns the uses of each id in a file of the app, and apart the stale uses of what each name replaced.
func (s *server) usersOf(path string) (users, stranded map[string][]drift.Use) {
	users, stranded = map[string][]drift.Use{}, map[string][]drift.Use{}
	for _, suite := range s.suites {
		for id, uses := range suite.Users(path) {
			users[id] = append(users[id], uses...)
		}
		for name, uses := range suite.Stranded(path, s.stale) {
			stranded[name] = append(stranded[name], uses...)
		}
	}
	return users, stranded
}

func flowsOf(uses []drift.Use) []string {
	return slices.Compact(slices.Sorted(slices.Values(each(uses, func(u drift.Use) string { return u.Flow }))))
}

// sourceName returns a path as app.Read takes it, or "" if the file is no app's.
func (s *server) sourceName(path string) string {
	for _, suite := range s.suites {
		if x, relative := suite.App.IndexOf(path); x != nil {
			return relative
		}
	}
	return ""
}

func (s *server) refreshAppLenses() {
	for path := range s.open {
		if s.client.refreshesLenses && s.sourceName(path) != "" {
			s.ask(protocol.MethodWorkspaceCodeLensRefresh, nil)
			return
		}
	}
}

// appLenses stand above each id that flows use.
func (s *server) appLenses(path string) (lenses []protocol.CodeLens) {
	if !s.isOpen(path) || s.sourceName(path) == "" {
		return nil
	}
	users, stranded := s.usersOf(path)
	if len(users)+len(stranded) == 0 {
		return nil
	}
	file, _ := s.ws.File(path)
	names, marked := app.Read(s.sourceName(path), file.Text), map[string]bool{}
	for _, n := range names {
		marked[n.Shown()] = marked[n.Shown()] || n.Kind == app.ID
	}
	for _, n := range names {
		id, at := n.Shown(), s.client.rangeOf(n.Span(file))
		here := &protocol.TextDocumentPositionParams{TextDocument: protocol.TextDocumentIdentifier{URI: uri.File(path)}, Position: at.Start}
		add := func(title, name string, argument any) {
			lenses = append(lenses, protocol.CodeLens{Range: at, Command: command(title, name, argument)})
		}
		if uses := stranded[id]; uses != nil {
			add(counted(len(flowsOf(uses)), "flow still uses", "flows still use")+" “"+source.Short(uses[0].Shown())+"”", showUsesCommand, here)
		} else if uses := users[id]; uses != nil && (n.Kind == app.ID || !marked[id]) {
			add(counted(len(flowsOf(uses)), "flow uses", "flows use")+" “"+source.Short(id)+"”", showUsesCommand, here)
			if flows := s.outermost(flowsOf(uses)); s.trusted && flows != nil {
				add("Run "+counted(len(flows), "flow", "flows"), runCommand, runArguments{URIs: each(flows, uri.File)})
			}
		}
	}
	return lenses
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// outermost returns the flows that nothing includes and that are or lead to any of paths. A subflow cannot run alone.
func (s *server) outermost(paths []string) []string {
	all := map[string]bool{}
	for _, path := range paths {
		all[path] = true
	}
	for _, f := range s.ws.Above(paths...) {
		all[f.File.Path] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), s.ws.IsNamed)
}

// showUses returns the selectors that the lens of an id counts.
func (s *server) showUses(ctx context.Context, at *protocol.TextDocumentPositionParams) ([]protocol.Location, error) {
	return s.leadTo(ctx, "Go to which selector?", s.usesAt(*at))
}

// usesAt returns the selectors that trace to the id at a position in the app's source, or did before it was renamed.
func (s *server) usesAt(at protocol.TextDocumentPositionParams) []ide.Caller {
	path, _ := pathOf(at.TextDocument.URI)
	if s.sourceName(path) == "" {
		return nil
	}
	file, err := s.ws.File(path)
	if err != nil {
		return nil
	}
	var uses []drift.Use
	users, stranded := s.usersOf(path)
	offset := s.client.offset(file, at.Position)
	for _, n := range app.Read(s.sourceName(path), file.Text) {
		if n.Span(file).Contains(offset) {
			uses = slices.Concat(uses, stranded[n.Shown()], users[n.Shown()])
		}
	}
	var places []ide.Caller
	resolver := app.NewResolver(s.ws, s.linter.Variables())
	for _, flow := range flowsOf(uses) {
		if f := s.flow(flow); f != nil {
			for _, selector := range resolver.Selectors(f) {
				if slices.ContainsFunc(uses, func(u drift.Use) bool { return u.Flow == flow && u.Query == selector.Query }) {
					places = append(places, ide.CallerAt(selector.Span, path))
				}
			}
		}
	}
	return slices.Compact(places)
}
