package aggregate

import (
	"cmp"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/mathfn"
	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerSums(r *fn.Registry) {
	const sum, mean = "sum of the values", "mean of the values"
	for _, t := range []string{"int2", "int4"} {
		r.Aggregate(signature("sum", t, "int8"), sum, start[narrowSum])
	}
	r.Aggregate("sum(int8) numeric", sum, start[wideSum])
	r.Aggregate("sum(numeric) numeric", sum, start[numericSum])
	for _, t := range []string{"int2", "int4", "int8"} {
		r.Aggregate(signature("avg", t, "numeric"), mean, func() fn.Accumulator { return &wideSum{total: total{mean: true}} })
	}
	r.Aggregate("avg(numeric) numeric", mean, func() fn.Accumulator { return &numericSum{total: total{mean: true}} })
	for _, t := range []*types.Type{types.Float4, types.Float8} {
		r.Aggregate(signature("sum", t.Name, t.Name), sum, func() fn.Accumulator { return &floatSum{t: t} })
		r.Aggregate(signature("avg", t.Name, "float8"), mean, floatStatistic(func(m *moments) types.Value {
			return types.NewFloat(m.sum / m.n)
		}))
	}
	r.Aggregate("sum(interval) interval", sum, func() fn.Accumulator { return &intervalSum{operators: intervals{r}} })
	r.Aggregate("avg(interval) interval", mean, func() fn.Accumulator { return &intervalSum{operators: intervals{r}, mean: true} })
}

// narrowSum adds values of at most 32 bits, which no feasible number of rows makes overflow.
type narrowSum struct{ sum, count int64 }

func (a *narrowSum) Add(_ *fn.Call, args []types.Value) error {
	a.sum, a.count = a.sum+args[0].Int(), a.count+1
	return nil
}

func (a *narrowSum) Result(*fn.Call, []types.Value) (types.Value, error) {
	if a.count == 0 {
		return types.Null, nil
	}
	return types.NewInt(a.sum), nil
}

// total is an exact sum, and the count that makes it a mean.
type total struct {
	sum   *decimal.Decimal // nil for none
	count int64
	mean  bool
}

func (t *total) plus(d *decimal.Decimal) *decimal.Decimal { return cmp.Or(t.sum, decimal.Zero).Add(d) }

func (t *total) result(sum *decimal.Decimal) (types.Value, error) {
	if t.count == 0 {
		return types.Null, nil
	}
	sum, err := sum.Checked()
	if err == nil && t.mean {
		sum, err = sum.Div(decimal.FromInt(t.count))
	}
	return types.NewNumeric(sum), err
}

type numericSum struct {
	total
	atScale int64 // how many of the values have as many decimals as the sum
}

func (a *numericSum) Add(_ *fn.Call, args []types.Value) error {
	d := args[0].Numeric()
	if a.sum == nil || d.Scale() > a.sum.Scale() {
		a.atScale = 1
	} else if d.Scale() == a.sum.Scale() {
		a.atScale++
	}
	a.sum = a.plus(d)
	a.count++
	return nil
}

func (a *numericSum) Result(*fn.Call, []types.Value) (types.Value, error) { return a.result(a.sum) }

// wideSum adds in an int64, and moves that into its total only when it would overflow.
type wideSum struct {
	total
	recent int64
}

func (a *wideSum) Add(_ *fn.Call, args []types.Value) error {
	n := args[0].Int()
	if sum := a.recent + n; (a.recent^sum)&(n^sum) < 0 {
		a.sum, a.recent = a.plus(decimal.FromInt(a.recent)), 0
	}
	a.recent += n
	a.count++
	return nil
}

func (a *wideSum) Result(*fn.Call, []types.Value) (types.Value, error) {
	return a.result(a.plus(decimal.FromInt(a.recent)))
}

type floatSum struct {
	running
	t *types.Type
}

func (a *floatSum) Add(_ *fn.Call, args []types.Value) error {
	if a.value.IsNull() {
		a.value = args[0]
		return nil
	}
	sum, err := mathfn.AddFloats(a.t, a.value.Float(), args[0].Float())
	a.value = types.NewFloat(sum)
	return err
}

// intervals reaches the arithmetic of intervals, which another chapter declares.
type intervals struct{ registry *fn.Registry }

func (i intervals) call(c *fn.Call, name string, args ...types.Value) (types.Value, error) {
	return i.registry.FunctionsNamed(name)[0].Scalar(c, args)
}

type intervalSum struct {
	operators intervals
	sum       types.Value
	count     float64
	mean      bool
}

func (a *intervalSum) Add(c *fn.Call, args []types.Value) (err error) {
	if a.count++; a.count == 1 {
		a.sum = args[0]
		return nil
	}
	a.sum, err = a.operators.call(c, "interval_pl", a.sum, args[0])
	return err
}

func (a *intervalSum) Result(c *fn.Call, _ []types.Value) (types.Value, error) {
	if a.count == 0 || !a.mean {
		return a.sum, nil
	}
	return a.operators.call(c, "interval_div", a.sum, types.NewFloat(a.count))
}
