package lint

import (
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
)

// graph finds cycles and depths with Tarjan's algorithm. It visits each flow
// once, and only the flows below those that it is asked about.
type graph struct {
	ws    *workspace.Workspace
	nodes map[string]*node
	stack []*node
}

type node struct {
	edges []edge
	// cycle is shared by the flows that lead to each other; nil while on the stack.
	cycle *node
	// depth counts the includes on the longest way down, cycles left out.
	depth      int
	index, low int
}

type edge struct {
	slot *flow.Slot
	to   *node
}

func newGraph(ws *workspace.Workspace) *graph { return &graph{ws: ws, nodes: map[string]*node{}} }

func (g *graph) node(f *flow.Flow) *node {
	if n := g.nodes[f.File.Path]; n != nil {
		return n
	}
	n, base := &node{index: len(g.nodes), low: len(g.nodes)}, len(g.stack)
	g.nodes[f.File.Path], g.stack = n, append(g.stack, n)
	for slot := range f.Refs() {
		if included := g.ws.Included(slot); included != nil {
			to := g.node(included)
			n.edges = append(n.edges, edge{slot, to})
			if to.cycle == nil {
				n.low = min(n.low, to.low)
			} else {
				n.depth = max(n.depth, to.depth+1)
			}
		}
	}
	if n.low == n.index {
		for _, member := range g.stack[base:] {
			member.cycle = n
		}
		g.stack = g.stack[:base]
	}
	return n
}

// inCycle is true if the flows at two visited paths lead to each other.
func (g *graph) inCycle(a, b string) bool {
	return g.nodes[a] != nil && g.nodes[b] != nil && g.nodes[a].cycle == g.nodes[b].cycle
}

// maxSearch bounds the edges tried for one message, which keeps a huge cycle linear.
const maxSearch = 200

// way returns the shortest chain of includes between two flows of one cycle, or nil if it is far.
func way(from, to *node) []*flow.Slot {
	if i := slices.IndexFunc(from.edges[:min(len(from.edges), maxSearch)], func(e edge) bool { return e.to == to }); i >= 0 {
		return []*flow.Slot{from.edges[i].slot}
	}
	ways, tries := map[*node][]*flow.Slot{from: nil}, 0
	for queue := []*node{from}; len(queue) > 0 && ways[to] == nil; queue = queue[1:] {
		for _, e := range queue[0].edges {
			tries++
			if tries > maxSearch {
				return ways[to]
			}
			if _, seen := ways[e.to]; !seen && e.to.cycle == to.cycle {
				ways[e.to], queue = append(slices.Clip(ways[queue[0]]), e.slot), append(queue, e.to)
			}
		}
	}
	return ways[to]
}
