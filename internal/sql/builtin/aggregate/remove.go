package aggregate

import (
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// The aggregates of this file can forget a row, which keeps sliding window frames linear. Sums of floats cannot:
// subtracting would change their rounding.

var _ = []fn.Remover{&counter{}, &narrowSum{}, &wideSum{}, &numericSum{}}

func (a *counter) Remove(*fn.Call, []types.Value) bool {
	a.n--
	return true
}

func (a *narrowSum) Remove(_ *fn.Call, args []types.Value) bool {
	a.sum, a.count = a.sum-args[0].Int(), a.count-1
	return true
}

func (a *wideSum) Remove(c *fn.Call, args []types.Value) bool {
	if args[0].Int() == math.MinInt64 {
		return false
	}
	a.count -= 2 // this row, and the one that Add counts
	return a.Add(c, []types.Value{types.NewInt(-args[0].Int())}) == nil
}

// Remove refuses the last value that has the sum's scale, without which the sum would have fewer digits.
func (a *numericSum) Remove(_ *fn.Call, args []types.Value) bool {
	d := args[0].Numeric()
	if !a.sum.IsFinite() || d.Scale() == a.sum.Scale() && a.atScale == 1 {
		return false
	}
	if d.Scale() == a.sum.Scale() {
		a.atScale--
	}
	a.sum, a.count = a.sum.Sub(d), a.count-1
	return true
}
