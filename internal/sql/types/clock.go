package types

import "time"

// epochMicros is 2000-01-01 00:00 UTC in Unix microseconds.
const epochMicros = 946684800_000000

// NewTimestamp makes a timestamptz, cut to the microsecond.
func NewTimestamp(t time.Time) Value { return NewInt(t.UnixMicro() - epochMicros) }

// A Span is the value of an interval. Its parts do not convert into each other exactly, so they are kept apart.
type Span struct {
	Months, Days int32
	Micros       int64
}

// NewSpan makes an interval.
func NewSpan(s Span) Value { return NewRef(&s) }

// NewDuration makes an interval that has a time part alone.
func NewDuration(d time.Duration) Value { return NewSpan(Span{Micros: d.Microseconds()}) }

// Span returns the interval that v holds.
func (v Value) Span() Span { return *Ref[Span](v) }
