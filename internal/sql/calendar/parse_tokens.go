package calendar

import "strings"

// readToken takes in one token, and returns the parts that it gave.
func (r *reading) readToken(i int) (parts, error) {
	switch t := r.tokens[i]; t.shape {
	case shapeDate:
		return r.readDateShape(i)
	case shapeClock:
		return r.readClock(t.text)
	case shapeSigned:
		return hasZone, r.readOffset(t.text)
	case shapeNumber:
		if r.label != NoUnit {
			return r.readLabelled(t.text)
		}
		if r.timeOnly {
			return r.readTimeNumber(i)
		}
		return r.readDateNumber(t.text)
	default:
		return r.readWord(i)
	}
}

func (r *reading) readOffset(text string) error {
	offset, err := parseOffset(text)
	r.zone = FixedZone(offset)
	return err
}

// readDateShape reads a date, a zone's name, or a number with an offset run on to it.
func (r *reading) readDateShape(i int) (parts, error) {
	text, known := r.tokens[i].text, r.seen
	switch {
	case r.timeOnly:
		if r.startsWithDate(i) || i == 0 && len(r.tokens) > 1 && r.tokens[1].shape == shapeClock {
			return r.readDate(text)
		}
		known |= hasDate
	case r.label == UnitJulian:
		day, rest, err := cutInt(text, 32)
		if err != nil {
			return 0, err
		}
		r.SetDate(day - JulianOffset)
		r.julian, r.label = true, NoUnit
		return hasDate | hasClock | hasZone, r.readOffset(rest)
	case r.label == NoUnit && !r.seen.all(hasMonth|hasDay):
		return r.readDate(text)
	}
	if !isDigit(text[0]) && (r.timeOnly || r.label == NoUnit) {
		location, found := FindZone(text)
		if !found {
			return 0, unknownZone(text)
		}
		r.zone = Zone{location: location}
		return hasZone, nil
	}
	sign := strings.IndexByte(text, '-')
	if !r.takeClockLabel() || r.seen.all(hasClock) || sign < 0 {
		return 0, errFormat
	}
	if err := r.readOffset(text[sign:]); err != nil {
		return 0, err
	}
	given, err := r.readRunTogether(text[:sign], known)
	return given | hasZone, err
}

// startsWithDate reports whether token i of a time is a date that a zone's name needs.
func (r *reading) startsWithDate(i int) bool {
	return i == 0 && len(r.tokens) > 1 && r.tokens[len(r.tokens)-1].shape == shapeDate
}

// takeClockLabel reports whether a time may stand here.
func (r *reading) takeClockLabel() bool {
	if r.timeOnly {
		return true
	}
	label := r.label
	r.label = NoUnit
	return label == NoUnit || label == unitClock
}

func (r *reading) readClock(text string) (parts, error) {
	if !r.takeClockLabel() {
		return 0, errFormat
	}
	c, err := parseClock(text, false)
	if err != nil {
		return 0, err
	}
	if !fitsInt32(c.Hour) || !r.timeOnly && !c.ValidClock() {
		return 0, errField
	}
	r.Hour, r.Minute, r.Second, r.Micro = c.Hour, c.Minute, c.Second, c.Micro
	return hasClock, nil
}

func (r *reading) readWord(i int) (parts, error) {
	word := r.tokens[i].text
	if abbreviation, found := abbreviations()[word]; found {
		if r.zone = abbreviation(); r.zone.fixed.DST {
			return hasZone | hasSummerZone, nil
		}
		if r.zone.location != nil {
			return hasZone | hasChangingZone, nil
		}
		return hasZone, nil
	}
	switch k := keywords[word]; k.role {
	case roleNone:
		location, found := FindZone(word)
		if !found {
			return 0, errFormat
		}
		r.zone = Zone{location: location}
		return hasZone, nil
	case roleNoise:
		return 0, nil
	case roleLabel:
		r.label = Unit(k.value)
		return 0, nil
	case roleClock:
		if !r.timeOnly && !r.seen.all(hasDate) || i+1 == len(r.tokens) || r.tokens[i+1].shape > shapeClock {
			return 0, errFormat
		}
		r.label = unitClock
		return 0, nil
	case roleDST:
		r.zone.fixed.Offset += 3600
		return hasDST | hasSummerZone, nil
	case roleMeridiem:
		r.meridiem = k.value
		return hasMeridiem, nil
	case roleEra:
		r.bc = k.value == 1
		return hasEra, nil
	case roleMidnight:
		r.Hour, r.Minute, r.Second, r.zone, r.isSpecial = 0, 0, 0, Zone{}, false
		return hasClock | hasZone, nil
	case roleNow:
		now, state := Local(r.Zone, FromTime(r.Now))
		if r.timeOnly {
			r.SetClock(now.Clock())
			return hasClock, nil
		}
		r.Civil, r.zone, r.isSpecial = now, FixedZone(state.Offset), false
		return hasDate | hasClock | hasZone, nil
	default:
		return r.readDateWord(k)
	}
}

func (r *reading) readDateWord(k keyword) (parts, error) {
	switch {
	case r.timeOnly:
		return 0, errFormat
	case k.role == roleWeekday:
		return hasWeekday, nil
	case k.role == roleSpecial:
		r.special, r.isSpecial = k.value, true
		return hasSpecial, nil
	case k.role == roleRelativeDay:
		now, _ := Local(r.Zone, FromTime(r.Now))
		r.SetDate(now.Date() + k.value)
		r.isSpecial = false
		return hasDate, nil
	}
	given := hasMonth
	if r.seen&(hasMonth|hasDay) == hasMonth && !r.monthByName && within(r.Month, 1, 31) {
		// The number that was taken for the month is the day, as in 8 January.
		r.Day, given = r.Month, hasDay
	}
	r.Month, r.monthByName = k.value, true
	return given, nil
}
