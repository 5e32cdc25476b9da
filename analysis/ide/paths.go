package ide

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// mover says where a file or folder will be.
type mover func(path string) string

// link is a relative or absolute path in a file, with what it leads to now.
type link struct {
	// written is the path, and rest is what follows it in its text: the part with a `${...}`, if any.
	written, rest string
	// implied is the extension that the path leaves out.
	implied string
	span    source.Span
	// quote gives the source of a new text for span.
	quote func(text string) string
	// from is the file whose folder the path starts in.
	from string
}

func (l link) target() string { return resolve(filepath.Dir(l.from), l.written+l.implied) }

func resolve(folder, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// repoint keeps a link leading to its target, in the style it is written in. It is false if nothing need change.
func (l link) repoint(moved mover) (source.Edit, bool) {
	folder, target := filepath.Dir(moved(l.from)), moved(l.target())
	text := relative(folder, target)
	if filepath.IsAbs(l.written) {
		text = filepath.ToSlash(target)
	} else if strings.HasPrefix(l.written, "./") && !strings.HasPrefix(text, "../") && text != "." {
		text = "./" + text
	}
	if short := strings.TrimSuffix(text, l.implied); flow.PictureFile(short) == text {
		text = short
	}
	if l.rest != "" {
		text = strings.TrimPrefix(text+"/"+l.rest, "./")
	}
	return l.span.Replace(l.quote(text)), resolve(folder, l.written+l.implied) != target
}

func scalarLink(n *syntax.Node) link {
	return link{written: n.Value, span: n.Span, quote: n.Replace, from: n.Span.File.Path}
}

// links returns the paths in a flow: those of its steps, and those in parts that could not be read.
func (ide *IDE) links(f *flow.Flow) (links []link) {
	for slot := range f.Refs() {
		l := scalarLink(slot.Node)
		if ide.runsOn(slot) {
			l.span = l.span.FirstLine()
			l.written = strings.TrimSpace(l.span.Text())
		}
		links = append(links, l)
	}
	for _, n := range unreadScalars(f) {
		if l := scalarLink(n); filepath.Ext(n.Value) != "" && ide.ws.Stat(l.target()) == nil {
			links = append(links, l)
		} else if l := pictureLink(n); ide.exists(l) {
			links = append(links, l)
		}
	}
	return links
}

// runsOn is true where YAML reads a half-typed key, such as `env`, as the rest of the path above it.
func (ide *IDE) runsOn(path *flow.Slot) bool {
	return path.Node.Style == syntax.Plain && path.Node.Span != path.Node.Span.FirstLine() && ide.ws.Stat(path.Ref.Path) != nil
}

// pictures returns the paths of a flow's `assertScreenshot` steps. A run looks for
// a picture in several folders, so a path has a link for each that may serve it.
func (ide *IDE) pictures(f *flow.Flow) (all [][]link) {
	for _, slot := range f.Slots {
		if args := flow.AssertScreenshot.Args(slot.Step); args == nil || slot.Template == nil || slot.Template != args.Path.Template() {
			continue
		}
		l := pictureLink(slot.Node)
		found := func(froms []string) (links []link) {
			for _, l.from = range froms {
				if ide.exists(l) {
					links = append(links, l)
				}
			}
			return links
		}
		links := found([]string{f.File.Path})
		if links == nil {
			links = found(ide.tests(f.File.Path))
		}
		// The working directory is most likely above the flow. Each folder stands for a file in its parent.
		for folder := filepath.Dir(f.File.Path); links == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			links = found([]string{folder})
		}
		if links != nil {
			all = append(all, links)
		}
	}
	return all
}

// pictureLink leads to the picture or, if the path has a `${...}`, to the last folder before that.
func pictureLink(n *syntax.Node) link {
	l := scalarLink(n)
	if variable := strings.Index(n.Value, "${"); variable >= 0 {
		cut := strings.LastIndex(n.Value[:variable], "/") + 1
		l.written, l.rest = n.Value[:cut], n.Value[cut:]
	} else {
		l.implied = strings.TrimPrefix(flow.PictureFile(n.Value), n.Value)
	}
	return l
}

func (ide *IDE) exists(l link) bool {
	return len(ide.filesOf(l)) > 0
}

// filesOf returns the files that a link may stand for.
func (ide *IDE) filesOf(l link) (files []string) {
	if l.rest == "" {
		if ide.ws.Stat(l.target()) == nil {
			files = []string{l.target()}
		}
		return files
	}
	names, _ := fs.Glob(os.DirFS(l.target()), flow.PictureFile(anyPlaceholder.ReplaceAllString(l.rest, "*")))
	for _, name := range names {
		files = append(files, filepath.Join(l.target(), name))
	}
	return files
}

var anyPlaceholder = regexp.MustCompile(`\$\{[^}]*\}`)

// tests returns the flows that lead to a file and that no flow runs.
func (ide *IDE) tests(path string) (paths []string) {
	for _, f := range ide.ws.Above(path) {
		if len(ide.ws.Callers(f.File.Path)) == 0 {
			paths = append(paths, f.File.Path)
		}
	}
	return paths
}

// repointAll returns the edits to the paths of a flow, and the paths that no one text can keep right.
func (ide *IDE) repointAll(f *flow.Flow, moved mover) (edits []source.Edit, stranded []source.Span) {
	for _, l := range ide.links(f) {
		if edit, changes := l.repoint(moved); changes {
			edits = append(edits, edit)
		}
	}
	for _, links := range ide.pictures(f) {
		edit, changes := links[0].repoint(moved)
		isParted := slices.ContainsFunc(links, func(l link) bool {
			other, _ := l.repoint(moved)
			return other != edit || l.rest != "" && slices.ContainsFunc(ide.filesOf(l), func(file string) bool {
				return relative(l.target(), file) != relative(moved(l.target()), moved(file))
			})
		})
		if isParted {
			stranded = append(stranded, edit.Span)
		} else if changes {
			edits = append(edits, edit)
		}
	}
	return edits, stranded
}
