package types

import (
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func init() {
	Date.Codec, Date.Order = dateCodec{}, IntOrder
	Time.Codec, Time.Order = timeCodec{}, IntOrder
	Timestamp.Codec, Timestamp.Order = timestampCodec{}, IntOrder
	TimestampTZ.Codec, TimestampTZ.Order = timestampCodec{withZone: true}, IntOrder
	Interval.Codec, Interval.Order = intervalCodec{}, intervalCodec{}
}

// NewTimestamp makes a timestamptz, cut to the microsecond.
func NewTimestamp(t time.Time) Value { return NewInt(calendar.FromTime(t)) }

// A Span is the value of an interval.
type Span = calendar.Span

// NewSpan makes an interval.
func NewSpan(s Span) Value { return NewRef(&s) }

// NewDuration makes an interval that has a time part alone.
func NewDuration(d time.Duration) Value { return NewSpan(Span{Micros: d.Microseconds()}) }

// Span returns the interval that v holds.
func (v Value) Span() Span { return *Ref[Span](v) }

// LoadTimeZone returns the zone for a value of the setting TimeZone. Its String is what SHOW prints.
func LoadTimeZone(setting string) (*time.Location, error) { return calendar.SessionZone(setting) }

// ParseInterval reads a literal whose type has a modifier. Unlike other types' modifiers, an interval's changes what
// the text means: INTERVAL '1' YEAR is a year, and '1' alone a second.
func ParseInterval(env *Env, text string, modifier int32) (Value, error) {
	span, err := calendar.ParseInterval(text, modifier, env.IntervalStyle)
	return NewSpan(span), err
}

// Calendar returns the settings that dates and times depend on.
func (e *Env) Calendar() calendar.Settings {
	return calendar.Settings{Zone: e.TimeZone, Style: e.DateStyle, Order: e.DateOrder, Now: e.Now}
}

// decodeClock reads an integer of size bytes that must be valid.
func decodeClock(data []byte, size int, valid func(int64) bool, outOfRange error) (Value, error) {
	if err := checkLength(data, size); err != nil {
		return Null, err
	}
	n := readInt(data)
	if !valid(n) {
		return Null, outOfRange
	}
	return NewInt(n), nil
}

type dateCodec struct{}

func (dateCodec) Parse(env *Env, text string) (Value, error) {
	date, err := calendar.ParseDate(env.Calendar(), text)
	return NewInt(date), err
}

func (dateCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	return calendar.AppendDate(dst, env.Calendar(), v.Int())
}

func (dateCodec) Decode(_ *Env, data []byte) (Value, error) {
	valid := func(date int64) bool { return calendar.ValidDate(date) || calendar.InfiniteDate(date) }
	return decodeClock(data, 4, valid, calendar.ErrDateRange)
}

func (dateCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte { return appendInt(dst, v.Int(), 4) }

type timeCodec struct{}

var errTimeRange = sqlerr.New(sqlerr.DatetimeFieldOverflow, "time out of range")

func (timeCodec) Parse(env *Env, text string) (Value, error) {
	clock, err := calendar.ParseTime(env.Calendar(), text)
	return NewInt(clock), err
}

func (timeCodec) AppendText(_ *Env, dst []byte, v Value) []byte {
	return calendar.AppendTime(dst, v.Int())
}

func (timeCodec) Decode(_ *Env, data []byte) (Value, error) {
	return decodeClock(data, 8, func(clock int64) bool { return 0 <= clock && clock <= calendar.Day }, errTimeRange)
}

func (timeCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte { return appendInt(dst, v.Int(), 8) }

type timestampCodec struct{ withZone bool }

func (c timestampCodec) Parse(env *Env, text string) (Value, error) {
	t, err := calendar.ParseTimestamp(env.Calendar(), text, c.withZone)
	return NewInt(t), err
}

func (c timestampCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	return calendar.AppendTimestamp(dst, env.Calendar(), v.Int(), c.withZone)
}

func (timestampCodec) Decode(_ *Env, data []byte) (Value, error) {
	valid := func(t int64) bool { return calendar.ValidTimestamp(t) || calendar.Infinite(t) }
	return decodeClock(data, 8, valid, calendar.ErrTimestampRange)
}

func (timestampCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte {
	return appendInt(dst, v.Int(), 8)
}

type intervalCodec struct{}

func (intervalCodec) Parse(env *Env, text string) (Value, error) {
	return ParseInterval(env, text, NoModifier)
}

func (intervalCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	return calendar.AppendInterval(dst, env.IntervalStyle, v.Span())
}

func (intervalCodec) Decode(_ *Env, data []byte) (Value, error) {
	if err := checkLength(data, 16); err != nil {
		return Null, err
	}
	return NewSpan(Span{Micros: readInt(data[:8]), Days: int32(readInt(data[8:12])), Months: int32(readInt(data[12:]))}), nil
}

func (intervalCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte {
	s := v.Span()
	return appendInt(appendInt(appendInt(dst, s.Micros, 8), int64(s.Days), 4), int64(s.Months), 4)
}

func (intervalCodec) Compare(a, b Value) int { return a.Span().Compare(b.Span()) }

func (intervalCodec) AppendKey(dst []byte, v Value) []byte {
	days, micros := v.Span().Length()
	return appendInt(appendInt(dst, days, 8), micros, 8)
}
