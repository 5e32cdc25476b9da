package lsp

import (
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/workspace"
)

const allowJavaScript = "Allow JavaScript"

// offerJavaScript asks, once, whether to switch the mode of the suites that were written for Maestro.
func (s *server) offerJavaScript() {
	if s.prompted {
		return
	}
	count := len(s.undecided())
	if count == 0 {
		return
	}
	s.prompted = true
	flows := fmt.Sprintf("%d flows use", count)
	if count == 1 {
		flows = "A flow uses"
	}
	question := &protocol.ShowMessageRequestParams{
		Type:    protocol.MessageTypeInfo,
		Message: flows + " JavaScript, which is valid Maestro but off by default. Allow it for the whole suite, in " + workspace.SettingsName + "?",
		Actions: []protocol.MessageActionItem{{Title: allowJavaScript}, {Title: "Not now"}},
	}
	go func() {
		var answer protocol.MessageActionItem
		if _, err := s.conn.Call(s.ctx, protocol.MethodWindowShowMessageRequest, question, &answer); err == nil && answer.Title == allowJavaScript {
			s.later(s.allowJavaScript)
		}
	}()
}

// undecided returns the files that lookup mode refuses, except those whose settings ask for that mode.
func (s *server) undecided() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.refused)), func(path string) bool {
		return !s.tracked[path] && !s.ws.IsNamed(path) || s.ws.Settings(path).IsSet("expressions")
	})
}

// allowJavaScript writes to the disk, so that a run in a terminal sees the settings too.
// Settings that are open are changed in the editor, as they may have unsaved changes.
func (s *server) allowJavaScript() {
	for _, needs := range s.linter.Needs(s.undecided()...) {
		needs.Outside = nil
		fix := lint.Settle(allowJavaScript, []*lint.Needs{needs})
		if s.isOpen(needs.Path) && fix.Edits != nil {
			s.ask(protocol.MethodWorkspaceApplyEdit, &protocol.ApplyWorkspaceEditParams{Edit: *s.workspaceEdit(fix.Edits)})
		} else if err := workspace.Save(fix); err != nil {
			s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
		} else {
			s.changedOnDisk(needs.Path, false)
		}
	}
}
