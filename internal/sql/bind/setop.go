package bind

import (
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

var setOperators = map[pg.SetOperation]struct {
	kind plan.SetKind
	name string
}{
	pg.SetOperation_SETOP_UNION:     {plan.Union, "UNION"},
	pg.SetOperation_SETOP_INTERSECT: {plan.Intersect, "INTERSECT"},
	pg.SetOperation_SETOP_EXCEPT:    {plan.Except, "EXCEPT"},
}

func (b *binder) setOperation(n *pg.SelectStmt) relation {
	op := setOperators[n.Op]
	var left, right relation
	b.behindIf(op.kind != plan.Union && n.All, "within "+op.name, func() { left = b.query(n.Larg) })
	b.behindIf(op.kind == plan.Except || (op.kind == plan.Intersect && n.All), "within "+op.name, func() { right = b.query(n.Rarg) })
	return b.combine(n, left, right)
}

func (b *binder) combine(n *pg.SelectStmt, left, right relation) relation {
	node := &plan.SetOp{Kind: setOperators[n.Op].kind, All: n.All}
	r := relation{node: node, outputs: b.matchColumns(n, left, right)}
	node.Left, node.Right, node.Columns = b.settle(left).branch(), b.settle(right).branch(), r.branch().Columns
	return r
}

// matchColumns converts the outputs of two branches, in place, to their common types, and returns new ones of those.
func (b *binder) matchColumns(n *pg.SelectStmt, left, right relation) []output {
	op := setOperators[n.Op]
	if len(left.outputs) != len(right.outputs) {
		at := nowhere
		if len(right.outputs) > 0 {
			at = right.outputs[0].at
		}
		failf(at, sqlerr.SyntaxError, "each %s query must have the same number of columns", op.name)
	}
	outputs := make([]output, len(left.outputs))
	for i, first := range left.outputs {
		pair := []operand{first.operand, right.outputs[i].operand}
		t, modifier := b.unify(pair, op.name)
		if op.kind != plan.Union || !n.All {
			requireEquality(t, first.at)
		}
		left.outputs[i].operand, right.outputs[i].operand = pair[0], pair[1]
		outputs[i] = output{operand{Expr: b.ref(b.newColumn(first.name, t)), modifier: modifier, at: first.at}, first.name}
	}
	return outputs
}

// values binds a VALUES list, whose columns each take a common type.
func (b *binder) values(lists []*pg.Node) relation {
	rows := make([][]operand, len(lists))
	for i, list := range lists {
		b.within(inValues, func() { rows[i] = b.exprList(list.GetList().Items) })
		checkRowLength(rows[i], len(rows[0]))
	}
	outputs := make([]output, len(rows[0]))
	cells := make([]operand, len(rows))
	for j := range outputs {
		for i, row := range rows {
			cells[i] = row[j]
		}
		t, modifier := b.unify(cells, "VALUES")
		for i, row := range rows {
			row[j] = cells[i]
		}
		name := "column" + strconv.Itoa(j+1)
		outputs[j] = output{operand{Expr: b.ref(b.newColumn(name, t)), modifier: modifier, at: nowhere}, name}
	}
	return valuesOf(rows, outputs)
}

func checkRowLength(row []operand, want int) {
	at := nowhere
	if len(row) > 0 {
		at = row[0].at
	}
	switch {
	case len(row) != want:
		failf(at, sqlerr.SyntaxError, "VALUES lists must all be the same length")
	case len(row) > maxOutputs:
		failf(at, sqlerr.TooManyColumns, "VALUES lists can have at most %d entries", maxOutputs)
	}
}

func valuesOf(rows [][]operand, outputs []output) relation {
	node := &plan.Values{Rows: make([][]plan.Expr, len(rows))}
	for i, row := range rows {
		node.Rows[i] = exprsOf(row)
	}
	r := relation{node: node, outputs: outputs}
	node.Columns = r.branch().Columns
	return r
}
