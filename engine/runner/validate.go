package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/devices"
	"maestro-tools/engine/report"
	"maestro-tools/engine/session"
)

const (
	maxShards  = 256
	maxRepeats = 10_000
)

// Validate gives errors of usage. They name a field by its flag, which users know.
func Validate(r session.Request) error {
	given := func(timeout *int) int { return *cmp.Or(timeout, new(1)) }
	switch {
	case len(r.Targets) == 0:
		return errors.New("name a flow or a folder to run")
	case slices.ContainsFunc(r.Targets, func(t session.Target) bool { return t.Path == "" }):
		return errors.New("a path is empty; is a shell variable not set?")
	case workspace.IsYAML(r.Events):
		return report.WouldOverwrite("events", r.Events)
	case r.Events != "" && report.IsAmong(r.Events, []string{report.Output(r.Report).Path()}):
		return fmt.Errorf("the report and the event log cannot both go to `%s`", r.Events)
	case !slices.Contains([]flow.Mode{"", flow.LookupMode, flow.JavaScriptMode}, r.Expressions):
		return fmt.Errorf("`--expressions` takes lookup or javascript, not `%s`", r.Expressions)
	case !slices.Contains([]session.Trace{"", session.TraceOnFailure, session.TraceOn, session.TraceOff}, r.Trace):
		return fmt.Errorf("`--trace` takes on-failure, on or off, not `%s`", r.Trace)
	case r.RepeatEach > maxRepeats:
		return fmt.Errorf("the limit of `--repeat-each` is %d", maxRepeats)
	case r.Split > 0 && r.All > 0:
		return errors.New("use `--shard-split` or `--shard-all`, not both")
	case min(r.Split, r.All, r.Retries, r.RepeatEach, given(r.Timeout), given(r.OptionalTimeout)) < 0 || given(r.ScriptTimeout) <= 0:
		return errors.New("a count or a timeout cannot be negative, and `--script-timeout` cannot be 0")
	case max(r.Split, r.All) > maxShards:
		return fmt.Errorf("the limit is %d shards", maxShards)
	}
	return cmp.Or(devices.Validate(r.Devices), report.Output(r.Report).Validate())
}
