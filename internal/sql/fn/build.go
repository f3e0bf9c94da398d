package fn

import (
	"cmp"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A Builder makes a string that may not outgrow the limit on a value. After an error it ignores what it is given.
type Builder struct {
	Env  *Env
	text strings.Builder
	err  error
}

// Write appends s.
func (b *Builder) Write(s string) {
	if b.fits(int64(len(s))) {
		b.text.WriteString(s)
	}
}

// Repeat appends s so many times.
func (b *Builder) Repeat(s string, count int64) {
	if count > 0 && b.fits(int64(len(s))*count) {
		b.text.WriteString(strings.Repeat(s, int(count)))
	}
}

func (b *Builder) fits(more int64) bool {
	if b.err == nil {
		b.err = cmp.Or(b.Env.Memory.CheckValue(int64(b.text.Len())+more), b.Env.Step())
	}
	return b.err == nil
}

// Err returns the first error: the string grew too long, or the statement must stop.
func (b *Builder) Err() error { return b.err }

// Result returns the string, or the first error.
func (b *Builder) Result() (string, error) { return b.text.String(), b.err }

// CheckElements is called before an array of n elements is built.
func (e *Env) CheckElements(n int) error {
	if n > types.MaxElements {
		return types.ErrArrayTooLarge
	}
	return e.Memory.CheckValue(int64(n) * types.Null.Size())
}

// Collect runs a set-returning function of one column, and returns its rows as an array.
func Collect(c *Call, rows Set, args []types.Value) (types.Value, error) {
	var values []types.Value
	err := rows(c, args, func(row []types.Value) error {
		values = append(values, row[0])
		return c.CheckElements(len(values))
	})
	return types.NewArray(c.Result.Elem, values), err
}

// Yield adapts a Set's emit to rows of one value. It also looks for cancellation.
func (e *Env) Yield(emit func([]types.Value) error) func(types.Value) error {
	row := make([]types.Value, 1)
	return func(v types.Value) error {
		if err := e.Step(); err != nil {
			return err
		}
		row[0] = v
		return emit(row)
	}
}
