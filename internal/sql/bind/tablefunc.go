package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A fromCall is one function of a FROM item, with its column definition list.
type fromCall struct {
	expr        *pg.Node
	definitions []*pg.Node
}

// tableFunction binds functions in FROM. They are always lateral.
func (b *binder) tableFunction(n *pg.RangeFunction) source {
	calls := fromCalls(n)
	node := &plan.Expand{Input: oneRow()}
	item := &rangeItem{}
	var fields []plan.Computed
	for _, c := range calls {
		value := b.fromCallValue(c)
		name := b.columnName(c.expr)
		if item.name == "" {
			item.name = name
		}
		call := b.setCall(value.Expr)
		node.Calls = append(node.Calls, call)
		if isRecord(value.Type()) {
			item.columns, fields = b.appendFields(item.columns, fields, call)
			continue
		}
		if len(calls) == 1 && n.Alias != nil {
			name = n.Alias.Aliasname
		}
		if f, isCall := value.Expr.(*plan.Call); isCall && len(f.Function.Outputs) == 1 {
			name = f.Function.Outputs[0].Name
		}
		item.columns = append(item.columns, column{name: name, id: call.Columns[0], modifier: value.modifier})
		item.scalar = len(calls) == 1 && !n.Ordinality
	}
	if n.Ordinality {
		node.Ordinality = []plan.ColumnID{b.newColumn("ordinality", types.Int8)}
		item.columns = append(item.columns, column{name: "ordinality", id: node.Ordinality[0], modifier: types.NoModifier})
	}
	return b.introduce(project(node, fields), item, n.Alias)
}

// fromCalls lists an item's functions. UNNEST(a, b) is ROWS FROM (unnest(a), unnest(b)).
func fromCalls(n *pg.RangeFunction) []fromCall {
	var calls []fromCall
	for _, f := range n.Functions {
		pair := f.GetList().Items
		c, definitions := pair[0].GetFuncCall(), pair[1].GetList().GetItems()
		if c == nil || dotted(c.Funcname) != "unnest" || len(c.Args) < 2 || len(definitions) > 0 || c.FuncVariadic || !(&call{FuncCall: c}).isPlain() {
			calls = append(calls, fromCall{pair[0], definitions})
			continue
		}
		for _, arg := range c.Args {
			name := []*pg.Node{pg.MakeStrNode("pg_catalog"), pg.MakeStrNode("unnest")}
			calls = append(calls, fromCall{expr: pg.MakeFuncCallNode(name, []*pg.Node{arg}, c.Location)})
		}
	}
	if len(n.Coldeflist) > 0 {
		at := n.Coldeflist[0].GetColumnDef().Location
		const hint = "Put a separate column definition list for each function inside ROWS FROM()."
		switch {
		case len(calls) > 1:
			failAt(at, sqlerr.New(sqlerr.SyntaxError, "ROWS FROM() with multiple functions cannot have a column definition list").WithHint(hint))
		case n.Ordinality:
			failAt(at, sqlerr.New(sqlerr.SyntaxError, "WITH ORDINALITY cannot be used with a column definition list").
				WithHint("Put the column definition list inside ROWS FROM()."))
		case len(calls[0].definitions) > 0:
			failf(at, sqlerr.SyntaxError, "multiple column definition lists are not allowed for the same function")
		}
		calls[0].definitions = n.Coldeflist
	}
	return calls
}

// fromCallValue binds one function. If it returns records, their fields are known afterwards.
func (b *binder) fromCallValue(c fromCall) operand {
	s := b.scope
	sets := s.setCalls
	value := b.typed(b.exprIn(inFromFunction, c.expr))
	if at, found := s.setCalls.since(sets); found && !isSetCall(value.Expr) {
		failNestedSet(at)
	}
	s.setCalls = sets
	t := value.Type()
	call, isCall := value.Expr.(*plan.Call)
	if len(c.definitions) == 0 {
		if isRecord(t) && t.Fields == nil {
			failf(value.at, sqlerr.SyntaxError, `a column definition list is required for functions returning "record"`)
		}
		return value
	}
	switch at := c.definitions[0].GetColumnDef().Location; {
	case !isRecord(t):
		failf(at, sqlerr.SyntaxError, `a column definition list is only allowed for functions returning "record"`)
	case !isCall:
		failAt(at, sqlerr.Unsupported("a column definition list for this expression"))
	case len(call.Function.Outputs) > 1:
		failf(at, sqlerr.SyntaxError, "a column definition list is redundant for a function with OUT parameters")
	}
	defined := *call
	defined.T = definedRecord(c.definitions)
	return computed(&defined, value.at)
}

func failNestedSet(at location) {
	failf(at, sqlerr.FeatureNotSupported, "set-returning functions must appear at top level of FROM")
}

func definedRecord(definitions []*pg.Node) *types.Type {
	var fields []types.Field
	for _, n := range definitions {
		def := n.GetColumnDef()
		if slices.ContainsFunc(fields, func(f types.Field) bool { return f.Name == def.Colname }) {
			failf(nowhere, sqlerr.DuplicateColumn, `column name "%s" specified more than once`, def.Colname)
		}
		if collation := def.CollClause; collation != nil {
			checkCollation(collation.Collname, collation.Location)
		}
		t, modifier := namedType(def.TypeName)
		if t.Codec == nil || t == types.Unknown {
			failf(nowhere, sqlerr.InvalidTableDefinition, `column "%s" has pseudo-type %s`, def.Colname, t.SQLName)
		}
		if fields = append(fields, types.Field{Name: def.Colname, Type: t, Modifier: modifier}); len(fields) > maxOutputs {
			failf(def.Location, sqlerr.TooManyColumns, "column definition lists can have at most %d entries", maxOutputs)
		}
	}
	return types.RecordOf(fields)
}

// appendFields gives a column to each field of a call's records. Where the call yields whole records, it also returns
// how those columns are computed.
func (b *binder) appendFields(columns []column, computes []plan.Computed, call plan.SetCall) ([]column, []plan.Computed) {
	t, ids := call.Expr.Type(), call.Columns
	if len(ids) == 1 {
		// Only the values can tell whether a column definition list is true.
		record := computed(&plan.Call{Typed: plan.Typed{T: t}, Function: checkedRecord, Args: []plan.Expr{b.ref(ids[0])}}, nowhere)
		ids = b.fieldColumns(t.Fields)
		for i, id := range ids {
			computes = append(computes, plan.Computed{ID: id, Expr: fieldAt(record, i).Expr})
		}
	}
	for i, f := range t.Fields {
		columns = append(columns, column{name: f.Name, id: ids[i], modifier: f.Modifier})
	}
	return columns, computes
}
