package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// traversal computes the columns that SEARCH and CYCLE add to a recursive CTE's row. before holds those of the row that
// it came from, and is nil in the seed.
func (b *binder) traversal(t *commonTable, row []output, before []column) []output {
	var added []output
	previous := func() operand { return b.valueOfColumn(before[len(added)]) }
	add := func(name string, value operand, role string, at location) {
		if slices.ContainsFunc(row, func(o output) bool { return o.name == name }) {
			failf(at, sqlerr.SyntaxError, `%s column name "%s" already used in WITH query column list`, role, name)
		}
		if slices.ContainsFunc(added, func(o output) bool { return o.name == name }) {
			failf(at, sqlerr.SyntaxError, `the columns that SEARCH and CYCLE add need different names, and two are "%s"`, name)
		}
		added = append(added, output{value, name})
	}
	path := func(key []operand) operand {
		record := b.makeRow(key, nowhere)
		step := computed(makeArray(arrayOf(record.Type(), nowhere), []operand{record}), nowhere)
		if before == nil {
			return step
		}
		return b.binary(symbol("||", nowhere), previous(), step)
	}
	if n := t.SearchClause; n != nil {
		key := traversalKey(row, n.SearchColList, "search", n.Location)
		var sequence operand
		switch {
		case !n.SearchBreadthFirst:
			sequence = path(key)
		case before == nil:
			sequence = b.makeRow(slices.Insert(key, 0, computed(constant(types.Int8, types.NewInt(0)), nowhere)), nowhere)
		default:
			depth := b.binary(symbol("+", nowhere), fieldAt(previous(), 0), computed(integer(1), nowhere))
			sequence = b.makeRow(slices.Insert(key, 0, depth), nowhere)
		}
		add(n.SearchSeqColumn, sequence, "search sequence", n.Location)
	}
	if n := t.CycleClause; n != nil {
		key := traversalKey(row, n.CycleColList, "cycle", n.Location)
		marked, mark := b.cycleMarks(n)
		if before != nil {
			seen := b.quantified(symbol("=", nowhere), false, b.makeRow(key, nowhere), b.valueOfColumn(last(before)))
			mark.Expr = &plan.Case{Typed: plan.Typed{T: mark.Type()}, Whens: []plan.When{{Condition: seen.Expr, Result: marked.Expr}}, Else: mark.Expr}
		}
		add(n.CycleMarkColumn, mark, "cycle mark", n.Location)
		add(n.CyclePathColumn, path(key), "cycle path", n.Location)
	}
	return added
}

func traversalKey(row []output, names []*pg.Node, clause string, at location) []operand {
	list := stringsOf(names)
	key := make([]operand, len(list))
	for i, name := range list {
		index := slices.IndexFunc(row, func(o output) bool { return o.name == name })
		switch {
		case index < 0:
			failf(at, sqlerr.SyntaxError, `%s column "%s" not in WITH query column list`, clause, name)
		case slices.Contains(list[:i], name):
			failf(at, sqlerr.DuplicateColumn, `%s column "%s" specified more than once`, clause, name)
		}
		key[i] = row[index].operand
	}
	return key
}

func (b *binder) cycleMarks(n *pg.CTECycleClause) (marked, unmarked operand) {
	marks := b.exprs([]*pg.Node{n.CycleMarkValue, n.CycleMarkDefault})
	b.unify(marks, "CYCLE")
	return marks[0], marks[1]
}

// withoutCycles keeps the step from going on from a row that closes a cycle. before is as for traversal.
func (b *binder) withoutCycles(t *commonTable, scan plan.Node, before []column) plan.Node {
	if t.CycleClause == nil {
		return scan
	}
	marked, _ := b.cycleMarks(t.CycleClause)
	return filtered(scan, b.binary(symbol("<>", nowhere), b.valueOfColumn(before[len(before)-2]), marked).Expr)
}

// checkTraversal makes sure that the step passes on the working table's columns, from which the added ones are computed.
func checkTraversal(t *commonTable, n *pg.SelectStmt, union *scope) {
	switch {
	case n.Larg.Op != pg.SetOperation_SETOP_NONE:
		failf(nowhere, sqlerr.FeatureNotSupported, "with a SEARCH or CYCLE clause, the left side of the UNION must be a SELECT")
	case n.Rarg.Op != pg.SetOperation_SETOP_NONE:
		failf(nowhere, sqlerr.SyntaxError, "with a SEARCH or CYCLE clause, the right side of the UNION must be a SELECT")
	case t.recursion.reader.parent != union:
		failf(nowhere, sqlerr.FeatureNotSupported,
			`with a SEARCH or CYCLE clause, the recursive reference to WITH query "%s" must be at the top level of its right-hand SELECT`, t.Ctename)
	case len(n.Rarg.GroupClause) > 0 || n.Rarg.HavingClause != nil:
		failAt(t.Location, sqlerr.Unsupported("grouping in a recursive term with a SEARCH or CYCLE clause"))
	}
}
