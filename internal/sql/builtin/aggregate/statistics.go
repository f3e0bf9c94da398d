package aggregate

import (
	"math"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A spread is one of the variances or standard deviations.
type spread struct {
	names, doc string
	// lost is the degrees of freedom that a sample loses.
	lost int64
	root bool
}

func registerStatistics(r *fn.Registry) {
	for _, s := range []spread{
		{"var_pop", "variance of a population", 0, false},
		{"var_samp variance", "variance of a sample", 1, false},
		{"stddev_pop", "standard deviation of a population", 0, true},
		{"stddev_samp stddev", "standard deviation of a sample", 1, true},
	} {
		for name := range strings.FieldsSeq(s.names) {
			for _, t := range []*types.Type{types.Int2, types.Int4, types.Int8, types.Numeric} {
				r.Aggregate(signature(name, t.Name, "numeric"), s.doc, func() fn.Accumulator {
					return &exactSpread{spread: &s, integers: t != types.Numeric, sum: decimal.Zero, squares: decimal.Zero}
				})
			}
			for _, t := range []string{"float4", "float8"} {
				r.Aggregate(signature(name, t, "float8"), s.doc, floatStatistic(s.ofFloats))
			}
		}
	}
	registerRegressions(r)
}

type exactSpread struct {
	*spread
	integers     bool
	n            int64
	sum, squares *decimal.Decimal
}

func (a *exactSpread) Add(_ *fn.Call, args []types.Value) error {
	x := decimal.FromInt(args[0].Int())
	if !a.integers {
		x = args[0].Numeric()
	}
	a.n, a.sum, a.squares = a.n+1, a.sum.Add(x), a.squares.Add(x.MulExact(x))
	return nil
}

func (a *exactSpread) Result(*fn.Call, []types.Value) (types.Value, error) {
	if a.n <= a.lost {
		return types.Null, nil
	}
	n := decimal.FromInt(a.n)
	deviations := n.MulExact(a.squares).Sub(a.sum.MulExact(a.sum))
	if deviations.Sign() <= 0 {
		return types.NewNumeric(decimal.Zero), nil
	}
	result, err := deviations.Div(n.Mul(decimal.FromInt(a.n - a.lost)))
	if err == nil && a.root && result.IsFinite() {
		result = result.SqrtAt(result.Scale())
	}
	return types.NewNumeric(result), err
}

// moments keeps a count, a sum, and the sum of squared deviations from the mean, by the method of Youngs and Cramer.
type moments struct{ n, sum, squares float64 }

func isInf(f float64) bool { return math.IsInf(f, 0) }

// add returns n times x's distance from the new mean. weigh makes a squared deviation from the square of that.
func (m *moments) add(x float64, weigh func(square, n float64) float64) (distance float64, err error) {
	finite := !isInf(m.sum) && !isInf(x)
	m.n, m.sum = m.n+1, m.sum+x
	if distance = float64(x*m.n) - m.sum; m.n == 1 {
		m.squares = math.Abs(distance) // 0, or NaN unless x is finite
		return distance, nil
	}
	if m.squares += weigh(distance*distance, m.n); isInf(m.sum) || isInf(m.squares) {
		if finite {
			return 0, types.ErrFloatOverflow
		}
		m.squares = math.NaN()
	}
	return distance, nil
}

// These two differ in their rounding alone, and PostgreSQL uses both.
func byQuotient(square, n float64) float64   { return square / (n * (n - 1)) }
func byReciprocal(square, n float64) float64 { return float64(square * (1 / (n * (n - 1)))) }

type floatMoments struct {
	moments
	finish func(*moments) types.Value
}

func floatStatistic(finish func(*moments) types.Value) func() fn.Accumulator {
	return func() fn.Accumulator { return &floatMoments{finish: finish} }
}

func (a *floatMoments) Add(_ *fn.Call, args []types.Value) error {
	_, err := a.add(args[0].Float(), byQuotient)
	return err
}

func (a *floatMoments) Result(*fn.Call, []types.Value) (types.Value, error) {
	if a.n == 0 {
		return types.Null, nil
	}
	return a.finish(&a.moments), nil
}

func (s spread) ofFloats(m *moments) types.Value {
	freedom := m.n - float64(s.lost)
	switch {
	case freedom == 0:
		return types.Null
	case s.root:
		return types.NewFloat(math.Sqrt(m.squares / freedom))
	}
	return types.NewFloat(m.squares / freedom)
}
