package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// expr compiles e. What cannot change within a run is computed once, when it is first needed.
func (c *compiler) expr(e plan.Expr) expr {
	if place := c.place(e); place != nil {
		return func() types.Value { return *place }
	}
	before := c.varying
	compute := c.computation(e)
	if c.varying != before {
		return compute
	}
	value, known := c.cell(), c.cell()
	return func() types.Value {
		if !known.Bool() {
			*value, *known = compute(), types.NewBool(true)
		}
		return *value
	}
}

// place returns where the value of a column, a constant or a parameter is, and nil for anything else.
func (c *compiler) place(e plan.Expr) *types.Value {
	switch e := e.(type) {
	case *plan.Const:
		return &e.Value
	case *plan.Param:
		return &c.params[e.Index]
	case *plan.Ref:
		c.varying++
		return c.slot(e.Column)
	case *plan.Relabel:
		return c.place(e.Arg)
	}
	return nil
}

func (c *compiler) computation(e plan.Expr) expr {
	switch e := e.(type) {
	case *plan.Call:
		return c.call(e)
	case *plan.And:
		return c.connective(e.Args, false)
	case *plan.Or:
		return c.connective(e.Args, true)
	case *plan.Not:
		return negation(c.expr(e.Arg))
	case *plan.Is:
		return truthOf(c.is(e))
	case *plan.Distinct:
		return truthOf(c.distinct(e))
	case *plan.Case:
		return c.caseOf(e)
	case *plan.Coalesce:
		return c.coalesce(e)
	case *plan.Extreme:
		return c.extreme(e)
	case *plan.Let:
		return c.let(e)
	case *plan.Relabel:
		return c.expr(e.Arg)
	case *plan.ViaText:
		return c.viaText(e)
	case *plan.MapArray:
		return c.mapArray(e)
	case *plan.MakeArray:
		return c.makeArray(e)
	case *plan.MakeRow:
		return c.makeRow(e)
	case *plan.Field:
		return c.field(e)
	case *plan.Subscript:
		return c.subscript(e)
	case *plan.Quantified:
		return c.quantified(e)
	case *plan.Subquery:
		c.varying++
		return c.subquery(e)
	}
	panic(failure{sqlerr.New(sqlerr.InternalError, "cannot compute a %T", e)})
}

// A tuple computes several expressions into one reused slice.
type tuple struct {
	values []types.Value
	parts  []operand
}

// An operand is read from its place if it has one, which saves a call.
type operand struct {
	place   *types.Value
	compute expr
}

func (c *compiler) operand(e plan.Expr) operand {
	if place := c.place(e); place != nil {
		return operand{place: place}
	}
	return operand{compute: c.expr(e)}
}

func (o *operand) get() types.Value {
	if o.place != nil {
		return *o.place
	}
	return o.compute()
}

func (c *compiler) tuple(list []plan.Expr) tuple {
	t := tuple{values: c.scratch(len(list)), parts: make([]operand, len(list))}
	for i, e := range list {
		t.parts[i] = c.operand(e)
	}
	return t
}

// load computes the values, and reports whether none is NULL.
func (t *tuple) load() bool {
	complete := true
	values := t.values[:len(t.parts)]
	for i := range t.parts {
		v := t.parts[i].get()
		values[i] = v
		if v.IsNull() {
			complete = false
		}
	}
	return complete
}

func (c *compiler) exprs(list []plan.Expr) []expr {
	compiled := make([]expr, len(list))
	for i, e := range list {
		compiled[i] = c.expr(e)
	}
	return compiled
}

func (c *compiler) call(e *plan.Call) expr {
	if e.Function.Scalar == nil {
		fail(sqlerr.New(sqlerr.FeatureNotSupported, "%s() cannot be called here", e.Function.Name))
	}
	if e.Function.Volatility == fn.Volatile {
		c.varying++
	}
	args, site := c.tuple(e.Args), c.callSite(e.T, e.Args)
	site.Packed = e.Packed
	scalar, seesNulls := e.Function.Scalar, e.Function.SeesNulls
	return func() types.Value {
		if !args.load() && !seesNulls {
			return types.Null
		}
		return must(scalar(site, args.values))
	}
}

func (c *compiler) caseOf(e *plan.Case) expr {
	type branch struct {
		condition test
		result    operand
	}
	branches := make([]branch, len(e.Whens))
	for i, when := range e.Whens {
		branches[i] = branch{c.test(when.Condition), c.operand(when.Result)}
	}
	otherwise := c.operand(e.Else)
	return func() types.Value {
		for i := range branches {
			if branches[i].condition() {
				return branches[i].result.get()
			}
		}
		return otherwise.get()
	}
}

func (c *compiler) coalesce(e *plan.Coalesce) expr {
	args := c.exprs(e.Args)
	return func() types.Value {
		for _, arg := range args {
			if v := arg(); !v.IsNull() {
				return v
			}
		}
		return types.Null
	}
}

func (c *compiler) extreme(e *plan.Extreme) expr {
	args, order, better := c.exprs(e.Args), e.T.Order, fn.Less
	if e.Greatest {
		better = fn.Greater
	}
	return func() types.Value {
		best := types.Null
		for _, arg := range args {
			if v := arg(); !v.IsNull() && (best.IsNull() || better.Holds(order.Compare(v, best))) {
				best = v
			}
		}
		return best
	}
}

func (c *compiler) let(e *plan.Let) expr {
	slot, value, body := c.slot(e.Column), c.operand(e.Value), c.expr(e.Body)
	return func() types.Value {
		*slot = value.get()
		return body()
	}
}

func (c *compiler) viaText(e *plan.ViaText) expr {
	m, arg, from := c.machine, c.operand(e.Arg), e.Arg.Type()
	return func() types.Value {
		v := arg.get()
		if v.IsNull() {
			return v
		}
		text := from.AppendText(m.env.Env, nil, v)
		check(m.env.Memory.CheckValue(int64(len(text))))
		return must(e.T.Parse(m.env.Env, string(text)))
	}
}

func (c *compiler) makeRow(e *plan.MakeRow) expr {
	m, fields := c.machine, c.exprs(e.Fields)
	return func() types.Value { return types.NewRow(e.T.Fields, m.collect(fields)) }
}

// collect computes the parts of a new array or record.
func (m *machine) collect(parts []expr) []types.Value {
	values, size := make([]types.Value, len(parts)), int64(0)
	for i, part := range parts {
		values[i] = part()
		size += values[i].Size()
		check(m.env.Memory.CheckValue(size))
	}
	return values
}

func (c *compiler) field(e *plan.Field) expr {
	arg := c.operand(e.Arg)
	return func() types.Value {
		v := arg.get()
		if v.IsNull() {
			return v
		}
		return v.Row().Values[e.Index]
	}
}
