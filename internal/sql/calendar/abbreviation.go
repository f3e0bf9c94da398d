package calendar

import (
	_ "embed" // the list of abbreviations
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// abbreviationList has the abbreviations that PostgreSQL knows by default, one a line: a name, then seconds east of
// Greenwich and D for daylight saving, or the zone whose history gives the meaning.
//
//go:embed abbreviations.txt
var abbreviationList string

// A Zone is a full zone, an abbreviation with a fixed offset, or an abbreviation whose offset has changed over time.
type Zone struct {
	fixed    ZoneState
	location *time.Location
}

var abbreviations = sync.OnceValue(func() map[string]func() Zone {
	zones := map[string]func() Zone{}
	for line := range strings.Lines(abbreviationList) {
		words := strings.Fields(line)
		zones[strings.ToLower(words[0])] = sync.OnceValue(func() Zone {
			offset, err := strconv.ParseInt(words[1], 10, 64)
			zone := Zone{fixed: ZoneState{Abbreviation: words[0], Offset: offset, DST: len(words) > 2}}
			if err != nil {
				zone.location, _ = FindZone(words[1])
			}
			return zone
		})
	}
	return zones
})

// Abbreviations returns what each abbreviation means at the time now, sorted by name.
func Abbreviations(now time.Time) []ZoneState {
	var states []ZoneState
	for line := range strings.Lines(abbreviationList) {
		name, _, _ := strings.Cut(line, " ")
		states = append(states, abbreviations()[strings.ToLower(name)]().stateAt(now.Unix()))
	}
	return states
}

// FixedZone returns the zone that is always offset seconds east of Greenwich.
func FixedZone(offset int64) Zone { return Zone{fixed: ZoneState{Offset: offset}} }

// ResolveZone returns the zone that AT TIME ZONE means by a name. An abbreviation comes before a full name.
func ResolveZone(name string) (Zone, error) {
	if abbreviation, found := abbreviations()[strings.ToLower(name)]; found {
		return abbreviation(), nil
	}
	if location, found := FindZone(name); found {
		return Zone{location: location}, nil
	}
	return Zone{}, unknownZone(name)
}

func unknownZone(name string) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, `time zone "%s" not recognized`, name)
}

// Location returns the full zone behind z, or one with its fixed offset.
func (z Zone) Location() *time.Location {
	if z.location == nil {
		return time.FixedZone(z.fixed.Abbreviation, int(z.fixed.Offset))
	}
	return z.location
}

// OffsetAt returns the offset at a finite timestamp.
func (z Zone) OffsetAt(t int64) int64 { return z.stateAt(ToTime(t).Unix()).Offset }

// OffsetFor returns the offset when the zone's clocks show c.
func (z Zone) OffsetFor(c Civil) int64 {
	if z.location == nil {
		return z.fixed.Offset
	}
	offset := OffsetFor(z.location, c)
	if state, found := z.meaningNear(c.unix() - offset); found {
		return state.Offset
	}
	return offset
}

func (z Zone) stateAt(unix int64) ZoneState {
	if z.location == nil {
		return z.fixed
	}
	state, found := z.meaningNear(unix)
	if !found {
		state = stateAtUnix(z.location, unix)
		state.Abbreviation = z.fixed.Abbreviation
	}
	return state
}

// lastChange is 2038: no zone's history brings a new abbreviation later.
const lastChange = 1 << 31

// meaningNear returns the latest use of the abbreviation up to an instant, or else its first use.
func (z Zone) meaningNear(unix int64) (state ZoneState, found bool) {
	if z.fixed.Abbreviation == "" {
		return state, false
	}
	for at := min(unix, lastChange); ; {
		if state = stateAtUnix(z.location, at); state.Abbreviation == z.fixed.Abbreviation {
			return state, true
		}
		start, _ := time.Unix(at, 0).In(z.location).ZoneBounds()
		if start.IsZero() {
			break
		}
		at = min(at, start.Unix()) - 1
	}
	for at := unix; at < lastChange; {
		_, end := time.Unix(at, 0).In(z.location).ZoneBounds()
		if end.IsZero() {
			break
		}
		// In a leap year the bounds that package time gives end a day early.
		at = max(at+86400, end.Unix())
		if state = stateAtUnix(z.location, at); state.Abbreviation == z.fixed.Abbreviation {
			return state, true
		}
	}
	return state, false
}
