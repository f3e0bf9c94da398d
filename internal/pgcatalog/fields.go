package pgcatalog

import (
	"github.com/plumbline-db/plumbline/internal/pgcatalog/pg15"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// fields is a row by its columns' names. A column that is left out is NULL, or zero or false if it cannot be NULL.
type fields map[string]types.Value

// appendRows panics on a field that is no column.
func appendRows(rows []row, shape *pg15.Relation, all []fields) []row {
	for _, f := range all {
		r, used := make(row, len(shape.Columns)), 0
		for i, column := range shape.Columns {
			if value, given := f[column.Name]; given {
				r[i] = value
				used++
			} else if column.NotNull {
				r[i] = number(0)
			}
		}
		if used != len(f) {
			panic("a row of " + shape.Name + " has a field that is no column")
		}
		rows = append(rows, r)
	}
	return rows
}

// withFact adds what PostgreSQL has in a row of one of its catalogs.
func (f fields) withFact(catalog string, fact pg15.Fact) fields {
	shape := shapeOf(catalog)
	for name, written := range fact {
		value, err := shape.Columns[position(shape, name)].Type.Parse(types.DefaultEnv(), written)
		if err != nil {
			panic(err)
		}
		f[name] = value
	}
	return f
}

func shapeOf(catalog string) *pg15.Relation { return pg15.Relations()[systemSchema+"."+catalog] }

// catalogOID is how other catalogs refer to one.
func catalogOID(catalog string) types.Value { return number(shapeOf(catalog).OID) }

var (
	yes = types.NewBool(true)
	no  = types.NewBool(false)
)

func text(s string) types.Value { return types.NewText(s) }

func boolean(b bool) types.Value { return types.NewBool(b) }

// number makes an integer, an OID or a "char".
func number[N ~int | ~int16 | ~int32 | ~int64 | ~uint32 | ~byte](n N) types.Value {
	return types.NewInt(int64(n))
}

func asOID(v types.Value) types.OID { return types.OID(v.Int()) }

func either[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
