package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (b *binder) typeCast(n *pg.TypeCast) operand {
	at := n.Location
	if at == nowhere {
		at = n.TypeName.Location
	}
	if findType(n.TypeName) == nil {
		// A relation's name is that of a type too.
		schema, name := splitName(n.TypeName.Names, n.TypeName.Location)
		b.checkSchema(schema, n.TypeName.Location)
		if table, _ := b.Resolver.Table(schema, name); table != nil {
			return b.rowCast(n, table, at)
		}
	}
	t, modifier := namedType(n.TypeName)
	if array := n.Arg.GetAArrayExpr(); array != nil && t.Elem != nil && !isVector(t) {
		return b.cast(b.array(array, t, modifier), t, modifier, at)
	}
	return b.cast(b.expr(n.Arg), t, modifier, at)
}

func (b *binder) cast(arg operand, t *types.Type, modifier int32, at location) operand {
	switch {
	case t == types.Internal:
		failf(arg.at, sqlerr.FeatureNotSupported, "cannot accept a value of type internal")
	case t == types.Any, t == types.AnyElement, t == types.AnyCompatible:
		return arg
	case isPolymorphic(t) && !arg.isUnknown() && b.accepts([]*types.Type{arg.Type()}, []*types.Type{t}):
		return arg
	}
	result, ok := b.tryConvert(arg, t, modifier, fn.Explicit)
	if !ok {
		failf(at, sqlerr.CannotCoerce, "cannot cast type %s to %s", arg.Type().SQLName, t.SQLName)
	}
	if !arg.isUnknown() {
		result.at = leftmost(result.at, at)
	}
	return result
}

// rowCast converts NULL or a row constructor to a record with a relation's columns.
func (b *binder) rowCast(n *pg.TypeCast, table *plan.Table, at location) operand {
	columns := table.UserColumns()
	fields := make([]types.Field, len(columns))
	for i, c := range columns {
		fields[i] = types.Field{Name: c.Name, Type: c.Type, Modifier: c.Modifier}
	}
	t := b.recordOf(fields)
	b.readsSession = true // the plan's Tables do not say that it depends on this one
	row, isNull := n.Arg.GetRowExpr(), n.Arg.GetAConst().GetIsnull()
	switch {
	case len(n.TypeName.ArrayBounds) > 0, len(n.TypeName.Typmods) > 0, row == nil && !isNull:
		failAt(at, sqlerr.Unsupported(`this cast to the row type of "%s"`, table.Name).WithHint("Only NULL and ROW(...) can be cast to it."))
	case isNull:
		return computed(null(t), n.Arg.GetAConst().Location)
	}
	values := b.rowFields(row)
	mismatch := sqlerr.New(sqlerr.CannotCoerce, "cannot cast type record to %s", table.Name).At(int(at))
	switch {
	case len(values) < len(fields):
		fail(mismatch.WithDetail("Input has too few columns."))
	case len(values) > len(fields):
		fail(mismatch.WithDetail("Input has too many columns."))
	}
	for i, f := range fields {
		converted, ok := b.tryConvert(values[i], f.Type, f.Modifier, fn.Explicit)
		if !ok {
			fail(mismatch.WithDetail("Cannot cast type %s to %s in column %d.", values[i].Type().SQLName, f.Type.SQLName, i+1))
		}
		values[i] = converted
	}
	return computed(&plan.MakeRow{Typed: plan.Typed{T: t}, Fields: exprsOf(values)}, row.Location)
}
