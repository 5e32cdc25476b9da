package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"maestro-tools/analysis/source"
)

// Place is a key or a quoted text in a settings file.
type Place struct {
	// Path holds the keys that lead here, a key's own among them.
	Path []string
	// Name is the key, or the text.
	Name string
	Span source.Span // without quotes
	// Value is a key's value, if that is text.
	Value string
	isKey bool
}

// Given returns the variables that the settings list or define.
func (s *Settings) Given() []Place {
	return slices.DeleteFunc(slices.Clone(s.places), func(p Place) bool {
		if p.isKey {
			return !(len(p.Path) == 2 && p.Path[0] == "env" || len(p.Path) == 4 && p.Path[0] == "profiles" && p.Path[2] == "env")
		}
		return !slices.Equal(p.Path, []string{"variables"})
	})
}

// Listed returns the texts that a top-level key is set to, or lists.
func (s *Settings) Listed(key string) []Place {
	return slices.DeleteFunc(slices.Clone(s.places), func(p Place) bool { return p.isKey || !slices.Equal(p.Path, []string{key}) })
}

// IsSet is true if the file gives a key some text.
func (s *Settings) IsSet(path ...string) bool {
	_, ok := s.spans[placeKey(path, false)]
	return ok
}

// Key finds a key by its path, or else the file's start.
func (s *Settings) Key(path ...string) source.Span { return s.find(path, true) }

// Value finds the text that a key is set to, without its quotes, or else the file's start.
func (s *Settings) Value(path ...string) source.Span { return s.find(path, false) }

func (s *Settings) find(path []string, isKey bool) source.Span {
	if span, ok := s.spans[placeKey(path, isKey)]; ok {
		return span
	}
	return s.File.Span(s.File.Start(), s.File.Start())
}

func placeKey(path []string, isKey bool) string { return fmt.Sprintf("%q %t", path, isKey) }

// locate records the places of a file, as far as it is valid.
func (s *Settings) locate() {
	s.spans = map[string]source.Span{}
	var parser unstable.Parser
	parser.Reset([]byte(s.File.Text[s.File.Start():]))
	var table []string
	for parser.NextExpression() {
		if n := parser.Expression(); n.Kind == unstable.KeyValue {
			s.locateValue(table, n)
		} else {
			table = s.locateKey(nil, n)
		}
	}
}

// maxSettingDepth is one more than any setting has.
const maxSettingDepth = 5

func (s *Settings) locateKey(path []string, n *unstable.Node) []string {
	for keys := n.Key(); keys.Next() && len(path) < maxSettingDepth; {
		path = append(slices.Clip(path), string(keys.Node().Data))
		s.place(path, keys.Node(), true)
	}
	return path
}

func (s *Settings) locateValue(path []string, n *unstable.Node) {
	switch n.Kind {
	case unstable.KeyValue:
		path = s.locateKey(path, n)
		if n.Value().Kind == unstable.String {
			s.places[len(s.places)-1].Value = string(n.Value().Data)
		}
		s.locateValue(path, n.Value())
	case unstable.String:
		s.place(path, n, false)
	case unstable.Array, unstable.InlineTable:
		for children := n.Children(); children.Next(); {
			s.locateValue(path, children.Node())
		}
	}
}

func (s *Settings) place(path []string, n *unstable.Node, isKey bool) {
	start := s.File.Start() + int(n.Raw.Offset)
	span := s.File.Span(start, start+int(n.Raw.Length))
	if i := strings.Index(span.Text(), string(n.Data)); i >= 0 && len(n.Data) > 0 {
		span = s.File.Span(start+i, start+i+len(n.Data))
	}
	s.places = append(s.places, Place{Path: path, Name: string(n.Data), Span: span, isKey: isKey})
	s.spans[placeKey(path, isKey)] = span
}
