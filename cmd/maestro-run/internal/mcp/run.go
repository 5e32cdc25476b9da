package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

type runArguments struct {
	deviceArguments
	YAML        string            `json:"yaml,omitempty" jsonschema:"steps to run on the screen as it is, with or without a header"`
	Files       []string          `json:"files,omitempty" jsonschema:"flows to run from their start"`
	Dir         string            `json:"dir,omitempty" jsonschema:"a folder of flows"`
	IncludeTags []string          `json:"include_tags,omitempty" jsonschema:"with dir, run only the flows that have one of these tags"`
	ExcludeTags []string          `json:"exclude_tags,omitempty" jsonschema:"with dir, leave out the flows that have one of these tags"`
	Env         map[string]string `json:"env,omitempty" jsonschema:"variables for the flows"`
}

func (s *server) run(ctx context.Context, a runArguments) (sdk.Content, error) {
	release, err := s.take(ctx, a.DeviceID)
	if err != nil {
		return nil, err
	}
	defer release()
	account, err := s.carryOut(ctx, a, session.TraceOnFailure)
	if err != nil {
		return nil, err
	} else if account.passed {
		return text(account.String()), nil
	}
	if account.began && ctx.Err() == nil {
		// The failure is worth telling even if the device has gone with it.
		if screen, err := s.hub.Screen(ctx, session.ScreenRequest{Outline: true}); err == nil {
			return nil, fmt.Errorf("%s\n\nOn the screen now:\n%s", account, outline(screen))
		}
	}
	return nil, errors.New(account.String())
}

// carryOut runs what the arguments ask for. The caller has the turn.
func (s *server) carryOut(ctx context.Context, a runArguments, trace session.Trace) (_ *account, err error) {
	given := slices.DeleteFunc([]bool{a.YAML != "", len(a.Files) > 0, a.Dir != ""}, func(set bool) bool { return !set })
	if len(given) != 1 {
		return nil, errors.New("give one of `yaml`, `files` and `dir`")
	} else if a.Dir == "" && len(a.IncludeTags)+len(a.ExcludeTags) > 0 {
		return nil, errors.New("`include_tags` and `exclude_tags` go with `dir`")
	}
	request := session.Request{Env: a.Env, Devices: s.Devices, Trace: trace}
	request.Devices.IDs, request.IncludeTags, request.ExcludeTags = a.DeviceID, a.IncludeTags, a.ExcludeTags
	told := &account{}
	switch {
	case a.YAML != "":
		told.inline, err = s.inline(a.YAML, a.DeviceID == browser)
		if err != nil {
			return nil, err
		}
		// A run from a line keeps the screen, and the `output` of the run before.
		request.Targets = []session.Target{{Path: told.inline.path, Line: 1}}
		request.Buffers = map[string]string{told.inline.path: told.inline.text}
	case a.Dir != "":
		request.Targets = []session.Target{{Path: a.Dir}}
	}
	for _, path := range a.Files {
		request.Targets = append(request.Targets, session.Target{Path: path})
	}
	s.settled = ""
	result, err := s.hub.Run(ctx, s.launch, request, told.observe)
	if err != nil {
		return nil, err
	}
	told.passed, told.output = result.Exit == 0, result.Output
	return told, nil
}

// account is a run in few words: each flow's verdict, and what went wrong.
type account struct {
	inline        inline
	lines         []string
	output        string
	began, passed bool
	// ends has the failed steps of the flow under way.
	ends map[event.Position]event.Event
}

func (a *account) observe(e event.Event) {
	switch e.Kind {
	case event.FlowStart:
		a.ends = map[event.Position]event.Event{}
		a.say("flow %s", e.File)
	case event.StepStart:
		a.began = true
	case event.Log:
		a.say("  %s: %s", e.Level, e.Message)
	case event.StepEnd:
		if e.Status == event.Failed {
			a.ends[e.Position] = e
		} else if e.Status == event.Warned {
			a.say("  warning at %s:%d: %s", e.File, e.Line, e.Message)
		}
	case event.FlowEnd:
		step := a.ends[e.Position]
		if e.Status == event.Failed {
			a.say("  failed at %s:%d: %s\n%s%s", e.File, e.Line, step.Title, e.Message, event.ListNearMisses(step.NearMisses, strconv.Quote))
		} else {
			a.say("  %s %s", e.Status, e.Message)
		}
		for _, caller := range step.Stack {
			a.say("  called from %s:%d", caller.File, caller.Line)
		}
		for _, artifact := range slices.Concat(step.Artifacts, e.Artifacts) {
			a.say("  %s: %s", artifact.Kind, artifact.Path)
		}
	}
}

func (a *account) say(format string, values ...any) {
	a.lines = append(a.lines, strings.TrimRight(fmt.Sprintf(format, values...), " "))
}

func (a *account) String() string {
	lines := append(slices.Clip(a.lines), a.output)
	if !a.began && a.output != "" {
		lines = []string{a.output} // the events of a refused run only repeat it
	}
	return a.inline.renumber(strings.TrimSpace(strings.Join(lines, "\n")))
}
