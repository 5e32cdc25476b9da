package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/engine/event"
)

// Merge joins runs, such as the shards of a CI matrix. A run that is given
// twice counts once, and a shard that is missing fails the whole.
func Merge(runs ...*Run) *Run {
	merged := join(runs)
	merged.isMerged = true
	for _, message := range missingShards(merged.origins) {
		merged.Logs = append(merged.Logs, Log{Level: event.Error, Message: message})
		merged.faulted, merged.lacksFlows = true, true
	}
	return merged
}

func join(runs []*Run) *Run {
	all, logged := &Run{}, map[Log]bool{}
	for _, r := range runs {
		fresh := slices.DeleteFunc(slices.Clone(r.origins), func(o *origin) bool { return slices.ContainsFunc(all.origins, o.same) })
		if len(fresh) == 0 {
			continue
		}
		for _, f := range r.Flows {
			if slices.Contains(fresh, f.origin) {
				all.Flows = append(all.Flows, f)
			}
		}
		all.Name, all.Version = cmp.Or(all.Name, r.Name), cmp.Or(all.Version, r.Version)
		if all.Start.IsZero() || !r.Start.IsZero() && r.Start.Before(all.Start) {
			all.Start = r.Start
		}
		if r.End.After(all.End) {
			all.End = r.End
		}
		// Shards that share a subflow each warn of it.
		for _, l := range r.Logs {
			if !logged[l] {
				logged[l], all.Logs = true, append(all.Logs, l)
			}
		}
		all.origins = append(all.origins, fresh...)
		all.Interrupted, all.faulted = all.Interrupted || r.Interrupted, all.faulted || r.faulted
	}
	return all
}

func (o *origin) same(other *origin) bool {
	return !o.start.IsZero() && o.start.Equal(other.start) && o.dir == other.dir && o.shard == other.shard
}

func missingShards(origins []*origin) (messages []string) {
	const maxNamed = 10
	present := map[int]map[int]bool{} // by the number of shards
	for _, o := range origins {
		var index, count int
		if _, err := fmt.Sscanf(o.shard, "%d/%d", &index, &count); err == nil {
			if present[count] == nil {
				present[count] = map[int]bool{}
			}
			present[count][index] = true
		}
	}
	for _, count := range slices.Sorted(maps.Keys(present)) {
		var missing []string
		for index := 1; index <= count && len(missing) <= maxNamed; index++ {
			if !present[count][index] {
				missing = append(missing, strconv.Itoa(index)+"/"+strconv.Itoa(count))
			}
		}
		if len(missing) > maxNamed {
			missing[maxNamed] = "more"
		}
		if len(missing) > 0 {
			messages = append(messages, "this report is incomplete: there is no log of shard "+strings.Join(missing, ", "))
		}
	}
	return messages
}
