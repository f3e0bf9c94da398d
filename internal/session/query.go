package session

import (
	"time"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/exec"
	"github.com/plumbline-db/plumbline/internal/sql/optimize"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// planLifetime is how long a plan's estimates are trusted. An old plan is still right, but may have become slow.
const planLifetime = 10 * time.Second

// A query is a bound query, with the program that it was last compiled into.
type query struct {
	bound    *plan.Query
	idle     *exec.Program // nil while it runs, so that a second portal compiles its own
	compiled time.Time
}

func (q *query) run(x *execution, args []types.Value, emit emitter) error {
	program := q.idle
	if q.idle = nil; program == nil || x.env.Started.Sub(q.compiled) > planLifetime {
		optimized, err := optimize.Query(&x.env, q.bound)
		if err != nil {
			return err
		}
		if program, err = exec.Compile(optimized); err != nil {
			return err
		}
		q.compiled = x.env.Started
	}
	err := program.Run(&x.env, args, emit)
	if q.idle = program; err != nil {
		return err
	}
	return x.env.Stopped()
}

// value runs a query that came from bind.Expression.
func (q *query) value(x *execution, args []types.Value) (v types.Value, err error) {
	err = q.run(x, args, func(row []types.Value) error {
		v = row[0]
		return nil
	})
	return v, err
}

// queryStatement analyses a SELECT, INSERT, UPDATE, DELETE or EXECUTE.
func (a *analysis) queryStatement(tree *pg.Node) (*routine, error) {
	if execute := tree.GetExecuteStmt(); execute != nil {
		return a.executeStatement(execute)
	}
	q, err := a.bind(tree)
	if err != nil {
		return nil, err
	}
	r := &routine{query: q, counted: true}
	if change := q.bound.Change; change != nil {
		r.tag, r.columns, r.returnsRows = changeTags[change.Kind], change.Returning, len(change.Returning) > 0
		r.run = q.applyChange
	} else {
		r.tag, r.columns, r.returnsRows = "SELECT", q.bound.Outputs, true
		r.run = func(x *execution, emit emitter) error { return q.run(x, x.args, emit) }
	}
	return r, nil
}

var changeTags = map[plan.ChangeKind]string{plan.Insert: "INSERT 0", plan.Update: "UPDATE", plan.Delete: "DELETE"}

// applyChange runs an INSERT, UPDATE or DELETE. The rows of RETURNING follow once the whole change has been made.
func (q *query) applyChange(x *execution, emit emitter) error {
	s, change := x.session, q.bound.Change
	edit := s.space.Edit(&x.env, s.temporary, change.Table.Name)
	var returned [][]types.Value
	err := q.run(x, x.args, func(row []types.Value) (err error) {
		x.affected++
		row, returning := row[:len(row)-len(change.Returning)], row[len(row)-len(change.Returning):]
		if change.Kind != plan.Insert {
			edit.Delete(row[0])
			row = row[1:]
		}
		if change.Kind != plan.Delete {
			err = edit.Insert(row)
		}
		if err == nil && len(returning) > 0 {
			returned, err = x.appendRow(returned, returning)
		}
		return err
	})
	if err == nil {
		err = s.setTemporary(edit.Finish())
	}
	for i := 0; err == nil && i < len(returned); i++ {
		err = emit(returned[i])
	}
	return err
}

// appendRow keeps a copy of a row, within the execution's budget.
func (x *execution) appendRow(rows [][]types.Value, row []types.Value) ([][]types.Value, error) {
	size := int64(24)
	for _, v := range row {
		size += v.Size()
	}
	if err := x.memory.Reserve(size); err != nil {
		return rows, err
	}
	return append(rows, append([]types.Value(nil), row...)), nil
}
