package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// An operand is a bound expression, with what only the binder needs to know of it.
type operand struct {
	plan.Expr
	modifier int32
	at       location // of its leftmost token
	origin   origin
	rowOf    *rangeItem // if it is a whole row
}

// An origin is the column of a table or view that a value comes straight from.
type origin struct {
	table    types.OID
	position int16
}

func computed(e plan.Expr, at location) operand {
	return operand{Expr: e, modifier: types.NoModifier, at: at}
}

func constant(t *types.Type, v types.Value) *plan.Const {
	return &plan.Const{Typed: plan.Typed{T: t}, Value: v}
}

func null(t *types.Type) *plan.Const { return constant(t, types.Null) }

func integer(n int32) *plan.Const { return constant(types.Int4, types.NewInt(int64(n))) }

func (o operand) isUnknown() bool { return o.Type() == types.Unknown }

func exprsOf(operands []operand) []plan.Expr {
	exprs := make([]plan.Expr, len(operands))
	for i, o := range operands {
		exprs[i] = o.Expr
	}
	return exprs
}

func typesOf(operands []operand) []*types.Type {
	list := make([]*types.Type, len(operands))
	for i, o := range operands {
		list[i] = o.Type()
	}
	return list
}

func leftmost(a, b location) location {
	if a < 0 || b < 0 {
		return max(a, b)
	}
	return min(a, b)
}

// locationOf finds the leftmost token of a tree that is not bound, for an error. n may be nil.
func locationOf(n *pg.Node) location {
	at := nowhere
	_ = protorange.Range(n.ProtoReflect(), func(path protopath.Values) error {
		if step := path.Index(-1); step.Step.Kind() == protopath.FieldAccessStep && step.Step.FieldDescriptor().Name() == "location" {
			at = leftmost(at, location(step.Value.Int()))
		}
		return nil
	})
	return at
}

// isSimple reports whether e may stand in several places of a plan: it costs nothing and defines no column.
func isSimple(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Ref, *plan.Const, *plan.Param:
		return true
	case *plan.Relabel:
		return isSimple(e.Arg)
	}
	return false
}

// share lets body use o many times, while o is evaluated once.
func (b *binder) share(o operand, body func(operand) plan.Expr) plan.Expr {
	if isSimple(o.Expr) {
		return body(o)
	}
	return b.let(o, body)
}

func (b *binder) let(o operand, body func(operand) plan.Expr) plan.Expr {
	let := &plan.Let{Column: b.newColumn("value", o.Type()), Value: o.Expr}
	o.Expr = b.ref(let.Column)
	let.Body = body(o)
	let.T = let.Body.Type()
	return let
}

// shareAll is share for a list.
func (b *binder) shareAll(list []operand, body func([]operand) plan.Expr) plan.Expr {
	shared := make([]operand, len(list))
	var from func(i int) plan.Expr
	from = func(i int) plan.Expr {
		if i == len(list) {
			return body(shared)
		}
		return b.share(list[i], func(o operand) plan.Expr {
			shared[i] = o
			return from(i + 1)
		})
	}
	return from(0)
}

// mapOperands replaces the direct operands of e. It does not enter a subquery's plan.
func mapOperands(e plan.Expr, f func(plan.Expr) plan.Expr) plan.Expr {
	return (&plan.Rewriter{Expr: f}).OfExpr(e)
}

func allOf(conditions ...plan.Expr) plan.Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return &plan.And{Args: conditions}
}

func anyOf(conditions ...plan.Expr) plan.Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return &plan.Or{Args: conditions}
}

// stringOf returns the text of a String node, and "" for any other.
func stringOf(n *pg.Node) string { return n.GetString_().GetSval() }

func stringsOf(nodes []*pg.Node) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		if texts[i] = stringOf(n); n.GetAStar() != nil {
			texts[i] = "*"
		}
	}
	return texts
}

func dotted(nodes []*pg.Node) string { return strings.Join(stringsOf(nodes), ".") }

func last[T any](list []T) T { return list[len(list)-1] }
