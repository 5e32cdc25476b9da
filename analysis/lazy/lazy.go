// Package lazy puts off work that most runs never need.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp compiles an expression at its first use. All of them at once would cost each run 1 MiB.
func Regexp(expression string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() {
		compiled() // so a bad one fails the tests, whether they use it or not
	}
	return compiled
}
