package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/suite"
)

// Flags are those of `maestro-run test`.
type Flags struct {
	suite.Selection
	Device DeviceFlags
	Report ReportFlags

	List, Continuous, StopOnEOF bool

	env                    []string
	expressions, profile   string
	serve, events, shard   string
	outputDir, debugOutput string
	flatten                bool
	lastFailed, failFast   bool
	retries                int
	shardSplit, shardAll   int
	timeout, optional      int
	scriptTimeout          int

	// The rest are read from those by Validate.
	given                  map[string]string
	shardIndex, shardCount int
}

// Register adds every flag of `test` to a set.
func (f *Flags) Register(set *pflag.FlagSet) {
	set.SortFlags = false
	set.StringArrayVarP(&f.env, "env", "e", nil, "set a variable, as `NAME=VALUE`; may be repeated")
	set.StringVar(&f.profile, "profile", "", "take defaults from this `NAME` under [profiles] in maestro-run.toml")
	set.StringVar(&f.expressions, "expressions", "", "what ${...} may hold: `MODE` is lookup or javascript")
	set.StringVar(&f.serve, "serve", "", "serve `DIR` on loopback, as ${MAESTRO_SERVE_URL}")

	set.StringVar(&f.Config, "config", "", "use this `FILE` in place of the folder's config.yaml")
	set.StringSliceVar(&f.IncludeTags, "include-tags", nil, "run only flows with one of these `TAGS`")
	set.StringSliceVar(&f.ExcludeTags, "exclude-tags", nil, "run no flow with one of these `TAGS`")
	set.BoolVar(&f.lastFailed, "last-failed", false, "run only the flows that failed when they last ran")
	set.BoolVar(&f.List, "list", false, "print what would run, and run nothing")
	set.BoolVarP(&f.Continuous, "continuous", "c", false, "run again whenever a file that a flow depends on changes")

	f.Device.Register(set)
	set.StringVar(&f.Device.App, "app", "", "install this build (`FILE`) first")
	set.IntVar(&f.shardSplit, "shard-split", 0, "share the flows between `N` devices or browsers")
	set.IntVar(&f.shardAll, "shard-all", 0, "run every flow on each of `N` devices or browsers")
	set.StringVar(&f.shard, "shard", "", "run one share of the flows, as `I/N`, for a CI matrix")
	set.IntVar(&f.retries, "retries", 0, "run a failed flow up to `N` more times; one that recovers is flaky")
	set.BoolVar(&f.failFast, "fail-fast", false, "start no flow after one has failed")

	set.IntVar(&f.timeout, "timeout", int(engine.DefaultTimeout.Milliseconds()), "wait `MS` for an element")
	set.IntVar(&f.optional, "optional-timeout", int(engine.DefaultOptionalTimeout.Milliseconds()), "wait `MS` for an optional element or a condition")
	set.IntVar(&f.scriptTimeout, "script-timeout", int(engine.DefaultScriptTimeout.Milliseconds()), "give a script `MS` to end")

	f.Report.Register(set)
	set.StringVar(&f.events, "events", "", "write one JSON event a line to `FILE`; - is standard output")
	set.StringVar(&f.outputDir, "test-output-dir", "", "put artifacts in a dated folder under `DIR`")
	set.StringVar(&f.debugOutput, "debug-output", "", "the same, under `DIR`/.maestro/tests")
	set.BoolVar(&f.flatten, "flatten-debug-output", false, "put artifacts straight in the --debug-output folder")
	set.BoolVar(&f.StopOnEOF, "stop-on-eof", false, "stop as on Ctrl-C when standard input closes")
	f.registerInherited(set)
}

// cloudFlags have no meaning without Maestro's cloud.
var cloudFlags = []string{"analyze", "api-url", "api-key"}

// registerInherited takes the rest of `maestro test`'s flags, so that a CI script works unchanged.
func (f *Flags) registerInherited(set *pflag.FlagSet) {
	set.IntVarP(&f.shardSplit, "shards", "s", 0, "")
	for _, name := range []string{"reinstall-driver", "no-reinstall-driver", "verbose", "ansi", "color", "analyze"} {
		set.Bool(name, false, "")
	}
	for _, name := range []string{"apple-team-id", "driver-host-port", "api-url", "api-key"} {
		set.String(name, "", "")
	}
	set.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Hidden || flag.Usage == "" })
}

// Parse reads a whole command line of `test`.
func Parse(args []string) (*Flags, error) {
	f, set := &Flags{}, pflag.NewFlagSet("test", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	f.Register(set)
	if err := set.Parse(args); err != nil {
		return nil, ExplainFlag(err)
	}
	return f, f.Validate(set)
}

// ExplainFlag leaves Go's own words out of an error of parsing.
func ExplainFlag(err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && invalid.GetFlag().Value.Type() == "int" {
		_, usage := pflag.UnquoteUsage(invalid.GetFlag())
		return fmt.Errorf("`--%s` takes a whole number, not `%s` (%s)", invalid.GetFlag().Name, invalid.GetValue(), cmp.Or(usage, "a count"))
	}
	return err
}

// Validate follows parsing. Its errors are of usage.
func (f *Flags) Validate(set *pflag.FlagSet) error {
	for _, name := range cloudFlags {
		if set.Changed(name) {
			return fmt.Errorf("`--%s` is for Maestro's cloud, which maestro-run does not use; remove it", name)
		}
	}
	f.Paths, f.given = set.Args(), map[string]string{}
	for _, setting := range f.env {
		name, value, ok := strings.Cut(setting, "=")
		if !ok || name == "" {
			return errors.New("`-e` takes NAME=VALUE") // what it got may be a secret
		}
		f.given[name] = value
	}
	switch {
	case len(f.Paths) == 0:
		return errors.New("name a flow or a folder to run")
	case slices.Contains(f.Paths, ""):
		return errors.New("a path is empty; is a shell variable not set?")
	case workspace.IsYAML(f.events):
		return wouldOverwrite("events", f.events)
	case !slices.Contains([]flow.Mode{"", flow.LookupMode, flow.JavaScriptMode}, flow.Mode(f.expressions)):
		return fmt.Errorf("`--expressions` takes lookup or javascript, not `%s`", f.expressions)
	case f.shardSplit > 0 && f.shardAll > 0:
		return errors.New("use `--shard-split` or `--shard-all`, not both")
	case min(f.shardSplit, f.shardAll, f.retries, f.timeout, f.optional) < 0 || f.scriptTimeout <= 0:
		return errors.New("a count or a timeout cannot be negative, and `--script-timeout` cannot be 0")
	case max(f.shardSplit, f.shardAll) > maxShards:
		return fmt.Errorf("the limit is %d shards", maxShards)
	}
	if f.shard != "" {
		if f.shardIndex, f.shardCount = pair(f.shard, "/"); f.shardIndex < 1 || f.shardIndex > f.shardCount {
			return fmt.Errorf("`--shard` takes I/N with I from 1 to N, such as 2/3, not `%s`", f.shard)
		}
	}
	return cmp.Or(f.Device.Validate(), f.Report.Validate())
}

const maxShards = 256

// pair reads two whole numbers. One that is not there is 0.
func pair(text, separator string) (first, second int) {
	before, after, _ := strings.Cut(text, separator)
	first, _ = strconv.Atoi(before)
	second, _ = strconv.Atoi(after)
	return first, second
}

func (f *Flags) timeouts() engine.Timeouts {
	ms := func(n int) time.Duration { return time.Duration(min(n, 1<<40)) * time.Millisecond }
	return engine.Timeouts{Lookup: ms(f.timeout), Optional: ms(f.optional), Script: ms(f.scriptTimeout)}
}
