package datetime

import (
	"cmp"
	"math"
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerConstructors(r *fn.Registry) {
	const fields = "year int4, month int4, mday int4, hour int4, min int4, sec float8"
	r.Scalar("make_date(year int4, month int4, day int4) date", "a date from its fields; a negative year is BC",
		func(_ *fn.Call, args []types.Value) (types.Value, error) { return intResult(makeDate(args)) })
	r.Scalar("make_time(hour int4, min int4, sec float8) time", "a time of day from its fields",
		func(_ *fn.Call, args []types.Value) (types.Value, error) { return intResult(makeTime(args)) })
	for _, s := range stamps {
		s.usesZone(r.Scalar(s.spell("make_$("+fields+") $"), "a timestamp from its fields",
			func(c *fn.Call, args []types.Value) (types.Value, error) {
				civil, err := makeCivil(args)
				if err != nil {
					return types.Null, err
				}
				return intResult(calendar.Instant(s.zone(c), civil))
			}))
	}
	r.Scalar("make_timestamptz("+fields+", timezone text) timestamptz", "a timestamp from its fields in a zone", makeInZone).Stable()
	r.Scalar("make_interval(years int4 = 0, months int4 = 0, weeks int4 = 0, days int4 = 0, hours int4 = 0, mins int4 = 0, secs float8 = 0) interval",
		"an interval from its fields", makeInterval)
	r.Scalar("to_timestamp(float8) timestamptz", "the instant so many seconds after 1970 began", fromUnix)
}

func makeDate(args []types.Value) (int64, error) {
	c := calendar.Civil{Year: args[0].Int(), Month: args[1].Int(), Day: args[2].Int()}
	if c.Year < 0 {
		c.Year++
	}
	if args[0].Int() == 0 || !c.ValidDay() {
		return 0, outOfRange("date field value out of range: %d-%02d-%02d", c.Year, c.Month, c.Day)
	}
	if !calendar.ValidDate(c.Date()) {
		return 0, outOfRange("date out of range: %d-%02d-%02d", c.Year, c.Month, c.Day)
	}
	return c.Date(), nil
}

func makeTime(args []types.Value) (int64, error) {
	c := calendar.Civil{Hour: args[0].Int(), Minute: args[1].Int(), Second: -1}
	if micros := math.RoundToEven(args[2].Float() * 1e6); 0 <= micros && micros <= float64(calendar.Minute) {
		c.Second, c.Micro = calendar.FloorDiv(int64(micros), calendar.Second)
	}
	if !c.ValidClock() {
		return 0, outOfRange("time field value out of range: %d:%02d:%02g", c.Hour, c.Minute, args[2].Float())
	}
	return c.Clock(), nil
}

func makeCivil(args []types.Value) (calendar.Civil, error) {
	date, dateErr := makeDate(args)
	clock, timeErr := makeTime(args[3:])
	c := calendar.CivilDate(date)
	c.SetClock(clock)
	return c, cmp.Or(dateErr, timeErr)
}

func makeInZone(_ *fn.Call, args []types.Value) (types.Value, error) {
	c, civilErr := makeCivil(args)
	zone, zoneErr := calendar.ResolveOffsetOrZone(args[6].Text())
	if err := cmp.Or(civilErr, zoneErr); err != nil {
		return types.Null, err
	}
	return intResult(c.Timestamp(zone.OffsetFor(c)))
}

func makeInterval(_ *fn.Call, args []types.Value) (types.Value, error) {
	span, err := calendar.MakeSpan(args[0].Int()*12+args[1].Int(), args[2].Int()*7+args[3].Int(),
		args[4].Int()*calendar.Hour+args[5].Int()*calendar.Minute)
	micros := math.RoundToEven(args[6].Float() * 1e6)
	if err != nil || math.IsNaN(micros) || math.Abs(micros) >= 1<<63 {
		return types.Null, calendar.ErrIntervalRange
	}
	return spanResult(span.Add(types.Span{Micros: int64(micros)}))
}

func fromUnix(_ *fn.Call, args []types.Value) (types.Value, error) {
	seconds := args[0].Float()
	switch {
	case math.IsNaN(seconds):
		return types.Null, outOfRange("timestamp cannot be NaN")
	case math.IsInf(seconds, 1):
		return types.NewInt(calendar.Future), nil
	case math.IsInf(seconds, -1):
		return types.NewInt(calendar.Past), nil
	}
	micros := math.RoundToEven((seconds - float64(calendar.UnixOffset*86400)) * 1e6)
	if math.Abs(micros) >= 1<<63 || !calendar.ValidTimestamp(int64(micros)) {
		return types.Null, outOfRange(`timestamp out of range: "%.6g"`, seconds)
	}
	return types.NewInt(int64(micros)), nil
}

func registerClocks(r *fn.Registry) {
	clock := func(name, doc string, read func(*fn.Call) time.Time) *fn.Function {
		return r.Scalar(name+"() timestamptz", doc, func(c *fn.Call, _ []types.Value) (types.Value, error) {
			return types.NewTimestamp(read(c)), nil
		})
	}
	for _, name := range []string{"now", "transaction_timestamp"} {
		clock(name, "when the transaction began", func(c *fn.Call) time.Time { return c.Now }).Stable()
	}
	clock("statement_timestamp", "when the statement began", func(c *fn.Call) time.Time { return c.Started }).Stable()
	clock("clock_timestamp", "the time at this moment", func(*fn.Call) time.Time { return time.Now() }).Volatile()
	r.Scalar("timeofday() text", "the time at this moment, as text", func(c *fn.Call, _ []types.Value) (types.Value, error) {
		return types.NewText(time.Now().In(c.TimeZone).Format("Mon Jan 02 15:04:05.000000 2006 MST")), nil
	}).Volatile()
}
