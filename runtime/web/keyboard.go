package web

import (
	"context"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
	"github.com/rivo/uniseg"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/internal/devtools"
)

// keys are those of Maestro's that a keyboard has.
var keys = map[device.Key]string{
	"enter":              kb.Enter,
	"backspace":          kb.Backspace,
	"tab":                kb.Tab,
	"escape":             kb.Escape,
	"remote dpad up":     kb.ArrowUp,
	"remote dpad down":   kb.ArrowDown,
	"remote dpad left":   kb.ArrowLeft,
	"remote dpad right":  kb.ArrowRight,
	"remote dpad center": kb.Enter,
}

// Type presses a key for each character, so that the page's own handlers see them all.
func (b *browser) Type(ctx context.Context, text string) error {
	if filled, err := b.editField(ctx, "fill", text); filled || err != nil {
		return err
	}
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		if err := b.typeCharacter(ctx, characters.Str()); err != nil {
			return err
		}
	}
	return nil
}

// eraseBatch is how many backspaces are sent without waiting for the page.
const eraseBatch = 25

func (b *browser) Erase(ctx context.Context, characters int) error {
	if cleared, err := b.editField(ctx, "erase", characters); cleared || err != nil {
		return err
	}
	for ; characters > 0; characters -= eraseBatch {
		if err := b.press(ctx, strokeOf('\b'), min(characters, eraseBatch)); err != nil {
			return err
		}
	}
	return nil
}

// editField offers an edit to the agents, for the fields that keys cannot fill.
func (b *browser) editField(ctx context.Context, function string, argument any) (done bool, err error) {
	err = b.read(ctx, func(ctx context.Context, t *tab, _ world) error {
		var questions []question
		for _, w := range b.worlds(t) {
			questions = append(questions, w.ask(function, argument))
		}
		for _, q := range questions {
			took, err := answer[bool](ctx, q)
			if err != nil && !gone(err) {
				return err
			}
			done = done || took
		}
		return nil
	})
	return done, err
}

func (b *browser) Press(ctx context.Context, key device.Key) error {
	if key == "back" {
		return b.Back(ctx)
	}
	name, ok := keys[key]
	if !ok {
		return device.NoEffect("a browser has no %s key", key)
	}
	return b.press(ctx, strokeOf([]rune(name)[0]), 1)
}

func (b *browser) HideKeyboard(context.Context) error {
	return device.NoEffect("a browser shows no keyboard")
}

// stroke is a key going down; lifting it is implied.
type stroke = input.DispatchKeyEventParams

// strokeOf returns the key that kb has for a rune. Its runes past ASCII stand for named keys.
func strokeOf(r rune) stroke {
	key := kb.Keys[r]
	s := stroke{Type: "rawKeyDown", Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
	if key.Print {
		s.Type, s.Text, s.UnmodifiedText = "keyDown", key.Text, key.Unmodified
	}
	if key.Shift {
		s.Modifiers = int64(kb.ModifierShift)
	}
	return s
}

func (b *browser) typeCharacter(ctx context.Context, character string) error {
	r, size := utf8.DecodeRuneInString(character)
	switch {
	case r == '\n' || r == '\r':
		return b.press(ctx, strokeOf('\r'), 1)
	case size == len(character) && r <= unicode.MaxASCII && kb.Keys[r] != nil:
		return b.press(ctx, strokeOf(r), 1)
	case size == len(character) && unicode.IsPrint(r):
		return b.press(ctx, stroke{Type: "keyDown", Key: character, Text: character}, 1)
	}
	// No key gives several code points at once; an input method does.
	return b.act(ctx, func(ctx context.Context, t *tab) error {
		return devtools.All(ctx, devtools.Send(t.session, input.InsertText, input.InsertTextParams{Text: character}))
	})
}

func (b *browser) press(ctx context.Context, down stroke, times int) error {
	up := down
	up.Type, up.Text, up.UnmodifiedText = "keyUp", "", ""
	return b.act(ctx, func(ctx context.Context, t *tab) error {
		var sent []devtools.Reply[cdp.Empty]
		for range times {
			sent = append(sent, devtools.Send(t.session, input.DispatchKeyEvent, down), devtools.Send(t.session, input.DispatchKeyEvent, up))
		}
		return devtools.All(ctx, sent...)
	})
}
