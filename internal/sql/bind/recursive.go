package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// recursion is what is known of a CTE's reference to itself.
type recursion struct {
	found    bool
	id       plan.CommonID
	barriers int      // how many there were outside the step
	reader   *scope   // the query whose FROM has the reference
	added    []column // the working table's columns for SEARCH and CYCLE
}

// behind runs bind behind a barrier, which says where a recursive reference must not appear.
func (b *binder) behind(barrier string, bind func()) {
	b.barriers = append(b.barriers, barrier)
	bind()
	b.barriers = b.barriers[:len(b.barriers)-1]
}

func (b *binder) behindIf(needed bool, barrier string, bind func()) {
	if needed {
		b.behind(barrier, bind)
	} else {
		bind()
	}
}

// recursiveUnion binds a UNION under WITH RECURSIVE. It is an ordinary one unless its right side reads the CTE.
func (b *binder) recursiveUnion(t *commonTable, n *pg.SelectStmt) relation {
	return b.framed(n, func() relation {
		t.state = inSeed
		t.result = b.query(n.Larg)
		t.state, t.recursion.barriers = inStep, len(b.barriers)
		step := b.query(n.Rarg)
		if t.state = inBody; !t.recursion.found {
			return b.ordered(n, b.combine(n, t.result, step), "")
		}
		checkRecursiveForm(t, n)
		if len(t.recursion.added) > 0 {
			checkTraversal(t, n, b.scope)
		}
		return b.recurse(t, n, step)
	})
}

func checkRecursiveForm(t *commonTable, n *pg.SelectStmt) {
	refuse := func(clause string, parts ...*pg.Node) {
		if len(parts) > 0 && parts[0] != nil {
			failf(locationOf(parts[0]), sqlerr.FeatureNotSupported, "%s in a recursive query is not implemented", clause)
		}
	}
	refuse("ORDER BY", n.SortClause...)
	refuse("OFFSET", n.LimitOffset)
	refuse("LIMIT", n.LimitCount)
	if calls := t.recursion.reader.aggregateCalls; calls.count > 0 {
		failf(calls.latest, sqlerr.InvalidRecursion, "aggregate functions are not allowed in a recursive query's recursive term")
	}
}

// recurse joins seed and step. The step has read the seed's types, so they must be the common ones.
func (b *binder) recurse(t *commonTable, n *pg.SelectStmt, step relation) relation {
	seed := t.result
	before := slices.Clone(seed.outputs)
	node := &plan.Recursion{ID: t.recursion.id, All: n.All, Seed: seed.branch()}
	seed.outputs = seed.outputs[:len(before)-len(t.recursion.added)]
	r := relation{node: node, outputs: b.matchColumns(n, seed, step)}
	for i, o := range r.outputs {
		first := before[i]
		if o.Type().OID != first.Type().OID || o.modifier != first.modifier {
			failAt(first.at, sqlerr.New(sqlerr.DatatypeMismatch, `recursive query "%s" column %d has type %s in non-recursive term but type %s overall`,
				t.Ctename, i+1, types.Format(first.Type(), first.modifier), types.Format(o.Type(), o.modifier)).
				WithHint("Cast the output of the non-recursive term to the correct type."))
		}
		if !sameType(o.Type(), first.Type()) {
			failAt(first.at, sqlerr.Unsupported("a record whose fields change between the terms of a recursive query"))
		}
	}
	step = b.settle(step)
	for i := range step.outputs {
		step.outputs[i].name = before[i].name
	}
	for _, o := range b.traversal(t, step.outputs, t.recursion.added) {
		step.outputs = append(step.outputs, o)
		o.Expr = b.ref(b.newColumn(o.name, o.Type()))
		r.outputs = append(r.outputs, o)
	}
	node.Step, node.Columns = b.settle(step).branch(), r.branch().Columns
	return r
}

// readWorkingTable binds a reference to a CTE from inside its own query.
func (b *binder) readWorkingTable(t *commonTable, at location) (plan.Node, []column) {
	refuse := func(where string) {
		failf(at, sqlerr.InvalidRecursion, `recursive reference to query "%s" must not appear %s`, t.Ctename, where)
	}
	switch {
	case t.clause.current != t:
		failf(t.Location, sqlerr.FeatureNotSupported, "mutual recursion between WITH items is not implemented")
	case t.state == inBody:
		failf(t.Location, sqlerr.InvalidRecursion,
			`recursive query "%s" does not have the form non-recursive-term UNION [ALL] recursive-term`, t.Ctename)
	case t.state == inSeed:
		refuse("within its non-recursive term")
	case len(b.barriers) > t.recursion.barriers:
		refuse(last(b.barriers))
	case t.recursion.found:
		refuse("more than once")
	}
	t.recursion.found, t.recursion.id, t.recursion.reader = true, b.newCommonID(), b.scope
	t.result = b.withTypes(t.result)
	t.rename(t.result.outputs)
	written := len(t.result.outputs)
	t.result.outputs = append(t.result.outputs, b.traversal(t, t.result.outputs, nil)...)
	t.result = b.settle(t.result)
	scan, columns := b.commonScan(t, t.recursion.id)
	t.recursion.added = columns[written:]
	for i := range t.recursion.added {
		t.recursion.added[i].system = true // the step may name them, but * leaves them out
	}
	return b.withoutCycles(t, scan, t.recursion.added), columns
}
