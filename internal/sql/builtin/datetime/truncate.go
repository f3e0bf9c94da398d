package datetime

import (
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const truncateDoc = "drop what is smaller than a unit"

func registerTruncation(r *fn.Registry) {
	r.Scalar("date_trunc(text, timestamptz, text) timestamptz", truncateDoc+", on a zone's calendar",
		func(c *fn.Call, args []types.Value) (types.Value, error) {
			if calendar.Infinite(args[1].Int()) {
				return args[1], nil
			}
			zone, err := zoneByName(c, args[2])
			if err != nil {
				return types.Null, err
			}
			return zoned.truncate(zone.Location(), args)
		}).Stable()
	r.Scalar("date_trunc(text, interval) interval", truncateDoc, func(_ *fn.Call, args []types.Value) (types.Value, error) {
		unit := calendar.FindUnit(unitWord(args[0]))
		if unit == calendar.NoUnit || unit == calendar.UnitWeek || unit > calendar.UnitMillennium {
			return types.Null, badUnit(unit, args[0], types.Interval)
		}
		return types.NewSpan(args[1].Span().Truncate(unit)), nil
	})
}

func (s stamp) registerTruncation(r *fn.Registry) {
	s.usesZone(r.Scalar(s.spell("date_trunc(text, $) $"), truncateDoc, func(c *fn.Call, args []types.Value) (types.Value, error) {
		if calendar.Infinite(args[1].Int()) {
			return args[1], nil
		}
		return s.truncate(s.zone(c), args)
	}))
	r.Scalar(s.spell("date_bin(interval, $, $) $"), "the start of a timestamp's bin, given the bins' width and origin", bin)
}

func unitWord(name types.Value) string { return strings.ToLower(name.Text()) }

func badUnit(unit calendar.Unit, name types.Value, t *types.Type) error {
	if unit == calendar.NoUnit {
		return sqlerr.New(sqlerr.InvalidParameterValue, `unit "%s" not recognized for type %s`, unitWord(name), t.SQLName)
	}
	return sqlerr.New(sqlerr.FeatureNotSupported, `unit "%s" not supported for type %s`, unitWord(name), t.SQLName)
}

// truncate keeps the offset for units below a day, so that the two runs of a repeated hour stay apart.
func (s stamp) truncate(zone *time.Location, args []types.Value) (types.Value, error) {
	unit := calendar.FindUnit(unitWord(args[0]))
	if unit == calendar.NoUnit || unit > calendar.UnitMillennium {
		return types.Null, badUnit(unit, args[0], s.Type)
	}
	c, state := calendar.Local(zone, args[1].Int())
	if unit < calendar.UnitDay {
		c.SetClock(types.Span{Micros: c.Clock()}.Truncate(unit).Micros)
		return intResult(c.Timestamp(state.Offset))
	}
	return intResult(calendar.Instant(zone, calendar.CivilDate(firstDay(unit, c))))
}

func firstDay(unit calendar.Unit, c calendar.Civil) int64 {
	year := c.Year
	switch unit {
	case calendar.UnitDay:
		return c.Date()
	case calendar.UnitWeek:
		return c.Date() - calendar.ISOWeekday(c.Date()) + 1
	case calendar.UnitMonth:
		return calendar.DateOf(year, c.Month, 1)
	case calendar.UnitQuarter:
		return calendar.DateOf(year, c.Month-(c.Month-1)%3, 1)
	case calendar.UnitDecade:
		year = floor(year, 10) * 10
	case calendar.UnitCentury:
		year = floor(year-1, 100)*100 + 1
	case calendar.UnitMillennium:
		year = floor(year-1, 1000)*1000 + 1
	}
	return calendar.DateOf(year, 1, 1)
}

func floor(n, divisor int64) int64 {
	quotient, _ := calendar.FloorDiv(n, divisor)
	return quotient
}

func bin(_ *fn.Call, args []types.Value) (types.Value, error) {
	stride, t, origin := args[0].Span(), args[1].Int(), args[2].Int()
	days, micros := stride.Length()
	width := days*calendar.Day + micros
	switch {
	case calendar.Infinite(t):
		return args[1], nil
	case calendar.Infinite(origin):
		return types.Null, outOfRange("origin out of range")
	case stride.Months != 0:
		return types.Null, sqlerr.New(sqlerr.FeatureNotSupported, "timestamps cannot be binned into intervals containing months or years")
	case floor(width, calendar.Day) != days:
		return types.Null, calendar.ErrIntervalRange
	case width <= 0:
		return types.Null, outOfRange("stride must be greater than zero")
	}
	distance, err := types.Span{Micros: t}.Sub(types.Span{Micros: origin})
	if err != nil {
		return types.Null, err
	}
	_, intoBin := calendar.FloorDiv(distance.Micros, width)
	return intResult(calendar.AddSpan(time.UTC, t, types.Span{Micros: -intoBin}))
}
