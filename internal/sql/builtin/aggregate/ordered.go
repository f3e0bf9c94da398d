package aggregate

import (
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A picker finds the value at a fraction of the way through sorted values, of which there is at least one.
type picker func(c *fn.Call, sorted []types.Value, fraction float64) (types.Value, error)

func registerOrdered(r *fn.Registry) {
	declare := func(name, doc, arg, array string, pick picker) {
		for _, signature := range []string{name + "(float8, " + arg + ") " + arg, name + "(float8[], " + arg + ") " + array} {
			f := r.Aggregate(signature, doc, func() fn.Accumulator { return &percentile{pick: pick} })
			f.OrderedSet, f.DirectArgs = true, 1
		}
	}
	const continuous = "percentile, interpolated between values"
	declare("percentile_disc", "first value at or past a percentile", "anyelement", "anyarray", pickDiscrete)
	declare("percentile_cont", continuous, "float8", "float8[]", interpolating(betweenFloats))
	declare("percentile_cont", continuous, "interval", "interval[]", interpolating(intervals{r}.between))
	r.Aggregate("mode(anyelement) anyelement", "most frequent value", start[mode]).OrderedSet = true
}

type percentile struct {
	kept
	pick picker
}

func (a *percentile) Result(c *fn.Call, direct []types.Value) (types.Value, error) {
	if direct[0].IsNull() || c.Result.Elem == nil || c.ArgTypes[0] == types.Float8 {
		return a.at(c, direct[0])
	}
	if len(a.values) == 0 {
		return types.Null, nil
	}
	fractions := direct[0].Array()
	results := make([]types.Value, len(fractions.Values))
	for i, fraction := range fractions.Values {
		var err error
		if results[i], err = a.at(c, fraction); err != nil {
			return types.Null, err
		}
	}
	return types.NewShapedArray(c.Result.Elem, fractions.Dims, results), nil
}

func (a *percentile) at(c *fn.Call, fraction types.Value) (types.Value, error) {
	f := fraction.Float()
	if f < 0 || f > 1 || math.IsNaN(f) {
		return types.Null, sqlerr.New(sqlerr.NumericValueOutOfRange, "percentile value %g is not between 0 and 1", f)
	}
	if fraction.IsNull() || len(a.values) == 0 {
		return types.Null, nil
	}
	return a.pick(c, a.values, f)
}

func pickDiscrete(_ *fn.Call, sorted []types.Value, fraction float64) (types.Value, error) {
	return sorted[max(int(math.Ceil(fraction*float64(len(sorted))))-1, 0)], nil
}

func interpolating(between func(c *fn.Call, low, high types.Value, part float64) (types.Value, error)) picker {
	return func(c *fn.Call, sorted []types.Value, fraction float64) (types.Value, error) {
		row, part := math.Modf(fraction * float64(len(sorted)-1))
		if part == 0 {
			return sorted[int(row)], nil
		}
		return between(c, sorted[int(row)], sorted[int(row)+1], part)
	}
}

func betweenFloats(_ *fn.Call, low, high types.Value, part float64) (types.Value, error) {
	return types.NewFloat(low.Float() + float64(part*(high.Float()-low.Float()))), nil
}

func (i intervals) between(c *fn.Call, low, high types.Value, part float64) (types.Value, error) {
	step, err := i.call(c, "interval_mi", high, low)
	if err != nil {
		return types.Null, err
	}
	if step, err = i.call(c, "interval_mul", step, types.NewFloat(part)); err != nil {
		return types.Null, err
	}
	return i.call(c, "interval_pl", step, low)
}

// mode finds the first of the longest runs of equal values.
type mode struct {
	running
	current      types.Value
	run, longest int
}

func (a *mode) Add(c *fn.Call, args []types.Value) error {
	if a.run == 0 || c.ArgTypes[0].Order.Compare(a.current, args[0]) != 0 {
		a.current, a.run = args[0], 0
	}
	if a.run++; a.run > a.longest {
		a.value, a.longest = a.current, a.run
	}
	return nil
}
