package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"maestro-tools/engine/event"
)

// Merge joins runs, such as the shards of a CI matrix. A run that is given
// twice counts once, and a shard that is missing fails the whole.
func Merge(runs ...*Run) *Run {
	merged := join(runs)
	merged.isMerged = true
	for _, message := range missingShards(merged.origins) {
		merged.Logs = append(merged.Logs, Log{Level: event.Error, Message: "this report is incomplete: " + message})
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

// missingShards keeps apart the shards of different lists of flows, which do not add up to either list.
func missingShards(origins []*origin) (messages []string) {
	type whole struct {
		count int
		plan  string
	}
	var wholes []whole
	logs := map[whole]map[int]int{} // by a shard's index
	for _, o := range origins {
		w, index := whole{plan: o.plan}, 0
		if _, err := fmt.Sscanf(o.shard, "%d/%d", &index, &w.count); err != nil {
			continue
		}
		if logs[w] == nil {
			wholes, logs[w] = append(wholes, w), map[int]int{}
		}
		logs[w][index]++
	}
	for _, w := range wholes {
		most := slices.Max(slices.Collect(maps.Values(logs[w])))
		missing := shardsWhere(w.count, func(index int) bool { return logs[w][index] == 0 })
		// A matrix may run the same shards on several devices.
		short := shardsWhere(w.count, func(index int) bool { return logs[w][index] < most })
		switch {
		case missing != "" && len(wholes) > 1:
			messages = append(messages, "there is no log of shard "+missing+" that divides the same flows as the other shards do")
		case missing != "":
			messages = append(messages, "there is no log of shard "+missing)
		case short != "":
			messages = append(messages, "shard "+short+" has fewer logs than another")
		}
	}
	return messages
}

func shardsWhere(count int, wanted func(index int) bool) string {
	const maxNamed = 10
	var names []string
	for index := 1; index <= count && len(names) <= maxNamed; index++ {
		if wanted(index) {
			names = append(names, fmt.Sprintf("%d/%d", index, count))
		}
	}
	if len(names) > maxNamed {
		names[maxNamed] = "more"
	}
	return strings.Join(names, ", ")
}
