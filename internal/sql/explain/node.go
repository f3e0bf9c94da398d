package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

const nestedLoop = "Nested Loop"

// describe returns a new step for n, or its input's with n's details added. It names the columns that n defines.
func (d *describer) describe(n plan.Node) *step {
	switch n := n.(type) {
	case *plan.Scan:
		return d.scan("Seq Scan", "", n)
	case *plan.IndexScan:
		return d.indexScan(n)
	case *plan.Values:
		return d.values(n)
	case *plan.Expand:
		return d.expand(n)
	case *plan.Filter:
		s := d.step(n.Input)
		s.condition("Filter", d.expr(n.Condition))
		return s
	case *plan.Gate:
		s := newStep("Result", d.step(n.Input))
		s.condition("One-Time Filter", d.expr(n.Condition))
		return s
	case *plan.Project:
		s := d.step(n.Input)
		for _, c := range n.Columns {
			d.name(c.ID, d.expr(c.Expr))
		}
		return s
	case *plan.Join:
		return d.join(n)
	case *plan.Hash:
		return d.hash(n)
	case *plan.Aggregate:
		return d.aggregate(n)
	case *plan.Window:
		return d.window(n)
	case *plan.Sort:
		s := newStep("Sort", d.step(n.Input))
		s.list("Sort Key", d.sortKeys(n.Keys))
		return s
	case *plan.Unique:
		s := newStep("Unique", d.step(n.Input))
		s.list("Group Key", d.exprs(n.Keys))
		return s
	case *plan.Limit:
		s := newStep("Limit", d.step(n.Input))
		d.exprs([]plan.Expr{n.Offset, n.Count}) // for their subplans
		return s
	case *plan.SetOp:
		return d.setOp(n)
	case *plan.With:
		table := d.step(n.Table.Input)
		table.subplan = "CTE " + lex.QuoteIdent(n.Name)
		d.subplans = append(d.subplans, table)
		return d.step(n.Body)
	case *plan.Recursion:
		return newStep("Recursive Union", d.step(n.Seed.Input), d.step(n.Step.Input))
	}
	return d.commonScan(n.(*plan.CommonScan))
}

func (d *describer) scan(kind, index string, n *plan.Scan) *step {
	s, alias, table := newStep(kind), cmp.Or(n.Alias, n.Table.Name), lex.QuoteIdent(n.Table.Name)
	if index != "" {
		s.title += " using " + lex.QuoteIdent(index)
		s.property("Index Name", index)
	}
	s.property("Relation Name", n.Table.Name)
	if d.verbose {
		table = lex.QuoteIdent(n.Table.Schema) + "." + table
		s.property("Schema", n.Table.Schema)
	}
	s.property("Alias", alias)
	if s.title += " on " + table; alias != n.Table.Name {
		s.title += " " + lex.QuoteIdent(alias)
	}
	for _, c := range n.Columns {
		d.name(c.ID, d.qualify(alias, n.Table.Columns[c.Index].Name))
	}
	return s
}

func (d *describer) qualify(table, column string) string {
	if d.qualified {
		return lex.QuoteIdent(table) + "." + lex.QuoteIdent(column)
	}
	return lex.QuoteIdent(column)
}

func (d *describer) indexScan(n *plan.IndexScan) *step {
	table := n.Scan.Table
	index := table.Indexes[n.Index]
	s := d.scan("Index Scan", index.Name, n.Scan)
	var parts []string
	compare := func(position int, operator, value string) {
		parts = append(parts, "("+lex.QuoteIdent(table.Columns[index.Columns[position]].Name)+" "+operator+" "+value+")")
	}
	for i, value := range d.exprs(n.Equal) {
		if i == n.AnyOf {
			value = "ANY (" + value + ")"
		}
		compare(i, "=", value)
	}
	if n.Lower != nil {
		compare(len(n.Equal), ">=", d.expr(n.Lower))
	}
	if n.Upper != nil {
		compare(len(n.Equal), "<=", d.expr(n.Upper))
	}
	s.condition("Index Cond", connect(parts, "AND"))
	return s
}

func (d *describer) commonScan(n *plan.CommonScan) *step {
	s := newStep("CTE Scan")
	s.title += " on " + lex.QuoteIdent(n.Name)
	s.property("CTE Name", n.Name)
	for _, id := range n.Columns {
		d.name(id, d.qualify(n.Name, d.q.Columns[id].Name))
	}
	return s
}

func (d *describer) values(n *plan.Values) *step {
	for _, row := range n.Rows {
		if plan.NeedsOf(row...).Subquery {
			d.exprs(row) // for their subplans
		}
	}
	if len(n.Rows) > 1 {
		return newStep("Values Scan")
	}
	s := newStep("Result")
	if len(n.Rows) == 0 {
		s.condition("One-Time Filter", "false")
	}
	return s
}

func (d *describer) expand(n *plan.Expand) *step {
	s := newStep("Function Scan")
	if values, ok := n.Input.(*plan.Values); !ok || len(values.Rows) != 1 || len(values.Columns) > 0 {
		s = newStep("ProjectSet", d.step(n.Input))
	}
	calls := make([]string, len(n.Calls))
	for i, call := range n.Calls {
		calls[i] = d.expr(call.Expr)
	}
	s.list("Function Call", calls)
	return s
}

var joinNames = [...]string{
	plan.InnerJoin: "Inner", plan.LeftJoin: "Left", plan.FullJoin: "Full", plan.SemiJoin: "Semi", plan.AntiJoin: "Anti",
}

func (d *describer) join(n *plan.Join) *step {
	s := newStep(nestedLoop, d.step(n.Left), d.step(n.Right))
	if hash, ok := n.Right.(*plan.Hash); ok {
		right := s.inputs[1]
		kept := right.inputs[0]
		if len(hash.Keys) > 0 {
			s.kind, s.title, right.kind, right.title = "Hash Join", "Hash", "Hash", "Hash"
			s.details, right.details = right.details, nil
		}
		right.rows, right.actual = kept.rows, kept.actual
	}
	if n.Kind != plan.InnerJoin {
		s.title += " " + joinNames[n.Kind] + " Join"
	} else {
		s.title = s.kind
	}
	s.property("Join Type", joinNames[n.Kind])
	if n.Condition != nil {
		s.condition("Join Filter", d.expr(n.Condition))
	}
	return s
}

func (d *describer) hash(n *plan.Hash) *step {
	input := d.step(n.Input)
	if len(n.Keys) == 0 {
		return newStep("Materialize", input)
	}
	s := newStep("Hash Lookup", input)
	parts := make([]string, len(n.Keys))
	for i, key := range n.Keys {
		parts[i] = "(" + d.expr(key.Probe) + " = " + d.expr(key.Key) + ")"
	}
	s.condition("Hash Cond", connect(parts, "AND"))
	return s
}

func (d *describer) aggregate(n *plan.Aggregate) *step {
	s, strategy := newStep("Aggregate", d.step(n.Input)), "Plain"
	keys := make([]string, len(n.Keys))
	for i, key := range n.Keys {
		keys[i], s.title, strategy = d.expr(key.Expr), "HashAggregate", "Hashed"
		d.name(key.ID, keys[i])
	}
	s.property("Strategy", strategy)
	if n.Sets == nil {
		s.list("Group Key", keys)
	}
	var sets []string
	for _, set := range n.Sets {
		parts := make([]string, len(set))
		for i, key := range set {
			parts[i] = keys[key]
		}
		sets = append(sets, "("+strings.Join(parts, ", ")+")")
	}
	s.list("Grouping Sets", sets)
	for _, call := range n.Calls {
		d.name(call.ID, d.aggregateCall(call))
	}
	return s
}

func (d *describer) window(n *plan.Window) *step {
	s := newStep("WindowAgg", d.step(n.Input))
	s.list("Partition Key", d.exprs(n.Partition))
	s.list("Sort Key", d.sortKeys(n.Order))
	for _, call := range n.Calls {
		d.name(call.ID, d.aggregateCall(plan.AggregateCall{Function: call.Function, Args: call.Args, Filter: call.Filter})+" OVER (?)")
	}
	return s
}

func (d *describer) setOp(n *plan.SetOp) *step {
	left, right := d.step(n.Left.Input), d.step(n.Right.Input)
	for i, id := range n.Columns {
		d.name(id, d.column(n.Left.Columns[i]))
	}
	if n.Kind == plan.Union && n.All {
		if left.kind == "Append" && len(left.details)+len(left.subplans) == 0 {
			return newStep("Append", append(slices.Clip(left.inputs), right)...)
		}
		return newStep("Append", left, right)
	}
	s, command := newStep("SetOp", left, right), [...]string{plan.Union: "Union", plan.Intersect: "Intersect", plan.Except: "Except"}[n.Kind]
	if n.All {
		command += " All"
	}
	s.title = "HashSetOp " + command
	s.property("Command", command)
	return s
}
