package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A window is a partitioning and an order, with the calls that share them.
type window struct{ plan.Window }

func (w *window) rewrite(f func(plan.Expr) plan.Expr) {
	for i, e := range w.Partition {
		w.Partition[i] = f(e)
	}
	for i, key := range w.Order {
		w.Order[i].Expr = f(key.Expr)
	}
	for i := range w.Calls {
		call := &w.Calls[i]
		for j, arg := range call.Args {
			call.Args[j] = f(arg)
		}
		if call.Filter != nil {
			call.Filter = f(call.Filter)
		}
	}
}

// windowCall adds a call to the current query's windows, and returns a reference to its result.
func (b *binder) windowCall(c *call, chosen resolved) plan.Expr {
	s := b.scope
	checkWindowSyntax(c, chosen)
	call := plan.WindowCall{Function: chosen.function, Args: b.arrange(c, chosen), Filter: b.filter(inFilter, c.AggFilter, "FILTER")}
	if at, found := s.setCalls.since(c.setCalls); found {
		failAt(at, sqlerr.New(sqlerr.FeatureNotSupported, "window function calls cannot contain set-returning function calls").WithHint(lateralHint))
	}
	if at, found := s.windowCalls.since(c.windowCalls); found {
		failf(at, sqlerr.WindowingError, "window function calls cannot be nested")
	}
	if !s.clause.windows {
		s.clause.refuse(c.Location, sqlerr.WindowingError, "window functions")
	}
	def := c.Over
	if def.Name != "" {
		def = s.namedWindow(def.Name, len(s.named), def.Location)
	}
	var w *window
	w, call.Frame = b.windowDef(def, len(s.named))
	w = s.adopt(w)
	s.windowCalls.add(c.Location)
	known := slices.IndexFunc(w.Calls, func(other plan.WindowCall) bool { return equalParts(&call, &other) })
	if known < 0 {
		call.ID = b.newColumn(c.name, chosen.result)
		known, w.Calls = len(w.Calls), append(w.Calls, call)
	}
	return b.ref(w.Calls[known].ID)
}

func checkWindowSyntax(c *call, chosen resolved) {
	switch {
	case c.AggDistinct:
		failf(c.Location, sqlerr.FeatureNotSupported, "DISTINCT is not implemented for window functions")
	case len(c.AggOrder) > 0:
		failf(c.Location, sqlerr.FeatureNotSupported, "aggregate ORDER BY is not implemented for window functions")
	case c.AggFilter != nil && chosen.function.Aggregate == nil:
		failf(c.Location, sqlerr.FeatureNotSupported, "FILTER is not implemented for non-aggregate window functions")
	}
}

// adopt returns the scope's window that is like w, which it adds if there is none.
func (s *scope) adopt(w *window) *window {
	for _, other := range s.windows {
		if equalParts(&w.Partition, &other.Partition) && equalParts(&w.Order, &other.Order) {
			return other
		}
	}
	s.windows = append(s.windows, w)
	return w
}

// namedWindow looks among the first few of the WINDOW clause: a definition sees only those before it.
func (s *scope) namedWindow(name string, among int, at location) *pg.WindowDef {
	i := slices.IndexFunc(s.named[:among], func(def *pg.WindowDef) bool { return def.Name == name })
	if i < 0 {
		failf(at, sqlerr.UndefinedObject, `window "%s" does not exist`, name)
	}
	return s.named[i]
}

// checkNamedWindows binds the definitions of the WINDOW clause, which must be right even if nothing uses them.
func (b *binder) checkNamedWindows() {
	s := b.scope
	for i, def := range s.named {
		if slices.ContainsFunc(s.named[:i], func(other *pg.WindowDef) bool { return other.Name == def.Name }) {
			failf(def.Location, sqlerr.WindowingError, `window "%s" is already defined`, def.Name)
		}
		w, _ := b.windowDef(def, i)
		s.adopt(w)
	}
}

// windowDef binds a definition anew for each use, so that no two windows share an expression.
func (b *binder) windowDef(def *pg.WindowDef, among int) (*window, plan.Frame) {
	b.descend()
	defer b.ascend()
	s, w := b.scope, &window{}
	if def.Refname != "" {
		base := s.namedWindow(def.Refname, among, def.Location)
		w, _ = b.windowDef(base, slices.Index(s.named, base))
		checkInheritance(def, base, w)
	}
	sets := s.setCalls
	for _, n := range def.OrderClause {
		w.Order = append(w.Order, b.sortKey(b.typed(b.exprIn(inWindow, n.GetSortBy().Node)), n.GetSortBy()))
	}
	for _, n := range def.PartitionClause {
		key := b.typed(b.exprIn(inWindow, n))
		requireEquality(key.Type(), key.at)
		w.Partition = append(w.Partition, key.Expr)
	}
	if at, found := s.setCalls.since(sets); found {
		failAt(at, sqlerr.Unsupported("a set-returning function in a window definition").WithHint(lateralHint))
	}
	return w, b.frame(def, w.Order)
}

func checkInheritance(def, base *pg.WindowDef, inherited *window) {
	switch {
	case len(def.PartitionClause) > 0:
		failf(def.Location, sqlerr.WindowingError, `cannot override PARTITION BY clause of window "%s"`, base.Name)
	case len(def.OrderClause) > 0 && len(inherited.Order) > 0:
		failf(def.Location, sqlerr.WindowingError, `cannot override ORDER BY clause of window "%s"`, base.Name)
	case base.FrameOptions&frameGiven != 0:
		err := sqlerr.New(sqlerr.WindowingError, `cannot copy window "%s" because it has a frame clause`, base.Name)
		if def.Name == "" && len(def.OrderClause) == 0 && def.FrameOptions&frameGiven == 0 {
			err = err.WithHint("Omit the parentheses in this OVER clause.")
		}
		failAt(def.Location, err)
	}
}

// addWindows computes the first window last, so that rows come out in its order, as they mostly do in PostgreSQL.
func (s *scope) addWindows(node plan.Node) plan.Node {
	for _, w := range slices.Backward(s.windows) {
		if len(w.Calls) > 0 {
			w.Input, node = node, &w.Window
		}
	}
	return node
}
