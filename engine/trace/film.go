package trace

import (
	"bytes"
	"time"

	"maestro-tools/runtime/device"
)

// Past these limits, the oldest frames are emptied.
const (
	maxFrames       = 600
	maxNodes        = 150_000
	maxPictureBytes = 48 << 20
	// maxStepFrames keeps one long animation from pushing out the steps before it.
	maxStepFrames = 12
	// minFrames are kept whatever their size.
	minFrames = 4
)

// frame is one state of the screen: a hierarchy, a picture or both.
type frame struct {
	at      time.Time
	screen  *device.Screen
	picture []byte
	nodes   int
	// pinned is true once a step stands on it, so that it may not be overwritten.
	pinned bool
}

func (f *frame) pin() *frame {
	if f != nil {
		f.pinned = true
	}
	return f
}

// film holds the states of the screen, oldest first.
type film struct {
	frames []*frame
	// stale is true from an action until the next look.
	stale bool
	// actedOn is true if an action has left the last frame's hierarchy as it was, but perhaps not its looks.
	actedOn bool

	inStep, nodes, pictureBytes int
}

func (f *film) beginStep() { f.inStep = 0 }

func (f *film) last() *frame {
	if len(f.frames) == 0 {
		return nil
	}
	return f.frames[len(f.frames)-1]
}

// showing is the screen now, or nil if it is not known.
func (f *film) showing() *frame {
	if f.stale {
		return nil
	}
	return f.last()
}

func (f *film) capture(shown *device.Screen, changed bool) {
	last := f.last()
	// An action can change the picture and not the hierarchy.
	if !changed && last != nil && last.screen != nil && (last.picture == nil || !f.stale) {
		f.stale, f.actedOn = false, f.actedOn || f.stale
		return
	}
	next := frame{at: time.Now(), screen: shown}
	if shown.Root != nil {
		for range shown.Root.All() {
			next.nodes++
		}
	}
	if f.inStep >= maxStepFrames && !last.pinned && last.picture == nil {
		f.nodes += next.nodes - last.nodes
		*last, f.stale, f.actedOn = next, false, false
		return
	}
	f.add(&next)
}

func (f *film) photograph(png []byte) {
	now := f.showing()
	switch {
	case now == nil:
		f.add(&frame{at: time.Now(), picture: png})
	case bytes.Equal(now.picture, png):
	case now.picture == nil && !f.actedOn:
		now.picture = png
		f.pictureBytes += len(png)
		f.trim()
	default:
		f.add(&frame{at: time.Now(), screen: now.screen, nodes: now.nodes, picture: png})
	}
}

func (f *film) add(next *frame) {
	f.frames, f.stale, f.actedOn = append(f.frames, next), false, false
	f.inStep, f.nodes, f.pictureBytes = f.inStep+1, f.nodes+next.nodes, f.pictureBytes+len(next.picture)
	f.trim()
}

func (f *film) trim() {
	for len(f.frames) > maxFrames || f.nodes > maxNodes && len(f.frames) > minFrames {
		oldest := f.frames[0]
		f.frames, f.nodes, f.pictureBytes = f.frames[1:], f.nodes-oldest.nodes, f.pictureBytes-len(oldest.picture)
		*oldest = frame{} // steps still point to it
	}
	for i := 0; f.pictureBytes > maxPictureBytes && i < len(f.frames)-1; i++ {
		f.pictureBytes -= len(f.frames[i].picture)
		f.frames[i].picture = nil
	}
}
