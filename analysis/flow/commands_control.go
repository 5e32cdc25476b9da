package flow

import (
	"strconv"

	"maestro-tools/analysis/syntax"
)

// Block is what `runFlow` and `retry` run: a file, or else inline commands.
type Block struct {
	File     *Ref
	Commands []*Step
	Env      Env
}

func blockFields[A any](block func(*A) *Block) []field[A] {
	return []field[A]{
		opt("file", path(FlowFile), func(a *A) **Ref { return &block(a).File }, "The flow to run, from this file's folder."),
		opt("commands", commands, func(a *A) *[]*Step { return &block(a).Commands }, "The commands to run, in place of a `file`."),
		opt("env", env, func(a *A) *Env { return &block(a).Env }, "Variables for those commands only.").notNull(),
	}
}

func checkBlock[A any](d *decoder, _ *A, n *syntax.Node) {
	switch file, inline := has(n, "file"), has(n, "commands"); {
	case file && inline:
		pair, _ := n.Pair("commands")
		d.errorf(ConflictingKeys, pair.Key.Span, "`%s` takes `file` or `commands`, but not both", d.subject)
	case !file && !inline && n.Kind == syntax.Map:
		d.errorf(MissingKey, d.head(), "`%s` needs `file` or `commands`", d.subject)
	}
}

const whenDoc = "Skips the step unless all of this holds."

type RunFlowArgs struct {
	Block
	When *Condition
}

var RunFlow = define(Spec{
	Name: "runFlow", Since: "1.8.0", Doc: "Runs another flow file or a group of commands, always or on a condition.",
	Example: "- runFlow: sign-in.yaml", mistaken: []string{"include", "import", "if", "when"},
}, command(text, append(blockFields(func(a *RunFlowArgs) *Block { return &a.Block }),
	opt("when", condition, func(a *RunFlowArgs) **Condition { return &a.When }, whenDoc),
)...).short(stringsOnly).check(checkBlock).codec())

type RetryArgs struct {
	Block
	MaxRetries Value[int]
}

// retries counts anything but a whole number as 1.
var retries = evaluated(Integer, func(text string) (int, error) {
	if value, err := strconv.ParseInt(text, 10, 32); err == nil {
		return int(value), nil
	}
	return 1, nil
})

var Retry = define(Spec{
	Name: "retry", Since: "1.39.3", Doc: "Runs commands again from the first if one of them fails.",
	Example: "- retry:\n    maxRetries: 2\n    commands:\n      - tapOn: Reload\n      - assertVisible: Loaded",
}, command(text, append(blockFields(func(a *RetryArgs) *Block { return &a.Block }),
	opt("maxRetries", retries, func(a *RetryArgs) *Value[int] { return &a.MaxRetries }, "How many more attempts to make, at most 3.").or("1"),
)...).check(checkBlock).codec())

type RepeatArgs struct {
	Commands []*Step
	Times    Value[int]
	While    *Condition
}

var Repeat = define(Spec{
	Name: "repeat", Since: "1.10.0", Doc: "Runs commands a number of times, or while a condition holds.",
	Example: "- repeat:\n    times: 3\n    commands:\n      - tapOn: Add one", mistaken: []string{"loop", "while", "for"},
}, command(text,
	opt("times", count, func(a *RepeatArgs) *Value[int] { return &a.Times }, "The most rounds to run."),
	opt("while", condition, func(a *RepeatArgs) **Condition { return &a.While }, "Tested before each round; the loop ends when it does not hold."),
	req("commands", commands, func(a *RepeatArgs) *[]*Step { return &a.Commands }, "The commands of one round."),
).advise(map[string]string{
	"when": "a loop's condition is `while`",
	"file": "put a `runFlow` in `commands`",
}).codec())

type RunScriptArgs struct {
	File *Ref
	Env  Env
	When *Condition
}

var RunScript = define(Spec{
	Name: "runScript", Since: "1.16.0", Doc: "Runs a JavaScript file, which can leave values in `output`.",
	Example: "- runScript: make-user.js",
}, command(text,
	req("file", path(ScriptFile), func(a *RunScriptArgs) **Ref { return &a.File }, "The script, from this file's folder."),
	opt("env", env, func(a *RunScriptArgs) *Env { return &a.Env }, "Variables for this script only.").notNull(),
	opt("when", condition, func(a *RunScriptArgs) **Condition { return &a.When }, whenDoc),
).short(stringsOnly).codec())

var EvalScript = define(Spec{
	Name: "evalScript", Since: "1.16.0", Doc: "Evaluates a line of JavaScript; it needs `expressions = \"javascript\"`.",
	Example: "- evalScript: ${output.count = 0}",
}, looseCommand("script", text.as(Script), verbatim, "The code, inside `${...}`.", optional[TextArgs](looseBoolean)).codec())

// Env returns the variables that a step gives to what it runs.
func (s *Step) Env() Env {
	switch args := s.Args.(type) {
	case *RunFlowArgs:
		return args.Env
	case *RetryArgs:
		return args.Env
	case *RunScriptArgs:
		return args.Env
	}
	return nil
}
