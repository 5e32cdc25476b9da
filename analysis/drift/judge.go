package drift

import (
	"slices"
	"strings"

	"maestro-tools/analysis/app"
)

// A warning needs good evidence that the app had a name, and is withheld on
// poorer evidence that it still has it.

// standing sums up the hits of a query.
type standing struct {
	strength app.Strength
	// proof is the strength if the hits show that the name is the app's, and else zero.
	proof app.Strength
}

func standingOf(hits []app.Hit) standing {
	best, strength := app.Best(hits)
	if strength >= app.Named || strength == app.Likely && slices.ContainsFunc(best, app.Hit.IsTemplate) {
		return standing{strength, strength}
	}
	return standing{strength, 0}
}

// isLostBy is true if a later standing falls short of what this one proved.
func (s standing) isLostBy(later standing) bool { return later.strength < min(s.proof, app.Named) }

func isLost(earlier, later []app.Hit) bool { return standingOf(earlier).isLostBy(standingOf(later)) }

// isRewritten is true if later has a hit of some strength with a value that is
// new. The name may then live on in another form, as when `row-1` becomes `row-${n}`.
func isRewritten(earlier, later []app.Hit, least app.Strength) bool {
	return slices.ContainsFunc(later, func(hit app.Hit) bool {
		return hit.Strength >= least &&
			!slices.ContainsFunc(earlier, func(old app.Hit) bool { return old.Value == hit.Value && old.Strength >= least })
	})
}

// isSplit is true if a file has two new names that spell an old one, as nested texts do.
func isSplit(old app.Hit, before, after []app.Name) bool {
	isNew := map[string]bool{}
	for _, n := range after {
		isNew[n.Value] = true
	}
	for _, n := range before {
		delete(isNew, n.Value)
	}
	for head := range isNew {
		if tail, ok := strings.CutPrefix(old.Value, head); ok && isNew[strings.TrimSpace(tail)] {
			return true
		}
	}
	return false
}

// isPassedOn is true if a template still fits, and the file that held the name has what would fill it,
// as when `testID="tab-home"` becomes `<Tab name="home">`. A successor that is something else settles it.
func isPassedOn(now []app.Hit, after []app.Name, successor app.Name) bool {
	return slices.ContainsFunc(now, func(hit app.Hit) bool {
		fills := func(n app.Name) bool { return strings.EqualFold(n.Value, hit.Fill) }
		return hit.Strength == app.Likely && hit.IsTemplate() && (fills(successor) || successor.Value == "" && slices.ContainsFunc(after, fills))
	})
}
