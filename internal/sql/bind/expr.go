package bind

import (
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (b *binder) exprIn(c *clause, n *pg.Node) (o operand) {
	b.within(c, func() { o = b.expr(n) })
	return o
}

func (b *binder) exprs(nodes []*pg.Node) []operand {
	list := make([]operand, len(nodes))
	for i, n := range nodes {
		list[i] = b.expr(n)
	}
	return list
}

func (b *binder) expr(n *pg.Node) operand {
	b.descend()
	defer b.ascend()
	switch n := n.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return b.columnRef(n.ColumnRef)
	case *pg.Node_AConst:
		return b.literal(n.AConst)
	case *pg.Node_ParamRef:
		return b.param(n.ParamRef)
	case *pg.Node_AExpr:
		return b.operatorExpr(n.AExpr)
	case *pg.Node_BoolExpr:
		return b.logic(n.BoolExpr)
	case *pg.Node_FuncCall:
		return b.functionCall(n.FuncCall)
	case *pg.Node_TypeCast:
		return b.typeCast(n.TypeCast)
	case *pg.Node_SubLink:
		return b.subLink(n.SubLink)
	case *pg.Node_CaseExpr:
		return b.caseExpr(n.CaseExpr)
	case *pg.Node_CoalesceExpr:
		return b.coalesce(n.CoalesceExpr)
	case *pg.Node_MinMaxExpr:
		return b.extreme(n.MinMaxExpr)
	case *pg.Node_NullTest:
		return b.nullTest(n.NullTest)
	case *pg.Node_BooleanTest:
		return b.booleanTest(n.BooleanTest)
	case *pg.Node_AArrayExpr:
		return b.array(n.AArrayExpr, nil, types.NoModifier)
	case *pg.Node_RowExpr:
		return b.makeRow(b.rowFields(n.RowExpr), n.RowExpr.Location)
	case *pg.Node_AIndirection:
		return b.indirection(n.AIndirection)
	case *pg.Node_CollateClause:
		return b.collate(n.CollateClause)
	case *pg.Node_SqlvalueFunction:
		return b.valueFunction(n.SqlvalueFunction)
	case *pg.Node_GroupingFunc:
		return b.groupingFunc(n.GroupingFunc)
	case *pg.Node_JsonParseExpr:
		return b.jsonCall(n.JsonParseExpr)
	}
	fail(unsupportedExpr(n))
	return operand{}
}

func unsupportedExpr(n *pg.Node) *sqlerr.Error {
	switch n := n.GetNode().(type) {
	case *pg.Node_SetToDefault:
		return sqlerr.New(sqlerr.SyntaxError, "DEFAULT is not allowed in this context").At(int(n.SetToDefault.Location))
	case *pg.Node_XmlExpr, *pg.Node_XmlSerialize:
		return sqlerr.Unsupported("XML")
	case *pg.Node_CurrentOfExpr:
		return sqlerr.Unsupported("WHERE CURRENT OF")
	case *pg.Node_JsonObjectConstructor:
		return newerThan15("JSON_OBJECT(key: value)", n.JsonObjectConstructor.Location).WithHint("Use json_build_object().")
	case *pg.Node_JsonArrayConstructor:
		return newerThan15("JSON_ARRAY", n.JsonArrayConstructor.Location).WithHint("Use json_build_array().")
	case *pg.Node_JsonIsPredicate:
		return newerThan15("IS JSON", n.JsonIsPredicate.Location)
	}
	return newerThan15("this kind of expression", nowhere)
}

// newerThan15 refuses what the grammar, which is PostgreSQL 17's, reads and version 15 does not have.
func newerThan15(what string, at location) *sqlerr.Error {
	return sqlerr.Unsupported("%s", what).WithDetail("It is not part of PostgreSQL 15.").At(int(at))
}

func (b *binder) literal(n *pg.A_Const) operand {
	var c *plan.Const
	switch v := n.Val.(type) {
	case nil:
		c = null(types.Unknown)
	case *pg.A_Const_Ival:
		c = integer(v.Ival.GetIval())
	case *pg.A_Const_Sval:
		c = constant(types.Unknown, types.NewText(v.Sval.GetSval()))
	case *pg.A_Const_Boolval:
		c = constant(types.Bool, types.NewBool(v.Boolval.GetBoolval()))
	case *pg.A_Const_Fval:
		c = b.number(v.Fval.Fval, n.Location)
	default:
		failAt(n.Location, sqlerr.Unsupported("type bit"))
	}
	return computed(c, n.Location)
}

// number gives a literal the narrowest of integer, bigint and numeric that holds it.
func (b *binder) number(text string, at location) *plan.Const {
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return b.readLiteral(text, types.Numeric, types.NoModifier, at)
	case n == int64(int32(n)):
		return integer(int32(n))
	}
	return constant(types.Int8, types.NewInt(n))
}

// condition binds an expression that construct needs to be boolean.
func (b *binder) condition(n *pg.Node, construct string) operand {
	sets := b.scope.setCalls
	o := b.require(b.expr(n), types.Bool, construct)
	if _, found := b.scope.setCalls.since(sets); found {
		failf(o.at, sqlerr.DatatypeMismatch, "argument of %s must not return a set", construct)
	}
	return o
}

// filter binds a WHERE, HAVING, ON or FILTER clause. It returns nil if there is none.
func (b *binder) filter(c *clause, n *pg.Node, construct string) (e plan.Expr) {
	if n != nil {
		b.within(c, func() { e = b.condition(n, construct).Expr })
	}
	return e
}

func (b *binder) logic(n *pg.BoolExpr) operand {
	construct := "NOT"
	switch n.Boolop {
	case pg.BoolExprType_AND_EXPR:
		construct = "AND"
	case pg.BoolExprType_OR_EXPR:
		construct = "OR"
	}
	args, at := make([]plan.Expr, len(n.Args)), n.Location
	for i, arg := range n.Args {
		o := b.condition(arg, construct)
		args[i], at = o.Expr, leftmost(at, o.at)
	}
	switch n.Boolop {
	case pg.BoolExprType_AND_EXPR:
		return computed(allOf(args...), at)
	case pg.BoolExprType_OR_EXPR:
		return computed(anyOf(args...), at)
	}
	return computed(&plan.Not{Arg: args[0]}, at)
}

func (b *binder) nullTest(n *pg.NullTest) operand {
	arg := b.expr(n.Arg)
	test := plan.IsNull
	if n.Nulltesttype == pg.NullTestType_IS_NOT_NULL {
		test = plan.IsNotNull
	}
	return computed(&plan.Is{Arg: arg.Expr, Test: test}, leftmost(arg.at, n.Location))
}

var booleanTests = map[pg.BoolTestType]struct {
	test plan.Test
	name string
}{
	pg.BoolTestType_IS_TRUE:        {plan.IsTrue, "IS TRUE"},
	pg.BoolTestType_IS_NOT_TRUE:    {plan.IsNotTrue, "IS NOT TRUE"},
	pg.BoolTestType_IS_FALSE:       {plan.IsFalse, "IS FALSE"},
	pg.BoolTestType_IS_NOT_FALSE:   {plan.IsNotFalse, "IS NOT FALSE"},
	pg.BoolTestType_IS_UNKNOWN:     {plan.IsNull, "IS UNKNOWN"},
	pg.BoolTestType_IS_NOT_UNKNOWN: {plan.IsNotNull, "IS NOT UNKNOWN"},
}

func (b *binder) booleanTest(n *pg.BooleanTest) operand {
	kind := booleanTests[n.Booltesttype]
	arg := b.condition(n.Arg, kind.name)
	return computed(&plan.Is{Arg: arg.Expr, Test: kind.test}, leftmost(arg.at, n.Location))
}

// collate accepts the collations that sort as the database does, by bytes, and so changes no value.
func (b *binder) collate(n *pg.CollateClause) operand {
	arg := b.expr(n.Arg)
	t := arg.Type()
	if t.Elem != nil {
		t = t.Elem
	}
	if t.Category != types.CategoryString && t != types.Unknown && t != types.NodeTree {
		failf(n.Location, sqlerr.DatatypeMismatch, "collations are not supported by type %s", arg.Type().SQLName)
	}
	checkCollation(n.Collname, n.Location)
	arg.origin = origin{}
	return arg
}

func checkCollation(names []*pg.Node, at location) {
	if schema, name := splitName(names, at); !isCatalog(schema) || name != "C" && name != "POSIX" && name != "default" && name != "ucs_basic" {
		failAt(at, sqlerr.Unsupported(`collation "%s"`, dotted(names)).
			WithHint(`Text sorts by its bytes. Use "C", "POSIX", "default" or "ucs_basic".`))
	}
}

// isCatalog reports whether a name with this schema, or none, may be one of pg_catalog.
func isCatalog(schema string) bool { return schema == "" || schema == "pg_catalog" }
