// Package divergence reads divergences.toml, and holds the differences that the
// oracle finds against it.
package divergence

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// Layer is one of the oracle's three, or the part of the second that is about scripts.
type Layer string

const (
	Parser    Layer = "parser"
	Semantics Layer = "semantics"
	Scripts   Layer = "scripts"
	Behaviour Layer = "behaviour"
	// Phone is the half of layer 3 that runs on a scripted Android device.
	Phone Layer = "phone"
)

// Divergence is one declared way in which we differ from Maestro.
type Divergence struct {
	ID                    string
	Kind                  Kind
	Maestro, Here, Reason string
	// Tracking says where the work to close a Gap is followed.
	Tracking string
	// Seen holds, for each layer, patterns for the differences that this explains.
	Seen map[Layer][]*regexp.Regexp
	// Tests names Go tests, as "package TestName", for what no layer can see.
	Tests []string
}

// Kind says why a divergence exists.
type Kind string

const (
	Choice  Kind = "choice"  // a decision of this project
	Fault   Kind = "fault"   // a fault of Maestro's that we do not copy
	Early   Kind = "early"   // Maestro parses it and fails the run; we refuse it at once
	Version Kind = "version" // the pinned jars differ from 2.12.1, which we follow
	Gap     Kind = "gap"     // something that we should do and do not
)

// List is all that is declared.
type List []Divergence

// Load reads and checks a file of declarations.
func Load(path string) (List, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	var file struct{ Divergence List }
	if err := toml.NewDecoder(in).DisallowUnknownFields().Decode(&file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, d := range file.Divergence {
		if err := d.check(file.Divergence[:i]); err != nil {
			return nil, fmt.Errorf("%s: %q %w", path, d.ID, err)
		}
	}
	return file.Divergence, nil
}

func (d Divergence) check(earlier List) error {
	for layer := range d.Seen {
		if !slices.Contains([]Layer{Parser, Semantics, Scripts, Behaviour, Phone}, layer) {
			return fmt.Errorf("names the unknown layer %q", layer)
		}
	}
	switch {
	case d.ID == "" || d.Maestro == "" || d.Here == "" || d.Reason == "":
		return errors.New("needs id, maestro, here and reason")
	case slices.ContainsFunc(earlier, func(other Divergence) bool { return other.ID == d.ID }):
		return errors.New("is declared twice")
	case !slices.Contains([]Kind{Choice, Fault, Early, Version, Gap}, d.Kind):
		return fmt.Errorf("has the unknown kind %q", d.Kind)
	case d.Kind == Gap && d.Tracking == "":
		return errors.New("is a known gap, so it needs tracking")
	case len(d.Seen) == 0 && len(d.Tests) == 0:
		return errors.New("needs seen or tests, to show that it is real")
	}
	return nil
}

// Explain returns the id of the declaration that covers a difference, or "".
func (list List) Explain(layer Layer, difference string) string {
	for _, d := range list {
		if slices.ContainsFunc(d.Seen[layer], func(p *regexp.Regexp) bool { return p.MatchString(difference) }) {
			return d.ID
		}
	}
	return ""
}

// Undeclared is an error that lists the differences that nothing explains, or nil.
func (list List) Undeclared(layer Layer, differences []string) error {
	var errs []error
	for _, difference := range differences {
		if list.Explain(layer, difference) == "" {
			errs = append(errs, fmt.Errorf("undeclared: %s", difference))
		}
	}
	return errors.Join(errs...)
}

// Check takes all the differences of a layer. It fails on one that is not
// declared, and on a declaration that matches none.
func (list List) Check(layer Layer, differences []string) error {
	errs := []error{list.Undeclared(layer, differences)}
	for _, d := range list {
		for _, pattern := range d.Seen[layer] {
			if !slices.ContainsFunc(differences, pattern.MatchString) {
				errs = append(errs, fmt.Errorf("stale: %s no longer shows as `%s`; remove that", d.ID, pattern))
			}
		}
	}
	return errors.Join(errs...)
}
