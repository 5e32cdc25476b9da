package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// commands lists what `workspace/executeCommand` can do. Each takes one object as its argument.
var commands = map[string]handler{
	showCallersCommand: afterScans(request((*server).showCallers)),
	showUsesCommand:    request((*server).showUses),
	runCommand:         afterScans(request((*server).runFlows)),
	runStepCommand:     request((*server).runStep),
	applyEditCommand:   request((*server).applyEdit),
	skipCommand:        request((*server).skipStep),
	stopCommand:        request((*server).stopRuns),
	releaseCommand:     request((*server).releaseDevice),
	openCommand:        request((*server).openArtifact),
}

func (s *server) executeCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (any, error) {
	run := commands[params.Command]
	if run == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "unknown command %q", params.Command)
	}
	var argument []byte
	if len(params.Arguments) > 0 {
		argument = params.Arguments[0]
	}
	return run(s, ctx, argument)
}

// command is what a lens or a code action runs.
func command(title, name string, argument any) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{raw(argument)}}
}
