package datetime

import (
	"cmp"
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerArithmetic(r *fn.Registry) {
	sum := func(signature, reversed, doc string, impl fn.Scalar) {
		r.Operator("+", r.Scalar(signature, doc, impl))
		r.Operator("+", r.Scalar(reversed, doc, swapped(impl)))
	}
	sum("date_pli(date, int4) date", "integer_pl_date(int4, date) date", "add days", addDays(1))
	sum("date_pl_interval(date, interval) timestamp", "interval_pl_date(interval, date) timestamp", "add an interval", fromMidnight(plain.add))
	sum("datetime_pl(date, time) timestamp", "timedate_pl(time, date) timestamp", "a date at a time of day", plain.fromDateAndTime)
	sum("time_pl_interval(time, interval) time", "interval_pl_time(interval, time) time", "add an interval, round the clock", turnClock(1))
	r.Operator("-", r.Scalar("date_mii(date, int4) date", "subtract days", addDays(-1)))
	r.Operator("-", r.Scalar("date_mi(date, date) int4", "the days between", daysBetween))
	r.Operator("-", r.Scalar("date_mi_interval(date, interval) timestamp", "subtract an interval", fromMidnight(plain.subtract)))
	r.Operator("-", r.Scalar("time_mi_interval(time, interval) time", "subtract an interval, round the clock", turnClock(-1)))
	r.Operator("-", r.Scalar("time_mi_time(time, time) interval", "the time between",
		func(_ *fn.Call, args []types.Value) (types.Value, error) {
			return types.NewSpan(types.Span{Micros: args[0].Int() - args[1].Int()}), nil
		}))

	r.Operator("+", r.Scalar("interval_pl(interval, interval) interval", "add", onSpan2(types.Span.Add, types.Value.Span)))
	r.Operator("-", r.Scalar("interval_mi(interval, interval) interval", "subtract", onSpan2(types.Span.Sub, types.Value.Span)))
	r.Operator("-", r.Scalar("interval_um(interval) interval", "negate", onSpan(types.Span.Neg)))
	multiply := onSpan2(types.Span.Mul, types.Value.Float)
	r.Operator("*", r.Scalar("interval_mul(interval, float8) interval", "multiply", multiply))
	r.Operator("*", r.Scalar("mul_d_interval(float8, interval) interval", "multiply", swapped(multiply)))
	r.Operator("/", r.Scalar("interval_div(interval, float8) interval", "divide", onSpan2(types.Span.Div, types.Value.Float)))
	r.Scalar("justify_hours(interval) interval", "turn each 24 hours into a day", onSpan(types.Span.JustifyHours))
	r.Scalar("justify_days(interval) interval", "turn each 30 days into a month", onSpan(types.Span.JustifyDays))
	r.Scalar("justify_interval(interval) interval", "turn hours into days and days into months, with one sign", onSpan(types.Span.Justify))

	finite := func(name string, infinite func(int64) bool) {
		r.Scalar("isfinite("+name+") bool", "whether the value is neither infinity",
			func(_ *fn.Call, args []types.Value) (types.Value, error) {
				return types.NewBool(!infinite(args[0].Int())), nil
			})
	}
	finite("date", calendar.InfiniteDate)
	finite("timestamp", calendar.Infinite)
	finite("timestamptz", calendar.Infinite)
	finite("interval", func(int64) bool { return false })
}

func (s stamp) registerArithmetic(r *fn.Registry) {
	r.Operator("+", s.usesZone(r.Scalar(s.spell("$_pl_interval($, interval) $"), "add an interval", s.add)))
	r.Operator("+", s.usesZone(r.Scalar(s.spell("interval_pl_$(interval, $) $"), "add an interval", swapped(s.add))))
	r.Operator("-", s.usesZone(r.Scalar(s.spell("$_mi_interval($, interval) $"), "subtract an interval", s.subtract)))
	r.Operator("-", r.Scalar(s.spell("$_mi($, $) interval"), "the days and time between", timeBetween))
	r.Scalar(s.spell("age($, $) interval"), "the years, months, days and time between",
		func(c *fn.Call, args []types.Value) (types.Value, error) {
			return spanResult(age(s.zone(c), args[0].Int(), args[1].Int()))
		})
	r.Scalar(s.spell("age($) interval"), "the years, months, days and time until today began",
		func(c *fn.Call, args []types.Value) (types.Value, error) {
			now, _ := calendar.Local(c.TimeZone, calendar.FromTime(c.Now))
			today, err := calendar.MidnightIn(s.zone(c), now.Date())
			if err != nil {
				return types.Null, err
			}
			return spanResult(age(s.zone(c), today, args[0].Int()))
		}).Stable()
	s.usesZone(r.Set(s.spell("generate_series($, $, interval) $"), "timestamps from a start to a stop, by a step", s.series))
}

func onSpan(f func(types.Span) (types.Span, error)) fn.Scalar {
	return func(_ *fn.Call, args []types.Value) (types.Value, error) { return spanResult(f(args[0].Span())) }
}

func onSpan2[T any](f func(types.Span, T) (types.Span, error), second func(types.Value) T) fn.Scalar {
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		return spanResult(f(args[0].Span(), second(args[1])))
	}
}

func addDays(sign int64) fn.Scalar {
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		if calendar.InfiniteDate(args[0].Int()) {
			return args[0], nil
		}
		date := args[0].Int() + sign*args[1].Int()
		if !calendar.ValidDate(date) {
			return types.Null, calendar.ErrDateRange
		}
		return types.NewInt(date), nil
	}
}

func daysBetween(_ *fn.Call, args []types.Value) (types.Value, error) {
	if calendar.InfiniteDate(args[0].Int()) || calendar.InfiniteDate(args[1].Int()) {
		return types.Null, outOfRange("cannot subtract infinite dates")
	}
	return types.NewInt(args[0].Int() - args[1].Int()), nil
}

// fromMidnight lets a function of a timestamp and an interval take a date.
func fromMidnight(f fn.Scalar) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) {
		t, err := calendar.Midnight(args[0].Int())
		if err != nil {
			return types.Null, err
		}
		return f(c, []types.Value{types.NewInt(t), args[1]})
	}
}

func turnClock(sign int64) fn.Scalar {
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		return timeOfDay(args[0].Int() + sign*(args[1].Span().Micros%calendar.Day)), nil
	}
}

func (s stamp) add(c *fn.Call, args []types.Value) (types.Value, error) {
	return intResult(calendar.AddSpan(s.zone(c), args[0].Int(), args[1].Span()))
}

func (s stamp) subtract(c *fn.Call, args []types.Value) (types.Value, error) {
	back, err := args[1].Span().Neg()
	if err != nil && !calendar.Infinite(args[0].Int()) {
		return types.Null, calendar.ErrTimestampRange
	}
	return intResult(calendar.AddSpan(s.zone(c), args[0].Int(), back))
}

func timeBetween(_ *fn.Call, args []types.Value) (types.Value, error) {
	if calendar.Infinite(args[0].Int()) || calendar.Infinite(args[1].Int()) {
		return types.Null, outOfRange("cannot subtract infinite timestamps")
	}
	difference, err := types.Span{Micros: args[0].Int()}.Sub(types.Span{Micros: args[1].Int()})
	if err != nil {
		return types.Null, err
	}
	return spanResult(difference.JustifyHours())
}

// age subtracts field by field. A borrowed month has the length of the earlier timestamp's.
func age(zone *time.Location, to, from int64) (types.Span, error) {
	if calendar.Infinite(to) || calendar.Infinite(from) {
		return types.Span{}, calendar.ErrTimestampRange
	}
	later, _ := calendar.Local(zone, max(to, from))
	earlier, _ := calendar.Local(zone, min(to, from))
	borrowed, micros := calendar.FloorDiv(later.Clock()-earlier.Clock(), calendar.Day)
	months, days := (later.Year-earlier.Year)*12+later.Month-earlier.Month, later.Day-earlier.Day+borrowed
	for ; days < 0; months-- {
		days += calendar.DaysInMonth(earlier.Year, earlier.Month)
	}
	if to < from {
		months, days, micros = -months, -days, -micros
	}
	return calendar.MakeSpan(months, days, micros)
}

func (s stamp) series(c *fn.Call, args []types.Value, emit func([]types.Value) error) (err error) {
	t, stop, step := args[0].Int(), args[1].Int(), args[2].Span()
	direction := step.Compare(types.Span{})
	if direction == 0 {
		return sqlerr.New(sqlerr.InvalidParameterValue, "step size cannot equal zero")
	}
	for row := make([]types.Value, 1); cmp.Compare(t, stop) != direction; {
		row[0] = types.NewInt(t)
		if t, err = calendar.AddSpan(s.zone(c), t, step); err != nil {
			return err
		}
		if err := cmp.Or(c.Step(), emit(row)); err != nil {
			return err
		}
	}
	return nil
}
