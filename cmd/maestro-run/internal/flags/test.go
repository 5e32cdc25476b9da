// Package flags fills a session.Request from a command line.
package flags

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/secret"
	"maestro-tools/engine"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// Test holds the flags of `maestro-run test`.
type Test struct {
	session.Request
	List, Continuous, StopOnEOF bool

	// These are read into the request by Finish.
	env, envFiles []string
	shard         string
	finishDevices func() error
}

// Register adds every flag of `test` to a set.
func (f *Test) Register(set *pflag.FlagSet) {
	set.SortFlags = false
	set.StringArrayVarP(&f.env, "env", "e", nil, "set a variable, as `NAME=VALUE`; may be repeated")
	set.StringArrayVar(&f.envFiles, "env-file", nil, "take variables from this dotenv `FILE`; -e beats it")
	set.StringVar(&f.Profile, "profile", "", "take defaults from this `NAME` under [profiles] in maestro-run.toml")
	set.StringVar((*string)(&f.Expressions), "expressions", "", "what ${...} may hold: `MODE` is lookup or javascript")
	set.StringVar(&f.Serve, "serve", "", "serve `DIR` on loopback, as ${MAESTRO_SERVE_URL}")

	set.StringVar(&f.Config, "config", "", "use this `FILE` in place of the folder's config.yaml")
	set.StringArrayVar(&f.IncludeTags, "include-tags", nil, "run only flows with one of these `TAGS`")
	set.StringArrayVar(&f.ExcludeTags, "exclude-tags", nil, "run no flow with one of these `TAGS`")
	set.BoolVar(&f.LastFailed, "last-failed", false, "run only the flows that failed when they last ran")
	set.StringVar(&f.ChangedSince, "only-changed", "", "run only the flows that the changes since a git `REF` may concern")
	set.Lookup("only-changed").NoOptDefVal = "HEAD"
	set.BoolVar(&f.List, "list", false, "print what would run, and run nothing")
	set.BoolVarP(&f.Continuous, "continuous", "c", false, "run again whenever a file that a flow depends on changes")

	f.finishDevices = Devices(set, &f.Devices)
	set.StringVar(&f.Devices.App, "app", "", "install this build (`FILE`) first")
	set.IntVar(&f.Split, "shard-split", 0, "share the flows between `N` devices or browsers")
	set.IntVar(&f.All, "shard-all", 0, "run every flow on each of `N` devices or browsers")
	set.StringVar(&f.shard, "shard", "", "run one share of the flows, as `I/N`, for a CI matrix")
	set.IntVar(&f.Retries, "retries", 0, "run a failed flow up to `N` more times; one that recovers is flaky")
	set.BoolVar(&f.FailOnFlaky, "fail-on-flaky", false, "fail the run if a flow needed --retries to pass")
	set.IntVar(&f.RepeatEach, "repeat-each", 0, "run each flow `N` times, and give its pass rate")
	set.BoolVar(&f.UpdateScreenshots, "update-screenshots", false, "write assertScreenshot's missing and changed references")
	set.BoolVar(&f.FailFast, "fail-fast", false, "start no flow after one has failed")

	f.Timeout = set.Int("timeout", int(engine.DefaultTimeout.Milliseconds()), "wait `MS` for an element")
	f.OptionalTimeout = set.Int("optional-timeout", int(engine.DefaultOptionalTimeout.Milliseconds()), "wait `MS` for an optional element or a condition")
	f.ScriptTimeout = set.Int("script-timeout", int(engine.DefaultScriptTimeout.Milliseconds()), "give a script `MS` to end")

	Report(set, &f.Report)
	set.StringVar((*string)(&f.Trace), "trace", string(session.TraceOnFailure), "`WHEN` a flow leaves a trace.html: on-failure, off, or on (with screenshots)")
	set.StringVar(&f.Events, "events", "", "write one JSON event a line to `FILE`; - is standard output")
	set.StringVar(&f.OutputDir, "test-output-dir", "", "put artifacts in a dated folder under `DIR`")
	set.StringVar(&f.DebugOutput, "debug-output", "", "the same, under `DIR`/.maestro/tests")
	set.BoolVar(&f.Flatten, "flatten-debug-output", false, "put artifacts straight in the --debug-output folder")
	set.BoolVar(&f.StopOnEOF, "stop-on-eof", false, "stop as on Ctrl-C when standard input closes")
	f.registerInherited(set)
}

// cloudFlags have no meaning without Maestro's cloud.
var cloudFlags = []string{"analyze", "api-url", "api-key"}

// registerInherited takes the rest of `maestro test`'s flags, so that a CI script works unchanged.
func (f *Test) registerInherited(set *pflag.FlagSet) {
	set.IntVarP(&f.Split, "shards", "s", 0, "")
	for _, name := range []string{"reinstall-driver", "no-reinstall-driver", "verbose", "ansi", "color", "analyze"} {
		set.Bool(name, false, "")
	}
	for _, name := range []string{"apple-team-id", "driver-host-port", "api-url", "api-key"} {
		set.String(name, "", "")
	}
	set.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Hidden || flag.Usage == "" })
}

// Parse reads flags of `test` that a user has given as a list, and the paths to run.
func Parse(flags []string, paths ...string) (*Test, error) {
	f, set := &Test{}, pflag.NewFlagSet("test", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	f.Register(set)
	if err := set.Parse(flags); err != nil {
		return nil, Explain(err)
	}
	return f, f.Finish(set, append(set.Args(), paths...))
}

// Salvage reads what it can of flags that are wrong, to learn which outputs they name.
func Salvage(flags []string) *Test {
	f, set := &Test{}, pflag.NewFlagSet("test", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.ParseErrorsAllowlist.UnknownFlags = true
	f.Register(set)
	// Parsing stops at a malformed flag, and at one that asks for help.
	flags = slices.DeleteFunc(slices.Clone(flags), func(word string) bool {
		return strings.HasPrefix(word, "---") || strings.HasPrefix(word, "--=") || word == "-h" || word == "--help"
	})
	_ = set.ParseAll(flags, func(flag *pflag.Flag, value string) error {
		_ = flag.Value.Set(value)
		return nil
	})
	for _, path := range set.Args() {
		f.Targets = append(f.Targets, target(path))
	}
	_ = f.finishDevices()
	return f
}

// Explain leaves Go's own words out of an error of parsing.
func Explain(err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && invalid.GetFlag().Value.Type() == "int" {
		_, usage := pflag.UnquoteUsage(invalid.GetFlag())
		return fmt.Errorf("`--%s` takes a whole number, not `%s` (%s)", invalid.GetFlag().Name, secret.NewSet().Mask(invalid.GetValue()), cmp.Or(usage, "a count"))
	}
	return err
}

// Finish follows parsing. Its errors are of usage.
func (f *Test) Finish(set *pflag.FlagSet, paths []string) error {
	for _, path := range paths {
		f.Targets = append(f.Targets, target(path))
	}
	for _, name := range cloudFlags {
		if set.Changed(name) {
			return fmt.Errorf("`--%s` is for Maestro's cloud, which maestro-run does not use; remove it", name)
		}
	}
	if f.ChangedSince == "" && set.Changed("only-changed") {
		return errors.New("the ref of `--only-changed` is empty; is a shell variable not set?")
	}
	f.IncludeTags, f.ExcludeTags = tags(f.IncludeTags), tags(f.ExcludeTags)
	f.Env, f.MadeFrom = map[string]string{}, append(f.MadeFrom, f.envFiles...)
	for _, path := range f.envFiles {
		if err := readEnv(path, f.Env); err != nil {
			return fmt.Errorf("`--env-file`: %w", err)
		}
	}
	for _, setting := range f.env {
		name, value, ok := strings.Cut(setting, "=")
		if !ok || name == "" {
			return errors.New("`-e` takes NAME=VALUE") // what it got may be a secret
		}
		f.Env[name] = value
	}
	f.Shard, f.Shards = pair(f.shard, "/")
	if f.shard != "" && (f.Shard < 1 || f.Shard > f.Shards) {
		return fmt.Errorf("`--shard` takes I/N with I from 1 to N, such as 2/3, not `%s`", f.shard)
	}
	if err := f.finishDevices(); err != nil {
		return err
	}
	return runner.Validate(f.Request)
}

// tags splits lists at their commas. It keeps an empty tag, which pflag's own lists would drop.
func tags(lists []string) (all []string) {
	for _, list := range lists {
		for tag := range strings.SplitSeq(list, ",") {
			all = append(all, strings.TrimSpace(tag))
		}
	}
	return all
}

var lineSuffix = lazy.Regexp(`^(.+?):(\d{1,9})(:\d+)?$`)

// target takes `FILE:LINE`, and the `FILE:LINE:COLUMN` of our own messages, unless a file has that whole name.
func target(argument string) session.Target {
	parts := lineSuffix().FindStringSubmatch(argument)
	if _, err := os.Stat(argument); err == nil || parts == nil {
		return session.Target{Path: argument}
	}
	line, _ := strconv.Atoi(parts[2])
	return session.Target{Path: parts[1], Line: line}
}

// pair reads two whole numbers. One that is not there is 0.
func pair(text, separator string) (first, second int) {
	before, after, _ := strings.Cut(text, separator)
	first, _ = strconv.Atoi(before)
	second, _ = strconv.Atoi(after)
	return first, second
}
