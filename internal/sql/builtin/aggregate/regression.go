package aggregate

import (
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A regression folds pairs (y, x).
type regression struct {
	x, y     moments
	products float64 // of the deviations of x and y
	finish   func(*regression) (result float64, defined bool)
}

func registerRegressions(r *fn.Registry) {
	r.Aggregate("regr_count(float8, float8) int8", "number of pairs without a null", start[counter])
	declare := func(name, doc string, finish func(*regression) (float64, bool)) {
		r.Aggregate(name+"(float8, float8) float8", doc, func() fn.Accumulator { return &regression{finish: finish} })
	}
	declare("regr_avgx", "mean of x", func(a *regression) (float64, bool) { return a.x.sum / a.x.n, true })
	declare("regr_avgy", "mean of y", func(a *regression) (float64, bool) { return a.y.sum / a.y.n, true })
	declare("regr_sxx", "sum of the squared deviations of x", func(a *regression) (float64, bool) { return a.x.squares, true })
	declare("regr_syy", "sum of the squared deviations of y", func(a *regression) (float64, bool) { return a.y.squares, true })
	declare("regr_sxy", "sum of the products of deviations", func(a *regression) (float64, bool) { return a.products, true })
	declare("covar_pop", "covariance of a population", func(a *regression) (float64, bool) { return a.products / a.x.n, true })
	declare("covar_samp", "covariance of a sample", func(a *regression) (float64, bool) {
		return a.products / (a.x.n - 1), a.x.n > 1
	})
	declare("corr", "correlation coefficient", func(a *regression) (float64, bool) {
		return a.products / math.Sqrt(a.x.squares*a.y.squares), a.x.squares != 0 && a.y.squares != 0
	})
	declare("regr_r2", "square of the correlation coefficient", func(a *regression) (float64, bool) {
		if a.y.squares == 0 {
			return 1, a.x.squares != 0
		}
		return a.products * a.products / (a.x.squares * a.y.squares), a.x.squares != 0
	})
	declare("regr_slope", "slope of the least-squares line", func(a *regression) (float64, bool) {
		return a.products / a.x.squares, a.x.squares != 0
	})
	declare("regr_intercept", "intercept of the least-squares line", func(a *regression) (float64, bool) {
		return (a.y.sum - a.x.sum*a.products/a.x.squares) / a.x.n, a.x.squares != 0
	})
}

func (a *regression) Add(_ *fn.Call, args []types.Value) error {
	dy, err := a.y.add(args[0].Float(), byReciprocal)
	if err != nil {
		return err
	}
	dx, err := a.x.add(args[1].Float(), byReciprocal)
	if a.x.n == 1 {
		a.products = math.Abs(dx * dy) // 0, or NaN unless both are finite
	} else if a.products += byReciprocal(dx*dy, a.x.n); isInf(a.products) {
		a.products = math.NaN()
	}
	return err
}

func (a *regression) Result(*fn.Call, []types.Value) (types.Value, error) {
	if result, defined := a.finish(a); defined && a.x.n > 0 {
		return types.NewFloat(result), nil
	}
	return types.Null, nil
}
