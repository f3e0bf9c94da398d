// Package aggregate declares the general, statistical, ordered-set and hypothetical-set aggregates.
package aggregate

import (
	"github.com/plumbline-db/plumbline/internal/sql/builtin/compare"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Register declares the chapter.
func Register(r *fn.Registry) {
	r.Aggregate("count() int8", "number of rows", start[counter])
	r.Aggregate("count(any) int8", "number of values that are not null", start[counter])
	for _, t := range []*types.Type{
		types.Int2, types.Int4, types.Int8, types.Oid, types.Float4, types.Float8, types.Numeric, types.Text, types.BPChar,
		types.Date, types.Time, types.Timestamp, types.TimestampTZ, types.Interval, types.AnyArray,
	} {
		declareMinMax(r, t)
	}
	and, or := fold(func(a, b int64) int64 { return a & b }), fold(func(a, b int64) int64 { return a | b })
	r.Aggregate("bool_and(bool) bool", "whether every value is true", and)
	r.Aggregate("every(bool) bool", "whether every value is true", and)
	r.Aggregate("bool_or(bool) bool", "whether any value is true", or)
	for _, t := range []string{"int2", "int4", "int8"} {
		r.Aggregate(signature("bit_and", t, t), "bitwise and of the values", and)
		r.Aggregate(signature("bit_or", t, t), "bitwise or of the values", or)
		r.Aggregate(signature("bit_xor", t, t), "bitwise exclusive or of the values", fold(func(a, b int64) int64 { return a ^ b }))
	}
	registerSums(r)
	registerCollections(r)
	registerStatistics(r)
	registerOrdered(r)
	registerHypothetical(r)
}

func signature(name, arg, result string) string { return name + "(" + arg + ") " + result }

// start begins an aggregate whose empty state is its zero value.
func start[T any, P interface {
	*T
	fn.Accumulator
}]() fn.Accumulator {
	return P(new(T))
}

type counter struct{ n int64 }

func (a *counter) Add(*fn.Call, []types.Value) error {
	a.n++
	return nil
}

func (a *counter) Result(*fn.Call, []types.Value) (types.Value, error) { return types.NewInt(a.n), nil }

// running is an aggregate whose state is its result, NULL at first.
type running struct{ value types.Value }

func (a *running) Result(*fn.Call, []types.Value) (types.Value, error) { return a.value, nil }

type folder struct {
	running
	combine func(a, b int64) int64
}

func fold(combine func(a, b int64) int64) func() fn.Accumulator {
	return func() fn.Accumulator { return &folder{combine: combine} }
}

func (a *folder) Add(_ *fn.Call, args []types.Value) error {
	if a.value.IsNull() {
		a.value = args[0]
	} else {
		a.value = types.NewInt(a.combine(a.value.Int(), args[0].Int()))
	}
	return nil
}

// declareMinMax declares min and max of a type.
func declareMinMax(r *fn.Registry, t *types.Type) {
	r.Aggregate(signature("min", t.Name, t.Name), "least value", func() fn.Accumulator { return &extreme{t: t, wanted: -1} })
	r.Aggregate(signature("max", t.Name, t.Name), "greatest value", func() fn.Accumulator { return &extreme{t: t, wanted: 1} })
}

type extreme struct {
	running
	t        *types.Type
	wanted   int
	reserved int64
}

// Add prefers the later of two equal values, such as 1.0 and 1.00, as PostgreSQL does for every type but char(n).
func (a *extreme) Add(c *fn.Call, args []types.Value) error {
	if !a.value.IsNull() {
		order, err := compare.Values(a.t, args[0], a.value, fn.Less)
		if err != nil || order*a.wanted < 0 || order == 0 && a.t == types.BPChar {
			return err
		}
	}
	a.value = args[0]
	if more := a.value.Size() - a.reserved; more > 0 {
		a.reserved += more
		return c.Memory.Reserve(more)
	}
	return nil
}
