package relation

import (
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A Column declares one column of a Table, and how to read it from a row. A getter runs once per row that a query
// reads, so it should not allocate, and T should be small: a pointer, or a pointer and an index.
type Column[T any] struct {
	plan.TableColumn
	read func(rows []T, out []types.Value)
}

// Of declares a column of any type, which may be NULL.
func Of[T any](name string, t *types.Type, doc string, get func(T) types.Value) Column[T] {
	return Column[T]{ViewColumn(name, t, doc), func(rows []T, out []types.Value) {
		for i := range rows {
			out[i] = get(rows[i])
		}
	}}
}

// Required marks a column as never NULL.
func (c Column[T]) Required() Column[T] {
	c.NotNull = true
	return c
}

// Hidden makes a column a system column, which * leaves out.
func (c Column[T]) Hidden() Column[T] {
	c.System = true
	return c
}

// Text declares a text column that is never NULL.
func Text[T any, S ~string](name, doc string, get func(T) S) Column[T] {
	return Column[T]{ViewColumn(name, types.Text, doc), func(rows []T, out []types.Value) {
		for i := range rows {
			out[i] = types.NewText(string(get(rows[i])))
		}
	}}.Required()
}

// OptionalText declares a text column in which "" is NULL.
func OptionalText[T any, S ~string](name, doc string, get func(T) S) Column[T] {
	return Column[T]{ViewColumn(name, types.Text, doc), func(rows []T, out []types.Value) {
		for i := range rows {
			if s := get(rows[i]); s != "" {
				out[i] = types.NewText(string(s))
			} else {
				out[i] = types.Null
			}
		}
	}}
}

// Bigint declares a bigint column that is never NULL.
func Bigint[T any, N ~int | ~int32 | ~int64 | ~uint32](name, doc string, get func(T) N) Column[T] {
	return Column[T]{ViewColumn(name, types.Int8, doc), func(rows []T, out []types.Value) {
		for i := range rows {
			out[i] = types.NewInt(int64(get(rows[i])))
		}
	}}.Required()
}

// OptionalBigint declares a bigint column that is NULL where get returns false.
func OptionalBigint[T any](name, doc string, get func(T) (int64, bool)) Column[T] {
	return Of(name, types.Int8, doc, func(row T) types.Value {
		if n, known := get(row); known {
			return types.NewInt(n)
		}
		return types.Null
	})
}

// Bool declares a boolean column that is never NULL.
func Bool[T any](name, doc string, get func(T) bool) Column[T] {
	return Of(name, types.Bool, doc, func(row T) types.Value { return types.NewBool(get(row)) }).Required()
}

// Time declares a timestamptz column in which the zero time is NULL.
func Time[T any](name, doc string, get func(T) time.Time) Column[T] {
	return Of(name, types.TimestampTZ, doc, func(row T) types.Value {
		if t := get(row); !t.IsZero() {
			return types.NewTimestamp(t)
		}
		return types.Null
	})
}

// TextArray declares a text[] column that is never NULL.
func TextArray[T any](name, doc string, get func(T) []string) Column[T] {
	return Of(name, types.Text.Array, doc, func(row T) types.Value {
		texts := get(row)
		values := make([]types.Value, len(texts))
		for i, text := range texts {
			values[i] = types.NewText(text)
		}
		return types.NewArray(types.Text, values)
	}).Required()
}
