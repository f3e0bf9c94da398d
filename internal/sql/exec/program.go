// Package exec compiles plans and runs them.
package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Program is a compiled query. It can be run any number of times, one run at a time, and keeps no rows between runs.
type Program struct{}

// Compile prepares q to be run.
func Compile(_ *plan.Query) (*Program, error) { return &Program{}, nil }

// Run passes each row of the result to emit, which may keep the values but not the slice. It stops at the first error
// from emit, and returns that.
func (*Program) Run(_ *fn.Env, _ []types.Value, _ func(row []types.Value) error) error {
	return sqlerr.Unsupported("running a query")
}
