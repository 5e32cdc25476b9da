package lint

import (
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/workspace"
)

var unmatchedGlob = &Rule{
	Code: "unmatched-glob", Severity: source.Warning,
	Doc: "A glob in a config's `flows` matches no file, so the tests that it was meant for do not run, or with a leading `!` are not left out. " +
		"`*` stays in one folder and `**` crosses folders; `./` is not understood. A list of only `!` globs is an error.",
	Example: "-- config.yaml --\nflows:\n  - \"*\"\n  - checkout\n-- checkout/pay.yaml --\n" + steps("- launchApp") + "-- flow.yaml --\n" + steps("- launchApp"),
	run: func(p *pass) {
		if p.config == nil || len(p.config.Flows) == 0 {
			return
		}
		files, _ := workspace.Candidates(filepath.Dir(p.file.Path))
		matches := func(glob string) bool {
			compiled, err := workspace.CompileGlob(glob)
			return err == nil && slices.ContainsFunc(files, compiled.MatchString)
		}
		if globs, err := workspace.GlobsOf(p.config); errors.Is(err, workspace.ErrOnlyExcludes) {
			p.report(p.config.Flows[0].Span, "%v", err).Severity = source.Error
		} else if !slices.ContainsFunc(files, globs.Selects) && slices.ContainsFunc(files, globs.Includes) {
			i := slices.IndexFunc(globs.Patterns, func(glob string) bool { return strings.HasPrefix(glob, "!") })
			p.report(p.config.Flows[i].Span, "the globs that start with `!` take out every flow, so none is left to run")
		}
		for _, glob := range p.config.Flows {
			pattern := strings.TrimPrefix(glob.Value, "!")
			if !glob.IsSet() || p.isFlooded() || matches(pattern) {
				continue
			}
			before := p.file.Span(p.file.Line(p.file.LineAt(glob.Span.Start)).Start, glob.Span.Start)
			if tag := yamlTag().FindString(before.Text()); tag != "" && glob.Value == "" {
				span := p.file.Span(before.End-len(tag), before.End)
				p.report(span, "YAML takes a leading `!` for a tag, so this glob leaves nothing out; quote it").
					Offer("Quote the glob", span.Replace(syntax.Scalar(tag)))
				continue
			}
			text := source.Short(glob.Value)
			if _, err := workspace.CompileGlob(pattern); err != nil {
				p.report(glob.Span, "`%s` is not a glob: %v", text, err)
				continue
			}
			d := p.report(glob.Span, "`%s` matches no flow under this folder", text)
			guesses := globGuesses(pattern, files)
			if i := slices.IndexFunc(guesses, matches); i >= 0 {
				meant := strings.TrimSuffix(glob.Value, pattern) + guesses[i]
				suggest(d, meant, glob.Span.Replace(syntax.Scalar(meant)))
			}
		}
	},
}

var yamlTag = lazy.Regexp(`![^\s,]+$`)

func globGuesses(glob string, files []string) []string {
	glob = strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(glob, `\`, "/"), "./"), "/")
	near := glob
	for _, file := range files[:min(len(files), maxNames)] {
		if spelling.IsSlip(stem(glob), stem(file)) {
			near = file
		} else if spelling.IsSlip(path.Dir(glob), path.Dir(file)) {
			near = path.Join(path.Dir(file), path.Base(glob))
		}
	}
	return []string{
		glob, strings.TrimSuffix(glob, "/") + "/*", strings.Replace(glob, "**/*", "**", 1), glob + ".yaml", glob + ".yml",
		strings.NewReplacer(".yaml", ".yml", ".yml", ".yaml").Replace(glob), near,
	}
}

var unmatchedFlowName = &Rule{
	Code: "unmatched-flow-name", Severity: source.Warning,
	Doc: "A name in `flowsOrder` is that of no flow that runs, so Maestro drops the order from there on, or refuses to start. " +
		"A flow's name is its header's `name`, or else its file's name without the extension.",
	Example: "-- config.yaml --\nexecutionOrder:\n  flowsOrder:\n    - flow.yaml\n-- flow.yaml --\n" + steps("- launchApp"),
	run: func(p *pass) {
		if p.config == nil || len(p.config.Order.Flows) == 0 {
			return
		}
		runs, byFile := p.flowNames()
		for _, name := range p.config.Order.Flows {
			selected, exists := runs[name.Value]
			if !name.IsSet() || p.isFlooded() || selected {
				continue
			} else if exists {
				p.report(name.Span, "`%s` does not run, because `flows` does not select its file; add a glob for it", source.Short(name.Value))
				continue
			}
			d := p.report(name.Span, "no flow is named `%s`", source.Short(name.Value))
			meant, ok := byFile[stem(filepath.Base(name.Value))]
			if !ok {
				meant, ok = spelling.Closest(name.Value, slices.Sorted(maps.Keys(runs)))
			}
			if ok {
				suggest(d, meant, name.Span.Replace(syntax.Scalar(meant)))
			}
		}
	},
}

// flowNames says of each name under a config whether its globs select a flow of
// that name, and gives the name for each file's stem.
func (p *pass) flowNames() (runs map[string]bool, byFile map[string]string) {
	globs, _ := workspace.GlobsOf(p.config) // another rule reports a bad glob
	runs, byFile = map[string]bool{}, map[string]string{}
	folder := filepath.Dir(p.file.Path)
	files, _ := workspace.Candidates(folder)
	for _, file := range files {
		path := filepath.Join(folder, file)
		if p.ws.Kind(path) != workspace.FlowFile {
			continue
		}
		if f, err := p.ws.Digest(path); err == nil {
			runs[f.Name()], byFile[stem(filepath.Base(file))] = runs[f.Name()] || globs.Selects(file), f.Name()
		}
	}
	return runs, byFile
}

var unknownRule = &Rule{
	Code: "unknown-rule", Severity: source.Warning,
	Doc:     "A suppression comment or the `[rules]` table names no rule on this page, so it changes nothing.",
	Example: steps("# maestro-ls: ignore missing-files\n- launchApp"),
	run: func(p *pass) {
		var named []source.Span
		for _, d := range p.directives() {
			named = append(named, d.codes...)
			if d.codes == nil {
				p.report(d.span, "name the rules to ignore, as in `maestro-ls: ignore missing-file`")
			}
		}
		if p.kind == workspace.SettingsFile {
			for code := range p.settings.Rules {
				named = append(named, p.settings.Key("rules", code))
			}
		}
		for _, span := range named {
			if p.isFlooded() || slices.ContainsFunc(p.rules, func(r *Rule) bool { return string(r.Code) == span.Text() }) {
				continue
			}
			var codes []string
			for _, rule := range p.rules {
				codes = append(codes, string(rule.Code))
			}
			d := p.report(span, "no rule is called `%s`", source.Short(span.Text()))
			if meant, ok := spelling.Guess(span.Text(), codes); ok {
				d.Suggest(span, meant)
			} else if p.kind != workspace.SettingsFile {
				d.Message += "; put ` -- ` before a reason"
			}
		}
	},
}
