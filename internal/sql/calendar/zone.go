package calendar

import (
	_ "embed" // the lists of zones and abbreviations
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that zones work on a host that has none

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// zoneList has the names in the IANA database, which package time cannot list.
//
//go:embed zones.txt
var zoneList string

// ZoneNames returns the names of all zones, sorted.
func ZoneNames() []string { return strings.Fields(zoneList) }

// namedZones loads each zone at its first use. Keys are in lower case.
var namedZones = sync.OnceValue(func() map[string]func() (*time.Location, error) {
	zones := map[string]func() (*time.Location, error){}
	for _, name := range ZoneNames() {
		zones[strings.ToLower(name)] = sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(name) })
	}
	return zones
})

// FindZone returns the zone with an IANA name, in any case, or with a POSIX rule such as EST5EDT or UTC+3.
func FindZone(name string) (zone *time.Location, found bool) {
	if load, named := namedZones()[strings.ToLower(name)]; named {
		zone, err := load()
		return zone, err == nil
	}
	return posixZone(strings.ToUpper(name))
}

// SessionZone returns the zone that SET TIME ZONE means by a name, a POSIX rule, a number of hours east of Greenwich
// or INTERVAL '…'. The zone's String is what SHOW prints.
func SessionZone(setting string) (*time.Location, error) {
	invalid := sqlerr.New(sqlerr.InvalidParameterValue, `invalid value for parameter "TimeZone": "%s"`, setting)
	hours, err := strconv.ParseFloat(setting, 64)
	seconds := hours * 3600
	if rest, isInterval := strings.CutPrefix(strings.ToLower(setting), "interval"); isInterval {
		span, err := ParseInterval(strings.Trim(rest, " '"), -1, "")
		if err != nil {
			return nil, err
		}
		if span.Months != 0 || span.Days != 0 {
			return nil, invalid.WithDetail("A time zone's interval cannot have months or days.")
		}
		seconds = float64(span.Micros / Second)
	} else if err != nil {
		// PostgreSQL takes a zone whose minutes do not begin with UTC's for one with leap seconds, and refuses it.
		if zone, found := FindZone(setting); found && StateAt(zone, 0).Offset%60 == 0 {
			return zone, nil
		}
		return nil, invalid
	}
	if math.IsNaN(seconds) || math.Abs(seconds) >= 168*3600 {
		return nil, invalid.WithDetail("UTC timezone offset is out of range.")
	}
	return offsetZone(int64(seconds)), nil
}

// offsetZone is named by its POSIX rule, in which signs are the other way round.
func offsetZone(offset int64) *time.Location {
	digits, signs := string(appendOffset(nil, offset, false))[1:], "+-"
	if offset < 0 {
		signs = "-+"
	}
	zone, _ := posixZone(fmt.Sprintf("<%c%s>%c%s", signs[0], digits, signs[1], digits))
	return zone
}

// A ZoneState is what a zone's clocks do at one instant.
type ZoneState struct {
	Abbreviation string
	Offset       int64 // seconds east of Greenwich
	DST          bool
}

// StateAt returns a zone's state at a finite timestamp.
func StateAt(zone *time.Location, t int64) ZoneState {
	seconds, _ := FloorDiv(t, Second)
	return stateAtUnix(zone, seconds+UnixOffset*86400)
}

func stateAtUnix(zone *time.Location, unix int64) ZoneState {
	at := time.Unix(unix, 0).In(zone)
	name, offset := at.Zone()
	if name == beforeRules {
		_, sameInCycle := FloorDiv(unix, gregorianCycle)
		return stateAtUnix(zone, sameInCycle)
	}
	return ZoneState{Abbreviation: name, Offset: int64(offset), DST: at.IsDST()}
}

// Local returns what a zone's clocks show at a finite timestamp.
func Local(zone *time.Location, t int64) (Civil, ZoneState) {
	state := StateAt(zone, t)
	return CivilOf(t + state.Offset*Second), state
}

func (c Civil) unix() int64 {
	return (c.Date()+UnixOffset)*86400 + c.Hour*3600 + c.Minute*60 + c.Second
}

// OffsetFor returns a zone's offset when its clocks show c. A time that the clocks skip gets the offset from before
// the change, and one that they repeat gets the offset from after it.
func OffsetFor(zone *time.Location, c Civil) int64 {
	if zone == time.UTC {
		return 0
	}
	shown := c.unix()
	before, after := stateAtUnix(zone, shown-86400).Offset, stateAtUnix(zone, shown+86400).Offset
	if before != after && stateAtUnix(zone, shown-after).Offset == after {
		return after
	}
	return before
}

// Instant returns the timestamp at which a zone's clocks show c.
func Instant(zone *time.Location, c Civil) (int64, error) { return c.Timestamp(OffsetFor(zone, c)) }

// neverChanges reports whether a zone has had one offset for all time.
func neverChanges(zone *time.Location) bool {
	start, end := time.Unix(0, 0).In(zone).ZoneBounds()
	return start.IsZero() && end.IsZero()
}
