// Package docs gives the programs the pages that they show.
package docs

import _ "embed"

// Rules is the page of rules, as Markdown.
//
//go:embed rules.md
var Rules string
