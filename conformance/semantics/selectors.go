package semantics

import (
	"encoding/json"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"

	"maestro-tools/conformance/maestro"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

type object = map[string]any

var viewport = image.Rect(0, 0, 400, 800)

// screenQuestion is an Android screen and what to look for on it.
type screenQuestion struct {
	root    *device.Node
	queries []*selector.Query
}

func (q screenQuestion) MarshalJSON() ([]byte, error) {
	var selectors []object
	for _, query := range q.queries {
		selectors = append(selectors, written(query))
	}
	return json.Marshal(object{"width": viewport.Dx(), "height": viewport.Dy(), "root": maestro.TreeNode(q.root), "selectors": selectors})
}

func screenQuestions() []screenQuestion {
	// An id that is no pattern for itself.
	bracketed := &device.Node{IDs: []string{"row[0]"}, Bounds: viewport, Shown: viewport}
	questions := []screenQuestion{{bracketed, []*selector.Query{{ID: new("row[0]")}}}}

	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		q := screenQuestion{root: randomNode(random, viewport, 0)}
		for range 20 {
			q.queries = append(q.queries, randomQuery(random, 0))
		}
		questions = append(questions, q)
	}
	return questions
}

// randomNode draws from few values, so that ties, repeats and twins are common.
func randomNode(random *rand.Rand, bounds image.Rectangle, depth int) *device.Node {
	flag := func() device.Flag { return pick(random, device.True, device.False, device.False) }
	n := &device.Node{
		Text:   pick(random, "", "", "", "Add", "Add", "add one", "Save", "Total (2)", "two\nlines", strings.Repeat("long ", 41)),
		Hint:   pick(random, "", "", "", "", "", "Name"),
		Label:  pick(random, "", "", "", "", "Add", "Close"),
		Bounds: bounds, Shown: bounds.Intersect(viewport),
		Clickable: flag(), Enabled: flag(), Focused: flag(), Checked: flag(), Selected: flag(),
	}
	if id := pick(random, "", "", "app:id/row", "app:id/row", "app:id/save", "row", "list"); id != "" {
		n.IDs = []string{id}
	}
	for range random.IntN(5-depth) + max(0, 2-depth) {
		corner := image.Pt(pick(random, -95, 0, 0, 100, 200, 300, 390, 450), pick(random, -50, 0, 100, 100, 200, 400, 600, 790, 900))
		size := image.Pt(pick(random, 0, 100, 100, 100, 102, 200, 400), pick(random, 0, 50, 50, 100, 100, 100, 900))
		child := randomNode(random, pick(random, image.Rectangle{corner, corner.Add(size)}, image.Rectangle{corner, corner.Add(size)}, bounds), depth+1)
		n.Children = append(n.Children, child)
		if random.IntN(12) == 0 && child.Children == nil {
			n.Children = append(n.Children, new(*child))
		}
	}
	return n
}

func randomQuery(random *rand.Rand, depth int) *selector.Query {
	q := &selector.Query{}
	flag := func() device.Flag { return pick(random, device.True, device.False) }
	text := func() {
		q.Text = new(pick(random, "Add", "add", "add.*", "Save", "Total (2)", "Total .2.", "two lines", "two.lines", "Name", "Close", ".+", "", "["))
	}
	id := func() { q.ID = new(pick(random, "row", "app:id/row", "SAVE", ".*s.*", "list", "id/row", "")) }
	own := []func(){
		text, text, text, id, id,
		func() { q.Width, q.Tolerance = new(100), pick(random, 0, 2) },
		func() { q.Height = new(pick(random, 50, 100)) },
		func() { *pick(random, &q.Enabled, &q.Selected, &q.Checked, &q.Focused) = flag() },
		func() { q.Traits = []string{pick(random, "text", "square", "long-text")} },
	}
	for range pick(random, 0, 1, 1, 1, 1, 2) {
		pick(random, own...)()
	}
	if random.IntN(4) == 0 {
		q.Index = new(pick(random, 0, 1, 2, -1, -2))
	}
	for range pick(random, 0, 0, 1, 1, 2) - depth {
		other := randomQuery(random, depth+1)
		if relation := pick(random, nil, &q.Below, &q.Above, &q.LeftOf, &q.RightOf, &q.ContainsChild, &q.ChildOf); relation != nil {
			*relation = other
		} else {
			q.ContainsDescendants = append(q.ContainsDescendants, other)
		}
	}
	return q
}

// written is the query as a flow would have it.
func written(q *selector.Query) object {
	fields := object{}
	set := func(key string, value any, isSet bool) {
		if isSet {
			fields[key] = value
		}
	}
	set("text", q.Text, q.Text != nil)
	set("id", q.ID, q.ID != nil)
	set("index", q.Index, q.Index != nil)
	set("width", q.Width, q.Width != nil)
	set("height", q.Height, q.Height != nil)
	set("tolerance", q.Tolerance, q.Tolerance != 0)
	set("traits", strings.Join(q.Traits, " "), q.Traits != nil)
	for key, flag := range map[string]device.Flag{"enabled": q.Enabled, "selected": q.Selected, "checked": q.Checked, "focused": q.Focused} {
		set(key, flag == device.True, flag != device.Unknown)
	}
	for key, other := range map[string]*selector.Query{
		"below": q.Below, "above": q.Above, "leftOf": q.LeftOf, "rightOf": q.RightOf, "containsChild": q.ContainsChild, "childOf": q.ChildOf,
	} {
		if other != nil {
			fields[key] = written(other)
		}
	}
	var descendants []object
	for _, other := range q.ContainsDescendants {
		descendants = append(descendants, written(other))
	}
	set("containsDescendants", descendants, descendants != nil)
	return fields
}

func compareScreen(q screenQuestion, theirs []int) (differences []string) {
	nodes := slices.Collect(q.root.All())
	for i, query := range q.queries {
		matches, err := selector.Find(&device.Screen{Platform: device.Android, Viewport: viewport, Root: q.root}, query)
		ours := -1
		if len(matches) > 0 {
			ours = slices.Index(nodes, matches[0].Node)
		}
		if ours != theirs[i] || err != nil {
			text, _ := json.Marshal(written(query))
			differences = append(differences, fmt.Sprintf("selector %s picks node %d in Maestro and %d here, of %d", text, theirs[i], ours, len(nodes)))
		}
	}
	return differences
}
