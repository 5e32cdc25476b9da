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
	// Found and After give, by a step's id, the index in Screens of where it looked for its element, and of its result.
	Found, After map[int]int
	Screens      []json.RawMessage
}

// Screens encodes what each step saw when it last ran.
func (r *Recorder) Screens(secrets *secret.Set) []byte {
	file, done, places := screens{Found: map[int]int{}, After: map[int]int{}}, map[*flow.Step]bool{}, map[*device.Screen]int{}
	keep := func(in map[int]int, id int, f *frame) {
		if f == nil || f.screen == nil || f.screen.Root == nil {
			return
		}
		if _, known := places[f.screen]; !known {
			places[f.screen], file.Screens = len(file.Screens), append(file.Screens, encode(mask.Screen(secrets, f.screen)))
		}
		in[id] = places[f.screen]
	}
	for _, s := range slices.Backward(r.steps) {
		if done[s.Step] {
			continue
		}
		done[s.Step] = true
		found := s.after
		if s.acts && s.Command != flow.ScrollUntilVisible.Command {
			found = s.before
		}
		keep(file.Found, s.id, found)
		keep(file.After, s.id, s.after)
	}
	encoded, _ := json.Marshal(file)
	return encoded
}

// encode leaves out what means something only to a live driver. masked is a copy.
func encode(masked *device.Screen) []byte {
	masked.Answer = nil
	for n := range masked.Root.All() {
		n.Handle, n.CSS = nil, nil
	}
	encoded, _ := json.Marshal(masked)
	return encoded
}

// ReadScreen gives a screen of one step from a file that Screens has filled.
func ReadScreen(path string, stepID int, after bool) (*device.Screen, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file screens
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	index, known := file.Found[stepID]
	if after {
		index, known = file.After[stepID]
	}
	if !known || index < 0 || index >= len(file.Screens) {
		return nil, fmt.Errorf("step %d saw no screen", stepID)
	}
	var screen device.Screen
	return &screen, json.Unmarshal(file.Screens[index], &screen)
}
