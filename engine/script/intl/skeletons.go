package intl

import (
	"errors"
	"strings"
	"sync"
)

// A skeleton names the fields of a date in ICU's letters, such as "yMMMd". A
// pattern lays them out for one locale, such as "d. MMM y".

var (
	styles      = []string{"", "full", "long", "medium", "short"}
	hourCycles  = []string{"h11", "h12", "h23", "h24"}
	hourLetters = []string{"K", "h", "H", "k"}

	weekdayFields = []string{"", "eeeee", "eee", "eeee"}
	monthFields   = []string{"", "M", "MM", "MMMMM", "MMM", "MMMM"}
	zoneFields    = []string{"", "z", "zzzz", "O", "OOOO"}
)

// Skeletons lists what a table has a pattern for: each date, alone and with one
// time; each time, alone and with a weekday; and "dateStyle/timeStyle/hour letter".
func Skeletons() []string {
	dates := product(weekdayFields, []string{"", "y", "yy", "GGGy", "GGGyy"}, monthFields, []string{"", "d", "dd"})
	times := product([]string{"", "K", "KK", "h", "hh", "H", "HH", "k", "kk"}, []string{"", "m", "mm"}, []string{"", "s", "ss", "sSSS", "ssSSS"}, zoneFields)
	slash := []string{"/"}
	var all []string
	// Similar patterns stand together, so that they pack well.
	for _, time := range []string{"", "Kmm", "hmm", "Hmm", "kmm"} {
		all = append(all, product(dates[1:], []string{time})...)
	}
	all = append(all, product(weekdayFields, times[1:])...)
	all = append(all, product(styles[1:], slash, slash)...)
	return append(all, product(styles, slash, styles[1:], slash, hourLetters)...)
}

func product(lists ...[]string) []string {
	if len(lists) == 0 {
		return []string{""}
	}
	var all []string
	rest := product(lists[1:]...)
	for _, head := range lists[0] {
		for _, tail := range rest {
			all = append(all, head+tail)
		}
	}
	return all
}

var skeletonIndex = sync.OnceValue(func() map[string]int {
	index := map[string]int{}
	for i, skeleton := range Skeletons() {
		index[skeleton] = i
	}
	return index
})

// pattern is for the skeleton date+time. ICU joins the two halves in a way that
// depends on the date alone, so a pair that the table lacks borrows the join of another.
func (t *table) pattern(date, time, hourLetter string) (string, error) {
	// A star marks a pattern that ICU chose a second time, for its hour. That can change a date beside it.
	find := func(skeleton string) (pattern string, starred bool) {
		if i, ok := skeletonIndex()[skeleton]; ok {
			return strings.CutPrefix(t.Patterns[i], "*")
		}
		return "", false
	}
	if whole, _ := find(date + time); whole != "" {
		return whole, nil
	}
	joined, _ := find(date + hourLetter + "mm")
	standIn, standInStarred := find(hourLetter + "mm")
	wanted, starred := find(time)
	if wanted == "" || !strings.Contains(joined, standIn) || starred != standInStarred && strings.Contains(time, hourLetter) {
		return "", errors.New("this choice of date and time fields is not supported here")
	}
	return strings.Replace(joined, standIn, wanted, 1), nil
}
