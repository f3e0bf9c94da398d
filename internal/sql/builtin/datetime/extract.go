package datetime

import (
	"cmp"
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A quantity is a field's value, for extract (numeric) and for date_part (float8). They round differently, so one
// does not follow from the other. The zero quantity is NULL.
type quantity struct {
	exact  *decimal.Decimal
	approx float64
}

func whole(n int64) quantity { return quantity{decimal.FromInt(n), float64(n)} }

// An extractor returns one field of a value, or false if its type has no such field.
type extractor func(c *fn.Call, unit calendar.Unit, v types.Value) (quantity, bool)

const extractDoc = "one field, such as the year"

func registerExtract(r *fn.Registry) {
	declare := func(t *types.Type, field extractor) (exact, approx *fn.Function) {
		return r.Scalar("extract(text, "+t.Name+") numeric", extractDoc, extracting(t, field, quantity.numeric)),
			r.Scalar("date_part(text, "+t.Name+") float8", extractDoc, extracting(t, field, quantity.float))
	}
	declare(types.Time, timeField)
	declare(types.Interval, intervalField)
	for _, s := range stamps {
		exact, approx := declare(s.Type, s.field)
		s.usesZone(exact)
		s.usesZone(approx)
	}
	r.Scalar("extract(text, date) numeric", extractDoc, extracting(types.Date, dateField, quantity.numeric))
	r.Scalar("date_part(text, date) float8", extractDoc,
		swapped(fromMidnight(swapped(extracting(types.Timestamp, plain.field, quantity.float)))))
}

func (q quantity) numeric() types.Value { return types.NewNumeric(q.exact) }
func (q quantity) float() types.Value   { return types.NewFloat(q.approx) }

func extracting(t *types.Type, field extractor, result func(quantity) types.Value) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) {
		unit := calendar.FindField(unitWord(args[0]))
		if unit == calendar.UnitOther && (t == types.Time || t == types.Interval) {
			unit = calendar.NoUnit
		}
		q, found := field(c, unit, args[1])
		switch {
		case !found:
			return types.Null, badUnit(unit, args[0], t)
		case q.exact == nil:
			return types.Null, nil
		}
		return result(q), nil
	}
}

func clockField(unit calendar.Unit, c calendar.Civil) (quantity, bool) {
	micros := c.Second*calendar.Second + c.Micro
	switch unit {
	case calendar.UnitMicrosecond:
		return whole(micros), true
	case calendar.UnitMillisecond:
		return quantity{decimal.New(micros, 3), float64(c.Second*1000) + float64(c.Micro)/1000}, true
	case calendar.UnitSecond:
		return quantity{decimal.New(micros, 6), float64(c.Second) + float64(c.Micro)/1e6}, true
	case calendar.UnitMinute:
		return whole(c.Minute), true
	case calendar.UnitHour:
		return whole(c.Hour), true
	}
	return quantity{}, false
}

func dayField(unit calendar.Unit, c calendar.Civil) (n int64, found bool) {
	// There is no year, century or millennium 0.
	skipZero := func(n int64) int64 {
		if n <= 0 {
			return n - 1
		}
		return n
	}
	switch unit {
	case calendar.UnitDay:
		n = c.Day
	case calendar.UnitMonth:
		n = c.Month
	case calendar.UnitQuarter:
		n = (c.Month + 2) / 3
	case calendar.UnitYear:
		n = skipZero(c.Year)
	case calendar.UnitDecade:
		n = floor(c.Year, 10)
	case calendar.UnitCentury:
		n = skipZero(floor(c.Year+99, 100))
	case calendar.UnitMillennium:
		n = skipZero(floor(c.Year+999, 1000))
	case calendar.UnitWeek:
		_, n = calendar.ISOWeek(c.Date())
	case calendar.UnitISOYear:
		year, _ := calendar.ISOWeek(c.Date())
		n = skipZero(year)
	case calendar.UnitWeekday:
		n = calendar.Weekday(c.Date())
	case calendar.UnitISOWeekday:
		n = calendar.ISOWeekday(c.Date())
	case calendar.UnitYearDay:
		n = c.YearDay()
	case calendar.UnitJulian:
		n = c.Date() + calendar.JulianOffset
	case calendar.UnitEpoch:
		n = (c.Date() + calendar.UnixOffset) * 86400
	default:
		return 0, false
	}
	return n, true
}

// fieldOfInfinity is infinite for a field that only grows with time, and NULL for one that goes round.
func fieldOfInfinity(unit calendar.Unit, sign int64) quantity {
	switch unit {
	case calendar.UnitYear, calendar.UnitDecade, calendar.UnitCentury, calendar.UnitMillennium,
		calendar.UnitISOYear, calendar.UnitJulian, calendar.UnitEpoch:
		infinity := math.Inf(cmp.Compare(sign, 0))
		return quantity{decimal.FromFloat(infinity, 1), infinity}
	}
	return quantity{}
}

func dateField(_ *fn.Call, unit calendar.Unit, v types.Value) (quantity, bool) {
	n, found := dayField(unit, calendar.CivilDate(v.Int()))
	if calendar.InfiniteDate(v.Int()) {
		return fieldOfInfinity(unit, v.Int()), found
	}
	return whole(n), found
}

func timeField(_ *fn.Call, unit calendar.Unit, v types.Value) (quantity, bool) {
	if unit == calendar.UnitEpoch {
		return quantity{decimal.New(v.Int(), 6), float64(v.Int()) / 1e6}, true
	}
	return clockField(unit, types.Span{Micros: v.Int()}.Civil())
}

func (s stamp) field(call *fn.Call, unit calendar.Unit, v types.Value) (quantity, bool) {
	if calendar.Infinite(v.Int()) {
		return fieldOfInfinity(unit, v.Int()), unit != calendar.NoUnit && unit != calendar.UnitOther
	}
	c, state := calendar.Local(s.zone(call), v.Int())
	switch unit {
	case calendar.UnitZone:
		return whole(state.Offset), s == zoned
	case calendar.UnitZoneHour:
		return whole(state.Offset / 3600), s == zoned
	case calendar.UnitZoneMinute:
		return whole(state.Offset / 60 % 60), s == zoned
	case calendar.UnitEpoch:
		return unixSeconds(v.Int()), true
	case calendar.UnitJulian:
		day := c.Date() + calendar.JulianOffset
		seconds := float64(c.Clock()/calendar.Second) + float64(c.Micro)/1e6
		return quantity{decimal.FromInt(day).Add(ratio(decimal.FromInt(c.Clock()), calendar.Day)), float64(day) + seconds/86400}, true
	}
	if n, found := dayField(unit, c); found {
		return whole(n), true
	}
	return clockField(unit, c)
}

func ratio(n *decimal.Decimal, divisor int64) *decimal.Decimal {
	quotient, _ := n.Div(decimal.FromInt(divisor)) // divisors are constants, and not zero
	return quotient
}

func unixSeconds(t int64) quantity {
	const shift = calendar.UnixOffset * calendar.Day
	if t < math.MaxInt64-shift {
		return quantity{decimal.New(t+shift, 6), float64(t+shift) / 1e6}
	}
	micros := decimal.FromInt(t).Add(decimal.FromInt(shift))
	return quantity{ratio(micros, calendar.Second).Round(6), (float64(t) + float64(shift)) / 1e6}
}

func intervalField(_ *fn.Call, unit calendar.Unit, v types.Value) (quantity, bool) {
	c := v.Span().Civil()
	switch unit {
	case calendar.UnitDay:
		return whole(c.Day), true
	case calendar.UnitMonth:
		return whole(c.Month), true
	case calendar.UnitQuarter:
		return whole(c.Month/3 + 1), true
	case calendar.UnitYear:
		return whole(c.Year), true
	case calendar.UnitDecade:
		return whole(c.Year / 10), true
	case calendar.UnitCentury:
		return whole(c.Year / 100), true
	case calendar.UnitMillennium:
		return whole(c.Year / 1000), true
	case calendar.UnitEpoch:
		years, months, days := c.Year*(365.25*86400), c.Month*calendar.DaysPerMonth*86400, c.Day*86400
		return quantity{
			decimal.New(c.Clock(), 6).Add(decimal.FromInt(years + months + days)),
			float64(c.Clock())/1e6 + float64(years) + float64(months) + float64(days),
		}, true
	}
	return clockField(unit, c)
}
