package datetime

import (
	"cmp"
	"fmt"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerRanges(r *fn.Registry) {
	registerOverlaps(r, types.Time, turnClock(1))
	for _, s := range stamps {
		registerOverlaps(r, s.Type, s.add)
		s.usesZone(registerInRange(r, s.Type, s.add, s.subtract))
	}
	registerInRange(r, types.Interval, onSpan2(types.Span.Add, types.Value.Span), onSpan2(types.Span.Sub, types.Value.Span))
	r.Scalar("in_range(time, time, interval, bool, bool) bool", inRangeDoc, timeInRange)
	timestampInRange := inRange(types.IntOrder, plain.add, plain.subtract)
	r.Scalar("in_range(date, date, interval, bool, bool) bool", inRangeDoc, func(c *fn.Call, args []types.Value) (types.Value, error) {
		value, valueErr := plain.fromDate(c, args)
		base, baseErr := plain.fromDate(c, args[1:])
		if err := cmp.Or(valueErr, baseErr); err != nil {
			return types.Null, err
		}
		return timestampInRange(c, []types.Value{value, base, args[2], args[3], args[4]})
	})
}

// registerOverlaps declares the four forms, in which each period has an end or a length.
func registerOverlaps(r *fn.Registry, t *types.Type, add fn.Scalar) {
	for _, ends := range [][2]*types.Type{{t, t}, {t, types.Interval}, {types.Interval, t}, {types.Interval, types.Interval}} {
		signature := fmt.Sprintf("overlaps(%[1]s, %[2]s, %[1]s, %[3]s) bool", t.Name, ends[0].Name, ends[1].Name)
		f := r.Scalar(signature, "whether two periods share an instant", func(c *fn.Call, args []types.Value) (_ types.Value, err error) {
			var periods [2]period
			for i, endType := range ends {
				start, end := args[2*i], args[2*i+1]
				if endType == types.Interval && start.IsNull() {
					end = types.Null
				} else if endType == types.Interval && !end.IsNull() {
					if end, err = add(c, args[2*i:]); err != nil {
						return types.Null, err
					}
				}
				periods[i] = newPeriod(start, end)
			}
			return periods[0].overlaps(periods[1]), nil
		}).WithNulls()
		if t == types.TimestampTZ && ends != [2]*types.Type{t, t} {
			f.Stable()
		}
	}
}

// A period has its earlier end, or the only one that is known, as its start.
type period struct{ start, end types.Value }

func newPeriod(a, b types.Value) period {
	if a.IsNull() || !b.IsNull() && b.Int() < a.Int() {
		return period{b, a}
	}
	return period{a, b}
}

func (p period) overlaps(q period) types.Value {
	if q.start.Int() < p.start.Int() {
		p, q = q, p
	}
	switch {
	case p.start.IsNull() || q.start.IsNull() || p.end.IsNull():
		return types.Null
	case p.start.Int() < q.start.Int() && q.start.Int() < p.end.Int():
		return types.NewBool(true)
	case q.end.IsNull():
		return types.Null
	}
	return types.NewBool(p.start.Int() == q.start.Int())
}

const inRangeDoc = "whether a value is within a window frame's bound"

func registerInRange(r *fn.Registry, t *types.Type, add, subtract fn.Scalar) *fn.Function {
	return r.Scalar(fmt.Sprintf("in_range(%[1]s, %[1]s, interval, bool, bool) bool", t.Name), inRangeDoc, inRange(t.Order, add, subtract))
}

// inRange takes a value, a base, an offset, whether to subtract the offset, and whether the value must be the lesser.
func inRange(order types.Order, add, subtract fn.Scalar) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) {
		if args[2].Span().Compare(types.Span{}) < 0 {
			return types.Null, types.ErrFrameOffset
		}
		move := add
		if args[3].Bool() {
			move = subtract
		}
		bound, err := move(c, args[1:3])
		if err != nil {
			return types.Null, err
		}
		return onSide(order.Compare(args[0], bound), args[4].Bool()), nil
	}
}

// timeInRange does not go round the clock, and ignores the offset's days and months.
func timeInRange(_ *fn.Call, args []types.Value) (types.Value, error) {
	offset := args[2].Span().Micros
	if offset < 0 {
		return types.Null, types.ErrFrameOffset
	}
	if args[3].Bool() {
		offset = -offset
	}
	return onSide(cmp.Compare(args[0].Int()-args[1].Int(), offset), args[4].Bool()), nil
}

func onSide(order int, less bool) types.Value {
	return types.NewBool(order == 0 || (order < 0) == less)
}
