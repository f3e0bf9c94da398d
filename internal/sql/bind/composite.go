package bind

import (
	"cmp"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (b *binder) rowFields(n *pg.RowExpr) []operand {
	fields := b.exprList(n.Args)
	if len(fields) > maxOutputs {
		failf(n.Location, sqlerr.TooManyColumns, "ROW expressions can have at most %d entries", maxOutputs)
	}
	return fields
}

func (b *binder) makeRow(values []operand, at location) operand {
	row := &plan.MakeRow{Fields: make([]plan.Expr, len(values))}
	fields := make([]types.Field, len(values))
	for i, v := range values {
		v = b.typed(v)
		row.Fields[i], fields[i] = v.Expr, types.Field{Name: "f" + strconv.Itoa(i+1), Type: v.Type(), Modifier: v.modifier}
	}
	row.T = b.recordOf(fields)
	return computed(row, at)
}

// recordOf counts a record's nested fields toward the statement's size: types can double with each use.
func (b *binder) recordOf(fields []types.Field) *types.Type {
	t := types.RecordOf(fields)
	everyPart(t, func(*types.Type) bool {
		b.grow(1)
		return true
	})
	return t
}

// array binds ARRAY[...]. The type that it is being cast to, if any, is given to its elements.
func (b *binder) array(n *pg.A_ArrayExpr, target *types.Type, modifier int32) operand {
	elements := make([]operand, len(n.Elements))
	for i, element := range n.Elements {
		if inner := element.GetAArrayExpr(); inner != nil {
			elements[i] = b.array(inner, target, modifier)
		} else {
			elements[i] = b.expr(element)
		}
	}
	nested := slices.ContainsFunc(elements, func(o operand) bool { return o.Type().Elem != nil && !isVector(o.Type()) })
	switch {
	case target != nil:
		elementType := target.Elem
		if nested {
			elementType = target
		}
		for i, element := range elements {
			elements[i] = b.cast(element, elementType, modifier, element.at)
		}
	case len(elements) == 0:
		failAt(n.Location, sqlerr.New(sqlerr.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[]."))
	default:
		if target, modifier = b.unify(elements, "ARRAY"); !nested {
			target = arrayOf(target, n.Location)
		}
	}
	if nested {
		return operand{Expr: &plan.MakeArray{Typed: plan.Typed{T: target}, Elements: exprsOf(elements), Nested: true}, modifier: modifier, at: n.Location}
	}
	return operand{Expr: makeArray(target, elements), modifier: modifier, at: n.Location}
}

// makeArray builds an array of one dimension: one value if all of its elements are known, as in a long IN list.
func makeArray(t *types.Type, elements []operand) plan.Expr {
	values := make([]types.Value, len(elements))
	for i, element := range elements {
		c, known := element.Expr.(*plan.Const)
		if !known {
			return &plan.MakeArray{Typed: plan.Typed{T: t}, Elements: exprsOf(elements)}
		}
		values[i] = c.Value
	}
	return constant(t, types.NewArray(t.Elem, values))
}

// indirection applies subscripts and field names. Subscripts that stand together are those of one array.
func (b *binder) indirection(n *pg.A_Indirection) operand {
	o := b.expr(n.Arg)
	var subscripts []*pg.A_Indices
	for _, step := range n.Indirection {
		switch {
		case step.GetAIndices() != nil:
			subscripts = append(subscripts, step.GetAIndices())
		case step.GetAStar() != nil:
			failf(o.at, sqlerr.FeatureNotSupported, `row expansion via "*" is not supported here`)
		default:
			o, subscripts = b.field(b.subscript(o, subscripts), stringOf(step)), nil
		}
	}
	return b.subscript(o, subscripts)
}

func fieldIndex(t *types.Type, name string) int {
	return slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Name == name })
}

func fieldAt(record operand, index int) operand {
	f := record.Type().Fields[index]
	value := operand{Expr: &plan.Field{Typed: plan.Typed{T: f.Type}, Arg: record.Expr, Index: index}, modifier: f.Modifier, at: record.at}
	if row, isRow := record.Expr.(*plan.MakeRow); isRow && isSimple(row.Fields[index]) {
		value.Expr = row.Fields[index]
	}
	if record.rowOf != nil {
		value.origin = record.rowOf.columns[index].origin
	}
	return value
}

func (b *binder) field(record operand, name string) operand {
	t := record.Type()
	if i := fieldIndex(t, name); i >= 0 {
		value := fieldAt(record, i)
		if record.rowOf != nil {
			// The whole row was read just now, and only this column of it is used.
			first := len(b.uses) - len(t.Fields)
			b.uses = append(b.uses[:first], b.uses[first+i])
		}
		return value
	}
	call, ok := b.attributeCall(name, record)
	switch {
	case ok:
	case isRecord(t):
		failf(record.at, sqlerr.UndefinedColumn, `could not identify column "%s" in record data type`, name)
	default:
		failf(record.at, sqlerr.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type", name, t.SQLName)
	}
	return call
}

func (b *binder) subscript(o operand, subscripts []*pg.A_Indices) operand {
	if len(subscripts) == 0 {
		return o
	}
	t := o.Type()
	slice := slices.ContainsFunc(subscripts, (*pg.A_Indices).GetIsSlice)
	switch {
	case t == types.JSONB:
		return b.jsonSubscript(o, subscripts)
	case t == types.Name && len(subscripts) == 1 && !slice:
		args := []plan.Expr{o.Expr, b.arrayIndex(subscripts[0].Uidx)}
		return computed(&plan.Call{Typed: plan.Typed{T: types.Char}, Function: nameByte, Args: args}, o.at)
	case t.Elem == nil:
		failf(o.at, sqlerr.DatatypeMismatch, "cannot subscript type %s because it does not support subscripting", t.SQLName)
	}
	check(types.CheckDimCount(len(subscripts)))
	e := &plan.Subscript{Typed: plan.Typed{T: t.Elem}, Arg: o.Expr, Slice: slice}
	if slice {
		e.T = arrayOf(t.Elem, o.at)
	}
	for _, s := range subscripts {
		switch {
		case s.IsSlice:
			e.Lower = append(e.Lower, b.arrayIndex(s.Lidx))
		case slice:
			e.Lower = append(e.Lower, integer(1))
		}
		e.Upper = append(e.Upper, b.arrayIndex(s.Uidx))
	}
	return operand{Expr: e, modifier: o.modifier, at: o.at}
}

func (b *binder) arrayIndex(n *pg.Node) plan.Expr {
	if n == nil {
		return nil
	}
	index, ok := b.tryCoerce(b.expr(n), types.Int4, fn.Assignment)
	if !ok {
		failf(index.at, sqlerr.DatatypeMismatch, "array subscript must have type integer")
	}
	return index.Expr
}

// jsonSubscript reads j['a'][0] as j #> '{a,0}'.
func (b *binder) jsonSubscript(o operand, subscripts []*pg.A_Indices) operand {
	path := make([]operand, len(subscripts))
	for i, s := range subscripts {
		if s.IsSlice {
			failf(locationOf(cmp.Or(s.Uidx, s.Lidx)), sqlerr.DatatypeMismatch, "jsonb subscript does not support slices")
		}
		key := b.expr(s.Uidx)
		if !b.canCoerce(key.Type(), types.Text) && !b.canCoerce(key.Type(), types.Int4) {
			failAt(key.at, sqlerr.New(sqlerr.DatatypeMismatch, "subscript type %s is not supported", key.Type().SQLName).
				WithHint("jsonb subscript must be coercible to either integer or text."))
		}
		path[i] = b.cast(key, types.Text, types.NoModifier, key.at)
	}
	return b.binary(symbol("#>", o.at), o, computed(makeArray(types.Text.Array, path), nowhere))
}
