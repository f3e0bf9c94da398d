package plan

import (
	"fmt"
	"slices"
)

// A Rewriter replaces the direct children of an expression or a node, and does not recurse by itself. It copies only
// what changes, so one whose functions return their arguments is a walk that allocates nothing. A nil function keeps
// those children. Inputs are visited before the expressions that read them.
type Rewriter struct {
	Expr func(Expr) Expr
	Node func(Node) Node
	// Column is given the columns that a Branch hands on.
	Column func(ColumnID) ColumnID
}

// OfExpr returns e with its children replaced. The comparison of a Distinct or a Quantified is not a child; its
// arguments are.
func (r *Rewriter) OfExpr(e Expr) Expr {
	w := rewrite{Rewriter: r}
	switch e := e.(type) {
	case *Const, *Param, *Ref:
		return e
	case *Call:
		return w.call(e)
	case *And:
		return changed(&w, e, And{Args: w.exprs(e.Args)})
	case *Or:
		return changed(&w, e, Or{Args: w.exprs(e.Args)})
	case *Not:
		return changed(&w, e, Not{Arg: w.expr(e.Arg)})
	case *Is:
		return changed(&w, e, Is{Arg: w.expr(e.Arg), Test: e.Test})
	case *Distinct:
		return changed(&w, e, Distinct{Equal: w.call(e.Equal)})
	case *Quantified:
		return changed(&w, e, Quantified{All: e.All, Compare: w.call(e.Compare)})
	case *Case:
		whens := each(&w, e.Whens, func(b When) When { return When{w.expr(b.Condition), w.expr(b.Result)} })
		return changed(&w, e, Case{e.Typed, whens, w.expr(e.Else)})
	case *Coalesce:
		return changed(&w, e, Coalesce{e.Typed, w.exprs(e.Args)})
	case *Extreme:
		return changed(&w, e, Extreme{e.Typed, e.Greatest, w.exprs(e.Args)})
	case *Let:
		return changed(&w, e, Let{e.Typed, e.Column, w.expr(e.Value), w.expr(e.Body)})
	case *Relabel:
		return changed(&w, e, Relabel{e.Typed, w.expr(e.Arg)})
	case *ViaText:
		return changed(&w, e, ViaText{e.Typed, w.expr(e.Arg)})
	case *MapArray:
		return changed(&w, e, MapArray{e.Typed, w.expr(e.Arg), e.Element, w.expr(e.Body)})
	case *MakeArray:
		return changed(&w, e, MakeArray{e.Typed, w.exprs(e.Elements), e.Nested})
	case *MakeRow:
		return changed(&w, e, MakeRow{e.Typed, w.exprs(e.Fields)})
	case *Field:
		return changed(&w, e, Field{e.Typed, w.expr(e.Arg), e.Index})
	case *Subscript:
		return changed(&w, e, Subscript{e.Typed, w.expr(e.Arg), e.Slice, w.exprs(e.Lower), w.exprs(e.Upper)})
	case *Subquery:
		return changed(&w, e, Subquery{e.Typed, e.Kind, w.node(e.Input), w.expr(e.Value)})
	}
	panic(fmt.Sprintf("plan: unknown expression %T", e))
}

// OfNode returns n with its inputs and expressions replaced.
func (r *Rewriter) OfNode(n Node) Node {
	w := rewrite{Rewriter: r}
	switch n := n.(type) {
	case *Scan, *CommonScan:
		return n
	case *IndexScan:
		return changed(&w, n, IndexScan{n.Scan, n.Index, w.exprs(n.Equal), n.AnyOf, w.expr(n.Lower), w.expr(n.Upper)})
	case *Values:
		return changed(&w, n, Values{n.Columns, each(&w, n.Rows, w.exprs)})
	case *Expand:
		input := w.node(n.Input)
		calls := each(&w, n.Calls, func(c SetCall) SetCall { return SetCall{w.expr(c.Expr), c.Columns} })
		return changed(&w, n, Expand{input, calls, n.Ordinality})
	case *Filter:
		return changed(&w, n, Filter{w.node(n.Input), w.expr(n.Condition)})
	case *Gate:
		return changed(&w, n, Gate{w.node(n.Input), w.expr(n.Condition)})
	case *Project:
		return changed(&w, n, Project{w.node(n.Input), w.computed(n.Columns)})
	case *Join:
		return changed(&w, n, Join{n.Kind, w.node(n.Left), w.node(n.Right), w.expr(n.Condition)})
	case *Hash:
		input := w.node(n.Input)
		keys := each(&w, n.Keys, func(k HashKey) HashKey { return HashKey{w.expr(k.Key), w.expr(k.Probe), k.Equality} })
		return changed(&w, n, Hash{input, keys, n.Lazy})
	case *Aggregate:
		return changed(&w, n, Aggregate{w.node(n.Input), w.computed(n.Keys), each(&w, n.Calls, w.aggregate), n.Sets, n.Groupings})
	case *Window:
		return changed(&w, n, Window{w.node(n.Input), w.exprs(n.Partition), w.order(n.Order), each(&w, n.Calls, w.window)})
	case *Sort:
		return changed(&w, n, Sort{w.node(n.Input), w.order(n.Keys)})
	case *Unique:
		return changed(&w, n, Unique{w.node(n.Input), w.exprs(n.Keys)})
	case *Limit:
		return changed(&w, n, Limit{w.node(n.Input), w.expr(n.Count), w.expr(n.Offset), w.order(n.Ties)})
	case *SetOp:
		return changed(&w, n, SetOp{n.Kind, n.All, w.branch(n.Left), w.branch(n.Right), n.Columns})
	case *With:
		return changed(&w, n, With{n.ID, n.Name, w.branch(n.Table), w.node(n.Body)})
	case *Recursion:
		return changed(&w, n, Recursion{n.ID, n.All, w.branch(n.Seed), w.branch(n.Step), n.Columns})
	}
	panic(fmt.Sprintf("plan: unknown node %T", n))
}

// A rewrite is one use of a Rewriter. Its literals name no fields, so that a new field fails to compile here.
type rewrite struct {
	*Rewriter
	changes int
}

// changed returns the copy if anything was replaced.
func changed[T any](w *rewrite, original *T, copied T) *T {
	if w.changes == 0 {
		return original
	}
	return new(copied)
}

// each applies f to a list, which it copies at the first change.
func each[T any](w *rewrite, list []T, f func(T) T) []T {
	result, shared := list, true
	for i := range list {
		before := w.changes
		item := f(list[i])
		if w.changes == before {
			continue
		}
		if shared {
			result, shared = slices.Clone(list), false
		}
		result[i] = item
	}
	return result
}

func replace[T comparable](w *rewrite, old T, f func(T) T) T {
	if f == nil {
		return old
	}
	replaced := f(old)
	if replaced != old {
		w.changes++
	}
	return replaced
}

func (w *rewrite) expr(e Expr) Expr {
	if e == nil {
		return nil
	}
	return replace(w, e, w.Expr)
}

func (w *rewrite) node(n Node) Node { return replace(w, n, w.Node) }

func (w *rewrite) exprs(list []Expr) []Expr { return each(w, list, w.expr) }

func (w *rewrite) call(c *Call) *Call {
	return changed(w, c, Call{c.Typed, c.Function, w.exprs(c.Args), c.Symbol, c.Packed})
}

func (w *rewrite) computed(list []Computed) []Computed {
	return each(w, list, func(c Computed) Computed { return Computed{c.ID, w.expr(c.Expr)} })
}

func (w *rewrite) order(keys []SortKey) []SortKey {
	return each(w, keys, func(k SortKey) SortKey {
		k.Expr = w.expr(k.Expr)
		return k
	})
}

func (w *rewrite) aggregate(c AggregateCall) AggregateCall {
	c.Direct, c.Args, c.Filter, c.Order = w.exprs(c.Direct), w.exprs(c.Args), w.expr(c.Filter), w.order(c.Order)
	return c
}

func (w *rewrite) window(c WindowCall) WindowCall {
	c.Args, c.Filter = w.exprs(c.Args), w.expr(c.Filter)
	c.Frame.Start.Offset, c.Frame.End.Offset = w.expr(c.Frame.Start.Offset), w.expr(c.Frame.End.Offset)
	return c
}

func (w *rewrite) branch(b Branch) Branch {
	return Branch{w.node(b.Input), each(w, b.Columns, func(id ColumnID) ColumnID { return replace(w, id, w.Column) })}
}
