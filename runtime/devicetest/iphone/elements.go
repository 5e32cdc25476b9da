package iphone

import (
	"image"
	"regexp"
	"slices"
	"strings"
)

var (
	comparison = regexp.MustCompile(`^(\w+) == "((?:[^"\\]|\\[\\"nrt])*)"( AND |$)`)
	unescape   = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
)

// find knows the part of NSPredicate that joins equalities.
func (a *agent) find(predicate string) []fields {
	matches := a.screen().all()
	for rest, more := predicate, true; more; {
		term := comparison.FindStringSubmatch(rest)
		require(term != nil, "cannot parse the predicate %q", predicate)
		matches = slices.DeleteFunc(matches, func(e *element) bool { return e.attribute(term[1]) != unescape.Replace(term[2]) })
		rest, more = rest[len(term[0]):], term[3] != ""
	}
	references := []fields{}
	for _, e := range matches {
		references = append(references, a.reference(e))
	}
	return references
}

func (a *agent) active() fields {
	for _, e := range a.screen().all() {
		if e.focused {
			return a.reference(e)
		}
	}
	panic(failure{404, "no such element", "unable to find an element"})
}

func (a *agent) reference(e *element) fields {
	a.found[e.id] = true
	reference := fields{"ELEMENT": e.id, "element-6066-11e4-a52e-4f735466cecf": e.id}
	if s := a.state.Settings; s["shouldUseCompactResponses"] == false && s["elementResponseAttributes"] == "rect" {
		reference["rect"] = frame(e.bounds)
	}
	return reference
}

func (a *agent) tapElement(id string, x, y float64) {
	require(a.found[id], "the element %s was never found", id)
	for _, e := range a.screen().all() {
		if e.id == id {
			at := e.bounds.Min.Add(image.Pt(int(x), int(y)))
			require(at.In(e.bounds), "the offset lies outside the element")
			a.touch(Touch{From: at, To: at, Element: true})
			return
		}
	}
	panic(failure{404, "stale element reference", "The previously found element is not present in the current view anymore"})
}
