package runner

import (
	"errors"
	"fmt"
	"strings"

	"maestro-tools/engine/suite"
)

// complain says why a run could not start or its report be written.
func (t *test) complain(err error) {
	var text strings.Builder
	for _, cause := range causes(err) {
		invalid, ok := errors.AsType[*suite.InvalidError](cause)
		if !ok {
			fmt.Fprintf(&text, "maestro-run: %v\n", cause)
			continue
		}
		for _, fault := range invalid.Diagnostics {
			var printed strings.Builder
			fault.Print(&printed, t.Report.terminal(t.Err).Colour)
			text.WriteString(t.maskFault(fault, printed.String()))
		}
		fmt.Fprintf(&text, "Nothing was run: mend the %s above first.\n", map[bool]string{true: "error", false: "errors"}[len(invalid.Diagnostics) == 1])
	}
	fmt.Fprint(t.Err, t.runner.secrets.Mask(text.String()))
}

// causes takes joined errors apart.
func causes(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	for _, part := range joined.Unwrap() {
		all = append(all, causes(part)...)
	}
	return all
}
