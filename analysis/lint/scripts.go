package lint

import "maestro-tools/analysis/source"

var unsupportedJavaScript = &Rule{
	Code: "unsupported-javascript", Severity: source.Warning,
	Doc: "The code uses something that `maestro-run` lacks, such as a locale or a method of `faker`, so it fails if it gets that far. " +
		"[Compatibility](compatibility.md#what-scripts-lack) has the list. A name that the code first tests for, as with `typeof`, is not reported.",
	Example: inJavaScript + steps("- inputText: ${faker.pokemon().name()}"),
	run: func(p *pass) {
		for program, locate := range p.programs() {
			for _, found := range program.Unsupported() {
				p.report(locate(found.Start, found.End), "%s", found.Message)
			}
		}
	},
}
