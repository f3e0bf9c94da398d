package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// aggregateCall adds an aggregate to the query that it belongs to, and returns a reference to its result.
func (b *binder) aggregateCall(c *call, chosen resolved) plan.Expr {
	if len(c.names) > 0 {
		failf(c.Location, sqlerr.FeatureNotSupported, "aggregates cannot use named arguments")
	}
	agg := plan.AggregateCall{Function: chosen.function, Distinct: c.AggDistinct}
	firstAggregated := c.firstUse
	if c.AggWithinGroup {
		b.orderedSetArgs(&agg, c, chosen)
		firstAggregated = c.firstOrderedUse
	} else {
		b.aggregateArgs(&agg, c, chosen)
	}
	agg.Filter = b.filter(inFilter, c.AggFilter, "FILTER")
	if at, found := b.scope.setCalls.since(c.setCalls); found {
		failAt(at, sqlerr.New(sqlerr.FeatureNotSupported, "aggregate function calls cannot contain set-returning function calls").WithHint(lateralHint))
	}
	if at, found := b.scope.windowCalls.since(c.windowCalls); found {
		failf(at, sqlerr.GroupingError, "aggregate function calls cannot contain window function calls")
	}
	s := b.claim(c.firstUse, firstAggregated, c.Location, "aggregate functions")
	if s != b.scope {
		b.checkHoisting(agg, s, c.Location)
	}
	known := slices.IndexFunc(s.aggregates, func(other plan.AggregateCall) bool { return equalParts(&agg, &other) })
	if known < 0 {
		agg.ID = b.newColumn(c.name, chosen.result)
		known, s.aggregates = len(s.aggregates), append(s.aggregates, agg)
	}
	return b.readAggregate(s, s.aggregates[known].ID, c.Location)
}

func (b *binder) aggregateArgs(agg *plan.AggregateCall, c *call, chosen resolved) {
	agg.Args = b.arrange(c, chosen)
	if c.AggDistinct {
		for i, arg := range agg.Args {
			agg.Args[i] = b.typed(computed(arg, c.args[i].at)).Expr
			requireEquality(agg.Args[i].Type(), c.args[i].at)
		}
	}
	for _, n := range c.AggOrder {
		key := b.typed(b.expr(n.GetSortBy().Node))
		if c.AggDistinct && !slices.ContainsFunc(agg.Args, func(arg plan.Expr) bool { return equal(unlabelled(arg), key.Expr) || equal(arg, key.Expr) }) {
			failf(key.at, sqlerr.InvalidColumnReference, "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
		}
		agg.Order = append(agg.Order, b.sortKey(key, n.GetSortBy()))
	}
}

func unlabelled(e plan.Expr) plan.Expr {
	if relabel, ok := e.(*plan.Relabel); ok {
		return relabel.Arg
	}
	return e
}

// orderedSetArgs splits the arguments at WITHIN GROUP. Args and Order share their expressions, until grouping
// computes them.
func (b *binder) orderedSetArgs(agg *plan.AggregateCall, c *call, chosen resolved) {
	direct, ordered := len(c.Args), len(c.AggOrder)
	missing := sqlerr.New(sqlerr.UndefinedFunction, "function %s does not exist", c.signature())
	switch f := chosen.function; {
	case f.Variadic && direct != ordered:
		failAt(c.Location, missing.WithHint("To use the hypothetical-set aggregate %s, the number of hypothetical direct arguments (here %d) "+
			"must match the number of ordering columns (here %d).", c.fullName(), direct, ordered))
	case f.Variadic:
		for i := range direct {
			pair := []operand{c.args[direct+i], c.args[i]}
			b.unify(pair, "WITHIN GROUP")
			c.args[direct+i], c.args[i] = pair[0], pair[1]
		}
	case direct != f.DirectArgs:
		failAt(c.Location, missing.WithHint("There is an ordered-set aggregate %s, but it requires %d direct argument%s, not %d.",
			c.fullName(), f.DirectArgs, plural(f.DirectArgs), direct))
	}
	args := b.arrange(c, chosen)
	agg.Direct, agg.Args = args[:direct:direct], args[direct:]
	for i, n := range c.AggOrder {
		agg.Order = append(agg.Order, b.sortKey(computed(agg.Args[i], c.args[direct+i].at), n.GetSortBy()))
	}
}

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}

// claim finds the query that an aggregate belongs to: the innermost whose columns its arguments read, or else the
// current one. The uses from firstUse on are all of its arguments', and those from firstAggregated on see input rows.
func (b *binder) claim(firstUse, firstAggregated int, at location, what string) *scope {
	var owner *scope
	for _, u := range b.uses[firstAggregated:] {
		if (owner == nil || u.scope.depth > owner.depth) && u.scope.encloses(b.scope) {
			owner = u.scope
		}
	}
	if owner == nil {
		owner = b.scope
	}
	for i := firstUse; i < len(b.uses); i++ {
		switch u := &b.uses[i]; {
		case u.scope == owner && u.column == nil:
			failf(u.at, sqlerr.GroupingError, "aggregate function calls cannot be nested")
		case u.scope == owner:
			u.aggregated = i >= firstAggregated
		case u.scope.depth > owner.depth && u.scope.encloses(b.scope):
			failf(u.at, sqlerr.GroupingError, "outer-level aggregate cannot contain a lower-level variable in its direct arguments")
		}
	}
	if !owner.clause.aggregates {
		owner.clause.refuse(at, sqlerr.GroupingError, what)
	}
	return owner
}

// checkHoisting refuses to move an aggregate out of reach of a CTE that it reads.
func (b *binder) checkHoisting(agg plan.AggregateCall, owner *scope, at location) {
	needs := plan.NeedsOfNode(&plan.Aggregate{Input: oneRow(), Calls: []plan.AggregateCall{agg}})
	for s := b.scope; s != owner; s = s.parent {
		for _, t := range s.commons {
			if needs.Commons.Has(t.id) {
				failf(at, sqlerr.FeatureNotSupported, "outer-level aggregate cannot use a nested CTE")
			}
		}
	}
}

func (b *binder) readAggregate(s *scope, id plan.ColumnID, at location) *plan.Ref {
	if s != b.scope {
		if b.hoisted == nil {
			b.hoisted = map[plan.ColumnID]bool{}
		}
		b.hoisted[id] = true
	}
	s.aggregateCalls.add(at)
	b.uses = append(b.uses, use{scope: s, at: at})
	return b.ref(id)
}

// A groupingCall is GROUPING(...), whose arguments are matched with the keys once those are known.
type groupingCall struct {
	id   plan.ColumnID
	args []operand
}

// maxGroupingArgs is as many bits as the result has.
const maxGroupingArgs = 31

func (b *binder) groupingFunc(n *pg.GroupingFunc) operand {
	if len(n.Args) > maxGroupingArgs {
		failf(n.Location, sqlerr.TooManyArguments, "GROUPING must have fewer than %d arguments", maxGroupingArgs+1)
	}
	mark := len(b.uses)
	args := b.exprs(n.Args)
	s := b.claim(mark, mark, n.Location, "grouping operations")
	known := slices.IndexFunc(s.groupings, func(other groupingCall) bool {
		return slices.EqualFunc(args, other.args, func(x, y operand) bool { return equal(x.Expr, y.Expr) })
	})
	if known < 0 {
		known, s.groupings = len(s.groupings), append(s.groupings, groupingCall{b.newColumn("grouping", types.Int4), args})
	}
	return computed(b.readAggregate(s, s.groupings[known].id, n.Location), n.Location)
}
