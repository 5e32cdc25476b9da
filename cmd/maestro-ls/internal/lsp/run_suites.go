package lsp

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"go.lsp.dev/uri"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/session"
)

// batch is some flows, and the request that runs them.
type batch struct {
	flows   []*flow.Flow
	request session.Request
}

// batches divides a run of flows and folders: one request for each config that governs
// some of a folder, as `maestro-run test` would take it, and one for all other flows.
func (s *server) batches(uris, except []uri.URI) (all []batch, err error) {
	suites, picked := map[*flow.Config][]uri.URI{}, []uri.URI{}
	var configs []*flow.Config
	for _, u := range uris {
		folder, _ := pathOf(u)
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			picked = append(picked, u)
			continue
		}
		for _, f := range s.testsIn(folder, except) {
			config := s.configOf(f.File.Path)
			// With no globs a config has no say in a folder below its own that is run by itself.
			if config != nil && len(config.Flows) == 0 && !workspace.Within(folder, config.File.Path) {
				config = nil
			}
			switch own := uri.File(f.File.Path); {
			case config == nil:
				picked = append(picked, own)
			case selects(config, f):
				if suites[config] == nil {
					configs = append(configs, config)
				}
				suites[config] = append(suites[config], own)
			}
		}
	}
	for _, config := range configs {
		flows, err := s.runnable(suites[config]...)
		if err != nil {
			return nil, err
		}
		request := s.runRequest(flows)
		request.Only = each(request.Targets, func(t session.Target) string { return t.Path })
		request.Targets = []session.Target{{Path: filepath.Dir(config.File.Path)}}
		all = append(all, batch{flows, request})
		picked = slices.DeleteFunc(picked, func(u uri.URI) bool { path, _ := pathOf(u); return slices.Contains(request.Only, path) })
	}
	flows, err := s.runnable(picked...)
	switch {
	case err != nil:
		return nil, err
	case flows != nil:
		all = append(all, batch{flows, s.runRequest(flows)})
	case all == nil:
		return nil, refusal(errors.New("there is no flow to run here that config.yaml does not leave out; a flow that you pick by itself still runs"))
	}
	return all, nil
}

func (s *server) testsIn(folder string, except []uri.URI) []*flow.Flow {
	return slices.DeleteFunc(s.allFlows(), func(f *flow.Flow) bool {
		holds := func(u uri.URI) bool {
			path, ok := pathOf(u)
			return ok && workspace.Within(path, f.File.Path)
		}
		return !workspace.Within(folder, f.File.Path) || slices.ContainsFunc(except, holds) || !s.isTest(f.File.Path)
	})
}

// configOf is the nearest config in the workspace above a flow, or nil.
func (s *server) configOf(path string) *flow.Config {
	if config := s.ws.ConfigAbove(path); config != nil && s.tracked[config.File.Path] {
		return config
	}
	return nil
}

func globsSelect(config *flow.Config, path string) bool {
	name, _ := filepath.Rel(filepath.Dir(config.File.Path), path)
	globs, _ := workspace.GlobsOf(config) // the config shows its own errors
	return globs.Selects(filepath.ToSlash(name))
}

// selects is true if a run of the config's folder takes the flow. The tags of
// a flow with an error may be misread, so the runner decides on that one.
func selects(config *flow.Config, f *flow.Flow) bool {
	return globsSelect(config, f.File.Path) && (config.Tags(nil, nil).Keeps(f) || f.Diagnostics.FirstError() != nil)
}
