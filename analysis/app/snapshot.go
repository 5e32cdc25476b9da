package app

import (
	"slices"
	"sync"
)

// snapshot is the folder as one Update left it.
type snapshot struct {
	files []*file // in order of path

	mu     sync.Mutex
	traced map[Query][]Hit
}

// file holds names compactly, and without their keys: a large app has a million. It never changes.
type file struct {
	path  string
	stamp stamp
	// values holds the names' values end to end.
	values  string
	entries []entry
	// text is kept for a buffer only.
	text     string
	isBuffer bool
}

type stamp struct{ size, time int64 }

type entry struct {
	start, end int32
	length     uint16
	kind       Kind
}

func (f *file) names(yield func(Name) bool) {
	rest := f.values
	for _, e := range f.entries {
		if !yield(Name{Value: rest[:e.length], Kind: e.kind, Start: int(e.start), End: int(e.end)}) {
			return
		}
		rest = rest[e.length:]
	}
}

// queriesAtOnce bounds the memory of a matcher.
const queriesAtOnce = 5000

// trace returns the hits of each query, and remembers them for as long as the source stays the same.
func (s *snapshot) trace(queries []Query) [][]Hit {
	all := make([][]Hit, len(queries))
	var missing []int
	s.mu.Lock()
	// Each half-typed selector is a query too.
	if s.traced == nil || len(queries) > 1 && len(s.traced) > 2*len(queries)+queriesAtOnce {
		s.traced = map[Query][]Hit{}
	}
	for i, q := range queries {
		var ok bool
		all[i], ok = s.traced[q]
		if !ok && len(s.files) > 0 {
			missing = append(missing, i)
		}
	}
	s.mu.Unlock()
	for numbers := range slices.Chunk(missing, queriesAtOnce) {
		var some []Query
		for _, i := range numbers {
			some = append(some, queries[i])
		}
		for i, hits := range s.match(some) {
			all[numbers[i]] = hits
		}
		s.mu.Lock()
		for _, i := range numbers {
			s.traced[queries[i]] = all[i]
		}
		s.mu.Unlock()
	}
	return all
}

// maxAlike bounds the names that are spelt alike and count for one pass. More would tell nothing new.
const maxAlike = 100

func (s *snapshot) match(queries []Query) [][]Hit {
	all, matcher := make([][]Hit, len(queries)), NewMatcher(queries)
	alike := map[string]int{}
	for _, f := range s.files {
		for n := range f.names {
			// A name at a marker is never passed over for its likes.
			if n.Kind != ID && alike[n.Value] >= maxAlike {
				continue
			}
			matched := false
			matcher.Match(f.path, n, func(query int, hit Hit) { all[query], matched = append(all[query], hit), true })
			if matched && n.Kind != Translation {
				alike[n.Value]++
			}
		}
	}
	return all
}
