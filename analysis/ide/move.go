package ide

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// Move keeps every path right when files or folders move, from the keys of moves
// to their values. Its edits apply before the move.
func (ide *IDE) Move(moves map[string]string) (change Change) {
	moved := func(path string) string {
		for from := path; ; from = filepath.Dir(from) {
			if to, ok := moves[from]; ok {
				return to + path[len(from):]
			} else if from == filepath.Dir(from) {
				return path
			}
		}
	}
	flows := ide.ws.Reach(append(ide.flows(), ide.ws.Above(slices.Sorted(maps.Keys(moves))...)...)...)
	for _, f := range flows {
		edits, stranded := ide.repointAll(f, moved)
		change.Edits = append(change.Edits, edits...)
		for _, path := range stranded {
			change.Notes = append(change.Notes, fmt.Sprintf("The move parts the pictures that `%s` at %s stands for. Fix that path by hand.", source.Short(path.Text()), place(path, f.File)))
		}
	}
	paths := slices.AppendSeq(ide.ws.Files(flows...), ide.files)
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		var links []link
		switch ide.ws.Kind(path) {
		case workspace.ConfigFile:
			edits := ide.moveInConfig(path, moved)
			change.Edits = append(change.Edits, edits...)
			change.Notes = append(change.Notes, ide.changesOfChoice(path, edits, moved)...)
		case workspace.SettingsFile:
			links = ide.settingsLinks(path)
		case workspace.ScriptFile:
			links = ide.scriptLinks(path)
		}
		for _, l := range links {
			if edit, changes := l.repoint(moved); changes {
				change.Edits = append(change.Edits, edit)
			}
		}
	}
	return change
}

// settingsLinks leaves out a `browser` that is only a program's name.
func (ide *IDE) settingsLinks(path string) (links []link) {
	settings := ide.ws.SettingsIn(filepath.Dir(path))
	for _, p := range slices.Concat(settings.Listed("serve"), settings.Listed("source"), settings.Listed("browser")) {
		if p.Span.Text() == p.Name && (p.Path[0] != "browser" || strings.Contains(p.Name, "/")) {
			links = append(links, quotedLink(p.Name, p.Span))
		}
	}
	return links
}

// scriptLinks returns the files beside a script that it uploads.
func (ide *IDE) scriptLinks(path string) (links []link) {
	if script, err := ide.ws.Script(path); err == nil && script.Program != nil {
		for _, upload := range script.Program.Uploads() {
			if l := quotedLink(upload.Name, script.Locate(upload.Start, upload.End)); ide.exists(l) {
				links = append(links, l)
			}
		}
	}
	return links
}

// quotedLink is a path between quotes in TOML or JavaScript. Its span takes the
// quotes in, since a new name may need the other kind.
func quotedLink(path string, content source.Span) link {
	span := content.File.Span(content.Start-1, content.End+1)
	return link{written: path, span: span, from: span.File.Path, quote: func(text string) string {
		if span.Text()[0] == '\'' && !strings.ContainsAny(text, `'\`) {
			return "'" + text + "'"
		}
		return strconv.QuoteToGraphic(text)
	}}
}
