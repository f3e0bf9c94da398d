package plan

import "github.com/plumbline-db/plumbline/internal/sql/fn"

// ColumnsOf returns the columns of n's rows.
func ColumnsOf(n Node) ColumnSet {
	var columns ColumnSet
	addColumns(&columns, n)
	return columns
}

func addColumns(columns *ColumnSet, n Node) {
	for ; n != nil; n = passedOn(n) {
		addDefined(columns, n)
		if j, ok := n.(*Join); ok && j.Kind != SemiJoin && j.Kind != AntiJoin {
			addColumns(columns, j.Right)
		}
	}
}

// passedOn returns the first input whose columns n passes on, or nil.
func passedOn(n Node) Node {
	switch n := n.(type) {
	case *Expand:
		return n.Input
	case *Filter:
		return n.Input
	case *Gate:
		return n.Input
	case *Project:
		return n.Input
	case *Join:
		return n.Left
	case *Hash:
		return n.Input
	case *Window:
		return n.Input
	case *Sort:
		return n.Input
	case *Unique:
		return n.Input
	case *Limit:
		return n.Input
	case *With:
		return n.Body
	}
	return nil
}

// addDefined adds the columns that n itself defines.
func addDefined(columns *ColumnSet, n Node) {
	switch n := n.(type) {
	case *Scan:
		for _, c := range n.Columns {
			columns.Add(c.ID)
		}
	case *IndexScan:
		addDefined(columns, n.Scan)
	case *Values:
		columns.Add(n.Columns...)
	case *Expand:
		for _, c := range n.Calls {
			columns.Add(c.Columns...)
		}
		columns.Add(n.Ordinality...)
	case *Project:
		for _, c := range n.Columns {
			columns.Add(c.ID)
		}
	case *Aggregate:
		for _, k := range n.Keys {
			columns.Add(k.ID)
		}
		for _, c := range n.Calls {
			columns.Add(c.ID)
		}
		for _, g := range n.Groupings {
			columns.Add(g.ID)
		}
	case *Window:
		for _, c := range n.Calls {
			columns.Add(c.ID)
		}
	case *SetOp:
		columns.Add(n.Columns...)
	case *Recursion:
		columns.Add(n.Columns...)
	case *CommonScan:
		columns.Add(n.Columns...)
	}
}

// Needs is what an expression or a node takes from its surroundings.
type Needs struct {
	// Columns and Commons are those that it reads and does not define.
	Columns ColumnSet
	Commons Set[CommonID]
	// Volatile is true if it calls a volatile function, and Subquery if it has a subquery.
	Volatile, Subquery bool
}

// NeedsOf returns what the expressions need. Any may be nil.
func NeedsOf(list ...Expr) Needs {
	var s survey
	for _, e := range list {
		s.expr(e)
	}
	return s.result()
}

// NeedsOfNode returns what n needs. A node that needs columns is correlated.
func NeedsOfNode(n Node) Needs {
	var s survey
	s.node(n)
	return s.result()
}

type survey struct {
	Needs
	defined ColumnSet
	commons Set[CommonID]
}

func (s *survey) result() Needs {
	s.Columns.RemoveAll(s.defined)
	s.Commons.RemoveAll(s.commons)
	return s.Needs
}

func (s *survey) expr(e Expr) Expr {
	switch e := e.(type) {
	case nil, *Const, *Param:
		return e
	case *Ref:
		s.Columns.Add(e.Column)
		return e
	case *Call:
		s.Volatile = s.Volatile || e.Function.Volatility == fn.Volatile
	case *Let:
		s.defined.Add(e.Column)
	case *MapArray:
		s.defined.Add(e.Element)
	case *Subquery:
		s.Subquery = true
	}
	return (&Rewriter{Expr: s.expr, Node: s.node}).OfExpr(e)
}

func (s *survey) node(n Node) Node {
	addDefined(&s.defined, n)
	switch n := n.(type) {
	case *CommonScan:
		s.Commons.Add(n.ID)
	case *With:
		s.commons.Add(n.ID)
	case *Recursion:
		s.commons.Add(n.ID)
	}
	return (&Rewriter{Expr: s.expr, Node: s.node, Column: s.column}).OfNode(n)
}

func (s *survey) column(id ColumnID) ColumnID {
	s.Columns.Add(id)
	return id
}

// Conjuncts appends the conditions that must all be true for e to be. e may be nil.
func Conjuncts(list []Expr, e Expr) []Expr {
	switch e := e.(type) {
	case nil:
		return list
	case *And:
		for _, arg := range e.Args {
			list = Conjuncts(list, arg)
		}
		return list
	}
	return append(list, e)
}

// AsHashKey reads e as an equality that a hash table can decide: one side reads only columns of inner, and the other
// none of them.
func AsHashKey(e Expr, inner ColumnSet) (HashKey, bool) {
	call, ok := e.(*Call)
	if !ok || call.Function.Compares != fn.Equal {
		return HashKey{}, false
	}
	needs := [2]Needs{NeedsOf(call.Args[0]), NeedsOf(call.Args[1])}
	for side, key := range needs {
		if !key.Columns.Empty() && key.Columns.Within(inner) && !key.Volatile && key.Commons.Empty() &&
			!needs[1-side].Columns.Meets(inner) {
			return HashKey{Key: call.Args[side], Probe: call.Args[1-side], Equality: call}, true
		}
	}
	return HashKey{}, false
}

// InputsOf returns n's direct inputs, without those of its subqueries.
func InputsOf(n Node) (inputs []Node) {
	(&Rewriter{Node: func(input Node) Node {
		inputs = append(inputs, input)
		return input
	}}).OfNode(n)
	return inputs
}
