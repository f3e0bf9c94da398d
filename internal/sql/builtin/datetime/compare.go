package datetime

import (
	"cmp"
	"fmt"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerComparisons(r *fn.Registry) {
	for _, t := range []*types.Type{types.Date, types.Time, types.Timestamp, types.TimestampTZ, types.Interval} {
		r.Comparisons(t.Name+"_", t, t, t.Order)
		r.Scalar(fmt.Sprintf("%[1]s_cmp(%[1]s, %[1]s) int4", t.Name), "-1, 0 or 1 for less, equal or greater",
			func(_ *fn.Call, args []types.Value) (types.Value, error) {
				return types.NewInt(int64(t.Order.Compare(args[0], args[1]))), nil
			})
		for i, name := range []string{"smaller", "larger"} {
			winning := 2*i - 1
			r.Scalar(fmt.Sprintf("%[1]s_%[2]s(%[1]s, %[1]s) %[1]s", t.Name, name), "the "+name+" of two",
				func(_ *fn.Call, args []types.Value) (types.Value, error) {
					if t.Order.Compare(args[0], args[1]) == winning {
						return args[0], nil
					}
					return args[1], nil
				})
		}
	}
	instants := []*types.Type{types.Date, types.Timestamp, types.TimestampTZ}
	for _, left := range instants {
		for _, right := range instants {
			if left != right {
				registerMixedComparisons(r, left, right)
			}
		}
	}
}

func registerMixedComparisons(r *fn.Registry, left, right *types.Type) {
	common := plain
	if left == types.TimestampTZ || right == types.TimestampTZ {
		common = zoned
	}
	compare := func(c *fn.Call, args []types.Value) int {
		return cmp.Compare(common.position(c, left, args[0].Int()), common.position(c, right, args[1].Int()))
	}
	declare := func(name, result, doc string, impl fn.Scalar) *fn.Function {
		signature := fmt.Sprintf("%[1]s_%[2]s_%[3]s(%[1]s, %[3]s) %[4]s", left.Name, name, right.Name, result)
		return common.usesZone(r.Scalar(signature, doc, impl))
	}
	for _, test := range fn.AllComparisons() {
		r.Operator(test.Symbol(), declare(test.Suffix(), "bool", test.Words(), func(c *fn.Call, args []types.Value) (types.Value, error) {
			return types.NewBool(test.Holds(compare(c, args))), nil
		}))
	}
	declare("cmp", "int4", "-1, 0 or 1 for earlier, equal or later", func(c *fn.Call, args []types.Value) (types.Value, error) {
		return types.NewInt(int64(compare(c, args))), nil
	})
}

// position places a value of type from among the values of s. One that is out of their range goes between the finite
// values and the infinity on its side, so that comparing never fails.
func (s stamp) position(c *fn.Call, from *types.Type, value int64) int64 {
	t := value
	var err error
	if from == types.Date {
		t, err = calendar.MidnightIn(s.zone(c), value)
	} else if from != s.Type && !calendar.Infinite(value) {
		t, err = calendar.Instant(s.zone(c), calendar.CivilOf(value))
	}
	switch {
	case err == nil:
		return t
	case value < 0:
		return calendar.Past + 1
	}
	return calendar.Future - 1
}
