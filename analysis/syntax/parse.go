package syntax

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"maestro-tools/analysis/source"
)

// Parse reads a file's first documents, at most limit of them. A list that
// follows a map with no `---` between them starts a document without a Marker.
// The diagnostic is for a file that cannot be read at all.
func Parse(file *source.File, limit int) ([]*Document, *source.Diagnostic) {
	if d := file.Unreadable(); d != nil {
		return nil, d
	}
	var documents []*Document
	for _, doc := range split(file, limit) {
		documents = append(documents, read(doc)...)
	}
	return documents, nil
}

// split cuts the file at its `---` lines, which no scalar can hold.
func split(file *source.File, limit int) []*Document {
	var documents []*Document
	for n := range file.LineCount() {
		line := file.Line(n)
		text := line.Text()
		switch {
		case startsWith(text, "---"):
			if len(documents) > 0 {
				documents[len(documents)-1].Span.End = line.Start
			}
			if len(documents) == limit {
				return documents
			}
			marker := file.Span(line.Start, line.Start+len("---"))
			documents = append(documents, &Document{Span: file.Span(line.Start, len(file.Text)), Marker: marker})
		case len(documents) == 0 && hasContent(text) && !startsWith(text, "%YAML"):
			documents = append(documents, &Document{Span: file.Span(file.Start(), len(file.Text))})
		}
	}
	return documents
}

// startsWith is true if token is the first word of text.
func startsWith(text, token string) bool {
	rest, ok := strings.CutPrefix(text, token)
	return ok && (rest == "" || rest[0] == ' ' || rest[0] == '\t')
}

func hasContent(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return line != "" && line[0] != '#'
}

func read(doc *Document) []*Document {
	root, found, err := parse(doc.Span)
	if err != nil {
		return salvage(doc, err)
	}
	// YAML takes a list whose first line is mistyped for text, or for a map.
	if root.Kind != List && root.Kind != Null && root.Style == Plain && isMistypedList(doc, root) {
		return salvage(doc, errors.New("each command starts with `- `"))
	}
	doc.Root, doc.Diagnostics = root, found
	return []*Document{doc}
}

// parse reads one node from whole lines.
func parse(lines source.Span) (root *Node, found source.Diagnostics, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	decoder := yaml.NewDecoder(strings.NewReader(hideSurrogates(lines.Text())))
	var first, second yaml.Node
	if err := decoder.Decode(&first); err != nil {
		return nil, nil, err
	}
	if err := decoder.Decode(&second); err != io.EOF {
		return nil, nil, errors.Join(err, errors.New("more text after the end of the document"))
	}
	b := &builder{lines: lines, line: 1, column: 1, offset: lines.Start}
	return b.node(first.Content[0], 0), b.found, nil
}

func isMistypedList(doc *Document, root *Node) bool {
	if root.Kind == Map {
		return bullet().MatchString(root.Span.Text())
	}
	return slices.ContainsFunc(contentLines(doc), line.hasBullet)
}
