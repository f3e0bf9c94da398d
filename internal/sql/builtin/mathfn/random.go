package mathfn

import (
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerRandom(r *fn.Registry) {
	r.Scalar("random() float8", "a random number from 0 up to 1", func(c *fn.Call, _ []types.Value) (types.Value, error) {
		return types.NewFloat(c.Random.Float64()), nil
	}).Volatile()
	r.Scalar("setseed(float8) void", "make the session's random numbers repeatable", lift.Call1(setSeed)).Volatile()
}

func setSeed(c *fn.Call, seed float64) (types.Value, error) {
	if math.IsNaN(seed) || math.Abs(seed) > 1 {
		return types.Null, sqlerr.New(sqlerr.InvalidParameterValue, "setseed parameter %g is out of allowed range [-1,1]", seed)
	}
	c.Random.Seed(seed)
	return types.VoidValue, nil
}
