package formatting

import (
	"cmp"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// dateFields are what a template found in its input. A field that is 0 counts as not given.
type dateFields struct {
	century, year, month, day, yearDay   int64
	week, monthWeek, weekday, julian, bc int64 // weekday is 1 on Sunday
	hour, minute, second, daySecond, pm  int64
	milli, micro                         int64
	zoneSign, zoneHour, zoneMinute       int64
	yearWidth                            int
	precision                            int32
	twelveHour, iso, gregorian           bool
}

func readCivil(c *fn.Call, args []types.Value) (*dateFields, calendar.Civil, error) {
	input, civil := args[0].Text(), calendar.Civil{Month: 1, Day: 1}
	f, err := readDateFields(c, input, args[1].Text())
	if err != nil {
		return nil, civil, err
	}
	if err := cmp.Or(f.settleClock(&civil), f.settleDay(&civil, input)); err != nil {
		return nil, civil, err
	}
	if !civil.ValidClock() || civil.Hour == 24 || civil.Second == 60 || civil.Micro == calendar.Second {
		return nil, civil, calendar.FieldOutOfRange(input)
	}
	if f.zoneHour < 0 || f.zoneHour > 15 || f.zoneMinute < 0 || f.zoneMinute > 59 {
		return nil, civil, calendar.DisplacementOutOfRange(input)
	}
	return f, civil, nil
}

func toTimestamp(c *fn.Call, args []types.Value) (types.Value, error) {
	f, civil, err := readCivil(c, args)
	if err != nil {
		return types.Null, err
	}
	offset := f.zoneSign * (f.zoneHour*3600 + f.zoneMinute*60)
	if f.zoneSign == 0 {
		offset = calendar.OffsetFor(c.TimeZone, civil)
	}
	t, err := civil.Timestamp(offset)
	return types.NewInt(calendar.Round(t, cmp.Or(f.precision, types.NoModifier))), err
}

func toDate(c *fn.Call, args []types.Value) (types.Value, error) {
	_, civil, err := readCivil(c, args)
	if err == nil && !calendar.ValidDate(civil.Date()) {
		err = sqlerr.New(sqlerr.DatetimeFieldOverflow, `date out of range: "%s"`, args[0].Text())
	}
	return types.NewInt(civil.Date()), err
}

func (f *dateFields) settleClock(c *calendar.Civil) error {
	c.SetClock(f.daySecond * calendar.Second)
	c.Hour, c.Minute, c.Second = cmp.Or(f.hour, c.Hour), cmp.Or(f.minute, c.Minute), cmp.Or(f.second, c.Second)
	c.Micro = f.milli*1000 + f.micro
	if f.twelveHour {
		if c.Hour < 1 || c.Hour > 12 {
			return badInput(`hour "%d" is invalid for the 12-hour clock`, c.Hour).
				WithHint("Use the 24-hour clock, or give an hour between 1 and 12.")
		}
		c.Hour = c.Hour%12 + 12*f.pm
	}
	return nil
}

// fullYear joins the year, the century and the era. The year 0 is 1 BC.
func (f *dateFields) fullYear() int64 {
	era := 1 - 2*f.bc
	if f.century == 0 || f.year != 0 && f.yearWidth > 2 {
		if year := era * f.year; year >= 0 {
			return year
		}
		return era*f.year + 1
	}
	century, inCentury := era*f.century, cmp.Or(f.year%100, 100)
	switch {
	case f.year == 0 && century < 0:
		return century*100 + 1
	case f.year == 0:
		return (century-1)*100 + 1
	case century < 0:
		return (century+1)*100 - inCentury + 1
	}
	return (century-1)*100 + inCentury
}

func (f *dateFields) settleDay(c *calendar.Civil, input string) error {
	c.Year = f.fullYear()
	counted := f.julian != 0 || f.week != 0 && f.iso
	if f.julian != 0 {
		c.SetDate(f.julian - calendar.JulianOffset)
	}
	if f.week != 0 && f.iso {
		daysAfterMonday := int64(6)
		if f.weekday == 0 || f.weekday > 1 {
			daysAfterMonday = max(f.weekday-2, 0)
		}
		c.SetDate(calendar.ISOWeekStart(c.Year, f.week) + daysAfterMonday)
	} else if f.week != 0 {
		f.yearDay = (f.week-1)*7 + 1
	}
	if f.monthWeek != 0 {
		f.day = (f.monthWeek-1)*7 + 1
	}
	c.Month, c.Day = cmp.Or(f.month, c.Month), cmp.Or(f.day, c.Day)
	if f.yearDay != 0 && (c.Month <= 1 || c.Day <= 1) {
		if err := f.applyYearDay(c); err != nil {
			return err
		}
		counted = true
	}
	// The month's length is only checked when the input has given a whole date.
	whole := counted || f.month != 0 && f.day != 0 && (f.year != 0 || f.century != 0)
	if c.Month < 1 || c.Month > 12 || c.Day < 1 || c.Day > 31 || whole && !c.ValidDay() {
		return calendar.FieldOutOfRange(input)
	}
	return nil
}

func (f *dateFields) applyYearDay(c *calendar.Civil) error {
	if c.Year == 0 && f.bc == 0 {
		return badInput("cannot calculate day of year without year information")
	}
	if f.iso {
		c.SetDate(calendar.ISOWeekStart(c.Year, 1) + f.yearDay - 1)
		return nil
	}
	// A day outside the year falls in a 13th month, or before the 1st of January, and fails unless those were given.
	date, month := calendar.DateOf(c.Year, 1, f.yearDay), int64(1)
	for month <= 12 && date >= calendar.DateOf(c.Year, month+1, 1) {
		month++
	}
	if c.Month <= 1 {
		c.Month = month
	}
	if c.Day <= 1 {
		c.Day = date - calendar.DateOf(c.Year, month, 1) + 1
	}
	return nil
}
