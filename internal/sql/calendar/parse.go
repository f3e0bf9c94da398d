package calendar

import (
	"time"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Settings are what a session contributes to input and output.
type Settings struct {
	Zone  *time.Location
	Style string // ISO, SQL, Postgres or German
	Order string // MDY, DMY or YMD
	Now   time.Time
}

// How many bytes of tokens PostgreSQL reads for each type.
const (
	dateRoom      = 129
	timestampRoom = 153
	intervalRoom  = 256
)

// ParseDate reads a date.
func ParseDate(s Settings, text string) (int64, error) {
	r := reading{Settings: s}
	if err := r.readDateTime(text, dateRoom); err != nil {
		return 0, explain(err, "date", text)
	}
	if r.isSpecial {
		return DateOfTimestamp(r.special), nil
	}
	if date := r.Date(); ValidDate(date) {
		return date, nil
	}
	return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, `date out of range: "%s"`, text)
}

// DateOfTimestamp returns the day that a timestamp falls on, and keeps an infinity.
func DateOfTimestamp(t int64) int64 {
	if Infinite(t) {
		return min(max(t, DatePast), DateFuture)
	}
	date, _ := FloorDiv(t, Day)
	return date
}

// ParseTimestamp reads a timestamp. Without withZone, a zone in the text is checked and ignored.
func ParseTimestamp(s Settings, text string, withZone bool) (int64, error) {
	r := reading{Settings: s}
	if err := r.readDateTime(text, timestampRoom); err != nil {
		if withZone {
			return 0, explain(err, "timestamp with time zone", text)
		}
		return 0, explain(err, "timestamp", text)
	}
	if r.isSpecial {
		return r.special, nil
	}
	var offset int64
	if withZone {
		offset = r.zone.OffsetFor(r.Civil)
	}
	t, err := r.Timestamp(offset)
	if err != nil {
		return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, `timestamp out of range: "%s"`, text)
	}
	return t, nil
}

// ParseTime reads a time of day. A date or a zone in the text is checked and ignored.
func ParseTime(s Settings, text string) (int64, error) {
	r := reading{Settings: s, timeOnly: true}
	if err := r.readTime(text); err != nil {
		return 0, explain(err, "time", text)
	}
	return r.Clock(), nil
}

// parts is a set of the things that input can give. None may be given twice.
type parts uint32

const (
	hasYear parts = 1 << iota
	hasMonth
	hasDay
	hasHour
	hasMinute
	hasSecond
	hasYearDay
	hasWeekday
	hasZone
	hasSummerZone
	hasChangingZone
	hasDST
	hasMeridiem
	hasEra
	hasSpecial
	hasFraction

	hasDate  = hasYear | hasMonth | hasDay
	hasClock = hasHour | hasMinute | hasSecond | hasFraction
)

func (p parts) all(of parts) bool  { return p&of == of }
func (p parts) some(of parts) bool { return p&of != 0 }

// A reading gathers a date and a time from tokens, left to right. What a number means depends on what came before.
type reading struct {
	Settings
	Civil
	timeOnly bool
	tokens   []token
	seen     parts
	label    Unit // announced for the next number

	zone                 Zone
	yearDay, meridiem    int64
	special              int64
	isSpecial, bc        bool
	julian, twoDigitYear bool
	monthByName          bool
}

func (r *reading) readDateTime(text string, room int) error {
	if err := r.readTokens(text, room); err != nil || r.isSpecial {
		return err
	}
	if !r.seen.all(hasDate) {
		return errFormat
	}
	return r.settleZone()
}

func (r *reading) readTime(text string) error {
	if err := r.readTokens(text, dateRoom); err != nil {
		return err
	}
	if !r.ValidClock() {
		return errField
	}
	if err := r.settleZone(); err != nil || !r.seen.all(hasClock) {
		return errFormat
	}
	if r.zone.location == nil || r.seen.all(hasDate) {
		return nil
	}
	if named := r.seen.some(hasZone) && r.zone.fixed.Abbreviation == ""; named {
		if !neverChanges(r.zone.location) {
			return errFormat
		}
	} else if r.seen.some(hasDate) {
		return errFormat
	}
	return nil
}

func (r *reading) settleZone() error {
	if !r.seen.some(hasZone) {
		r.zone = Zone{location: r.Zone}
	}
	if r.zone.location != nil && r.seen.some(hasDST) {
		return errFormat
	}
	return nil
}

func (r *reading) readTokens(text string, room int) (err error) {
	if r.tokens, err = tokenize(text, room); err != nil {
		return err
	}
	for i := range r.tokens {
		given, err := r.readToken(i)
		if err != nil {
			return err
		}
		if r.seen.some(given) {
			return errFormat
		}
		r.seen |= given
	}
	if err := r.settleDate(); err != nil {
		return err
	}
	if r.seen.some(hasMeridiem) {
		if r.Hour > 12 {
			return errField
		}
		r.Hour = r.Hour%12 + r.meridiem
	}
	return nil
}

func (r *reading) settleDate() error {
	if r.seen.some(hasYear) && !r.julian {
		switch short := r.twoDigitYear && !r.bc; {
		case short && r.Year < 70:
			r.Year += 2000
		case short && r.Year < 100:
			r.Year += 1900
		case r.Year <= 0:
			return errField
		case r.bc:
			r.Year = 1 - r.Year
		}
	}
	if r.seen.some(hasYearDay) {
		r.SetDate(DateOf(r.Year, 1, r.yearDay))
	}
	switch {
	case r.seen.some(hasMonth) && !within(r.Month, 1, 12), r.seen.some(hasDay) && !within(r.Day, 1, 31):
		return errMonthOrDay
	case r.seen.all(hasDate) && !r.ValidDay():
		return errField
	}
	return nil
}
