// Package exec compiles plans to closures and runs them.
//
// Each column that something reads has one slot. An operator fills the slots of its columns and calls its consumer, so
// joins and correlated subqueries copy nothing, and a consumer that wants no more rows stops everything below it.
//
// A consumer is always compiled before its input. The columns that have a slot by then are exactly those that the
// input must produce.
//
// Inside this package an error travels as a panic of a private type, which Run recovers. That keeps the paths that
// run once per row free of error checks.
package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Program is a compiled query. It can be run any number of times, one run at a time, and keeps no rows between runs.
type Program struct {
	machine
	params []types.Value
	root   flow
	emit   func(row []types.Value) error
}

// Compile prepares q to be run. It need not have been optimized.
func Compile(q *plan.Query) (*Program, error) { return compile(q, nil) }

func compile(q *plan.Query, profile Profile) (_ *Program, err error) {
	defer recoverFailure(&err)
	p := &Program{}
	p.params = p.scratch(len(q.Params))
	c := &compiler{machine: &p.machine, columns: q.Columns, params: p.params, profile: profile}
	c.slots = make([]*types.Value, len(q.Columns))

	outputs := make([]*types.Value, len(q.Outputs))
	for i, output := range q.Outputs {
		outputs[i] = c.slot(output.Column)
	}
	row := p.scratch(len(outputs))
	p.root = c.node(q.Root, func() bool {
		gather(row, outputs)
		check(p.emit(row))
		return true
	})
	return p, nil
}

// Run passes each row of the result to emit, which may keep the values but not the slice. It stops at the first error
// from emit, and returns that. Whatever it reserved from env.Memory it gives back.
func (p *Program) Run(env *fn.Env, params []types.Value, emit func(row []types.Value) error) (err error) {
	if p.env != nil {
		return sqlerr.New(sqlerr.InternalError, "the program is already running")
	}
	if len(params) < len(p.params) {
		return sqlerr.New(sqlerr.UndefinedParameter, "there is no parameter $%d", len(params)+1)
	}
	defer recoverFailure(&err)
	p.start(env)
	defer p.finish()
	defer func() { p.emit = nil }()
	p.emit = emit
	copy(p.params, params)
	p.root()
	return nil
}

// Evaluate computes an expression that has no subquery, and reads no parameter and no outer column.
func Evaluate(env *fn.Env, e plan.Expr) (_ types.Value, err error) {
	defer recoverFailure(&err)
	c := &compiler{machine: &machine{}}
	value := c.expr(e)
	c.start(env)
	defer c.finish()
	return value(), nil
}
