package screen

import (
	"context"
	"time"

	"maestro-tools/runtime/device"
)

// Field waits until a field has the focus, and returns it. It returns nil if
// the platform does not tell, or if none has after the settle budget.
func (s *Screen) Field(ctx context.Context) (*device.Node, error) {
	want := s.want(nil)
	want.Focus = true
	var deadline time.Time
	for {
		if err := s.settle(ctx, want, device.Decorating); err != nil {
			return nil, err
		}
		if seen := s.recent(); seen != nil && seen.holds(want) {
			seen.primed = true
		}
		seen, err := s.look(ctx, want, false)
		if err != nil {
			return nil, err
		}
		field, known := focusedField(seen.Screen)
		if field != nil || !known {
			s.contact.Node = field
			return field, nil
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(SettleBudget)
		}
		if !time.Now().Before(deadline) {
			s.Warn("no field has the focus, so the keys may have gone nowhere")
			return nil, nil
		}
		if err := s.poll(ctx, "a field to take the focus", want, seen, time.Until(deadline)); err != nil {
			return nil, err
		}
	}
}

// focusedField takes the innermost, as a frame or a WebView has the focus together with its field.
func focusedField(screen *device.Screen) (field *device.Node, known bool) {
	if screen.Root == nil {
		return nil, false
	}
	for n := range screen.Root.All() {
		known = known || n.Focused != device.Unknown
		if n.Focused == device.True && n.Editable != device.False && (field == nil || !field.Password) {
			field = n
		}
	}
	return field, known
}
