package ide

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/workspace"
)

// values offers scalars of a shape. Where a list belongs, it starts one.
func (ide *IDE) values(site *Site, shape *flow.Shape) []Completion {
	before, after := site.gap(), ""
	if shape.Kind == flow.List {
		if !site.afterColon {
			before = "- "
		} else if !shape.Single {
			before, after = before+"[", "]"
		}
		shape = shape.Elem
	}
	written := &syntax.Node{}
	typed := strings.TrimLeft(site.typed.Text(), `"'`)
	quote := strings.TrimSuffix(site.typed.Text(), typed)
	if strings.HasPrefix(quote, `"`) {
		written.Style = syntax.DoubleQuoted
	} else if quote != "" {
		written.Style = syntax.SingleQuoted
	}

	var items []Completion
	offer := func(kind Kind, texts []string) {
		for _, text := range texts {
			scalar := written.Replace(text)
			if shape.Kind == flow.Boolean {
				scalar = text
			}
			items = append(items, Completion{Label: text, Kind: kind, Filter: quote + text, Edit: site.Span.Replace(before + scalar + after)})
		}
	}
	switch path := site.Span.File.Path; {
	case shape.Kind == flow.Boolean:
		offer(ValueKind, []string{"true", "false"})
	case shape.Role == flow.Tag:
		offer(ValueKind, ide.tags(path))
	case shape.Role == flow.FlowName:
		offer(ValueKind, slices.Sorted(maps.Keys(ide.flowNames(filepath.Dir(path)))))
	case shape.Role == flow.FlowGlob:
		offer(FolderKind, ide.globs(filepath.Dir(path)))
	case extensions[shape.Role] != nil:
		files, folders := ide.paths(path, typed, shape.Role)
		offer(FileKind, files)
		offer(FolderKind, folders)
	default:
		offer(ValueKind, shape.Values)
	}
	return items
}

// tags returns the tags of every flow but one.
func (ide *IDE) tags(except string) []string {
	tags := map[string]bool{}
	for _, f := range ide.flows() {
		for _, tag := range f.Header.Tags {
			if tag.Value != "" && f.File.Path != except {
				tags[tag.Value] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(tags))
}

// flowNames returns the flows under a folder, by name.
func (ide *IDE) flowNames(folder string) map[string][]*flow.Flow {
	names := map[string][]*flow.Flow{}
	for _, f := range ide.flows() {
		if workspace.Within(folder, f.File.Path) {
			names[f.Name()] = append(names[f.Name()], f)
		}
	}
	return names
}

// globs returns one for each folder of flows under a folder.
func (ide *IDE) globs(folder string) []string {
	globs := map[string]bool{}
	for _, f := range ide.flows() {
		if workspace.Within(folder, f.File.Path) {
			globs[relative(folder, filepath.Join(filepath.Dir(f.File.Path), "*"))] = true
		}
	}
	return slices.Sorted(maps.Keys(globs))
}

var extensions = map[flow.Role][]string{
	flow.FlowFile:   {".yaml", ".yml"},
	flow.ScriptFile: {".js"},
	flow.MediaFile:  {".png", ".jpg", ".jpeg", ".gif", ".mp4"},
}

// paths lists the folder that is typed so far, and then the files of that role
// that are known anywhere, so that a name alone finds its path.
func (ide *IDE) paths(from, typed string, role flow.Role) (files, folders []string) {
	base := filepath.Dir(from)
	prefix := typed[:strings.LastIndex(typed, "/")+1]
	folder := filepath.FromSlash(prefix)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(base, folder)
	}
	fits := func(path string) bool {
		return path != from && slices.Contains(extensions[role], strings.ToLower(filepath.Ext(path))) &&
			(role != flow.FlowFile || ide.ws.Kind(path) == workspace.FlowFile)
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name != ".git" && name != "node_modules" {
			folders = append(folders, prefix+name+"/")
		} else if fits(filepath.Join(folder, name)) {
			files = append(files, prefix+name)
		}
	}
	if prefix == "" {
		for _, path := range slices.Sorted(ide.files) {
			if filepath.Dir(path) != base && fits(path) {
				files = append(files, relative(base, path))
			}
		}
	}
	// Once a name has reached its extension, an editor must not swap it for a longer one with the same letters.
	if strings.Contains(strings.TrimLeft(typed[len(prefix):], "."), ".") {
		lacksTyped := func(path string) bool { return !strings.Contains("/"+path, "/"+typed) }
		files, folders = slices.DeleteFunc(files, lacksTyped), slices.DeleteFunc(folders, lacksTyped)
	}
	return files, folders
}
