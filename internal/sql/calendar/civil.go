// Package calendar holds the arithmetic, time zones, input and output of dates, times and intervals, as PostgreSQL 15
// has them. Dates are days and timestamps are microseconds, both from 2000-01-01 in the proleptic Gregorian calendar.
package calendar

import (
	"math"
	"time"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Lengths of time, in microseconds.
const (
	Second int64 = 1_000_000
	Minute       = 60 * Second
	Hour         = 60 * Minute
	Day          = 24 * Hour
)

// The infinite dates and timestamps.
const (
	DatePast   int64 = math.MinInt32
	DateFuture int64 = math.MaxInt32
	Past       int64 = math.MinInt64
	Future     int64 = math.MaxInt64
)

// Other epochs, seen from ours.
const (
	JulianOffset int64 = 2451545 // the Julian day of date 0
	UnixOffset   int64 = 10957   // the days from 1970-01-01 to date 0
)

// The finite ranges. Both begin on 24 November 4714 BC, and leave out their end.
const (
	firstDate        = -JulianOffset
	endDate          = 2147483494 - JulianOffset
	endTimestampDate = 109203528 - JulianOffset
	firstTimestamp   = firstDate * Day
	endTimestamp     = endTimestampDate * Day
)

// Results that do not fit their type.
var (
	ErrDateRange      = sqlerr.New(sqlerr.DatetimeFieldOverflow, "date out of range")
	ErrTimestampRange = sqlerr.New(sqlerr.DatetimeFieldOverflow, "timestamp out of range")
	ErrIntervalRange  = sqlerr.New(sqlerr.DatetimeFieldOverflow, "interval out of range")
)

// ValidDate reports whether date is finite and in range.
func ValidDate(date int64) bool { return firstDate <= date && date < endDate }

// ValidTimestamp reports whether t is finite and in range.
func ValidTimestamp(t int64) bool { return firstTimestamp <= t && t < endTimestamp }

// InfiniteDate reports whether date is one of the two infinities.
func InfiniteDate(date int64) bool { return date == DatePast || date == DateFuture }

// Infinite reports whether a timestamp is one of the two infinities.
func Infinite(t int64) bool { return t == Past || t == Future }

// FloorDiv divides toward minus infinity, so that the remainder is never negative. The divisor is positive.
func FloorDiv(n, divisor int64) (quotient, remainder int64) {
	quotient, remainder = n/divisor, n%divisor
	if remainder < 0 {
		return quotient - 1, remainder + divisor
	}
	return quotient, remainder
}

// A Civil is what a calendar and a clock show. The year 0 is 1 BC.
type Civil struct {
	Year, Month, Day            int64
	Hour, Minute, Second, Micro int64
}

// DateOf returns the date of a day. Months and days beyond their range carry over.
func DateOf(year, month, day int64) int64 {
	return time.Date(int(year), time.Month(month), 1, 0, 0, 0, 0, time.UTC).Unix()/86400 - UnixOffset + day - 1
}

// CivilDate returns the midnight that begins a finite date.
func CivilDate(date int64) Civil {
	year, month, day := time.Unix((date+UnixOffset)*86400, 0).UTC().Date()
	return Civil{Year: int64(year), Month: int64(month), Day: int64(day)}
}

// CivilOf takes a finite timestamp apart.
func CivilOf(t int64) Civil {
	date, clock := FloorDiv(t, Day)
	c := CivilDate(date)
	c.SetClock(clock)
	return c
}

// SetClock sets the time of day from microseconds. Hours do not wrap, and a negative time makes every part negative.
func (c *Civil) SetClock(clock int64) {
	c.Hour, c.Minute, c.Second, c.Micro = clock/Hour, clock%Hour/Minute, clock%Minute/Second, clock%Second
}

// SetDate sets the day and leaves the time.
func (c *Civil) SetDate(date int64) {
	d := CivilDate(date)
	c.Year, c.Month, c.Day = d.Year, d.Month, d.Day
}

// Date returns the day of c.
func (c Civil) Date() int64 { return DateOf(c.Year, c.Month, c.Day) }

// Clock returns the microseconds since midnight.
func (c Civil) Clock() int64 { return c.Hour*Hour + c.Minute*Minute + c.Second*Second + c.Micro }

// Timestamp returns the instant at which a clock that is offset seconds east of Greenwich shows c.
func (c Civil) Timestamp(offset int64) (int64, error) {
	carry, clock := FloorDiv(c.Clock()-offset*Second, Day)
	date := c.Date() + carry
	if date < firstDate || date >= endTimestampDate {
		return 0, ErrTimestampRange
	}
	return date*Day + clock, nil
}

// ValidClock reports whether c has a time of day. It may be 24:00:00, or have a 60th second.
func (c Civil) ValidClock() bool {
	return within(c.Hour, 0, 24) && within(c.Minute, 0, 59) && within(c.Second, 0, 60) &&
		within(c.Micro, 0, Second) && c.Clock() <= Day
}

// ValidDay reports whether the month has that day.
func (c Civil) ValidDay() bool {
	return within(c.Month, 1, 12) && within(c.Day, 1, DaysInMonth(c.Year, c.Month))
}

// YearDay counts from 1.
func (c Civil) YearDay() int64 { return c.Date() - DateOf(c.Year, 1, 1) + 1 }

// EraYear returns the year as people write it, before or after Christ.
func (c Civil) EraYear() int64 {
	if c.Year <= 0 {
		return 1 - c.Year
	}
	return c.Year
}

func within(n, low, high int64) bool { return low <= n && n <= high }

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// DaysInMonth returns the length of a month.
func DaysInMonth(year, month int64) int64 { return DateOf(year, month+1, 1) - DateOf(year, month, 1) }

// Weekday is 0 on Sunday.
func Weekday(date int64) int64 {
	_, day := FloorDiv(date+6, 7)
	return day
}

// ISOWeekday is 1 on Monday and 7 on Sunday.
func ISOWeekday(date int64) int64 { return Weekday(date-1) + 1 }

// ISOWeek returns the week of a date, and the year that the week belongs to.
func ISOWeek(date int64) (year, week int64) {
	thursday := CivilDate(date + 4 - ISOWeekday(date))
	return thursday.Year, (thursday.YearDay()-1)/7 + 1
}

// ISOWeekStart returns the Monday of a week.
func ISOWeekStart(year, week int64) int64 {
	fourth := DateOf(year, 1, 4)
	return fourth - ISOWeekday(fourth) + 1 + (week-1)*7
}

// FromTime returns the timestamp of t.
func FromTime(t time.Time) int64 { return t.UnixMicro() - UnixOffset*Day }

// ToTime returns the time of a finite timestamp, in UTC.
func ToTime(t int64) time.Time {
	return time.Unix(t/Second+UnixOffset*86400, t%Second*1000).UTC()
}

// Midnight returns the timestamp that begins a date.
func Midnight(date int64) (int64, error) {
	switch {
	case date == DatePast:
		return Past, nil
	case date == DateFuture:
		return Future, nil
	case date >= endTimestampDate:
		return 0, errDateBeyondTimestamps
	}
	return date * Day, nil
}

var errDateBeyondTimestamps = sqlerr.New(sqlerr.DatetimeFieldOverflow, "date out of range for timestamp")

// MidnightIn returns the instant that begins a date in a zone.
func MidnightIn(zone *time.Location, date int64) (int64, error) {
	t, err := Midnight(date)
	if err != nil || Infinite(t) {
		return t, err
	}
	if t, err = Instant(zone, CivilDate(date)); err != nil {
		return 0, errDateBeyondTimestamps
	}
	return t, nil
}

// Round keeps precision digits of the seconds' fraction, with halves going away from zero. Other precisions keep all.
func Round(micros int64, precision int32) int64 {
	if precision < 0 || precision >= 6 || Infinite(micros) {
		return micros
	}
	unit := int64(math.Pow10(int(6 - precision)))
	if micros < 0 {
		return (micros - unit/2) / unit * unit
	}
	return (micros + unit/2) / unit * unit
}
