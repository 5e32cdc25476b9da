package app

import (
	"html"
	"strings"

	"maestro-tools/analysis/lazy"
)

// elementText records what an XML element holds, less the tags that style it.
func (r *reader) elementText(t tag, key string, i int) int {
	if t.isEmpty {
		return i
	}
	next := r.past(i, "</"+t.name)
	end := max(i, next-len("</"+t.name))
	text := r.text[i:end]
	if strings.ContainsAny(text, "<&") {
		text = html.UnescapeString(inlineTag().ReplaceAllString(strings.ReplaceAll(strings.ReplaceAll(text, "<![CDATA[", ""), "]]>", ""), ""))
	}
	text = strings.TrimSpace(text)
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		text = text[1 : len(text)-1]
	}
	if !strings.HasPrefix(text, "@") {
		r.add(r.resource, key, unescapeAll(text), i, end)
	}
	return next
}

func unescapeAll(text string) string {
	var out strings.Builder
	for {
		i := strings.IndexByte(text, '\\')
		if i < 0 {
			return out.String() + text
		}
		value, size := unescape(text[i:])
		out.WriteString(text[:i] + value)
		text = text[i+size:]
	}
}

// readAndroidXML reads layouts, menus, preferences and values.
func readAndroidXML(r *reader) {
	list := "" // the plurals or the array being read
	r.tags(func(t tag, i int) int {
		switch name := r.get(t, "name"); {
		case t.name == "string":
			return r.elementText(t, name, i)
		case t.name == "plurals" || t.name == "string-array" || t.name == "array":
			list = name
		case t.name == "item" && list != "" && name == "":
			return r.elementText(t, list+" "+r.get(t, "quantity"), i)
		}
		for _, a := range t.attributes {
			value := r.text[a.start:a.end]
			switch id, isID := strings.CutPrefix(value, "@+id/"); {
			case isID && a.name == "android:id":
				r.add(ID, a.name, id, a.end-len(id), a.end)
			case isID:
				r.add(Literal, a.name, id, a.end-len(id), a.end)
			case a.name == "name" && (t.name == "id" || r.get(t, "type") == "id"):
				r.add(ID, a.name, value, a.start, a.end)
			case strings.HasPrefix(value, "@") || strings.HasPrefix(value, "?") || strings.HasPrefix(a.name, "tools:"):
			case r.language.stack.marks(a.name) == Text || a.name == "android:summary":
				r.add(Text, a.name, unescapeAll(r.value(a)), a.start, a.end)
			}
		}
		return i
	})
}

func readStoryboard(r *reader) {
	r.tags(func(t tag, i int) int {
		if t.name == "string" || t.name == "mutableString" {
			return r.elementText(t, r.get(t, "key"), i)
		}
		for _, a := range t.attributes {
			kind := r.language.stack.marks(a.name)
			if t.name == "accessibility" && a.name == "identifier" || a.name == "value" && r.get(t, "keyPath") == "accessibilityIdentifier" {
				kind = ID
			}
			if kind != Literal && a.name != "userLabel" {
				r.add(kind, a.name, r.value(a), a.start, a.end)
			}
		}
		return i
	})
}

func readStringsDict(r *reader) {
	r.tags(func(t tag, i int) int {
		if t.name == "string" {
			return r.elementText(t, "", i)
		}
		return i
	})
}

// readStrings reads Apple's `"key" = "text";`.
func readStrings(r *reader) {
	key, isValue := "", false
	for i := 0; i < len(r.text); {
		switch {
		case strings.HasPrefix(r.text[i:], "/*"):
			i = r.past(i, "*/")
		case strings.HasPrefix(r.text[i:], "//"):
			i = r.past(i, "\n")
		case r.text[i] == '"':
			value, start, end, next := r.quoted(i)
			i = next
			if isValue {
				r.add(r.resource, key, value, start, end)
			}
			key, isValue = value, false
		default:
			isValue = isValue || r.text[i] == '='
			i++
		}
	}
}

// readJSON reads translations, Flutter's ARB, Apple's string catalogues and plain data.
func readJSON(r *reader) {
	isCatalogue := strings.Contains(r.text[:min(len(r.text), 100)], `"sourceLanguage"`)
	var keys []string // of the objects that are open
	key, base := "", "en"
	for i := 0; i < len(r.text); i++ {
		switch r.text[i] {
		case '{':
			keys, key = append(keys, key), ""
		case '}':
			keys = keys[:max(len(keys)-1, 0)]
		case '"':
			value, start, end, next := r.quoted(i)
			i = next - 1
			switch isKey := r.at(r.pastSpace(next)) == ':'; {
			case isKey:
				// A catalogue's key is the text, unless the default language gives another.
				key = value
				if isCatalogue && len(keys) == 2 {
					r.add(Literal, "", value, start, end)
				}
			case len(keys) > maxDepth:
			case !isCatalogue:
				// ARB describes each text under `@key`.
				if path := strings.Join(keys[min(len(keys), 1):], ".") + "." + key; !strings.HasPrefix(strings.TrimPrefix(path, "."), "@") {
					r.add(r.resource, path, value, start, end)
				}
			case key == "sourceLanguage":
				base = value
			case key == "value" && len(keys) > 4 && keys[4] == base:
				r.add(Text, strings.Join(keys, "."), value, start, end)
			case key == "value":
				r.add(Translation, strings.Join(keys, "."), value, start, end)
			}
		}
	}
}

// readGettext reads the translated texts of a `.po` file. The originals stand in the code.
func readGettext(r *reader) {
	key := ""
	for i := 0; i < len(r.text); i = r.past(i, "\n") {
		open := r.pastIndent(r.pastName(i))
		if !strings.HasPrefix(r.text[i:], "msg") || r.at(open) != '"' {
			continue
		}
		value, start, end, next := r.quoted(open)
		for r.at(r.pastSpace(next)) == '"' && len(value) <= maxValue {
			var more string
			more, _, end, next = r.quoted(r.pastSpace(next))
			value += more
		}
		if strings.HasPrefix(r.text[i:], "msgid ") {
			key = value
		} else if strings.HasPrefix(r.text[i:], "msgstr") && key != "" {
			r.add(r.resource, key, value, start, end)
		}
		i = max(i, next-1)
	}
}

var yamlEntry = lazy.Regexp(`(?m)^[ \t]*([^\s#:-][^:\n]*):[ \t]+(?:"(.*)"|'(.*)'|([^\s"'|>&*#].*?))(?:[ \t]+#.*)?[ \t\r]*$`)

// readYAML reads the translations that take one line each.
func readYAML(r *reader) {
	for _, m := range yamlEntry().FindAllStringSubmatchIndex(r.text, -1) {
		start, end := max(m[4], m[6], m[8]), max(m[5], m[7], m[9])
		r.add(r.resource, r.text[m[2]:m[3]], unescapeAll(strings.ReplaceAll(r.text[start:end], "''", "'")), start, end)
	}
}
