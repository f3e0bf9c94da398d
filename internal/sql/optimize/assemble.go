package optimize

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// assemble puts the region together again.
func (r *region) assemble() plan.Node {
	if len(r.members) == 1 { // which needs no estimates
		only := r.members[0]
		return r.provide(r.test(r.o.place(only.node, only.local), r.conditions), r.columns)
	}
	steps := r.order()
	// Which members a condition needs is settled before provide takes definitions off the list.
	waiting := make([]pending, len(r.conditions))
	for i, c := range r.conditions {
		waiting[i] = pending{c, r.membersOf(c.Columns)}
	}
	var joined plan.Node
	var placed plan.Set[int]
	for _, s := range steps {
		placed.Add(s.number)
		var due []condition
		waiting = slices.DeleteFunc(waiting, func(p pending) bool {
			if p.members.Within(placed) {
				due = append(due, p.condition)
			}
			return p.members.Within(placed)
		})
		switch {
		case joined == nil:
			joined = r.o.place(s.node, s.local)
		case s.kind == plan.InnerJoin:
			var on []condition
			on, due = split(due, func(c condition) bool { return !r.waitsFor(c, s.columns) })
			joined = r.join(joined, s, on)
		default:
			joined = r.join(joined, s, s.on)
		}
		joined = r.test(joined, due)
	}
	return r.provide(joined, r.columns)
}

type pending struct {
	condition
	members plan.Set[int]
}

// waitsFor reports whether c reads a definition that cannot be computed before those columns are there.
func (r *region) waitsFor(c condition, columns plan.ColumnSet) bool {
	computed := c.Columns.Clone()
	computed.RemoveAll(columns)
	return r.underlying(computed).Meets(columns)
}

// test filters n. Conditions that need no definition go first, so that they guard the others' definitions too.
func (r *region) test(n plan.Node, conditions []condition) plan.Node {
	late, early := split(conditions, func(c condition) bool {
		return slices.ContainsFunc(r.definitions, func(d definition) bool { return c.Columns.Has(d.ID) })
	})
	return filtered(r.provide(filtered(n, early), columnsRead(late)), late)
}

func columnsRead(conditions []condition) (columns plan.ColumnSet) {
	for _, c := range conditions {
		columns.AddAll(c.Columns)
	}
	return columns
}

// join chooses how the right side finds the partners of each left row.
func (r *region) join(left plan.Node, s step, on []condition) plan.Node {
	read := columnsRead(on)
	read.AddAll(s.needs.Columns)
	left = r.provide(left, read)

	if s.byIndex || r.isLateral(s.candidate) {
		inside, rest := split(on, func(c condition) bool {
			_, restricts := restrictionOf(c.expr, s.columns)
			return !s.needs.Volatile && !c.Volatile && !c.Subquery && (restricts || !c.mayFail)
		})
		right := r.o.place(s.node, slices.Concat(s.local, inside))
		return &plan.Join{Kind: s.kind, Left: left, Right: right, Condition: conjunction(rest)}
	}

	right, probes := r.o.place(s.node, s.local), s.before
	if s.kind == plan.InnerJoin && s.before < s.candidate.rows && isInvariant(left) {
		left, right, probes = right, left, s.candidate.rows // hash the smaller side
	}
	keys, rest := hashKeys(on, plan.ColumnsOf(right))
	hash := &plan.Hash{Input: right, Keys: keys, Lazy: probes < 2 && isScan(right) && !plan.NeedsOfNode(right).Volatile}
	return &plan.Join{Kind: s.kind, Left: left, Right: hash, Condition: conjunction(rest)}
}

// isInvariant reports whether a hash table of n's rows would last for the whole run.
func isInvariant(n plan.Node) bool {
	needs := plan.NeedsOfNode(n)
	return needs.Columns.Empty() && needs.Commons.Empty()
}
