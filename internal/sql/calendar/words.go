package calendar

import (
	"strings"
	"time"
)

// A Unit is a part of a date, a time or an interval.
type Unit byte

// The units. Those up to Millennium are lengths of time, in rising order.
const (
	NoUnit Unit = iota
	UnitMicrosecond
	UnitMillisecond
	UnitSecond
	UnitMinute
	UnitHour
	UnitDay
	UnitWeek
	UnitMonth
	UnitQuarter
	UnitYear
	UnitDecade
	UnitCentury
	UnitMillennium
	UnitZone
	UnitZoneHour
	UnitZoneMinute
	UnitWeekday
	UnitISOWeekday
	UnitYearDay
	UnitISOYear
	UnitJulian
	UnitEpoch
	// UnitOther is a word that is known, such as "now", and that no function takes.
	UnitOther
	unitClock // the T of ISO 8601
)

// significantLetters is how much of a unit's name counts, so that "microseconds" is "microsecon".
const significantLetters = 10

var units = func() map[string]Unit {
	byName := map[string]Unit{}
	for unit, names := range map[Unit]string{
		UnitMicrosecond: "us usec usecs usecond useconds microsecon",
		UnitMillisecond: "ms msec msecs msecond mseconds millisecon",
		UnitSecond:      "s sec secs second seconds",
		UnitMinute:      "m min mins minute minutes",
		UnitHour:        "h hr hrs hour hours",
		UnitDay:         "d day days",
		UnitWeek:        "w week weeks",
		UnitMonth:       "mon mons month months",
		UnitQuarter:     "qtr quarter",
		UnitYear:        "y yr yrs year years",
		UnitDecade:      "dec decs decade decades",
		UnitCentury:     "c cent century centuries",
		UnitMillennium:  "mil mils millennia millennium",
		UnitZone:        "timezone",
		UnitZoneHour:    "timezone_h",
		UnitZoneMinute:  "timezone_m",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = unit
		}
	}
	return byName
}()

// FindUnit returns the unit of intervals and date_trunc that a lower-case word names, or NoUnit.
func FindUnit(word string) Unit { return units[word[:min(len(word), significantLetters)]] }

// FindField is FindUnit for extract, which knows more words.
func FindField(word string) Unit {
	if unit := FindUnit(word); unit != NoUnit {
		return unit
	}
	switch k := keywords[word]; {
	case k.role == roleLabel:
		return Unit(k.value)
	case word == "epoch":
		return UnitEpoch
	case k.role == roleSpecial || k.role == roleRelativeDay || k.role == roleNow || k.role == roleMidnight:
		return UnitOther
	}
	return NoUnit
}

// A role is what a keyword does in a date or a time.
type role byte

const (
	roleNone        role = iota
	roleNoise            // at, on
	roleMonth            // the value is the month
	roleWeekday          // read and ignored
	roleMeridiem         // the value is the hours to add
	roleEra              // the value is 1 for BC
	roleLabel            // the value is the Unit of the next number
	roleClock            // a time follows
	roleDST              // an hour ahead of the zone before it
	roleSpecial          // the value is the timestamp
	roleRelativeDay      // the value is the days from today
	roleNow
	roleMidnight
)

type keyword struct {
	role  role
	value int64
}

var keywords = func() map[string]keyword {
	label := func(unit Unit) keyword { return keyword{roleLabel, int64(unit)} }
	weekday := keyword{role: roleWeekday}
	words := map[string]keyword{
		"at": {role: roleNoise}, "on": {role: roleNoise}, "t": {role: roleClock}, "dst": {role: roleDST},
		"am": {roleMeridiem, 0}, "pm": {roleMeridiem, 12}, "ad": {roleEra, 0}, "bc": {roleEra, 1},
		"epoch": {roleSpecial, -UnixOffset * Day}, "infinity": {roleSpecial, Future}, "-infinity": {roleSpecial, Past},
		"yesterday": {roleRelativeDay, -1}, "today": {roleRelativeDay, 0}, "tomorrow": {roleRelativeDay, 1},
		"now": {role: roleNow}, "allballs": {role: roleMidnight}, "sept": {roleMonth, 9},
		"tues": weekday, "weds": weekday, "thur": weekday, "thurs": weekday,
		"y": label(UnitYear), "m": label(UnitMonth), "d": label(UnitDay),
		"h": label(UnitHour), "mm": label(UnitMinute), "s": label(UnitSecond),
		"j": label(UnitJulian), "jd": label(UnitJulian), "julian": label(UnitJulian),
		"dow": label(UnitWeekday), "isodow": label(UnitISOWeekday), "doy": label(UnitYearDay), "isoyear": label(UnitISOYear),
	}
	for month := time.January; month <= time.December; month++ {
		name, k := strings.ToLower(month.String()), keyword{roleMonth, int64(month)}
		words[name], words[name[:3]] = k, k
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		name := strings.ToLower(day.String())
		words[name], words[name[:3]] = weekday, weekday
	}
	return words
}()
