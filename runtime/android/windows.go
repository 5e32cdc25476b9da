package android

import (
	"image"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
)

const (
	systemUI = "com.android.systemui"
	// keyboardID is in the frame that Android puts around every keyboard.
	keyboardID = "android:id/inputArea"
	// taskbarID ends the id of the bar that a launcher draws in place of the navigation bar.
	taskbarID = ":id/taskbar_container"
	// barRatio is how many times longer than thick a system bar is, at least.
	// The same package also owns the lock screen and the notification shade.
	barRatio = 5
)

// window is a child of the hierarchy's root.
type window struct {
	root  *device.Node
	owner string // its package
}

// isDecor reports whether a window lies over whatever app is in front: a system bar, the keyboard or a toast.
func (w window) isDecor() bool {
	size := w.root.Bounds.Size()
	isBar := w.owner == systemUI && max(size.X, size.Y) >= barRatio*min(size.X, size.Y)
	return isBar || w.root.Type == toastClass || w.holds(keyboardID) || w.holds(taskbarID)
}

// holds reports whether an id in a window ends in a certain way.
func (w window) holds(idEnd string) bool {
	for node := range w.root.All() {
		if slices.ContainsFunc(node.IDs, func(id string) bool { return strings.HasSuffix(id, idEnd) }) {
			return true
		}
	}
	return false
}

// arrange puts the windows below the root. The helper lists the topmost first,
// and the first of equal matches wins, so the keyboard's "Next" would win over
// the app's. Decor therefore goes last; a dialog stays ahead of its activity.
func (s *source) arrange() {
	var apps, decor []*device.Node
	for _, w := range s.windows {
		isDecor := w.isDecor()
		// The keyboard comes and goes at the app's word.
		w.root.System = w.owner == systemUI || isDecor && !w.holds(keyboardID)
		if isDecor {
			decor = append(decor, w.root)
		} else {
			apps = append(apps, w.root)
		}
	}
	s.screen.Root.Children, s.hasApp = append(apps, decor...), len(apps) > 0
}

// shows reports whether a package has a window.
func (s *source) shows(app string) bool {
	// The helper gives every toast to the Settings app.
	return slices.ContainsFunc(s.windows, func(w window) bool { return w.owner == app && w.root.Type != toastClass })
}

// extent is what the stated size and the windows cover.
func (s *source) extent() image.Rectangle {
	corner := s.display.size
	for _, w := range s.windows {
		corner = image.Pt(max(corner.X, w.root.Bounds.Max.X), max(corner.Y, w.root.Bounds.Max.Y))
	}
	return image.Rectangle{Max: corner}
}
