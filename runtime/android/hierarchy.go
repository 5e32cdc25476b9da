package android

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"regexp"
	"strconv"
	"strings"

	"maestro-tools/runtime/device"
)

const (
	// snapshotDepth is how many levels the helper is set to read, and maxDepth is safely past that.
	snapshotDepth = 200
	maxDepth      = 512

	toastClass    = "android.widget.Toast"
	progressClass = "android.widget.ProgressBar"
	webViewClass  = "android.webkit.WebView"
)

var noField = regexp.MustCompile(`(Layout|ViewGroup|RecyclerView|ListView|ScrollView|ViewPager|Button|ImageView|Switch|CheckBox)$`)

// source is a parsed page source, with what the port's tree has no room for.
type source struct {
	screen  *device.Screen
	display display
	windows []window
	// hasApp says that there is more than the system bars, the keyboard and toasts.
	hasApp bool
	// webViews are the outermost ones: a page's own root has the same class.
	webViews []webView
}

// display is what a source says of the screen it was taken on.
type display struct {
	rotation string
	size     image.Point
}

// ParseHierarchy reads a page source of UiAutomator2, or the output of
// `uiautomator dump`. The viewport is what its stated size and its windows cover.
func ParseHierarchy(data []byte) (*device.Screen, error) {
	s, err := parseSource(data)
	if err != nil {
		return nil, err
	}
	s.place(s.extent())
	return s.screen, nil
}

func parseSource(data []byte) (*source, error) {
	if len(data) > device.MaxCaptureBytes {
		return nil, fmt.Errorf("the Android hierarchy is over the limit of %d MiB", device.MaxCaptureBytes>>20)
	}
	s := &source{screen: &device.Screen{Platform: device.Android, Bytes: len(data)}}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	if err := s.read(decoder); err != nil {
		line, column := decoder.InputPos()
		return nil, fmt.Errorf("the Android hierarchy is not understood at line %d, column %d: %w", line, column, err)
	}
	s.arrange()
	return s, nil
}

func (s *source) read(decoder *xml.Decoder) error {
	var open []*device.Node
	var view *device.Node // the WebView that is open
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return errors.New("it has no <hierarchy> element")
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.EndElement:
			if open[len(open)-1] == view {
				view = nil
			}
			open = open[:len(open)-1]
			if len(open) == 0 {
				return nil
			}
		case xml.StartElement:
			// As in Maestro, an invisible node counts only as a window or within a WebView.
			if len(open) > 1 && view == nil && element(token).flag("displayed") == device.False {
				if err := decoder.Skip(); err != nil {
					return err
				}
				continue
			}
			node, err := s.add(open, element(token))
			if err != nil {
				return err
			}
			if view == nil && node.Type == webViewClass {
				view, s.webViews = node, append(s.webViews, webView{node, element(token).get("package")})
			}
			open = append(open, node)
		}
	}
}

// add makes a node of an element, below the last of its open ancestors.
func (s *source) add(ancestors []*device.Node, e element) (*device.Node, error) {
	if len(ancestors) == 0 {
		if e.Name.Local != "hierarchy" {
			return nil, fmt.Errorf("its root is <%s>, not <hierarchy>", e.Name.Local)
		}
		width, _ := strconv.Atoi(e.get("width"))
		height, _ := strconv.Atoi(e.get("height"))
		s.display = display{e.get("rotation"), image.Pt(max(width, 0), max(height, 0))}
		s.screen.Root = &device.Node{Type: "hierarchy"}
		return s.screen.Root, nil
	}
	if len(ancestors) > maxDepth {
		return nil, fmt.Errorf("it is nested deeper than the limit of %d", maxDepth)
	}
	node, err := e.node()
	if err != nil {
		return nil, err
	}
	if len(ancestors) == 1 {
		s.windows = append(s.windows, window{node, e.get("package")})
		return node, nil
	}
	if len(ancestors) > snapshotDepth {
		s.screen.Incomplete = fmt.Sprintf("the helper reads no deeper than %d levels, and this screen reaches that", snapshotDepth)
	}
	parent := ancestors[len(ancestors)-1]
	parent.Children = append(parent.Children, node)
	return node, nil
}

// place sets what depends on the viewport.
func (s *source) place(viewport image.Rectangle) {
	s.screen.Viewport, s.screen.Root.Bounds = viewport, viewport
	for node := range s.screen.Root.All() {
		// A toast comes without bounds, yet is in sight: near the bottom, as a rule.
		if node.Type == toastClass && node.Bounds.Empty() {
			w, h := viewport.Dx(), viewport.Dy()
			node.Bounds = image.Rect(w/4, h*17/20, w*3/4, h*18/20)
		}
		node.Shown = node.Bounds.Intersect(viewport)
	}
}

type element xml.StartElement

func (e element) get(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (e element) flag(name string) device.Flag {
	if value := e.get(name); value != "" {
		return device.FlagOf(value == "true")
	}
	return device.Unknown
}

func (e element) node() (*device.Node, error) {
	node := &device.Node{
		Type:       cmp.Or(e.get("class"), e.Name.Local),
		Text:       e.get("text"),
		Hint:       e.get("hint"),
		Error:      e.get("error"),
		Label:      e.get("content-desc"),
		Clickable:  e.flag("clickable"),
		Enabled:    e.flag("enabled"),
		Focused:    e.flag("focused"),
		Checked:    e.flag("checked"),
		Selected:   e.flag("selected"),
		Password:   e.flag("password") == device.True,
		Scrollable: e.flag("scrollable") == device.True,
	}
	// The focus often rests on a list or a layout. Any other class may be a custom field.
	if strings.HasSuffix(node.Type, "EditText") {
		node.Editable = device.True
	} else if noField.MatchString(node.Type) {
		node.Editable = device.False
	}
	// A bar that knows its progress has that number for its text.
	node.Spinner = node.Type == progressClass && node.Text == ""
	if id := e.get("resource-id"); id != "" {
		node.IDs = []string{id}
	}
	if e.flag("showing-hint") == device.True {
		node.Text, node.Hint = "", cmp.Or(node.Hint, node.Text)
	}
	var err error
	node.Bounds, err = parseBounds(e.get("bounds"))
	return node, err
}

// parseBounds reads [left,top][right,bottom]. Android turns the box of a node
// that is scrolled away inside out; that is no area at all.
func parseBounds(text string) (image.Rectangle, error) {
	if text == "" {
		return image.Rectangle{}, nil
	}
	fields := strings.FieldsFunc(text, func(r rune) bool { return r == '[' || r == ',' || r == ']' })
	var edges []int
	for _, field := range fields {
		if edge, err := strconv.ParseInt(field, 10, 32); err == nil {
			edges = append(edges, int(edge))
		}
	}
	if len(fields) != 4 || len(edges) != 4 {
		return image.Rectangle{}, fmt.Errorf("the bounds %.60q are not [left,top][right,bottom]", text)
	}
	if edges[2] < edges[0] || edges[3] < edges[1] {
		return image.Rectangle{}, nil
	}
	return image.Rect(edges[0], edges[1], edges[2], edges[3]), nil
}
