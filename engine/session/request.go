package session

import "maestro-tools/analysis/flow"

// Request is one run, whoever asks for it. A zero field is as a flag of
// `maestro-run test` that is not given. Paths may start from the runner's folder.
type Request struct {
	Selection
	// Step runs only the step at the target's line, with no hooks, on the screen as
	// it is and with the `output` of the run before.
	Step bool
	// Settle ends each flow only once the screen is at rest, so that the next run
	// cannot take the screen from before the last tap for its result.
	Settle bool
	// Buffers holds, by absolute path, an editor's text of files, saved or not.
	Buffers map[string]string
	// Callers are flows that include a target, which takes their settings if it has none.
	Callers []string
	// MadeFrom are the files that this request was read from, which no output may overwrite.
	MadeFrom []string

	Env         map[string]string
	Profile     string
	Expressions flow.Mode
	Serve       string

	Devices Devices
	// Split shares the flows between so many devices, and All runs every flow on each.
	Split, All int
	Retries    int
	FailFast   bool
	// RepeatEach is how often each flow runs. Zero is once.
	RepeatEach        int
	FailOnFlaky       bool
	UpdateScreenshots bool
	// The timeouts are in milliseconds.
	Timeout, OptionalTimeout, ScriptTimeout *int

	Report Report
	Trace  Trace
	// KeepScreens saves what each step saw, for an editor to ask about later.
	KeepScreens bool
	// Events is the event log's file, or "-".
	Events                 string
	OutputDir, DebugOutput string
	Flatten                bool
}

// Trace says which flows leave a trace. Its zero value is TraceOnFailure.
type Trace string

const (
	TraceOnFailure Trace = "on-failure"
	TraceOn        Trace = "on" // with a screenshot at each step
	TraceOff       Trace = "off"
)

// Selection says which flows to run.
type Selection struct {
	Targets                  []Target
	Config                   string
	IncludeTags, ExcludeTags []string
	// Only, if set, narrows what all else selects to these absolute paths. The order stays.
	Only       []string
	LastFailed bool
	// ChangedSince is a git ref. It keeps only the flows that the changes since then may concern.
	ChangedSince string
	// Shard, from 1, is this machine's share out of Shards.
	Shard, Shards int
}

// Target is a flow or a folder.
type Target struct {
	Path string
	// Line, from 1, is where to start in a flow. Zero runs it all.
	Line int
}

// Devices is all that decides which devices a run gets. Runs with equal values can share them.
type Devices struct {
	Platform string
	IDs      string // with commas between
	App      string // a build to install first

	Browser       string
	Headless      bool
	Width, Height int

	AdbHost string
	AdbPort int

	WDAURL, WebDriverURL, Capabilities string
	// ExposeHelper accepts that the network can reach the helper on a phone.
	ExposeHelper bool
}

// Report says what to make of a run's events.
type Report struct {
	Format, Output, SuiteName string
	Metrics, NoColour         bool
}

// Result is how a run ended.
type Result struct {
	Exit int
	// Output is what `maestro-run test` prints beside the steps, such as why it could not start.
	Output string
}

// The exit statuses of a run that has not passed.
const (
	ExitFailed      = 1
	ExitUsage       = 2
	ExitInterrupted = 130
)
