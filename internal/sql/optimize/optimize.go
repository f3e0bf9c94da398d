// Package optimize rewrites a bound plan into one that gives the same rows sooner.
//
// It makes three passes. The first replaces columns that only rename others. The second goes down from the outputs,
// drops what nothing reads, and folds constants in what is left. The third moves each condition as far down as it can
// go, and on the way orders joins and chooses indexes and hash tables.
package optimize

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// Query returns a better plan and leaves q as it is. The result is right on every snapshot and for every parameter
// value: env supplies only estimates, and what immutable functions need in order to run.
func Query(env *fn.Env, q *plan.Query) (*plan.Query, error) {
	o := &optimizer{Estimator: NewEstimator(env), columns: q.Columns}
	o.folding = plan.Rewriter{Expr: o.fold}
	better := *q
	better.Outputs = slices.Clone(q.Outputs)

	names := newRenamer(q.Columns)
	better.Root = names.node(q.Root)
	p := newPruner(o)
	for i, output := range q.Outputs {
		better.Outputs[i].Column = p.column(names.column(output.Column))
	}
	better.Root = p.node(better.Root)
	if o.err == nil {
		better.Root = o.place(better.Root, nil)
	}
	if p.sawSubquery {
		better.Root = o.placeSubqueries(better.Root)
	}
	if o.err != nil {
		return nil, o.err
	}
	return &better, nil
}

type optimizer struct {
	*Estimator
	columns []plan.Column
	folding plan.Rewriter
	// err is the first error. The passes then finish as cheaply as they can.
	err error
}

// proceed reports whether work should go on.
func (o *optimizer) proceed() bool {
	if o.err == nil {
		o.err = o.env.Step()
	}
	return o.err == nil
}

// placeSubqueries gives the third pass to the subqueries that have not become joins.
func (o *optimizer) placeSubqueries(root plan.Node) plan.Node {
	var walk plan.Rewriter
	walk.Node = walk.OfNode
	walk.Expr = func(e plan.Expr) plan.Expr {
		if !o.proceed() {
			return e
		}
		if s, ok := e.(*plan.Subquery); ok {
			placed := *s
			placed.Input = o.place(s.Input, nil)
			e = &placed
		}
		return walk.OfExpr(e)
	}
	return walk.OfNode(root)
}
