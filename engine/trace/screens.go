package trace

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/engine/mask"
	"maestro-tools/runtime/device"
)

// screens is the file from which an editor learns what each step saw. Only the
// release that wrote it reads it.
type screens struct {
	// Steps gives the index in Screens for a step's id.
	Steps   map[int]int
	Screens []json.RawMessage
}

// Screens encodes the screen on which each step, when it last ran, looked for its element.
func (r *Recorder) Screens(secrets *secret.Set) []byte {
	file, done, places := screens{Steps: map[int]int{}}, map[*flow.Step]bool{}, map[*device.Screen]int{}
	for _, s := range slices.Backward(r.steps) {
		seen := s.after
		if s.acts && s.end.Point != nil && s.end.Target != nil && s.Command != flow.ScrollUntilVisible.Command {
			seen = s.before
		}
		if done[s.Step] || seen == nil || seen.screen == nil || seen.screen.Root == nil {
			continue
		}
		if _, known := places[seen.screen]; !known {
			masked := mask.Screen(secrets, seen.screen)
			masked.Answer = nil
			for n := range masked.Root.All() {
				n.Handle, n.CSS = nil, nil
			}
			encoded, _ := json.Marshal(masked)
			places[seen.screen], file.Screens = len(file.Screens), append(file.Screens, encoded)
		}
		done[s.Step], file.Steps[s.id] = true, places[seen.screen]
	}
	encoded, _ := json.Marshal(file)
	return encoded
}

// ReadScreen gives the screen of one step from a file that Screens has filled.
func ReadScreen(path string, stepID int) (*device.Screen, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file screens
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	index, known := file.Steps[stepID]
	if !known || index < 0 || index >= len(file.Screens) {
		return nil, fmt.Errorf("step %d saw no screen", stepID)
	}
	var screen device.Screen
	return &screen, json.Unmarshal(file.Screens[index], &screen)
}
