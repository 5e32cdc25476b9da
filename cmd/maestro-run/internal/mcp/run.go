package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
)

type runArguments struct {
	deviceArguments
	YAML        string            `json:"yaml,omitempty" jsonschema:"steps to run on the screen as it is, with or without a header"`
	Files       []string          `json:"files,omitempty" jsonschema:"flows to run from their start"`
	Dir         string            `json:"dir,omitempty" jsonschema:"a folder of flows"`
	IncludeTags []string          `json:"include_tags,omitempty" jsonschema:"with dir, run only the flows that have one of these tags"`
	ExcludeTags []string          `json:"exclude_tags,omitempty" jsonschema:"with dir, leave out the flows that have one of these tags"`
	Env         map[string]scalar `json:"env,omitempty" jsonschema:"variables for the flows"`
}

func (s *server) run(ctx context.Context, a runArguments) (sdk.Content, error) {
	given := slices.DeleteFunc([]bool{a.YAML != "", len(a.Files) > 0, a.Dir != ""}, func(set bool) bool { return !set })
	if len(given) != 1 {
		return nil, errors.New("give one of `yaml`, `files` and `dir`")
	} else if a.Dir == "" && len(a.IncludeTags)+len(a.ExcludeTags) > 0 {
		return nil, errors.New("`include_tags` and `exclude_tags` go with `dir`")
	}
	release, err := s.take(ctx, a.DeviceID)
	if err != nil {
		return nil, err
	}
	defer release()
	request := session.Request{Env: map[string]string{}}
	for name, value := range a.Env {
		request.Env[name] = string(value)
	}
	run := s.runFiles
	if a.YAML != "" {
		run = s.runInline
	}
	account, err := run(ctx, a, request)
	if err != nil {
		return nil, err
	} else if account.passed {
		return text(account.String()), nil
	}
	if account.endsFailed && ctx.Err() == nil {
		// The failure is worth telling even if the device has gone with it.
		if screen, err := s.look(ctx, session.ScreenRequest{Outline: true}); err == nil {
			return nil, fmt.Errorf("%s\n\nOn the screen now:\n%s", account, outline(screen))
		}
	}
	return nil, errors.New(account.String())
}

func (s *server) runInline(ctx context.Context, a runArguments, request session.Request) (*account, error) {
	f, hasHeader, err := parseInline(a.YAML)
	if err != nil {
		return nil, err
	}
	before := *s.before.Load()
	if before.device != s.device.ID {
		before = sequel{folder: before.folder}
	}
	next, header := sequelOf(f, request.Env), ""
	if !hasHeader {
		next = before.with(request.Env, f)
		header = next.header(s.isWeb())
	}
	if f.Diagnostics.FirstError() == nil { // else the runner has more to say
		if err := s.admit(ctx, f, next.app); err != nil {
			return nil, err
		}
	}
	in := s.standIn(a.YAML, before.folder, header)
	request.Env = next.given
	account, err := s.carryOut(ctx, in.request(request), in)
	if err == nil && account.last != "" {
		next.device, next.folder = s.device.ID, before.folder
		s.before.Store(&next)
	}
	return account, err
}

// admit refuses steps that would act on nothing. Some would pass, such as `assertNotVisible`.
func (s *server) admit(ctx context.Context, f *flow.Flow, app string) error {
	if step := needsApp(f); step != nil && app == "" {
		return fmt.Errorf("%s: `%s` needs an app, and no run has named one yet; start `yaml` with `appId: ...` or `url: ...`, and a line of `---`", step.Span, step.Command.Name)
	}
	if step := needsPage(f); step != nil && s.isWeb() {
		screen, err := s.look(ctx, session.ScreenRequest{})
		if errors.Is(err, session.ErrNoScreen) || screen.Blank {
			return fmt.Errorf("%s: no page is open for `%s`; run `launchApp` first", step.Span, step.Command.Name)
		} else if err != nil {
			return fmt.Errorf("%s: the page cannot be read, and `launchApp` would open it again: %w", step.Span, err)
		}
	}
	return s.suits(f)
}

// suits refuses a flow that the runner would give a browser in place of the phone that was named.
func (s *server) suits(f *flow.Flow) error {
	if !s.isWeb() && f.Header.URL.IsSet() && !f.Header.AppID.IsSet() {
		return fmt.Errorf("%s is a web flow, whose `device_id` is `%s`", source.DisplayPath(f.File.Path), browser)
	}
	return nil
}

func (s *server) runFiles(ctx context.Context, a runArguments, request session.Request) (*account, error) {
	request.IncludeTags, request.ExcludeTags = a.IncludeTags, a.ExcludeTags
	if a.Dir != "" {
		a.Files = []string{a.Dir}
	}
	for _, path := range a.Files {
		request.Targets = append(request.Targets, session.Target{Path: path})
	}
	ws := workspace.New("")
	var flows []*flow.Flow
	if plan, err := suite.Discover(ws, request.Selection); err == nil { // else the runner says why
		for _, entry := range plan.Entries {
			if err := s.suits(entry.Flow); err != nil {
				return nil, err
			}
			flows = append(flows, entry.Flow)
		}
	}
	account, err := s.carryOut(ctx, request, inline{})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(flows, func(f *flow.Flow) bool { return source.DisplayPath(f.File.Path) == account.last }); i >= 0 {
		next := sequelOf(flows[i], request.Env)
		next.device, next.folder = s.device.ID, s.folderFor(ws, flows[i])
		s.before.Store(&next)
	}
	return account, nil
}

// carryOut runs a request on the call's device. The caller has the turn.
func (s *server) carryOut(ctx context.Context, request session.Request, in inline) (*account, error) {
	request.Devices, request.Profile, request.Settle = s.Devices, s.Profile, true
	request.Devices.IDs, request.Devices.Platform = s.device.ID, string(s.device.Platform)
	told, steps := &account{inline: in}, 0
	result, err := s.hub.Run(ctx, s.launch, request, func(e event.Event) {
		told.observe(e)
		if e.Kind == event.StepStart {
			steps++
			reportProgress(ctx, steps, e.Title)
		}
	})
	if err != nil {
		return nil, err
	}
	if told.last != "" {
		s.opened = s.device.ID
	}
	told.passed, told.output = result.Exit == 0, result.Output
	return told, nil
}
