package lsp

import (
	"sync"

	"go.lsp.dev/protocol"

	"maestro-tools/cmd/maestro-ls/internal/runs"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// running is the part of the server that runs flows.
type running struct {
	runner   *runs.Runner
	failures *runs.Failures
	settings runs.Settings
	trusted  bool
	// debugCommand is the client's own command for the "Debug flow" lens.
	debugCommand string
	// debugged holds the debuggers' runs by process id.
	debugged map[int]*runView
	// typing is the step that keys in the screen panel go on with.
	typing runs.Typing
	// held says who holds the device.
	held session.Status
	// progressCancels holds a context.CancelFunc for each progress token.
	progressCancels sync.Map
	listsFlows      bool
}

type runOptions struct {
	runs.Settings
	Trusted      *bool  `json:"trusted"`
	DebugCommand string `json:"debugCommand"`
}

func (s *server) prepareRuns() {
	s.runner = runs.NewRunner(session.Owner{Changed: s.deviceChanged, Observe: s.showDebugged, Wants: s.wantsDebugger, Buffers: s.lendBuffers})
	s.failures, s.debugged = runs.NewFailures(s.ws), map[int]*runView{}
}

// configureRuns takes the options of `initialize`. If they cannot be read they
// may have withheld trust, so nothing runs.
func (s *server) configureRuns(raw protocol.LSPAny) {
	var options runOptions
	// Lua cannot tell an empty list from an empty object.
	if len(raw) > 0 && string(raw) != "[]" {
		if err := protocol.Unmarshal(raw, &options); err != nil {
			s.later(func() {
				s.tell(protocol.MessageTypeError, "Flows will not run; fix `initializationOptions`: "+err.Error())
			})
			return
		}
	}
	s.settings, s.debugCommand = options.Settings, options.DebugCommand
	s.trusted = options.Trusted == nil || *options.Trusted
	if s.trusted {
		_ = s.runner.Attend() // a debugger says so if there can be no sockets
	}
}

type configuration struct {
	Settings struct {
		Maestro *runs.Settings `json:"maestro"`
	} `json:"settings"`
}

func (s *server) didChangeConfiguration(params *configuration) {
	if params.Settings.Maestro != nil {
		s.settings = *params.Settings.Maestro
	}
}

type deviceParams struct {
	State    session.State `json:"state"`
	Device   *event.Device `json:"device,omitzero"`
	Debugger bool          `json:"debugger,omitzero"`
}

func (s *server) deviceChanged(status session.Status, death error) {
	s.later(func() {
		if status.Failed != s.held.Failed {
			s.refreshLenses()
		}
		s.held = status
		s.notify("maestro/device", &deviceParams{status.State, status.Device, status.Debugger})
		if death != nil {
			s.tell(protocol.MessageTypeWarning, "The warm device is gone: "+death.Error())
		}
	})
}

// tell shows a message to the user.
func (s *server) tell(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: message})
}
