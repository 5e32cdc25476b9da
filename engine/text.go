package engine

import (
	"cmp"
	"fmt"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
	"maestro-tools/runtime/device"
)

func (r *run) inputText(a *flow.TextArgs) error {
	text, err := eval(r, a.Text)
	if err != nil {
		return err
	}
	return r.typeText(text)
}

func random(generate func() string) func(*run, *flow.NoArgs) error {
	return func(r *run, _ *flow.NoArgs) error { return r.typeText(generate()) }
}

func randomOfLength(generate func(int) string) func(*run, *flow.RandomArgs) error {
	return func(r *run, a *flow.RandomArgs) error {
		length := cmp.Or(max(a.Length.Value, 0), DefaultRandomLength)
		if length > maxCharacters {
			return fmt.Errorf("`length` is over the limit of %d", maxCharacters)
		}
		return r.typeText(generate(length))
	}
}

// typeText learns where the text goes before the step is announced, since the
// step may spell out a password.
func (r *run) typeText(text string) error {
	field, err := r.screen.Field(r.ctx)
	// Where the platform may not tell what has the focus, the last tap does.
	if field != nil && field.Password || r.passwordField && (field == nil || r.platform == device.IOS) {
		r.Secrets.Add(text)
	} else if err == nil {
		r.vars.untyped.typedOpenly(text)
	}
	if err != nil {
		return err
	}
	r.announce()
	return r.screen.Edit(r.ctx, screen.Type(text))
}

func (r *run) eraseText(a *flow.EraseTextArgs) error {
	count := max(a.Count.Or(DefaultEraseCount), 0)
	if count > maxCharacters {
		return fmt.Errorf("`charactersToErase` is over the limit of %d", maxCharacters)
	}
	if _, err := r.screen.Field(r.ctx); err != nil {
		return err
	}
	return r.screen.Edit(r.ctx, screen.Erase(count))
}

func (r *run) copyTextFrom(s *flow.Selector) error {
	element, err := r.element(s)
	if err != nil {
		return err
	}
	text := element.Text()
	// As in Maestro, a phone's element has a label even if it is empty.
	if text == "" && r.platform == device.Web {
		return screen.Failf("the element shows no text to copy")
	}
	if element.Node.Password {
		r.Secrets.Add(element.Node.Text)
	}
	r.vars.copy(text)
	return nil
}

func (r *run) setClipboard(a *flow.TextArgs) error {
	text, err := eval(r, a.Text)
	if err == nil {
		r.vars.copy(text)
	}
	return err
}

func (r *run) pasteText(*flow.NoArgs) error {
	if r.vars.copied == nil {
		return device.NoEffect("no text has been copied")
	}
	return r.typeText(*r.vars.copied)
}

func (r *run) pressKey(a *flow.PressKeyArgs) error {
	return r.do(screen.Press(strings.ToLower(a.Key.Value)))
}

func (r *run) back(*flow.NoArgs) error { return r.do(screen.Back{}) }

func (r *run) hideKeyboard(*flow.NoArgs) error { return r.do(screen.HideKeyboard{}) }
