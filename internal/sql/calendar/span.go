package calendar

import (
	"cmp"
	"math"
	"time"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Span is the value of an interval. Its parts do not convert into each other exactly, so they are kept apart.
type Span struct {
	Months, Days int32
	Micros       int64
}

// DaysPerMonth is the length of a month wherever an interval needs one.
const DaysPerMonth = 30

// MakeSpan fails when a part does not fit.
func MakeSpan(months, days, micros int64) (Span, error) {
	if !fitsInt32(months) || !fitsInt32(days) {
		return Span{}, ErrIntervalRange
	}
	return Span{int32(months), int32(days), micros}, nil
}

// Civil takes s apart. Each field has the sign of the part that it comes from.
func (s Span) Civil() Civil {
	c := Civil{Year: int64(s.Months / 12), Month: int64(s.Months % 12), Day: int64(s.Days)}
	c.SetClock(s.Micros)
	return c
}

// Length returns whole days and the microseconds left, which are never negative. Spans compare by it.
func (s Span) Length() (days, micros int64) {
	days, micros = FloorDiv(s.Micros, Day)
	return days + int64(s.Months)*DaysPerMonth + int64(s.Days), micros
}

// Compare orders spans by length.
func (s Span) Compare(other Span) int {
	days, micros := s.Length()
	otherDays, otherMicros := other.Length()
	return cmp.Or(cmp.Compare(days, otherDays), cmp.Compare(micros, otherMicros))
}

// Duration returns the length of s, and fails beyond some 292 years.
func (s Span) Duration() (time.Duration, error) {
	days, micros := s.Length()
	if abs(days) >= math.MaxInt64/1000/Day {
		return 0, ErrIntervalRange
	}
	return time.Duration(days*Day+micros) * time.Microsecond, nil
}

func addChecked(a, b int64) (sum int64, ok bool) {
	sum = a + b
	return sum, (sum > a) == (b > 0)
}

// Add adds part by part.
func (s Span) Add(other Span) (Span, error) {
	micros, ok := addChecked(s.Micros, other.Micros)
	if !ok {
		return Span{}, ErrIntervalRange
	}
	return MakeSpan(int64(s.Months)+int64(other.Months), int64(s.Days)+int64(other.Days), micros)
}

// Sub subtracts part by part.
func (s Span) Sub(other Span) (Span, error) {
	micros := s.Micros - other.Micros
	if (micros < s.Micros) != (other.Micros > 0) {
		return Span{}, ErrIntervalRange
	}
	return MakeSpan(int64(s.Months)-int64(other.Months), int64(s.Days)-int64(other.Days), micros)
}

// Neg turns every part's sign.
func (s Span) Neg() (Span, error) { return Span{}.Sub(s) }

// Mul multiplies. Fractions of months spill into days, and fractions of days into the time.
func (s Span) Mul(factor float64) (Span, error) {
	return s.scale(func(n float64) float64 { return n * factor })
}

// Div divides as Mul multiplies.
func (s Span) Div(divisor float64) (Span, error) {
	if divisor == 0 {
		return Span{}, sqlerr.New(sqlerr.DivisionByZero, "division by zero")
	}
	return s.scale(func(n float64) float64 { return n / divisor })
}

func (s Span) scale(by func(float64) float64) (Span, error) {
	const secondsPerDay = 86400
	sixPlaces := func(f float64) float64 { return math.RoundToEven(f*1e6) / 1e6 }
	fits := func(f, limit float64) bool { return -limit <= f && f < limit }
	months, days := by(float64(s.Months)), by(float64(s.Days))
	if !fits(months, 1<<31) || !fits(days, 1<<31) {
		return Span{}, ErrIntervalRange
	}
	spiltDays := sixPlaces((months - math.Trunc(months)) * DaysPerMonth)
	spiltSeconds := sixPlaces((days - math.Trunc(days) + spiltDays - math.Trunc(spiltDays)) * secondsPerDay)
	carry := math.Trunc(spiltSeconds / secondsPerDay)
	spiltSeconds -= carry * secondsPerDay
	micros := math.RoundToEven(by(float64(s.Micros)) + float64(spiltSeconds*1e6))
	if !fits(micros, 1<<63) {
		return Span{}, ErrIntervalRange
	}
	return MakeSpan(int64(months), int64(days)+int64(carry)+int64(spiltDays), int64(micros))
}

// carry moves whole units from a lower part into a higher one, and leaves the two with one sign.
func carry(high, low, unit int64) (newHigh, newLow int64) {
	high, low = high+low/unit, low%unit
	switch {
	case high > 0 && low < 0:
		return high - 1, low + unit
	case high < 0 && low > 0:
		return high + 1, low - unit
	}
	return high, low
}

// JustifyHours turns each 24 hours into a day.
func (s Span) JustifyHours() (Span, error) {
	days, micros := carry(int64(s.Days), s.Micros, Day)
	return MakeSpan(int64(s.Months), days, micros)
}

// JustifyDays turns each 30 days into a month.
func (s Span) JustifyDays() (Span, error) {
	months, days := carry(int64(s.Months), int64(s.Days), DaysPerMonth)
	return MakeSpan(months, days, s.Micros)
}

// Justify does both, and leaves all parts with one sign.
func (s Span) Justify() (Span, error) {
	days, micros := s.Length()
	days, micros = carry(days, micros, Day)
	return MakeSpan(days/DaysPerMonth, days%DaysPerMonth, micros)
}

// The bits of the fields in the upper half of an interval's type modifier. The lower half is the precision.
const (
	fieldMonth  = 1 << 1
	fieldYear   = 1 << 2
	fieldDay    = 1 << 3
	fieldHour   = 1 << 10
	fieldMinute = 1 << 11
	fieldSecond = 1 << 12
)

// lastField returns the smallest unit that an interval's type modifier keeps.
func lastField(modifier int32) Unit {
	switch fields := modifier >> 16; {
	case fields&fieldSecond != 0:
		return UnitSecond
	case fields&fieldMinute != 0:
		return UnitMinute
	case fields&fieldHour != 0:
		return UnitHour
	case fields&fieldDay != 0:
		return UnitDay
	case fields&fieldMonth != 0:
		return UnitMonth
	case fields&fieldYear != 0:
		return UnitYear
	}
	return UnitSecond
}

// Constrain applies a type modifier: it drops what is below the last field, and rounds the seconds.
func (s Span) Constrain(modifier int32) (Span, error) {
	if modifier >= 0 && modifier>>16 == 0 {
		return Span{}, sqlerr.New(sqlerr.InternalError, "unrecognized interval typmod: %d", modifier)
	}
	if unit := lastField(modifier); unit != UnitSecond {
		return s.Truncate(unit), nil
	}
	rounded := Round(s.Micros, modifier&0xFFFF)
	if rounded != 0 && (rounded < 0) != (s.Micros < 0) {
		return Span{}, ErrIntervalRange
	}
	s.Micros = rounded
	return s, nil
}

var (
	unitMicros = [...]int64{UnitMicrosecond: 1, UnitMillisecond: 1000, UnitSecond: Second, UnitMinute: Minute, UnitHour: Hour}
	unitMonths = [...]int32{UnitMonth: 1, UnitQuarter: 3, UnitYear: 12, UnitDecade: 120, UnitCentury: 1200, UnitMillennium: 12000}
)

// Truncate drops what is smaller than a unit, which is a length of time other than a week.
func (s Span) Truncate(unit Unit) Span {
	switch {
	case unit < UnitDay:
		return Span{s.Months, s.Days, s.Micros - s.Micros%unitMicros[unit]}
	case unit == UnitDay:
		return Span{Months: s.Months, Days: s.Days}
	}
	return Span{Months: s.Months - s.Months%unitMonths[unit]}
}

// AddSpan moves a timestamp by months, then by days, both on the zone's calendar, and then by the time.
func AddSpan(zone *time.Location, t int64, s Span) (_ int64, err error) {
	if Infinite(t) {
		return t, nil
	}
	if s.Months != 0 {
		c, _ := Local(zone, t)
		years, month := FloorDiv(c.Month-1+int64(s.Months), 12)
		c.Year, c.Month = c.Year+years, month+1
		c.Day = min(c.Day, DaysInMonth(c.Year, c.Month))
		if t, err = Instant(zone, c); err != nil {
			return 0, err
		}
	}
	if s.Days != 0 {
		c, _ := Local(zone, t)
		c.Day += int64(s.Days)
		if t, err = Instant(zone, c); err != nil {
			return 0, err
		}
	}
	if t, ok := addChecked(t, s.Micros); ok && ValidTimestamp(t) {
		return t, nil
	}
	return 0, ErrTimestampRange
}
