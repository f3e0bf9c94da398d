package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// change binds the frame that INSERT, UPDATE and DELETE share. body returns the outputs that plan.Change describes,
// but for those of RETURNING, and leaves the names for RETURNING visible.
func (b *binder) change(kind plan.ChangeKind, target *pg.RangeVar, with *pg.WithClause, returning []*pg.Node, body func(*plan.Table) relation) *plan.Query {
	change := &plan.Change{Kind: kind}
	hidden := 0
	b.enterScope()
	q := b.finish(b.with(with, func() relation {
		change.Table = b.writableTable(target)
		r := body(change.Table)
		hidden = len(r.outputs)
		b.within(inReturning, func() {
			for _, t := range b.targets(returning) {
				r.outputs = append(r.outputs, t.output)
			}
		})
		return b.withTypes(b.settle(r))
	}))
	change.Returning, q.Change = q.Outputs[hidden:], change
	return q
}

func (b *binder) writableTable(n *pg.RangeVar) *plan.Table {
	table := b.table(n)
	const hint = "Only temporary tables can be written."
	switch {
	case table.View != nil:
		fail(sqlerr.Unsupported(`writing to view "%s"`, table.Name).WithHint(hint))
	case !table.Writable:
		fail(sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for table %s", table.Name).WithHint(hint))
	}
	return table
}

// assignedColumn returns the index of the column that INSERT or UPDATE names.
func assignedColumn(table *plan.Table, n *pg.ResTarget) int {
	i := slices.IndexFunc(table.Columns, func(c plan.TableColumn) bool { return c.Name == n.Name })
	switch {
	case i < 0:
		failf(n.Location, sqlerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, n.Name, table.Name)
	case table.Columns[i].System:
		failf(n.Location, sqlerr.FeatureNotSupported, `cannot assign to system column "%s"`, n.Name)
	case len(n.Indirection) > 0:
		failAt(n.Location, sqlerr.Unsupported("assignment to a part of a column"))
	}
	return i
}

// assignable binds a value of INSERT or UPDATE. DEFAULT gives an operand without an expression.
func (b *binder) assignable(n *pg.Node) operand {
	if d := n.GetSetToDefault(); d != nil {
		return operand{at: d.Location}
	}
	return b.expr(n)
}

// assign converts a value for a column, or takes the column's default if the operand has no expression.
func (b *binder) assign(value operand, c plan.TableColumn) operand {
	if value.Expr == nil {
		value = b.columnDefault(c)
	}
	converted, ok := b.tryConvert(value, c.Type, c.Modifier, fn.Assignment)
	if !ok {
		failAt(value.at, sqlerr.New(sqlerr.DatatypeMismatch, `column "%s" is of type %s but expression is of type %s`,
			c.Name, c.Type.SQLName, value.Type().SQLName).WithHint(castHint))
	}
	return converted
}

func (b *binder) columnDefault(c plan.TableColumn) (value operand) {
	if c.Default == "" {
		return operand{Expr: null(c.Type), modifier: c.Modifier, at: nowhere}
	}
	n, err := parse.Expression(c.Default)
	check(err)
	caller := b.scope
	b.scope = nil
	b.enterScope()
	blame(nowhere, func() { value = b.exprIn(inStandalone, n) })
	b.scope, value.at = caller, nowhere
	return value
}

// rowsToChange binds the table, FROM or USING, and WHERE of an UPDATE or DELETE. Its one output is the row's id.
func (b *binder) rowsToChange(table *plan.Table, target *pg.RangeVar, from []*pg.Node, where *pg.Node) (relation, *rangeItem) {
	s := b.scope
	src := b.readTable(table, target)
	item := src.items[0]
	s.showLaterally(src.entries, true)
	node := filtered(b.from(src.node, from), b.filter(inWhere, where, "WHERE"))
	id := item.find(plan.RowID, nowhere)
	if id == nil {
		failf(nowhere, sqlerr.InternalError, `table "%s" has no row id`, table.Name)
	}
	if len(from) > 0 {
		node = &plan.Unique{Input: node, Keys: []plan.Expr{b.ref(id.id)}}
	}
	return relation{node: node, outputs: []output{{b.valueOfColumn(*id), id.name}}}, item
}

func (b *binder) delete(n *pg.DeleteStmt) *plan.Query {
	return b.change(plan.Delete, n.Relation, n.WithClause, n.ReturningList, func(table *plan.Table) relation {
		r, _ := b.rowsToChange(table, n.Relation, n.UsingClause, n.WhereClause)
		return r
	})
}

func (b *binder) update(n *pg.UpdateStmt) *plan.Query {
	return b.change(plan.Update, n.Relation, n.WithClause, n.ReturningList, func(table *plan.Table) relation {
		r, item := b.rowsToChange(table, n.Relation, n.FromClause, n.WhereClause)
		for i := range table.UserColumns() {
			r.outputs = append(r.outputs, output{b.valueOfColumn(item.columns[i]), item.columns[i].name})
		}
		b.within(inUpdate, func() { b.assignments(&r, table, n.TargetList) })
		r = b.settle(r)
		// RETURNING reads the new row.
		for i, o := range r.outputs[1:] {
			item.columns[i].id = o.id()
		}
		return r
	})
}

// assignments replaces the outputs of the columns that SET names. They follow the row's id.
func (b *binder) assignments(r *relation, table *plan.Table, list []*pg.Node) {
	var assigned []int
	var row []operand // of the (a, b) = ... that is being read
	for _, item := range list {
		n := item.GetResTarget()
		var value operand
		switch multiple := n.Val.GetMultiAssignRef(); {
		case multiple == nil:
			value = b.assignable(n.Val)
		case multiple.Colno == 1:
			row = b.assignedRow(r, multiple)
			fallthrough
		default:
			value = row[multiple.Colno-1]
		}
		i := assignedColumn(table, n)
		if slices.Contains(assigned, i) {
			failf(nowhere, sqlerr.SyntaxError, `multiple assignments to same column "%s"`, n.Name)
		}
		assigned = append(assigned, i)
		r.outputs[1+i].operand = b.assign(value, table.Columns[i])
	}
}

// assignedRow binds the right side of SET (a, b) = ...: a row, or a query, which it computes as one record.
func (b *binder) assignedRow(r *relation, n *pg.MultiAssignRef) []operand {
	var values []operand
	row, link := n.Source.GetRowExpr(), n.Source.GetSubLink()
	switch {
	case row != nil:
		values = b.assignables(row.Args)
	case link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK:
		e, outputs := b.subquery(plan.ScalarSubquery, link)
		for _, o := range outputs {
			values = append(values, o.operand)
		}
		e.Value = b.makeRow(values, link.Location).Expr
		e.T = e.Value.Type()
		id := b.newColumn("row", e.T)
		r.node = project(r.node, []plan.Computed{{ID: id, Expr: e}})
		for i := range values {
			values[i] = fieldAt(computed(b.ref(id), link.Location), i)
		}
	default:
		failf(locationOf(n.Source), sqlerr.FeatureNotSupported, "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression")
	}
	if len(values) != int(n.Ncolumns) {
		failf(locationOf(n.Source), sqlerr.SyntaxError, "number of columns does not match number of values")
	}
	return values
}

// assignables is exprList for a list that may have DEFAULT.
func (b *binder) assignables(nodes []*pg.Node) []operand {
	values := make([]operand, 0, len(nodes))
	for i, n := range nodes {
		if n.GetColumnRef() != nil || n.GetAIndirection() != nil {
			values = append(values, b.exprList(nodes[i:i+1])...)
		} else {
			values = append(values, b.assignable(n))
		}
	}
	return values
}
