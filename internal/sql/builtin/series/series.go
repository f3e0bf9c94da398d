// Package series declares generate_series for numbers.
package series

import (
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

var errZeroStep = sqlerr.New(sqlerr.InvalidParameterValue, "step size cannot equal zero")

// Register declares the chapter.
func Register(r *fn.Registry) {
	declare := func(t string, impl fn.Set) {
		r.Set(fmt.Sprintf("generate_series(%s, %[1]s) %[1]s", t), "the numbers from one to another", impl)
		r.Set(fmt.Sprintf("generate_series(%s, %[1]s, %[1]s) %[1]s", t), "the numbers from one to another, by a step", impl)
	}
	declare("int4", integers)
	declare("int8", integers)
	declare("numeric", numerics)
}

func integers(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	stop, step := args[1].Int(), int64(1)
	if len(args) > 2 {
		step = args[2].Int()
	}
	if step == 0 {
		return errZeroStep
	}
	yield := c.Yield(emit)
	for n := args[0].Int(); n == stop || n < stop == (step > 0); n += step {
		if err := yield(types.NewInt(n)); err != nil {
			return err
		}
		if wraps := n+step < n == (step > 0); wraps {
			break
		}
	}
	return nil
}

func numerics(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	for i, arg := range args {
		if d := arg.Numeric(); !d.IsFinite() {
			return sqlerr.New(sqlerr.InvalidParameterValue, "%s cannot be %s",
				[]string{"start value", "stop value", "step size"}[i], strings.Replace(d.Abs().String(), "I", "i", 1))
		}
	}
	stop, step := args[1].Numeric(), decimal.One
	if len(args) > 2 {
		step = args[2].Numeric()
	}
	if step.IsZero() {
		return errZeroStep
	}
	yield := c.Yield(emit)
	for d := args[0].Numeric(); d.Cmp(stop) != step.Sign(); d = d.Add(step) {
		if err := yield(types.NewNumeric(d)); err != nil {
			return err
		}
	}
	return nil
}
