package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// subquery runs an uncorrelated subquery once, and a correlated one once for each set of outer values.
func (c *compiler) subquery(e *plan.Subquery) expr {
	needs := plan.NeedsOf(e)
	quantified := e.Kind == plan.AnySubquery || e.Kind == plan.AllSubquery
	switch {
	case quantified && (needs.Volatile || !needs.Columns.Empty()) && plan.NeedsOfNode(e.Input).Columns.Empty():
		return c.searchKeptRows(e)
	case needs.Columns.Empty():
		run, inputs, result := c.runSubquery(e), c.watch(needs), c.cell()
		return func() types.Value {
			if inputs.changed() {
				*result = run()
			}
			return *result
		}
	case needs.Volatile:
		return c.runSubquery(e)
	}
	return c.memoize(needs, c.runSubquery(e))
}

func (c *compiler) runSubquery(e *plan.Subquery) expr {
	switch e.Kind {
	case plan.ExistsSubquery:
		input := c.node(e.Input, func() bool { return false })
		return func() types.Value { return types.NewBool(!input()) }
	case plan.ScalarSubquery:
		return c.scalarSubquery(e)
	case plan.ArraySubquery:
		return c.arraySubquery(e)
	}
	var v verdict
	truth := c.expr(e.Value)
	input := c.node(e.Input, func() bool { return !v.add(truth()) })
	return func() types.Value {
		v = verdict{decisive: e.Kind == plan.AnySubquery}
		input()
		return v.result()
	}
}

func (c *compiler) scalarSubquery(e *plan.Subquery) expr {
	value, result, found := c.operand(e.Value), c.cell(), false
	input := c.node(e.Input, func() bool {
		if found {
			fail(sqlerr.New(sqlerr.CardinalityViolation, "more than one row returned by a subquery used as an expression"))
		}
		*result, found = value.get(), true
		return true
	})
	return func() types.Value {
		*result, found = types.Null, false
		input()
		return *result
	}
}

func (c *compiler) arraySubquery(e *plan.Subquery) expr {
	m, value, rows := c.machine, c.tuple([]plan.Expr{e.Value}), c.newRowStore(1)
	nested := e.Value.Type().Elem != nil && e.Value.Type().Elem.OID == e.T.Elem.OID
	input := c.node(e.Input, func() bool {
		if !value.load() && nested {
			fail(sqlerr.New(sqlerr.NullValueNotAllowed, "cannot accumulate null arrays"))
		}
		if nested && rows.count == 0 && len(dimsOf(value.values[0])) == 0 {
			fail(sqlerr.New(sqlerr.ArraySubscriptError, "cannot accumulate empty arrays"))
		}
		rows.add(value.values, nil)
		check(m.env.Memory.CheckValue(rows.used))
		return true
	})
	return func() types.Value {
		input()
		elements := make([]types.Value, rows.count)
		for i := range elements {
			elements[i] = rows.row(i)[0]
		}
		rows.release()
		if nested && len(elements) > 0 {
			return stack(e.T.Elem, elements, "cannot accumulate arrays of different dimensionality")
		}
		return types.NewArray(e.T.Elem, elements)
	}
}

// searchKeptRows decides ANY or ALL over rows that do not depend on the outer row. IN looks them up by hash.
func (c *compiler) searchKeptRows(e *plan.Subquery) expr {
	keys := membershipKeys(e)
	var truth expr
	if len(keys) != 1 {
		truth = c.expr(e.Value)
	}
	h := c.hash(&plan.Hash{Input: e.Input, Keys: keys}, func() bool { return false })
	h.keepUnkeyed = true
	return func() types.Value {
		if len(keys) > 0 {
			switch found := !h.probe(); {
			case found || h.rows.count == 0 || h.unkeyed == 0 && !h.probedNull:
				return types.NewBool(found)
			case len(keys) == 1:
				return types.Null
			}
		}
		h.refresh()
		v := verdict{decisive: e.Kind == plan.AnySubquery}
		for i := 0; i < h.rows.count && !v.decided; i++ {
			h.restore(i)
			v.add(truth())
		}
		return v.result()
	}
}

// membershipKeys returns the equalities of an IN, or nil if its test is anything else.
func membershipKeys(e *plan.Subquery) []plan.HashKey {
	if e.Kind != plan.AnySubquery {
		return nil
	}
	var keys []plan.HashKey
	columns := plan.ColumnsOf(e.Input)
	for _, conjunct := range plan.Conjuncts(nil, e.Value) {
		key, ok := plan.AsHashKey(conjunct, columns)
		if !ok {
			return nil
		}
		keys = append(keys, key)
	}
	return keys
}

// A memo remembers a correlated subquery's results, for as long as that pays and fits.
type memo struct {
	inputs  []*types.Value
	key     []types.Value
	keys    *keyTable
	results *rowStore
	hits    int
	givenUp bool
}

const (
	// memoTrial is the number of results after which one call in ten must have been answered from them.
	memoTrial = 1000
	// memoShare is the part of the statement's memory beyond which no memo grows: it must not be what exhausts it.
	memoShare = 4
)

func (c *compiler) memoize(needs plan.Needs, run expr) expr {
	var keyTypes []keyType
	for id := range needs.Columns.All() {
		key := keyTypeOf(c.columns[id].Type.Order)
		if key.kind == byOrder {
			key.kind = byIdentity
		}
		keyTypes = append(keyTypes, key)
	}
	for range needs.Commons.Len() {
		keyTypes = append(keyTypes, keyType{kind: byInteger})
	}
	m := c.machine
	memo := &memo{inputs: c.inputsOf(needs), key: c.scratch(len(keyTypes)), keys: c.newKeyTable(keyTypes), results: c.newRowStore(1)}
	c.own(memo)
	return func() types.Value {
		if memo.givenUp {
			return run()
		}
		gather(memo.key, memo.inputs)
		if i := memo.keys.find(memo.key); i >= 0 {
			memo.hits++
			return memo.results.row(i)[0]
		}
		result := run()
		kept, budget := memo.keys.len(), m.env.Memory
		if kept >= memoTrial && memo.hits < kept/10 || budget.Used()+result.Size() > budget.Limit/memoShare {
			memo.release()
			memo.givenUp = true
			return result
		}
		memo.keys.add(memo.key)
		memo.results.add([]types.Value{result}, nil)
		return result
	}
}

func (m *memo) release() {
	m.keys.release()
	m.results.release()
	m.hits, m.givenUp = 0, false
}
