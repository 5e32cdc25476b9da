package inpage

import (
	"context"
	"image"

	"maestro-tools/runtime/device"
)

// handle is a node's device.Node.Handle.
type handle struct {
	world  World
	number int
	in     *placement // nil in the tab's own document
}

// aimed is the answer of aim.js, in its document's coordinates.
type aimed struct {
	Point               [2]int
	Moving, Unreachable bool
	Cover               string
	CoverBounds         box
}

// Aim checks a tap on a node of the last capture, in its own document and in each that frames it.
func Aim(ctx context.Context, node *device.Node, at image.Point, exact bool) (device.Aim, error) {
	aim := device.Aim{At: at}
	for h, known := node.Handle.(handle); known && !aim.Moving && aim.Cover == ""; exact = true {
		local := h.in.inward(aim.At)
		answer, err := Answer[aimed](ctx, h.world.Ask("aim", h.number, [2]int{local.X, local.Y}, exact))
		if err != nil {
			return aim, err
		}
		if chosen := image.Pt(answer.Point[0], answer.Point[1]); chosen != local {
			aim.At = h.in.outward(chosen)
		}
		aim.Unreachable = aim.Unreachable || answer.Unreachable
		aim.Moving, aim.Cover, aim.CoverBounds = answer.Moving, answer.Cover, h.in.place(answer.CoverBounds)
		if h.in == nil {
			break
		}
		h, known = h.in.owner.Handle.(handle)
	}
	return aim, nil
}
