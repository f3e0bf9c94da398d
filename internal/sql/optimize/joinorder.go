package optimize

import (
	"math"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// A candidate is a member, with what choosing its place needs to know.
type candidate struct {
	*member
	number int
	needs  plan.Needs
	after  plan.Set[int] // the members that must come before it
	edges  []edge
	fixed  plan.ColumnSet // by its local conditions
	// rows is what is left of allRows after the local conditions, and readCost what it takes to find them.
	allRows, rows, readCost float64
}

// An edge is a condition that joins a candidate to others.
type edge struct {
	others plan.Set[int]
	// column is the candidate's side of an equality, where that is a plain column.
	column      plan.ColumnID
	isEquality  bool
	selectivity float64
}

// A step adds one candidate to a join.
type step struct {
	*candidate
	byIndex    bool
	before     float64 // the rows that it is joined to
	rows, cost float64
}

const (
	// everyStartUpTo is the number of members up to which each is tried as the first.
	everyStartUpTo = 8
	// lookupCost is the cost of finding rows through an index, and buildCost of hashing a row. Reading one costs 1.
	lookupCost, buildCost = 8, 2
	// fewLookups are so cheap that they are preferred to a hash table: the plan may be kept while the table grows.
	fewLookups = 500
)

// order chooses greedily: next comes the member that leaves the fewest rows. Ties keep the order that was written.
func (r *region) order() []step {
	r.preferUniqueRows()
	candidates := make([]*candidate, len(r.members))
	for i, m := range r.members {
		candidates[i] = r.newCandidate(i, m)
	}
	for _, c := range r.conditions {
		read := r.membersOf(c.Columns)
		for i := range read.All() {
			if candidates[i].kind == plan.InnerJoin {
				r.addEdge(candidates[i], c, read)
			}
		}
	}
	starts := keep(candidates, func(c *candidate) bool { return c.kind == plan.InnerJoin && !r.isLateral(c) })
	if len(candidates) > everyStartUpTo {
		starts = []*candidate{slices.MinFunc(starts, func(a, b *candidate) int { return int(math.Round(math.Log2(a.rows / b.rows))) })}
	}
	var best []step
	for _, start := range starts {
		if steps := r.orderFrom(start, candidates); best == nil || steps[len(steps)-1].cost < 0.99*best[len(best)-1].cost {
			best = steps
		}
	}
	return best
}

func (r *region) isLateral(c *candidate) bool { return c.needs.Columns.Meets(r.columns) }

// preferUniqueRows turns x IN (a few rows) into a join with the distinct ones, where an index can then find x.
func (r *region) preferUniqueRows() {
	for _, m := range r.members {
		if m.kind != plan.SemiJoin || len(m.on) != 1 {
			continue
		}
		key, ok := plan.AsHashKey(m.on[0].expr, m.columns)
		if !ok || key.Key.Type().Order != key.Equality.Function.Order {
			continue
		}
		sought, ok := comparedColumn(key.Probe, key.Equality.Function.Order)
		if ok && slices.ContainsFunc(r.members, func(outer *member) bool {
			return outer.kind == plan.InnerJoin && outer.columns.Has(sought) &&
				findsByIndex(outer.node, plan.SetOf(sought), fixedBy(exprsOf(outer.local), outer.columns)) &&
				lookupCost*r.o.rowsWhere(m.node, exprsOf(m.local)) < r.o.rowsWhere(outer.node, exprsOf(outer.local))
		}) {
			r.conditions = append(r.conditions, m.on[0])
			*m = member{node: &plan.Unique{Input: filter(m.node, m.local), Keys: []plan.Expr{key.Key}}, columns: m.columns}
		}
	}
}

func (r *region) membersOf(columns plan.ColumnSet) (members plan.Set[int]) {
	columns = r.underlying(columns)
	for i, m := range r.members {
		if m.columns.Meets(columns) {
			members.Add(i)
		}
	}
	return members
}

func (r *region) newCandidate(number int, m *member) *candidate {
	local := exprsOf(m.local)
	c := &candidate{member: m, number: number, needs: plan.NeedsOfNode(m.node), fixed: fixedBy(local, m.columns)}
	c.allRows, c.rows = r.o.Rows(m.node), r.o.rowsWhere(m.node, local)
	c.readCost = c.allRows
	if scan, ok := m.node.(*plan.Scan); ok && indexed(scan, m.local) != m.node || !ok && findsByIndex(m.node, c.fixed, nil) {
		c.readCost = lookupCost + c.rows
	}
	c.after = r.membersOf(c.needs.Columns)
	for _, on := range m.on {
		read := r.membersOf(on.Columns)
		r.addEdge(c, on, read)
		c.after.AddAll(read)
	}
	if slices.ContainsFunc(m.on, isVolatile) {
		for earlier := range number {
			c.after.Add(earlier)
		}
	}
	c.after.RemoveAll(plan.SetOf(number))
	return c
}

func (r *region) addEdge(c *candidate, joining condition, read plan.Set[int]) {
	e := edge{others: read.Clone(), column: noColumn, selectivity: unknownSelectivity}
	e.others.RemoveAll(plan.SetOf(c.number))
	if key, ok := plan.AsHashKey(joining.expr, c.columns); ok && !joining.Volatile {
		e.isEquality, e.selectivity = true, r.o.joinSelectivity(key, c.allRows)
		if column, ok := comparedColumn(key.Key, key.Equality.Function.Order); ok && !joining.Subquery {
			e.column = column
		}
	}
	c.edges = append(c.edges, e)
}

func (r *region) orderFrom(start *candidate, candidates []*candidate) []step {
	steps := append(make([]step, 0, len(candidates)), step{candidate: start, rows: start.rows, cost: start.readCost})
	placed := plan.SetOf(start.number)
	for len(steps) < len(candidates) {
		var best step
		for _, c := range candidates {
			if placed.Has(c.number) || !c.after.Within(placed) {
				continue
			}
			if next := r.stepTo(c, placed, steps[len(steps)-1]); best.candidate == nil || next.rows < best.rows {
				best = next
			}
			if !r.o.proceed() {
				break
			}
		}
		best.rows = min(max(best.rows, 1), mostRows)
		steps = append(steps, best)
		placed.Add(best.number)
	}
	return steps
}

// stepTo estimates the join of the placed members with c.
func (r *region) stepTo(c *candidate, placed plan.Set[int], last step) step {
	var keys plan.ColumnSet
	matches, hashable := c.rows, false
	for _, e := range c.edges {
		if !e.others.Within(placed) {
			continue
		}
		hashable = hashable || e.isEquality
		if e.column == noColumn {
			matches *= e.selectivity
		} else if !c.fixed.Has(e.column) { // otherwise the local condition has had this effect already
			matches *= e.selectivity
			keys.Add(e.column)
		}
	}
	s := step{candidate: c, before: last.rows}
	hashCost := c.readCost + buildCost*min(last.rows, c.rows) + max(last.rows, c.rows)
	if !keys.Empty() {
		s.byIndex = !c.needs.Volatile && last.rows <= max(fewLookups, hashCost/lookupCost) && findsByIndex(c.node, keys, c.fixed)
		if keys.AddAll(c.fixed); uniqueOn(c.node, keys) {
			matches = min(1, max(matches, c.rows/c.allRows))
		}
	}
	switch {
	case r.isLateral(c):
		s.cost = last.rows * c.readCost
	case s.byIndex:
		s.cost = last.rows * lookupCost
	case hashable:
		s.cost = hashCost
	default:
		s.cost = c.readCost + last.rows*c.rows
	}
	s.rows = joinedRows(c.kind, last.rows, matches)
	s.cost += last.cost + s.rows
	return s
}
