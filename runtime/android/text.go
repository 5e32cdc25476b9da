package android

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// runesPerCall keeps a request under the helper's limit of 64 KiB.
const runesPerCall = 8000

// Type sends key events for ASCII. Android has no keys for other text, so a
// line that holds any is put into the field whole.
func (a *automator) Type(ctx context.Context, text string) error {
	var warned warnings
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		body, hasEnter := strings.CutSuffix(line, "\n")
		if err := warned.fatal(a.typeLine(ctx, body)); err != nil {
			return err
		}
		if hasEnter {
			if err := warned.fatal(a.strike(ctx, []rune{'\n'}, keyPause)); err != nil {
				return err
			}
		}
	}
	return warned.first
}

// typeLine looks at the field if Android turns down a key, which may or may not have been typed.
func (a *automator) typeLine(ctx context.Context, line string) error {
	size, send := a.typedAtOnce, func(ctx context.Context, keys []rune) error { return a.strike(ctx, keys, keyPause) }
	if strings.ContainsFunc(line, lacksKey) {
		size, send = runesPerCall, a.insert
	}
	var warned warnings
	for runes := range slices.Chunk([]rune(line), size) {
		if err := warned.fatal(send(ctx, runes)); err != nil {
			return err
		}
	}
	if warned.first == nil {
		return nil
	}
	typed := line[strings.LastIndexByte(line, '\t')+1:] // a tab leads to the next field
	arrived, err := poll(ctx, limits.effect, func() (bool, error) {
		focused, err := a.focused(ctx)
		// With no field left, the last key has closed the window, as that of a code does.
		fields := slices.DeleteFunc(focused, func(n *device.Node) bool { return n.Editable == device.False })
		return len(fields) == 0 || slices.ContainsFunc(fields, func(n *device.Node) bool { return holds(n, typed) }), err
	})
	if err == nil && !arrived {
		return errors.New("the device turned down a key, and the field lacks a part of the text")
	}
	return cmp.Or(err, warned.first)
}

// holds allows for a field that changes the case, or sets its digits in groups. A password shows only its length.
func holds(field *device.Node, text string) bool {
	if field.Password {
		return utf8.RuneCountInString(field.Text) >= utf8.RuneCountInString(text)
	}
	rest := strings.ToLower(text)
	for _, r := range strings.ToLower(field.Text) {
		rest = strings.TrimPrefix(rest, string(r))
	}
	return rest == ""
}

func lacksKey(r rune) bool { return (r < ' ' || r > '~') && r != '\n' && r != '\t' }

// insert adds text to the focused field. The helper appends by reading the
// field and writing it back, which would put mask dots into a password; so a
// password is pasted, and so is any text while the focus is in doubt.
func (a *automator) insert(ctx context.Context, runes []rune) error {
	text := string(runes)
	focused, err := a.focused(ctx)
	if err != nil {
		return err
	}
	if len(focused) == 0 {
		return device.Refused("no field has the focus; tap one before typing")
	}
	// The helper reads a final backslash and n as the Enter key.
	if len(focused) > 1 || focused[0].Password || strings.HasSuffix(text, `\n`) {
		return a.paste(ctx, text, focused)
	}
	var field webdriver.Element
	err = a.session.Get(ctx, "/element/active", &field)
	if err == nil {
		err = a.session.Post(ctx, field.Path()+"/value", object{"text": text}, nil)
	}
	// A custom view may take no text that way.
	if webdriver.Is(err, webdriver.InvalidElementState) || webdriver.Is(err, webdriver.NoSuchElement) {
		return a.paste(ctx, text, focused)
	}
	return a.explain(ctx, err)
}

// paste puts text in through the clipboard, sees it arrive, and empties the clipboard.
func (a *automator) paste(ctx context.Context, text string, before []*device.Node) (err error) {
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
		defer cancel()
		err = cmp.Or(err, a.copy(ctx, ""))
	}()
	if err := a.copy(ctx, text); err != nil {
		return err
	}
	// The look at the field settles what a warning would leave open.
	if err := new(warnings).fatal(a.injected(ctx, a.routes.pressKey(ctx, pasteCode))); err != nil {
		return err
	}
	arrived, err := poll(ctx, limits.effect, func() (bool, error) {
		now, err := a.focused(ctx)
		return !slices.EqualFunc(now, before, func(a, b *device.Node) bool { return a.Text == b.Text }), err
	})
	if err == nil && !arrived {
		return device.Refused("the field did not take pasted text, which is the only safe way to give it characters outside ASCII")
	}
	return err
}

func (a *automator) copy(ctx context.Context, text string) error {
	// Without a label the helper would use the start of the text as one.
	clip := object{"content": []byte(text), "contentType": "plaintext", "label": "maestro-run"}
	return a.explain(ctx, a.routes.setClipboard(ctx, clip))
}

// focused returns the nodes that claim the focus. Each window, and a web view, may have one.
func (a *automator) focused(ctx context.Context) ([]*device.Node, error) {
	source, err := a.source(ctx)
	if err != nil {
		return nil, err
	}
	var nodes []*device.Node
	for node := range source.screen.Root.All() {
		if node.Focused == device.True {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}
