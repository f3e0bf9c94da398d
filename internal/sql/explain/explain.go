// Package explain describes plans as EXPLAIN does, in PostgreSQL's words wherever they fit.
package explain

import (
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/exec"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/optimize"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Options are those of EXPLAIN. In PostgreSQL Costs is on by default, and Timing and Summary follow Analyze.
type Options struct {
	Analyze, Verbose, Costs, Timing, Summary bool
	// JSON is FORMAT JSON: the result is one row, of the type json.
	JSON bool
}

// A report is all that EXPLAIN says.
type report struct {
	Options
	root                *step
	planning, execution time.Duration
}

// Query optimizes a bound query, runs it if that is asked for, and returns the rows of the column "QUERY PLAN".
func Query(env *fn.Env, q *plan.Query, params []types.Value, options Options) ([]string, error) {
	r := report{Options: options}
	started := time.Now()
	q, err := optimize.Query(env, q)
	if err != nil {
		return nil, err
	}
	program, profile, err := exec.CompileProfiled(q)
	if err != nil {
		return nil, err
	}
	r.planning = time.Since(started)
	if options.Analyze {
		if err := program.Run(env, params, func([]types.Value) error { return nil }); err != nil {
			return nil, err
		}
		r.execution = time.Since(started) - r.planning
	}
	d := newDescriber(env, q, profile, options)
	if r.root = d.query(); d.err != nil {
		return nil, d.err
	}
	if options.JSON {
		return []string{r.json()}, nil
	}
	return r.lines(), nil
}
