package lint

import (
	"slices"

	"maestro-tools/analysis/source"
)

// Rule is one kind of diagnostic.
type Rule struct {
	Code source.Code
	// Severity is the default, which the settings may change.
	Severity source.Severity
	// Doc is Markdown that says what is wrong and why it matters.
	Doc string
	// Example is a flow.yaml that breaks the rule, with any other files after
	// it, each below a line such as `-- config.yaml --`. It is empty if no short text does.
	Example string

	// run is nil for the rules that a parser reports.
	run func(*pass)
	// blocks makes an error of this rule stop a run.
	blocks bool
}

// Rules returns every rule, the parsers' among them, in the order of the manual.
func Rules() []*Rule {
	return slices.Concat(grammarRules, []*Rule{
		unreadableFile, missingFile, includeCycle, includeDepth, brokenInclude,
		expressionInLookupMode, javaScriptSyntax, unsupportedJavaScript,
		constantCondition, scriptNotEvaluated, unclosedPlaceholder, missingBraces, notEvaluated, unknownPlatform,
		undefinedVariable, outsideVariable, envReadsSibling, lostVariable, reservedVariable, overriddenVariable, misspeltVariable, omittedVariable,
		commentCutsText, invalidPattern, emptySelector, staleSelector,
		retryCount, scrollSpeed, endlessRepeat, permissionValue, unsupportedCommand, webViewHierarchy,
		unmatchedGlob, unmatchedFlowName, unknownRule,
	})
}

// steps is an example flow with the usual header.
func steps(text string) string { return "appId: com.example.shop\n---\n" + text + "\n" }

// inJavaScript starts an example whose flow needs that mode.
const inJavaScript = "-- maestro-run.toml --\nexpressions = \"javascript\"\n-- flow.yaml --\n"
