package app

import (
	"html"
	"slices"
	"strings"
)

// attribute is one of a tag's, with the place of its value.
type attribute struct {
	name       string
	start, end int
}

// tag is an opening tag of JSX, HTML or XML.
type tag struct {
	name string
	// attributes holds those with a quoted value.
	attributes []attribute
	// isEmpty is true for `<a/>`, and isBroken for what turned out to be no tag.
	isEmpty, isBroken bool
}

func (r *reader) pastName(i int) int {
	for isWordByte(r.at(i)) || r.at(i) != 0 && strings.IndexByte("-:.@#*[]()", r.at(i)) >= 0 {
		i++
	}
	return i
}

// tag reads from after a `<`. It records the strings of the attributes that hold code in braces.
func (r *reader) tag(i int) (t tag, next int) {
	end := r.pastName(i)
	t.name = r.text[i:end]
	if r.at(end) == '<' && r.language.elements { // `<List<Row> ...`
		end = r.past(end, ">")
	}
	for i = end; ; {
		i = r.pastSpace(i)
		switch {
		case r.at(i) == '>':
			return t, i + 1
		case strings.HasPrefix(r.text[i:], "/>"):
			t.isEmpty = true
			return t, i + 2
		case strings.HasPrefix(r.text[i:], "//"):
			i = r.past(i, "\n")
			continue
		case strings.HasPrefix(r.text[i:], "/*"):
			i = r.past(i, "*/")
			continue
		case r.at(i) == '{':
			i = r.code(i+1, '}', target{})
			continue
		}
		end := r.pastName(i)
		if end == i {
			t.isBroken = true
			return t, i
		}
		name := r.text[i:end]
		i = r.pastSpace(end)
		if r.at(i) != '=' {
			continue
		}
		i = r.pastSpace(i + 1)
		switch r.at(i) {
		case '"', '\'':
			end := r.past(i+1, r.text[i:i+1])
			t.attributes, i = append(t.attributes, attribute{name, i + 1, max(end-1, i+1)}), end
		case '{':
			i = r.code(i+1, '}', r.attributeTarget(name))
		default:
			end := r.pastName(i)
			t.attributes, i = append(t.attributes, attribute{name, i, end}), end
		}
	}
}

func (r *reader) value(a attribute) string { return html.UnescapeString(r.text[a.start:a.end]) }

// get returns the value of an attribute, or "".
func (r *reader) get(t tag, name string) string {
	if i := slices.IndexFunc(t.attributes, func(a attribute) bool { return a.name == name }); i >= 0 {
		return r.value(t.attributes[i])
	}
	return ""
}

func (r *reader) attributeTarget(name string) target {
	if name == "id" {
		return target{key: name, kind: ID}
	}
	return r.given(name, target{})
}

// unseen attributes hold nothing that a selector can match.
var unseen = []string{"class", "className", "style", "d", "href", "src", "points", "xmlns"}

// addAttributes records the attributes of JSX or HTML.
func (r *reader) addAttributes(t tag) {
	for _, a := range t.attributes {
		// Vue's `:id` and Angular's `[attr.id]` hold code.
		name := strings.TrimPrefix(strings.TrimPrefix(strings.Trim(a.name, ":[]"), "v-bind:"), "attr.")
		switch to := r.attributeTarget(name); {
		case slices.Contains(unseen, name):
		case name != a.name:
			r.within(a.end, func() { r.code(a.start, 0, to) })
		default:
			r.add(to.kind, name, r.value(a), a.start, a.end)
		}
	}
}

// within reads as if the file stopped at end.
func (r *reader) within(end int, read func()) {
	whole := r.text
	r.text = whole[:end]
	read()
	r.text = whole
}

// closes is true if the file has a closing tag of that name, which tells `<Text>` from a type's `<T>`.
func (r *reader) closes(name string) bool {
	if r.closed == nil {
		r.closed = map[string]bool{}
		for i := r.past(0, "</"); i < len(r.text); i = r.past(i, "</") {
			r.closed[r.text[i:r.pastName(i)]] = true
		}
	}
	return r.closed[name]
}

// element reads JSX from after its `<`.
func (r *reader) element(i int) int {
	r.depth++
	defer func() { r.depth-- }()
	t, i := r.tag(i)
	r.addAttributes(t)
	if t.isEmpty || t.isBroken || !r.closes(t.name) {
		return i
	}
	for i < len(r.text) {
		i = r.content(i, t.name)
		if r.at(i+1) == '/' {
			return r.past(i, ">")
		}
		i = min(i+1, len(r.text))
		if r.depth < maxDepth {
			i = r.element(i)
		}
	}
	return i
}

// content records the text up to the next tag, in which braces hold code.
func (r *reader) content(i int, parent string) int {
	start := r.pastSpace(i)
	end := start
	var pieces []string
	for i = start; i < len(r.text) && r.text[i] != '<'; {
		if r.text[i] != '{' {
			from := i
			for i < len(r.text) && r.text[i] != '<' && r.text[i] != '{' {
				i++
			}
			pieces, end = append(pieces, r.text[from:i]), from+len(strings.TrimRight(r.text[from:i], " \t\r\n"))
		} else if next := r.code(i+1, '}', target{key: parent}); r.text[i:next] == "{' '}" || r.text[i:next] == `{" "}` {
			pieces, i = append(pieces, " "), next
		} else {
			pieces, i, end = append(pieces, Hole), next, next
		}
	}
	text := html.UnescapeString(strings.Join(pieces, ""))
	r.add(Text, parent, text, start, end)
	// What stands beside a text is often an icon, or nothing.
	if bare := strings.Trim(text, Hole+" \t\r\n"); !strings.Contains(bare, Hole) && strings.Contains(text, Hole) {
		r.add(Literal, parent, bare, start, end)
	}
	return i
}

// tags calls visit for each opening tag of HTML or XML, with the offset after it. Visit returns where to go on.
func (r *reader) tags(visit func(t tag, i int) int) {
	for i := r.past(0, "<"); i < len(r.text); i = r.past(i, "<") {
		if strings.HasPrefix(r.text[i:], "!--") {
			i = r.past(i, "-->")
		} else if r.at(i) == '/' {
			i = visit(tag{}, r.past(i, ">"))
		} else if t, next := r.tag(i); t.name != "" {
			i = visit(t, next)
		}
	}
}

// readPage reads HTML and the templates that look like it.
func readPage(r *reader) {
	r.tags(func(t tag, i int) int {
		r.addAttributes(t)
		if (t.name != "script" && t.name != "style") || t.isEmpty {
			return r.content(i, t.name)
		}
		end := r.past(i, "</"+t.name)
		if t.name == "script" {
			r.within(end, func() { r.code(i, 0, target{}) })
		}
		return end
	})
}
