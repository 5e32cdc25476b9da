package engine

import (
	"cmp"
	"fmt"
	"strings"

	"maestro-tools/analysis/flow"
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
	password, err := r.inPasswordField()
	if password {
		r.Secrets.Add(text)
	}
	if err != nil {
		return err
	}
	r.announce()
	return r.mutateAndSettle(SettleBudget, func() error { return r.dev.Type(r.ctx, text) })
}

// inPasswordField goes by the last tap where the platform does not say what has the focus.
func (r *run) inPasswordField() (bool, error) {
	err := r.settle()
	seen := r.screen.evidence()
	if err == nil && (seen == nil || r.screen.idler != nil && !seen.primed) {
		seen, err = r.screen.capture(r.ctx, nil)
	}
	if err != nil || seen.Root == nil {
		return r.passwordField, err
	}
	for n := range seen.Root.All() {
		if n.Password && (n.Focused == device.True || r.passwordField && n.Focused == device.Unknown) {
			return true, nil
		}
	}
	return r.passwordField && r.platform == device.IOS, nil
}

func (r *run) eraseText(a *flow.EraseTextArgs) error {
	count := max(a.Count.Or(DefaultEraseCount), 0)
	if count > maxCharacters {
		return fmt.Errorf("`charactersToErase` is over the limit of %d", maxCharacters)
	}
	return r.mutateAndSettle(SettleBudget, func() error { return r.dev.Erase(r.ctx, count) })
}

func (r *run) copyTextFrom(s *flow.Selector) error {
	element, err := r.targetOf(s)
	if err != nil {
		return err
	}
	text := cmp.Or(element.Node.Text, element.Node.Hint, element.Node.Label)
	// As in Maestro, a phone's element has a label even if it is empty.
	if text == "" && r.platform == device.Web {
		return failf("the element has no text of its own to copy")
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
	return r.mutate(SettleBudget, func() error { return r.dev.Press(r.ctx, device.Key(strings.ToLower(a.Key.Value))) })
}

func (r *run) back(*flow.NoArgs) error {
	return r.mutate(SettleBudget, func() error { return r.dev.Back(r.ctx) })
}

func (r *run) hideKeyboard(*flow.NoArgs) error {
	return r.mutate(SettleBudget, func() error { return r.dev.HideKeyboard(r.ctx) })
}
