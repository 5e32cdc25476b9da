package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/uri"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
)

type flowsParams struct {
	Using uri.URI `json:"using"`
}

type listedFlow struct {
	URI  uri.URI  `json:"uri"`
	Name string   `json:"name"`
	Tags []string `json:"tags"`
	Test bool     `json:"test"`
	// LeftOut says that its config keeps it out of a run of their folder.
	LeftOut bool `json:"leftOut,omitzero"`
}

func (s *server) listFlows(ctx context.Context, params *flowsParams) (list []listedFlow, _ error) {
	s.listsFlows = true
	s.onceScanned(ctx, func() {
		flows := s.allFlows()
		if path, ok := pathOf(params.Using); ok {
			above := s.ws.Above(path)
			flows = slices.DeleteFunc(flows, func(f *flow.Flow) bool {
				settings := s.ws.Settings(f.File.Path).File
				return f.File.Path != path && !slices.Contains(above, f) && (settings == nil || settings.Path != path)
			})
		}
		list = each(flows, func(f *flow.Flow) listedFlow {
			tags := each(f.Header.Tags, func(tag flow.Literal[string]) string { return tag.Value })
			config := s.configOf(f.File.Path)
			return listedFlow{uri.File(f.File.Path), f.Name(), tags, s.isTest(f.File.Path), config != nil && !selects(config, f)}
		})
	})
	return list, nil
}

// onceScanned ends the turn, and does work once the files that are being read are tracked.
func (s *server) onceScanned(ctx context.Context, work func()) {
	s.finishScans()
	endTurn(ctx)
	s.inTurn(work)
}

func (s *server) allFlows() (flows []*flow.Flow) {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(s.tracked)), maps.Keys(s.open))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if f := s.digest(path); f != nil {
			flows = append(flows, f)
		}
	}
	return flows
}

// isTest is false for a flow that is there to be included. The globs of a config
// above it decide. Without any, an included flow is a test if it lies beside a
// top-level flow that includes it, since a run of their folder takes both.
func (s *server) isTest(path string) bool {
	if !s.tracked[path] {
		return false
	}
	if config := s.configOf(path); config != nil && len(config.Flows) > 0 {
		return globsSelect(config, path)
	}
	above := s.ws.Above(path)
	return len(above) == 0 || slices.ContainsFunc(above, func(caller *flow.Flow) bool {
		return filepath.Dir(caller.File.Path) == filepath.Dir(path) && !s.ws.IsNamed(caller.File.Path)
	})
}

// flowsChanged is for a client that has asked for the list.
func (s *server) flowsChanged() {
	if s.listsFlows {
		s.listsFlows = false
		s.notify("maestro/flowsChanged", nil)
	}
}

func (s *server) listProfiles(ctx context.Context, _ *none) ([]string, error) {
	profiles := map[string]workspace.Profile{}
	s.onceScanned(ctx, func() {
		for _, f := range s.allFlows() {
			maps.Copy(profiles, s.ws.Settings(f.File.Path).Profiles)
		}
	})
	return slices.Sorted(maps.Keys(profiles)), nil
}

type listedDevice struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Platform string `json:"platform"`
}

func (s *server) listDevices(ctx context.Context, _ *none) ([]listedDevice, error) {
	if !s.trusted {
		return nil, refusal(errUntrusted)
	}
	settings := s.settings
	endTurn(ctx)
	devices, err := settings.Devices(ctx)
	if err != nil {
		return nil, refusal(err)
	}
	return each(devices, func(d event.Device) listedDevice { return listedDevice{d.ID, d.Name, d.Platform} }), nil
}
