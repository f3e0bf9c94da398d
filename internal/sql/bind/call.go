package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const maxArgs = 100 // as in PostgreSQL

// A call is a function call whose arguments are bound.
type call struct {
	*pg.FuncCall
	schema, name string
	args         []operand // with those of WITHIN GROUP last
	names        []string  // of the last arguments, which are passed by name

	// How things stood before the arguments, and before those of WITHIN GROUP.
	firstUse, firstOrderedUse int
	windowCalls, setCalls     tally
}

func (c *call) fullName() string {
	if c.schema == "" {
		return c.name
	}
	return c.schema + "." + c.name
}

// isPlain reports whether the call has none of the syntax of aggregates and windows.
func (c *call) isPlain() bool {
	return !c.AggStar && !c.AggDistinct && len(c.AggOrder) == 0 && c.AggFilter == nil && c.Over == nil
}

func (b *binder) newCall(n *pg.FuncCall) *call {
	return &call{FuncCall: n, firstUse: len(b.uses), windowCalls: b.scope.windowCalls, setCalls: b.scope.setCalls}
}

func (b *binder) functionCall(n *pg.FuncCall) operand {
	c := b.newCall(n)
	c.schema, c.name = splitName(n.Funcname, n.Location)
	if n.Funcformat == pg.CoercionForm_COERCE_SQL_SYNTAX {
		switch {
		case c.name == "system_user":
			// A keyword since PostgreSQL 16, and an ordinary name before.
			return b.bareName(c.name, n.Location)
		case c.name == "timezone" && len(n.Args) == 1:
			fail(newerThan15("AT LOCAL", n.Location))
		}
	}
	b.arguments(c)
	if result, ok := b.tryCall(c); ok {
		return result
	}
	b.checkSchema(c.schema, n.Location)
	failAt(n.Location, b.missingFunction(c))
	return operand{}
}

func (b *binder) arguments(c *call) {
	c.args = make([]operand, 0, len(c.Args))
	for _, arg := range c.Args {
		named := arg.GetNamedArgExpr()
		if named != nil {
			if slices.Contains(c.names, named.Name) {
				failf(named.Location, sqlerr.SyntaxError, `argument name "%s" used more than once`, named.Name)
			}
			c.names, arg = append(c.names, named.Name), named.Arg
		}
		if c.args = append(c.args, b.expr(arg)); named == nil && len(c.names) > 0 {
			failf(last(c.args).at, sqlerr.SyntaxError, "positional argument cannot follow named argument")
		}
		if len(c.args) > maxArgs {
			failf(c.Location, sqlerr.TooManyArguments, "cannot pass more than %d arguments to a function", maxArgs)
		}
	}
	if c.AggWithinGroup {
		c.firstOrderedUse = len(b.uses)
		for _, key := range c.AggOrder {
			c.args = append(c.args, b.expr(key.GetSortBy().Node))
		}
	}
}

// builtin calls a function of pg_catalog for a piece of SQL syntax.
func (b *binder) builtin(name string, at location) operand {
	c := b.newCall(&pg.FuncCall{Location: at})
	c.schema, c.name = "pg_catalog", name
	result, ok := b.tryCall(c)
	if !ok {
		failAt(at, b.missingFunction(c))
	}
	return result
}

// attributeCall reads value.name as name(value), if there is such a scalar function.
func (b *binder) attributeCall(name string, value operand) (_ operand, ok bool) {
	c := b.newCall(&pg.FuncCall{Location: value.at})
	c.name, c.args = name, []operand{value}
	if slices.ContainsFunc(b.Functions.FunctionsNamed(name), func(f *fn.Function) bool { return f.Scalar == nil }) {
		return operand{}, false
	}
	return b.tryCall(c)
}

// tryCall returns false if nothing has that name and takes those arguments.
func (b *binder) tryCall(c *call) (_ operand, ok bool) {
	actual := typesOf(c.args)
	candidates := b.overloads(c)
	if exact := slices.IndexFunc(candidates, func(o candidate) bool { return sameOIDs(o.args, actual) }); exact >= 0 {
		candidates = candidates[exact : exact+1]
	} else if cast, isCast := b.castCall(c); isCast {
		return cast, true
	} else {
		candidates = b.choose(actual, candidates)
	}
	switch {
	case len(candidates) == 0:
		return fieldCall(c)
	case len(candidates) > 1 || candidates[0].tied:
		failAt(c.Location, sqlerr.New(sqlerr.AmbiguousFunction, "function %s is not unique", c.signature()).
			WithHint("Could not choose a best candidate function. You might need to add explicit type casts."))
	}
	return computed(b.applyFunction(c, b.resolve(candidates[0], actual)), c.Location), true
}

// castCall reads typename(value) as a cast.
func (b *binder) castCall(c *call) (_ operand, ok bool) {
	t := types.ByName(c.name)
	if t == nil || len(c.args) != 1 || len(c.names) > 0 || !c.isPlain() || !isCatalog(c.schema) {
		return operand{}, false
	}
	arg := c.args[0]
	if _, isLiteral := arg.Expr.(*plan.Const); !isLiteral || !arg.isUnknown() {
		if r, _ := b.route(arg.Type(), t, fn.Explicit); r == noRoute || r == byElement || isRecord(arg.Type()) {
			return operand{}, false
		}
	}
	return b.cast(arg, t, types.NoModifier, c.Location), true
}

// fieldCall reads name(record) as record.name.
func fieldCall(c *call) (_ operand, ok bool) {
	if len(c.args) != 1 || len(c.names) > 0 || !c.isPlain() || c.schema != "" {
		return operand{}, false
	}
	i := fieldIndex(c.args[0].Type(), c.name)
	if i < 0 {
		return operand{}, false
	}
	return fieldAt(c.args[0], i), true
}

func (b *binder) applyFunction(c *call, chosen resolved) plan.Expr {
	f := chosen.function
	checkSyntax(c, f)
	switch {
	case c.Over != nil:
		return b.windowCall(c, chosen)
	case f.Aggregate != nil:
		return b.aggregateCall(c, chosen)
	case f.Set != nil:
		if !b.scope.clause.sets {
			b.scope.clause.refuse(c.Location, sqlerr.FeatureNotSupported, "set-returning functions")
		}
		if at, nested := b.scope.setCalls.since(c.setCalls); nested && b.scope.clause == inFromFunction {
			failNestedSet(at)
		}
		b.scope.setCalls.add(c.Location)
	}
	return &plan.Call{Typed: plan.Typed{T: chosen.result}, Function: f, Args: b.arrange(c, chosen), Packed: isPacked(c, f)}
}

// checkSyntax refuses the clauses that do not go with f's kind.
func checkSyntax(c *call, f *fn.Function) {
	name := c.fullName()
	refuse := func(when bool, code sqlerr.Code, format string) {
		if when {
			failf(c.Location, code, format, name)
		}
	}
	switch {
	case f.OrderedSet:
		refuse(!c.AggWithinGroup, sqlerr.WrongObjectType, "WITHIN GROUP is required for ordered-set aggregate %s")
		refuse(c.Over != nil, sqlerr.FeatureNotSupported, "OVER is not supported for ordered-set aggregate %s")
	case f.Aggregate != nil:
		refuse(c.AggWithinGroup, sqlerr.WrongObjectType, "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP")
		refuse(len(c.args) == 0 && !c.AggStar, sqlerr.WrongObjectType, "%s(*) must be used to call a parameterless aggregate function")
	case f.Window != nil:
		refuse(c.Over == nil, sqlerr.WrongObjectType, "window function %s requires an OVER clause")
		refuse(c.AggWithinGroup, sqlerr.WrongObjectType, "window function %s cannot have WITHIN GROUP")
	case !c.isPlain():
		refuse(c.AggStar, sqlerr.WrongObjectType, "%[1]s(*) specified, but %[1]s is not an aggregate function")
		refuse(c.AggDistinct, sqlerr.WrongObjectType, "DISTINCT specified, but %s is not an aggregate function")
		refuse(c.AggWithinGroup, sqlerr.WrongObjectType, "WITHIN GROUP specified, but %s is not an aggregate function")
		refuse(len(c.AggOrder) > 0, sqlerr.WrongObjectType, "ORDER BY specified, but %s is not an aggregate function")
		refuse(c.AggFilter != nil, sqlerr.WrongObjectType, "FILTER specified, but %s is not an aggregate function")
		refuse(true, sqlerr.WrongObjectType, "OVER specified, but %s is not a window function nor an aggregate function")
	}
}

// valueFunction binds CURRENT_DATE, CURRENT_USER and the other functions that are called without brackets.
func (b *binder) valueFunction(n *pg.SQLValueFunction) operand {
	clock := func(t *types.Type) operand {
		var precision []int32
		if n.Typmod >= 0 {
			precision = []int32{n.Typmod}
		}
		modifier, err := types.Modifier(t, precision)
		checkAt(n.Location, err)
		return b.cast(b.builtin("now", n.Location), t, modifier, n.Location)
	}
	switch name := valueFunctionName(n); name {
	case "current_date":
		return clock(types.Date)
	case "current_timestamp":
		return clock(types.TimestampTZ)
	case "localtime":
		return clock(types.Time)
	case "localtimestamp":
		return clock(types.Timestamp)
	case "current_time":
		failAt(n.Location, sqlerr.Unsupported("type timetz").WithHint("Use LOCALTIME or CURRENT_TIMESTAMP."))
	case "current_role", "user":
		return b.builtin("current_user", n.Location)
	case "current_catalog":
		return b.builtin("current_database", n.Location)
	}
	return b.builtin(valueFunctionName(n), n.Location)
}

// jsonCall binds json(value), which is syntax since PostgreSQL 17 and a cast before.
func (b *binder) jsonCall(n *pg.JsonParseExpr) operand {
	if n.UniqueKeys || n.Expr.GetFormat().GetFormatType() != pg.JsonFormatType_JS_FORMAT_DEFAULT {
		fail(newerThan15("JSON() with options", n.Location))
	}
	return b.functionCall(&pg.FuncCall{Funcname: []*pg.Node{pg.MakeStrNode("json")}, Args: []*pg.Node{n.Expr.RawExpr}, Location: n.Location})
}
