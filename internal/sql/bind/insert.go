package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// An insertion is the columns that an INSERT gives values for.
type insertion struct {
	columns []plan.TableColumn // all of the table's
	given   []int              // indexes into columns
	written []*pg.Node         // the column list, if there is one
}

func (b *binder) insert(n *pg.InsertStmt) *plan.Query {
	if n.OnConflictClause != nil {
		failAt(n.OnConflictClause.Location, sqlerr.Unsupported("ON CONFLICT"))
	}
	return b.change(plan.Insert, n.Relation, n.WithClause, n.ReturningList, func(table *plan.Table) relation {
		in := newInsertion(table, n.Cols)
		given := b.insertedRows(in, n.SelectStmt.GetSelectStmt())
		r := relation{node: given.node, outputs: make([]output, len(in.columns))}
		for i, c := range in.columns {
			r.outputs[i].name = c.Name
			if position := slices.Index(in.given[:len(given.outputs)], i); position >= 0 {
				r.outputs[i].operand = given.outputs[position].operand
			} else {
				r.outputs[i].operand = b.assign(operand{}, c)
			}
			r.outputs[i].origin = originOf(table, i)
		}
		r = b.settle(r)
		b.scope.visible = b.introduce(r.node, &rangeItem{name: table.Name, table: table, columns: r.asColumns()}, n.Relation.Alias).entries
		return r
	})
}

func newInsertion(table *plan.Table, written []*pg.Node) insertion {
	in := insertion{columns: table.UserColumns(), written: written}
	for _, item := range written {
		n := item.GetResTarget()
		i := assignedColumn(table, n)
		if slices.Contains(in.given, i) {
			failf(n.Location, sqlerr.DuplicateColumn, `column "%s" specified more than once`, n.Name)
		}
		in.given = append(in.given, i)
	}
	if len(written) == 0 {
		for i := range in.columns {
			in.given = append(in.given, i)
		}
	}
	return in
}

// insertedRows returns the given columns' values, converted and not yet settled. n is nil for DEFAULT VALUES.
func (b *binder) insertedRows(in insertion, n *pg.SelectStmt) relation {
	switch {
	case n == nil:
		return relation{node: oneRow()}
	case len(n.ValuesLists) > 0 && len(n.SortClause) == 0 && n.LimitCount == nil && n.LimitOffset == nil && n.WithClause == nil:
		return b.insertedValues(in, n.ValuesLists)
	}
	r := b.query(n)
	row := make([]operand, len(r.outputs))
	for i, o := range r.outputs {
		row[i] = o.operand
	}
	for i, value := range b.assignRow(in, row) {
		r.outputs[i].operand = value
	}
	return r
}

// insertedValues converts each value straight to its column's type, without seeking a common one.
func (b *binder) insertedValues(in insertion, lists []*pg.Node) relation {
	c := inValues
	if len(lists) == 1 {
		c = inSoleValues
	}
	rows := make([][]operand, len(lists))
	for i, list := range lists {
		b.within(c, func() { rows[i] = b.assignables(list.GetList().Items) })
		checkRowLength(rows[i], len(rows[0]))
		b.assignRow(in, rows[i])
	}
	outputs := make([]output, len(rows[0]))
	if b.scope.setCalls.count > 0 {
		exprs := exprsOf(rows[0])
		node := b.expandSets(oneRow(), exprs)
		for i, e := range exprs {
			outputs[i].operand = operand{Expr: e, modifier: rows[0][i].modifier}
		}
		return relation{node: node, outputs: outputs}
	}
	for i := range outputs {
		column := in.columns[in.given[i]]
		outputs[i].operand = operand{Expr: b.ref(b.newColumn(column.Name, column.Type)), modifier: column.Modifier}
	}
	return valuesOf(rows, outputs)
}

// assignRow converts a row in place.
func (b *binder) assignRow(in insertion, row []operand) []operand {
	switch {
	case len(row) > len(in.given):
		failf(row[len(in.given)].at, sqlerr.SyntaxError, "INSERT has more expressions than target columns")
	case len(row) < len(in.written):
		failf(in.written[len(row)].GetResTarget().Location, sqlerr.SyntaxError, "INSERT has more target columns than expressions")
	}
	for i, value := range row {
		row[i] = b.assign(value, in.columns[in.given[i]])
	}
	return row
}
