package webdriver

import (
	"context"
	"time"
)

// Strike presses and releases each key with W3C actions, and rests for gap after each.
func (s *Session) Strike(ctx context.Context, keys []rune, gap time.Duration) error {
	var actions []action
	for _, key := range keys {
		actions = append(actions, action{"type": "keyDown", "value": string(key)}, action{"type": "keyUp", "value": string(key)})
		if gap > 0 {
			actions = append(actions, pause(gap))
		}
	}
	keyboard := action{"type": "key", "id": "keyboard", "actions": actions}
	return s.Within(s.timeout+time.Duration(len(keys))*gap).Post(ctx, "/actions", action{"actions": []action{keyboard}}, nil)
}
