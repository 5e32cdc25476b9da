package intl

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have none

	"github.com/thlib/go-timezone-local/tzlocal"

	"maestro-tools/analysis/lazy"
)

// zone is a time zone. Its rules are the system's, and its names ICU's.
type zone struct {
	ID, Canonical string
	Names         int   // in a table's ZoneNames, or -1 for a bare offset
	Since         int64 // when it got those names, in Unix seconds
	Standard      int   // its offset in winter since then, in seconds
	location      *time.Location
}

var zones = sync.OnceValue(func() (all []zone) {
	unpack("zones", &all)
	return all
})

var offsetZone = lazy.Regexp(`^([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?$`)

func findZone(options Options) (*zone, error) {
	id, ok := options["timeZone"]
	if !ok {
		return localZone(), nil
	}
	if parts := offsetZone().FindStringSubmatch(id); parts != nil {
		id = (parts[1] + ":" + parts[2] + "00")[:6]
		at, err := time.Parse("-07:00", id)
		_, offset := at.Zone()
		return &zone{ID: id, Canonical: id, Names: -1, location: time.FixedZone(id, offset)}, err
	}
	found := named(id)
	if found.Canonical == "UTC" {
		found = named("UTC") // "GMT" has a name of its own only as the machine's zone
	}
	location, err := loadLocation(found.ID)
	if err != nil || found.ID == "" {
		return nil, fmt.Errorf("there is no time zone %q", id)
	}
	found.location = location
	return &found, nil
}

// named is zero for an unknown zone.
func named(id string) zone {
	if i := slices.IndexFunc(zones(), func(z zone) bool { return strings.EqualFold(z.ID, id) }); i >= 0 {
		return zones()[i]
	}
	return zone{}
}

var locations sync.Map // by id, since each load reads a file

func loadLocation(id string) (*time.Location, error) {
	if known, ok := locations.Load(id); ok {
		return known.(*time.Location), nil
	}
	location, err := time.LoadLocation(id)
	if err == nil {
		locations.Store(id, location)
	}
	return location, err
}

// localZone has no id if the system gives none.
var localZone = sync.OnceValue(func() *zone {
	id := time.Local.String()
	if id == "Local" {
		id, _ = tzlocal.RuntimeTZ()
	}
	if slices.Contains([]string{"UTC", "Etc/UTC"}, id) {
		id = "GMT" // as Maestro's engine calls it
	}
	local := named(id)
	local.Canonical = local.ID
	local.location = time.Local
	return &local
})

func (z *zone) name(t *table, field string, at time.Time) (string, error) {
	_, offset := at.Zone()
	long := len(field) / 4
	if field[0] == 'z' && z.Names >= 0 {
		if z.ID == "" || at.Unix() < z.Since {
			return "", fmt.Errorf("the name of the time zone in %d is not known here; use `timeZoneName: \"shortOffset\"`", at.Year())
		}
		names := t.ZoneNames[z.Names][:]
		if offset != z.Standard {
			names = names[2:]
		}
		if names[long] != "" {
			return names[long], nil
		}
	}
	texts, ok := t.Offsets[offset/60]
	if !ok || offset%60 != 0 {
		return "", fmt.Errorf("the offset %s is not supported here", at.Format("-07:00:00"))
	}
	return texts[long], nil
}
