package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// longestName bounds the expression that is shown in place of a computed column, which could double at each level.
const longestName = 400

func (d *describer) name(id plan.ColumnID, text string) {
	if len(text) <= longestName {
		d.names[id] = text
	}
}

func (d *describer) column(id plan.ColumnID) string {
	if name, known := d.names[id]; known {
		return name
	}
	return lex.QuoteIdent(d.q.Columns[id].Name)
}

func (d *describer) exprs(list []plan.Expr) []string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = d.expr(e)
	}
	return texts
}

func (d *describer) arguments(list []plan.Expr) string { return strings.Join(d.exprs(list), ", ") }

func connect(parts []string, word string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, " "+word+" ") + ")"
}

var testNames = [...]string{
	plan.IsNull: "NULL", plan.IsNotNull: "NOT NULL", plan.IsTrue: "TRUE", plan.IsNotTrue: "NOT TRUE",
	plan.IsFalse: "FALSE", plan.IsNotFalse: "NOT FALSE",
}

// expr writes e as SQL, for people to read. It gives "" for nil.
func (d *describer) expr(e plan.Expr) string {
	if d.err = cmp.Or(d.err, d.env.Step()); d.err != nil {
		return ""
	}
	switch e := e.(type) {
	case *plan.Const:
		return d.literal(e)
	case *plan.Param:
		return fmt.Sprintf("$%d", e.Index+1)
	case *plan.Ref:
		return d.column(e.Column)
	case *plan.Call:
		return d.call(e)
	case *plan.And:
		return connect(d.exprs(e.Args), "AND")
	case *plan.Or:
		return connect(d.exprs(e.Args), "OR")
	case *plan.Not:
		return "(NOT " + d.expr(e.Arg) + ")"
	case *plan.Is:
		return "(" + d.expr(e.Arg) + " IS " + testNames[e.Test] + ")"
	case *plan.Distinct:
		return connect(d.exprs(e.Equal.Args), "IS DISTINCT FROM")
	case *plan.Quantified:
		return fmt.Sprintf("(%s %s %s (%s))", d.expr(e.Compare.Args[0]), e.Compare.Symbol, quantifier(e.All), d.expr(e.Compare.Args[1]))
	case *plan.Case:
		return d.caseOf(e)
	case *plan.Coalesce:
		return "COALESCE(" + d.arguments(e.Args) + ")"
	case *plan.Extreme:
		if e.Greatest {
			return "GREATEST(" + d.arguments(e.Args) + ")"
		}
		return "LEAST(" + d.arguments(e.Args) + ")"
	case *plan.Let:
		d.name(e.Column, d.expr(e.Value))
		return d.expr(e.Body)
	case *plan.Relabel:
		return d.cast(e.Arg, e.T)
	case *plan.ViaText:
		return d.cast(e.Arg, e.T)
	case *plan.MapArray:
		return d.cast(e.Arg, e.T)
	case *plan.MakeArray:
		return "ARRAY[" + d.arguments(e.Elements) + "]"
	case *plan.MakeRow:
		return "ROW(" + d.arguments(e.Fields) + ")"
	case *plan.Field:
		return d.field(e)
	case *plan.Subscript:
		return d.subscript(e)
	case *plan.Subquery:
		return d.subquery(e)
	}
	return ""
}

func quantifier(all bool) string {
	if all {
		return "ALL"
	}
	return "ANY"
}

func (d *describer) literal(e *plan.Const) string {
	switch {
	case e.Value.IsNull():
		return "NULL::" + e.T.SQLName
	case e.T == types.Bool:
		return fmt.Sprint(e.Value.Bool())
	case e.T == types.Int4 && e.Value.Int() >= 0:
		return fmt.Sprint(e.Value.Int())
	}
	return lex.QuoteString(e.T.Text(d.env.Env, e.Value)) + "::" + e.T.SQLName
}

func (d *describer) cast(arg plan.Expr, to *types.Type) string {
	return "(" + d.expr(arg) + ")::" + to.SQLName
}

func (d *describer) call(e *plan.Call) string {
	switch {
	case e.Symbol != "" && len(e.Args) == 1:
		return "(" + e.Symbol + " " + d.expr(e.Args[0]) + ")"
	case e.Symbol != "":
		return connect(d.exprs(e.Args), e.Symbol)
	case len(e.Args) == 1 && e.Function.Name == e.T.Name:
		return d.cast(e.Args[0], e.T)
	}
	return e.Function.Name + "(" + d.arguments(e.Args) + ")"
}

func (d *describer) caseOf(e *plan.Case) string {
	var text strings.Builder
	for _, when := range e.Whens {
		fmt.Fprintf(&text, "WHEN %s THEN %s ", d.expr(when.Condition), d.expr(when.Result))
	}
	return "CASE " + text.String() + "ELSE " + d.expr(e.Else) + " END"
}

func (d *describer) field(e *plan.Field) string {
	name := fmt.Sprintf("f%d", e.Index+1)
	if fields := e.Arg.Type().Fields; e.Index < len(fields) {
		name = lex.QuoteIdent(fields[e.Index].Name)
	}
	return "(" + d.expr(e.Arg) + ")." + name
}

func (d *describer) subscript(e *plan.Subscript) string {
	var text strings.Builder
	text.WriteString(d.expr(e.Arg))
	for i, upper := range e.Upper {
		if e.Slice {
			fmt.Fprintf(&text, "[%s:%s]", d.expr(e.Lower[i]), d.expr(upper))
		} else {
			fmt.Fprintf(&text, "[%s]", d.expr(upper))
		}
	}
	return text.String()
}

func (d *describer) subquery(e *plan.Subquery) string {
	name := d.addSubplan(e)
	switch value := d.expr(e.Value); e.Kind {
	case plan.ExistsSubquery:
		return "EXISTS(" + name + ")"
	case plan.ArraySubquery:
		return "ARRAY(" + name + ")"
	case plan.AnySubquery, plan.AllSubquery:
		return "(" + quantifier(e.Kind == plan.AllSubquery) + " " + value + " IN " + name + ")"
	}
	return "(" + name + ")"
}

func (d *describer) sortKeys(keys []plan.SortKey) []string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		if texts[i] = d.expr(key.Expr); key.Descending {
			texts[i] += " DESC"
		}
		if key.NullsFirst && !key.Descending {
			texts[i] += " NULLS FIRST"
		} else if !key.NullsFirst && key.Descending {
			texts[i] += " NULLS LAST"
		}
	}
	return texts
}

func (d *describer) aggregateCall(call plan.AggregateCall) string {
	args := d.arguments(slices.Concat(call.Direct, call.Args))
	if call.Distinct {
		args = "DISTINCT " + args
	}
	if len(call.Order) > 0 {
		args += " ORDER BY " + strings.Join(d.sortKeys(call.Order), ", ")
	}
	if args == "" && call.Function.Aggregate != nil {
		args = "*"
	}
	text := call.Function.Name + "(" + args + ")"
	if call.Filter != nil {
		text += " FILTER (WHERE " + d.expr(call.Filter) + ")"
	}
	return text
}
