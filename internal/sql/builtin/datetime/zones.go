package datetime

import (
	"fmt"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerZones(r *fn.Registry) {
	for _, by := range []struct {
		name    string
		resolve func(*fn.Call, types.Value) (calendar.Zone, error)
	}{{"text", zoneByName}, {"interval", zoneByOffset}} {
		declare := func(signature, doc string, convert func(calendar.Zone, int64) (int64, error)) {
			r.Scalar(fmt.Sprintf(signature, by.name), doc, func(c *fn.Call, args []types.Value) (types.Value, error) {
				if calendar.Infinite(args[1].Int()) {
					return args[1], nil
				}
				zone, err := by.resolve(c, args[0])
				if err != nil {
					return types.Null, err
				}
				return intResult(convert(zone, args[1].Int()))
			})
		}
		declare("timezone(%s, timestamp) timestamptz", "the instant at which a zone's clocks show a timestamp",
			func(zone calendar.Zone, t int64) (int64, error) {
				c := calendar.CivilOf(t)
				return c.Timestamp(zone.OffsetFor(c))
			})
		declare("timezone(%s, timestamptz) timestamp", "what a zone's clocks show at an instant",
			func(zone calendar.Zone, t int64) (int64, error) {
				return calendar.CivilOf(t).Timestamp(-zone.OffsetAt(t))
			})
	}
	r.Set("pg_timezone_names() (name text, abbrev text, utc_offset interval, is_dst bool)", "every time zone", listZones).Stable()
	r.Set("pg_timezone_abbrevs() (abbrev text, utc_offset interval, is_dst bool)", "every abbreviation of a time zone", listAbbreviations).Stable()
}

// A resolvedZone is a call's last zone, as a POSIX rule is slow to read.
type resolvedZone struct {
	name string
	zone calendar.Zone
}

func zoneByName(c *fn.Call, name types.Value) (calendar.Zone, error) {
	if last, ok := c.Memo.(resolvedZone); ok && last.name == name.Text() {
		return last.zone, nil
	}
	zone, err := calendar.ResolveZone(name.Text())
	if err == nil {
		c.Memo = resolvedZone{name.Text(), zone}
	}
	return zone, err
}

func zoneByOffset(c *fn.Call, offset types.Value) (calendar.Zone, error) {
	span := offset.Span()
	if span.Months != 0 || span.Days != 0 {
		return calendar.Zone{}, sqlerr.New(sqlerr.InvalidParameterValue,
			`interval time zone "%s" must not include months or days`, types.Interval.Text(c.Env.Env, offset))
	}
	seconds := span.Micros / calendar.Second
	if seconds != int64(int32(seconds)) {
		return calendar.Zone{}, calendar.ErrIntervalRange
	}
	return calendar.FixedZone(seconds), nil
}

func appendState(row []types.Value, state calendar.ZoneState) []types.Value {
	offset := types.NewSpan(types.Span{Micros: state.Offset * calendar.Second})
	return append(row, types.NewText(state.Abbreviation), offset, types.NewBool(state.DST))
}

func listZones(c *fn.Call, _ []types.Value, emit func([]types.Value) error) error {
	for _, name := range calendar.ZoneNames() {
		if zone, found := calendar.FindZone(name); found {
			state := calendar.StateAt(zone, calendar.FromTime(c.Now))
			if err := emit(appendState([]types.Value{types.NewText(name)}, state)); err != nil {
				return err
			}
		}
	}
	return nil
}

func listAbbreviations(c *fn.Call, _ []types.Value, emit func([]types.Value) error) error {
	for _, state := range calendar.Abbreviations(c.Now) {
		if err := emit(appendState(nil, state)); err != nil {
			return err
		}
	}
	return nil
}
