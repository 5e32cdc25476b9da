package flow

import "maestro-tools/analysis/source"

// The codes of the grammar's diagnostics. Errors are what Maestro rejects or is
// certain to fail on; warnings are what it silently ignores or misreads.
const (
	MissingHeader    source.Code = "missing-header"
	MissingSeparator source.Code = "missing-separator"
	MissingCommands  source.Code = "missing-commands"
	MissingAppID     source.Code = "missing-app-id"
	UnknownCommand   source.Code = "unknown-command"
	MissingArgument  source.Code = "missing-argument"
	MisplacedKey     source.Code = "misplaced-key"
	UnknownKey       source.Code = "unknown-key"
	MissingKey       source.Code = "missing-key"
	ConflictingKeys  source.Code = "conflicting-keys"
	WrongType        source.Code = "wrong-type"
	InvalidValue     source.Code = "invalid-value"

	ExtraDocument source.Code = "extra-document"
	IgnoredKey    source.Code = "ignored-key"
	DuplicateKey  source.Code = "duplicate-key"
	MisreadScalar source.Code = "misread-scalar"
)
