// Package explain describes plans as EXPLAIN does.
package explain

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Options are those of EXPLAIN. In PostgreSQL Costs is on by default, and Timing and Summary follow Analyze.
type Options struct {
	Analyze, Verbose, Costs, Timing, Summary bool
	// JSON is FORMAT JSON: the result is one row, of the type json.
	JSON bool
}

// Query optimizes a bound query, runs it if that is asked for, and returns the rows of the column "QUERY PLAN".
func Query(_ *fn.Env, _ *plan.Query, _ []types.Value, _ Options) ([]string, error) {
	return nil, sqlerr.Unsupported("EXPLAIN")
}
