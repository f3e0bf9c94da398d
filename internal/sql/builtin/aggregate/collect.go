package aggregate

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerCollections(r *fn.Registry) {
	r.Aggregate("string_agg(text, text) text", "the values, joined by a delimiter", start[joiner]).WithNulls()
	r.Aggregate("string_agg(bytea, bytea) bytea", "the values, joined by a delimiter", start[joiner]).WithNulls()
	r.Aggregate("array_agg(anynonarray) anyarray", "the values, as an array", start[collector]).WithNulls()
	r.Aggregate("array_agg(anyarray) anyarray", "the arrays, as an array of one more dimension", start[stacker]).WithNulls()
}

type joiner struct {
	text    strings.Builder
	started bool
}

func (a *joiner) Add(c *fn.Call, args []types.Value) error {
	if args[0].IsNull() {
		return nil
	}
	var delimiter string
	if a.started && !args[1].IsNull() {
		delimiter = args[1].Text()
	}
	more := int64(len(delimiter) + len(args[0].Text()))
	if err := c.Memory.CheckValue(int64(a.text.Len()) + more); err != nil {
		return err
	}
	if err := c.Memory.Reserve(more); err != nil {
		return err
	}
	a.started = true
	a.text.WriteString(delimiter)
	a.text.WriteString(args[0].Text())
	return nil
}

func (a *joiner) Result(*fn.Call, []types.Value) (types.Value, error) {
	if !a.started {
		return types.Null, nil
	}
	return types.NewText(a.text.String()), nil
}

// kept is values that count against the statement's memory. It only grows, so results can share it.
type kept struct{ values []types.Value }

func (k *kept) keep(c *fn.Call, values ...types.Value) error {
	for _, v := range values {
		if err := c.Memory.Reserve(v.Size()); err != nil {
			return err
		}
	}
	k.values = append(k.values, values...)
	return nil
}

func (k *kept) Add(c *fn.Call, args []types.Value) error { return k.keep(c, args...) }

type collector struct{ kept }

func (a *collector) Result(c *fn.Call, _ []types.Value) (types.Value, error) {
	if len(a.values) == 0 {
		return types.Null, nil
	}
	return types.NewArray(c.ArgTypes[0], slices.Clip(a.values)), nil
}

type stacker struct {
	kept
	first *types.Array
}

func (a *stacker) Add(c *fn.Call, args []types.Value) error {
	if args[0].IsNull() {
		return sqlerr.New(sqlerr.NullValueNotAllowed, "cannot accumulate null arrays")
	}
	array := args[0].Array()
	switch {
	case a.first == nil && len(array.Values) == 0:
		return sqlerr.New(sqlerr.ArraySubscriptError, "cannot accumulate empty arrays")
	case a.first == nil:
		a.first = array
	case !slices.Equal(a.first.Dims, array.Dims):
		return sqlerr.New(sqlerr.ArraySubscriptError, "cannot accumulate arrays of different dimensionality")
	}
	if err := types.CheckDimCount(len(array.Dims) + 1); err != nil {
		return err
	}
	return a.keep(c, array.Values...)
}

func (a *stacker) Result(*fn.Call, []types.Value) (types.Value, error) {
	if a.first == nil {
		return types.Null, nil
	}
	dims := append([]types.Dim{{Lower: 1, Len: len(a.values) / len(a.first.Values)}}, a.first.Dims...)
	return types.NewShapedArray(a.first.Elem, dims, slices.Clip(a.values)), nil
}
