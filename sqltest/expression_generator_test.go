package sqltest_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/builtin"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

type expressionGenerator struct {
	*rand.Rand
	judge    *judge
	registry *fn.Registry
	// concrete are the types that have edge values, and their arrays.
	concrete []*types.Type
	// producers are the scalar functions that can stand as an argument of each type.
	producers map[*types.Type][]*fn.Function
}

func newExpressionGenerator(j *judge) *expressionGenerator {
	g := &expressionGenerator{
		Rand: rand.New(rand.NewPCG(*seed, 0)), judge: j,
		registry: fn.NewRegistry(), producers: map[*types.Type][]*fn.Function{},
	}
	builtin.Register(g.registry)
	for _, t := range types.All() {
		if edgeValues[t] != nil || t.Elem != nil && edgeValues[t.Elem] != nil {
			g.concrete = append(g.concrete, t)
		}
	}
	for _, f := range g.registry.Functions() {
		// A computed integer could ask for a result of a size that only one server allows.
		if f.Scalar != nil && g.repeatable(f) && f.Result != types.Int4 && !strings.HasSuffix(f.Name, "send") {
			g.producers[f.Result] = append(g.producers[f.Result], f)
		}
	}
	return g
}

func pickOne[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

func (g *expressionGenerator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *expressionGenerator) query(f *fn.Function) string {
	if f.Aggregate != nil {
		return g.aggregation(f)
	}
	return "SELECT " + g.call(f, 1) + " LIMIT 40"
}

func (g *expressionGenerator) call(f *fn.Function, depth int) string {
	var args []string
	for _, t := range g.argumentTypes(f) {
		args = append(args, g.value(t, f.Name, depth))
	}
	if last := len(f.Args) - 1; f.Variadic && f.Args[last].Type != types.Any {
		args[last] = "VARIADIC " + args[last]
	}
	return fmt.Sprintf("%s.%s(%s)", f.Schema, f.Name, strings.Join(args, ", "))
}

// argumentTypes chooses a type for each polymorphic argument, and how many a variadic "any" has.
func (g *expressionGenerator) argumentTypes(f *fn.Function) (chosen []*types.Type) {
	element := pickOne(g.Rand, g.concrete)
	element = cmp.Or(element.Elem, element)
	for _, arg := range f.Args {
		switch t := arg.Type; t {
		case types.AnyElement, types.AnyNonArray, types.AnyCompatible:
			chosen = append(chosen, element)
		case types.AnyArray, types.AnyCompatibleArray:
			chosen = append(chosen, element.Array)
		case types.Any:
			chosen = append(chosen, pickOne(g.Rand, g.concrete))
		default:
			chosen = append(chosen, t)
		}
	}
	for f.Variadic && f.Args[len(f.Args)-1].Type == types.Any && !g.oneIn(3) {
		chosen = append(chosen, pickOne(g.Rand, g.concrete))
	}
	return chosen
}

func (g *expressionGenerator) operation(op *fn.Operator) string {
	var operands []string
	for _, t := range g.argumentTypes(op.Function) {
		operands = append(operands, g.value(t, op.Function.Name, 1))
	}
	return strings.Join(slices.Insert(operands, len(operands)-1, op.Name), " ")
}

func (g *expressionGenerator) aggregation(f *fn.Function) string {
	argTypes, directCount := g.argumentTypes(f), f.DirectArgs
	if f.OrderedSet && f.Variadic {
		argTypes, directCount = slices.Repeat(argTypes, 2), len(argTypes)
	}
	var direct, columns, sorted []string
	for _, t := range argTypes[:directCount] {
		direct = append(direct, g.value(t, f.Name, 0))
	}
	for i := range argTypes[directCount:] {
		columns = append(columns, fmt.Sprint("column", i+2))
		sorted = append(sorted, columns[i]+pickOne(g.Rand, []string{"", " DESC", " NULLS FIRST"}))
	}
	rows := make([]string, 1+g.IntN(5))
	for i := range rows {
		rows[i] = "(" + strconv.FormatBool(!g.oneIn(6))
		for _, t := range argTypes[directCount:] {
			rows[i] += ", " + g.literal(t, "")
		}
		rows[i] += ")"
	}
	call := fmt.Sprintf("%s(%s)", f.Name, cmp.Or(strings.Join(columns, ", "), "*"))
	if f.OrderedSet {
		call = fmt.Sprintf("%s(%s) WITHIN GROUP (ORDER BY %s)", f.Name, strings.Join(direct, ", "), strings.Join(sorted, ", "))
	}
	return fmt.Sprintf("SELECT %s FROM (VALUES %s) v WHERE column1", call, strings.Join(rows, ", "))
}

var modifiers = map[*types.Type][]string{
	types.Numeric: {"(3)", "(5,2)", "(2,2)", "(3,-2)", "(2,5)", "(40,20)"}, types.Varchar: {"(1)", "(3)"}, types.BPChar: {"(1)", "(5)"},
	types.Time: {"(0)", "(3)"}, types.Timestamp: {"(0)", "(2)"}, types.TimestampTZ: {"(0)", "(5)"},
}

func (g *expressionGenerator) cast(value string, to *types.Type) string {
	sql := value + "::" + typeName(to)
	if slices.Contains(types.RegTypes(), to) {
		return sql + "::oid" // most objects have other OIDs here
	}
	if modifiers[to] != nil && g.oneIn(2) {
		return sql + pickOne(g.Rand, modifiers[to])
	}
	return sql
}

func typeName(t *types.Type) string { return `"` + t.Name + `"` }

// value makes an argument of type t for the function of that name.
func (g *expressionGenerator) value(t *types.Type, function string, depth int) string {
	if producers := g.producers[t]; depth > 0 && len(producers) > 0 && g.oneIn(6) && !strings.HasSuffix(function, "send") {
		// Which of two errors comes first is not defined, so an inner call must succeed.
		if inner := g.call(pickOne(g.Rand, producers), depth-1); g.judge.accepts("SELECT " + inner) {
			return inner
		}
	}
	if t == types.Record {
		return fmt.Sprintf("ROW(%s, %s)::record", g.literal(types.Int2, ""), g.literal(pickOne(g.Rand, []*types.Type{types.Text, types.Bool}), ""))
	}
	return g.literal(t, function)
}

func (g *expressionGenerator) literal(t *types.Type, function string) string {
	if g.oneIn(20) {
		return "NULL::" + typeName(t)
	}
	return lex.QuoteString(g.text(t, function)) + "::" + typeName(t)
}

// repeatable reports whether two servers must agree on a call. Windows are left to the generator of queries, and the
// functions that apply a type modifier to casts, which give them valid ones.
func (g *expressionGenerator) repeatable(f *fn.Function) bool {
	if cast := g.registry.CastBetween(f.Result, f.Result); cast != nil && cast.Function == f {
		return false
	}
	return f.Window == nil && f.Volatility != fn.Volatile && (len(f.Args) > 0 || f.Volatility == fn.Immutable)
}
