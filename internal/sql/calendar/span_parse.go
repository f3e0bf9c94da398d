package calendar

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// ParseInterval reads an interval and applies a type modifier, or -1. The modifier also gives a bare number its unit,
// and under the style sql_standard one leading minus covers every part.
func ParseInterval(text string, modifier int32, style string) (Span, error) {
	var sum tally
	err := sum.readWords(text, modifier, style == "sql_standard")
	if errors.Is(err, errFormat) {
		sum = tally{}
		err = sum.readISO(text)
	}
	if errors.Is(err, errField) {
		return Span{}, sqlerr.New(sqlerr.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	}
	if err != nil {
		return Span{}, explain(err, "interval", text)
	}
	span, err := MakeSpan(sum.years*12+sum.months, sum.days, sum.micros)
	if err != nil {
		return Span{}, err
	}
	return span.Constrain(modifier)
}

// ParseDuration reads an interval as a length of time. A day has 24 hours, and a month 30 days.
func ParseDuration(text string) (time.Duration, error) {
	span, err := ParseInterval(text, -1, "")
	if err != nil {
		return 0, err
	}
	return span.Duration()
}

// A tally adds up an interval's parts, and remembers whether one has overflowed.
type tally struct {
	years, months, days, micros int64
	overflowed                  bool
}

func (t *tally) err() error {
	if t.overflowed {
		return errField
	}
	return nil
}

// addSmall adds to a part of 32 bits.
func (t *tally) addSmall(part *int64, n, scale int64) {
	*part += n * scale
	t.overflowed = t.overflowed || !fitsInt32(n) || !fitsInt32(n*scale) || !fitsInt32(*part)
}

func (t *tally) addMicros(n, scale int64) {
	sum, ok := addChecked(t.micros, n*scale)
	t.micros, t.overflowed = sum, t.overflowed || !ok || n*scale/scale != n
}

func (t *tally) addMicrosFraction(fraction float64, scale int64) {
	whole, rest := math.Modf(fraction * float64(scale))
	if math.Abs(rest) > 0.5 {
		whole += math.Copysign(1, rest)
	}
	t.addMicros(int64(whole), 1)
}

func (t *tally) addDaysFraction(fraction, scale float64) {
	whole, rest := math.Modf(fraction * scale)
	t.addSmall(&t.days, int64(whole), 1)
	t.addMicrosFraction(rest, Day)
}

// add adds so many of a unit, and reports whether intervals have that unit. A fraction spills into smaller parts.
func (t *tally) add(unit Unit, n int64, fraction float64) bool {
	switch unit {
	case UnitMicrosecond, UnitMillisecond, UnitSecond, UnitMinute, UnitHour:
		t.addMicros(n, unitMicros[unit])
		t.addMicrosFraction(fraction, unitMicros[unit])
	case UnitDay:
		t.addSmall(&t.days, n, 1)
		t.addMicrosFraction(fraction, Day)
	case UnitWeek:
		t.addSmall(&t.days, n, 7)
		t.addDaysFraction(fraction, 7)
	case UnitMonth:
		t.addSmall(&t.months, n, 1)
		t.addDaysFraction(fraction, DaysPerMonth)
	case UnitYear, UnitDecade, UnitCentury, UnitMillennium:
		years := int64(unitMonths[unit] / 12)
		t.addSmall(&t.years, n, years)
		t.addSmall(&t.months, int64(math.RoundToEven(fraction*float64(years)*12)), 1)
	default:
		return false
	}
	return true
}

func (t *tally) negate() {
	was := *t
	*t = tally{overflowed: was.overflowed || was.micros == math.MinInt64, micros: -was.micros}
	t.addSmall(&t.years, was.years, -1)
	t.addSmall(&t.months, was.months, -1)
	t.addSmall(&t.days, was.days, -1)
}

// unitSet has a bit for each Unit.
type unitSet uint32

const (
	secondUnits unitSet = 1<<UnitSecond | 1<<UnitMillisecond | 1<<UnitMicrosecond
	clockUnits          = secondUnits | 1<<UnitMinute | 1<<UnitHour
)

// An intervalReading goes from right to left, so that it meets each unit before its number.
type intervalReading struct {
	*tally
	unit                           Unit
	minutesFirst, allNegative, ago bool
}

func (t *tally) readWords(text string, modifier int32, standard bool) error {
	tokens, err := tokenize(text, intervalRoom)
	if err != nil || len(tokens) == 0 {
		return errFormat
	}
	signed := func(t token) bool { return t.text[0] == '-' || t.text[0] == '+' }
	r := intervalReading{
		tally:        t,
		unit:         lastField(modifier),
		minutesFirst: modifier>>16 == fieldMinute|fieldSecond,
		allNegative:  standard && tokens[0].text[0] == '-' && !slices.ContainsFunc(tokens[1:], signed),
	}
	var seen unitSet
	for _, next := range slices.Backward(tokens) {
		given, err := r.readToken(next)
		if err != nil {
			return err
		}
		if seen&given != 0 {
			return errFormat
		}
		seen |= given
	}
	if seen == 0 {
		return errFormat
	}
	if r.ago {
		t.negate()
	}
	return t.err()
}

func (r *intervalReading) readToken(t token) (unitSet, error) {
	switch {
	case t.shape == shapeWord && t.text == "ago":
		r.unit, r.ago = NoUnit, true
		return 0, nil
	case t.shape == shapeWord:
		if r.unit = FindUnit(t.text); r.unit == NoUnit {
			return 0, errFormat
		}
		return 0, nil
	case t.shape == shapeClock:
		return clockUnits, r.readClock(t.text, r.allNegative)
	case t.shape == shapeSigned && strings.Contains(t.text, ":"):
		if r.readClock(t.text[1:], r.allNegative || t.text[0] == '-') == nil {
			return clockUnits, nil
		}
	}
	return r.readNumber(t.text)
}

func (r *intervalReading) readClock(text string, negative bool) error {
	c, err := parseClock(text, r.minutesFirst)
	if err != nil {
		return err
	}
	clock := tally{micros: c.Minute*Minute + c.Second*Second + c.Micro}
	if clock.addMicros(c.Hour, Hour); clock.overflowed {
		return errField
	}
	if r.micros, r.unit = clock.micros, UnitDay; negative {
		r.micros = -r.micros
	}
	return nil
}

func (r *intervalReading) readNumber(text string) (unitSet, error) {
	n, rest, err := cutInt(text, 64)
	if err != nil {
		return 0, err
	}
	var fraction float64
	if peek(rest, 0) == '-' {
		r.unit = UnitMonth
		n, err = yearsAndMonths(n, rest[1:], text[0] == '-')
	} else {
		fraction, err = parseFraction(rest)
	}
	if err != nil {
		return 0, err
	}
	if text[0] == '-' || r.allNegative {
		n, fraction = min(n, -n), -fraction
	}
	if !r.add(r.unit, n, fraction) {
		return 0, errFormat
	}
	given := unitSet(1) << r.unit
	if r.unit == UnitSecond && fraction != 0 {
		given = secondUnits
	}
	if r.unit == UnitHour {
		r.unit = UnitDay
	}
	return given, r.err()
}

// yearsAndMonths reads the months of the standard's form, 1-2.
func yearsAndMonths(years int64, text string, negative bool) (int64, error) {
	months, rest, err := cutInt(text, 32)
	switch {
	case err != nil || !within(months, 0, 11):
		return 0, errField
	case rest != "":
		return 0, errFormat
	case !fitsInt32(years):
		return 0, errField
	case negative:
		return years*12 - months, nil
	}
	return years*12 + months, nil
}
