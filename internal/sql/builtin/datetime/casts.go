package datetime

import (
	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerCasts(r *fn.Registry) {
	for _, s := range stamps {
		r.Cast(fn.Implicit, s.usesZone(r.Scalar(s.spell("$(date) $"), "midnight at the start of a date", s.fromDate)))
		r.Cast(fn.Assignment, s.usesZone(r.Scalar(s.spell("date($) date"), "the date of a timestamp", s.toDate)))
		r.Cast(fn.Assignment, s.usesZone(r.Scalar(s.spell("time($) time"), "the time of day of a timestamp", s.toTime)))
		r.Cast(fn.Implicit, r.Scalar(s.spell("$($, int4) $"), "round to a precision", roundTimestamp))
		s.usesZone(r.Scalar(s.spell("$(date, time) $"), "a date at a time of day", s.fromDateAndTime))
	}
	r.Cast(fn.Implicit, r.Scalar("timestamptz(timestamp) timestamptz", "read a timestamp in the session's zone", withSessionZone).Stable())
	r.Cast(fn.Assignment, r.Scalar("timestamp(timestamptz) timestamp", "show an instant in the session's zone", inSessionZone).Stable())
	r.Cast(fn.Implicit, r.Scalar("time(time, int4) time", "round to a precision", roundSeconds))
	r.Cast(fn.Implicit, r.Scalar("interval(interval, int4) interval", "keep some fields and round to a precision",
		func(_ *fn.Call, args []types.Value) (types.Value, error) {
			return spanResult(args[0].Span().Constrain(int32(args[1].Int())))
		}))
	r.Cast(fn.Implicit, r.Scalar("interval(time) interval", "the time since midnight",
		func(_ *fn.Call, args []types.Value) (types.Value, error) {
			return types.NewSpan(types.Span{Micros: args[0].Int()}), nil
		}))
	r.Cast(fn.Assignment, r.Scalar("time(interval) time", "the time of day that long after midnight",
		func(_ *fn.Call, args []types.Value) (types.Value, error) {
			return timeOfDay(args[0].Span().Micros), nil
		}))
}

func timeOfDay(micros int64) types.Value {
	_, clock := calendar.FloorDiv(micros, calendar.Day)
	return types.NewInt(clock)
}

func roundSeconds(_ *fn.Call, args []types.Value) (types.Value, error) {
	return types.NewInt(calendar.Round(args[0].Int(), int32(args[1].Int()))), nil
}

func roundTimestamp(c *fn.Call, args []types.Value) (types.Value, error) {
	if precision := args[1].Int(); (precision < -1 || precision > 6) && !calendar.Infinite(args[0].Int()) {
		return types.Null, sqlerr.New(sqlerr.InvalidParameterValue, "timestamp(%d) precision must be between 0 and 6", precision)
	}
	return roundSeconds(c, args)
}

func (s stamp) fromDate(c *fn.Call, args []types.Value) (types.Value, error) {
	return intResult(calendar.MidnightIn(s.zone(c), args[0].Int()))
}

// wallClock returns what the zone's clocks show at t, as a timestamp that may be just out of range.
func (s stamp) wallClock(c *fn.Call, t int64) int64 {
	if calendar.Infinite(t) {
		return t
	}
	return t + calendar.StateAt(s.zone(c), t).Offset*calendar.Second
}

func (s stamp) toDate(c *fn.Call, args []types.Value) (types.Value, error) {
	return types.NewInt(calendar.DateOfTimestamp(s.wallClock(c, args[0].Int()))), nil
}

func (s stamp) toTime(c *fn.Call, args []types.Value) (types.Value, error) {
	if calendar.Infinite(args[0].Int()) {
		return types.Null, nil
	}
	return timeOfDay(s.wallClock(c, args[0].Int())), nil
}

func (s stamp) fromDateAndTime(c *fn.Call, args []types.Value) (types.Value, error) {
	t, err := calendar.Midnight(args[0].Int())
	if err != nil || calendar.Infinite(t) {
		return intResult(t, err)
	}
	if t += args[1].Int(); !calendar.ValidTimestamp(t) {
		return types.Null, calendar.ErrTimestampRange
	}
	return intResult(calendar.Instant(s.zone(c), calendar.CivilOf(t)))
}

func withSessionZone(c *fn.Call, args []types.Value) (types.Value, error) {
	if calendar.Infinite(args[0].Int()) {
		return args[0], nil
	}
	return intResult(calendar.Instant(c.TimeZone, calendar.CivilOf(args[0].Int())))
}

func inSessionZone(c *fn.Call, args []types.Value) (types.Value, error) {
	t := zoned.wallClock(c, args[0].Int())
	if !calendar.Infinite(t) && !calendar.ValidTimestamp(t) {
		return types.Null, calendar.ErrTimestampRange
	}
	return types.NewInt(t), nil
}
