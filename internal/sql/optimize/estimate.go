package optimize

import (
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// An Estimator guesses how many rows nodes yield. There are no statistics: it knows tables' sizes and unique indexes.
type Estimator struct {
	env     *fn.Env
	rows    map[plan.Node]float64
	tables  map[*plan.Table]float64
	commons map[plan.CommonID]float64
	// distinct is the number of values in each column of the scans that it has seen.
	distinct map[plan.ColumnID]columnValues
}

type columnValues struct {
	count  float64
	unique bool
}

// What is assumed where nothing is known.
const (
	mostRows           = 1e30
	unknownRows        = 100
	recursionRounds    = 10
	equalSelectivity   = 0.1
	unknownSelectivity = 1.0 / 3
)

// NewEstimator reads the sizes of tables, as they are needed, from env's snapshot.
func NewEstimator(env *fn.Env) *Estimator { return &Estimator{env: env} }

// Rows estimates the rows of one run of n. It is at least 1.
func (e *Estimator) Rows(n plan.Node) float64 {
	if e.rows == nil {
		e.rows, e.tables = map[plan.Node]float64{}, map[*plan.Table]float64{}
		e.commons, e.distinct = map[plan.CommonID]float64{}, map[plan.ColumnID]columnValues{}
	}
	rows, known := e.rows[n]
	if !known {
		rows = min(max(e.guess(n), 1), mostRows)
		e.rows[n] = rows
	}
	return rows
}

func (e *Estimator) guess(n plan.Node) float64 {
	switch n := n.(type) {
	case *plan.Scan:
		return e.scan(n)
	case *plan.IndexScan:
		return e.indexScan(n)
	case *plan.Values:
		return float64(len(n.Rows))
	case *plan.Expand:
		return e.Rows(n.Input) * setRows(n.Calls[0].Expr)
	case *plan.Filter:
		if indexed, ok := n.Input.(*plan.IndexScan); ok { // the condition repeats the lookup
			return min(e.Rows(indexed), e.rowsWhere(indexed.Scan, plan.Conjuncts(nil, n.Condition)))
		}
		return e.rowsWhere(n.Input, plan.Conjuncts(nil, n.Condition))
	case *plan.Hash:
		rows := e.Rows(n.Input)
		for _, key := range n.Keys {
			rows *= e.joinSelectivity(key, e.Rows(n.Input))
		}
		return rows
	case *plan.Join:
		return e.join(n)
	case *plan.Aggregate:
		if len(n.Keys) == 0 {
			return float64(len(n.Sets))
		}
		return groups(e.Rows(n.Input), len(n.Keys)) * float64(max(len(n.Sets), 1))
	case *plan.Unique:
		return groups(e.Rows(n.Input), len(n.Keys))
	case *plan.Limit:
		if count, ok := n.Count.(*plan.Const); ok && !count.Value.IsNull() {
			return min(e.Rows(n.Input), float64(count.Value.Int()))
		}
	case *plan.SetOp:
		if n.Kind == plan.Union {
			return e.Rows(n.Left.Input) + e.Rows(n.Right.Input)
		}
	case *plan.With:
		e.commons[n.ID] = e.Rows(n.Table.Input)
		return e.Rows(n.Body)
	case *plan.Recursion:
		e.commons[n.ID] = e.Rows(n.Seed.Input)
		return e.commons[n.ID] + recursionRounds*e.Rows(n.Step.Input)
	case *plan.CommonScan:
		if rows, known := e.commons[n.ID]; known {
			return rows
		}
		return unknownRows
	}
	return e.Rows(plan.InputsOf(n)[0])
}

func groups(rows float64, keys int) float64 { return math.Pow(rows, 1-1/float64(keys+1)) }

func setRows(e plan.Expr) float64 {
	call, ok := e.(*plan.Call)
	if !ok || call.Function.Set == nil {
		return 1
	}
	return unknownRows
}

func (e *Estimator) scan(n *plan.Scan) float64 {
	rows, known := e.tables[n.Table]
	if !known {
		rows = max(float64(n.Table.Source.Rows(e.env)), 1)
		e.tables[n.Table] = rows
	}
	for _, c := range n.Columns {
		e.distinct[c.ID] = columnValues{count: math.Sqrt(rows)}
	}
	for _, index := range n.Table.Indexes {
		if index.Unique && len(index.Columns) == 1 {
			e.distinct[columnAt(n, index.Columns[0])] = columnValues{rows, true}
		}
	}
	return rows
}

func (e *Estimator) indexScan(n *plan.IndexScan) float64 {
	rows, index := e.Rows(n.Scan), n.Scan.Table.Indexes[n.Index]
	if index.Unique && len(n.Equal) == len(index.Columns) {
		rows = 1
	} else {
		rows *= math.Pow(equalSelectivity, float64(len(n.Equal)))
	}
	if n.AnyOf >= 0 {
		rows *= arrayLength(n.Equal[n.AnyOf])
	}
	for _, bound := range []plan.Expr{n.Lower, n.Upper} {
		if bound != nil {
			rows *= unknownSelectivity
		}
	}
	return min(rows, e.Rows(n.Scan))
}

func arrayLength(array plan.Expr) float64 {
	if known, ok := array.(*plan.Const); ok && !known.Value.IsNull() {
		return float64(len(known.Value.Array().Values))
	}
	return 1 / equalSelectivity
}

// rowsWhere estimates how many of n's rows meet the conditions.
func (e *Estimator) rowsWhere(n plan.Node, conditions []plan.Expr) float64 {
	rows := e.Rows(n)
	if len(conditions) == 0 {
		return rows
	}
	columns := plan.ColumnsOf(n)
	if uniqueOn(n, fixedBy(conditions, columns)) {
		return 1
	}
	for _, c := range conditions {
		rows *= e.selectivity(c, columns)
	}
	return max(rows, 1)
}

// selectivity estimates the share of rows, which have those columns, that meet a condition.
func (e *Estimator) selectivity(condition plan.Expr, columns plan.ColumnSet) float64 {
	if r, ok := restrictionOf(condition, columns); ok && r.compares == fn.Equal {
		share := equalSelectivity
		if values := e.distinct[r.column]; values.unique {
			share = 1 / values.count
		}
		if r.anyOf {
			share *= arrayLength(r.value)
		}
		return min(share, 1-equalSelectivity)
	}
	switch c := condition.(type) {
	case *plan.Not:
		return 1 - e.selectivity(c.Arg, columns)
	case *plan.Or:
		missed := 1.0
		for _, arg := range c.Args {
			missed *= 1 - e.selectivity(arg, columns)
		}
		return 1 - missed
	case *plan.Is:
		if c.Test == plan.IsNotNull {
			return 1 - equalSelectivity
		}
	}
	switch comparisonOf(condition) {
	case fn.Equal:
		return equalSelectivity
	case fn.NotEqual:
		return 1 - equalSelectivity
	}
	return unknownSelectivity
}

// joinSelectivity estimates the share of pairs of rows that an equality keeps.
func (e *Estimator) joinSelectivity(key plan.HashKey, keyRows float64) float64 {
	values := math.Sqrt(keyRows)
	for _, side := range []plan.Expr{key.Key, key.Probe} {
		if column, ok := comparedColumn(side, key.Equality.Function.Order); ok {
			values = max(values, e.distinct[column].count)
		}
	}
	return 1 / values
}

func (e *Estimator) join(n *plan.Join) float64 {
	left, matches := e.Rows(n.Left), e.Rows(n.Right)
	columns := plan.ColumnsOf(n.Right)
	for _, c := range plan.Conjuncts(nil, n.Condition) {
		if key, ok := plan.AsHashKey(c, columns); ok {
			matches *= e.joinSelectivity(key, e.Rows(n.Right))
		} else {
			matches *= unknownSelectivity
		}
	}
	return joinedRows(n.Kind, left, matches)
}

// joinedRows is the size of a join in which each left row has that many matches.
func joinedRows(kind plan.JoinKind, left, matches float64) float64 {
	switch kind {
	case plan.InnerJoin:
		return left * matches
	case plan.SemiJoin:
		return left * min(matches, 1) / 2
	case plan.AntiJoin:
		return left / 2
	}
	return left * max(matches, 1)
}
