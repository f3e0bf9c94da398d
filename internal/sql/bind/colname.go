package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// columnName names an output that has no alias. n is bound already.
func (b *binder) columnName(n *pg.Node) string {
	if name, _ := b.impliedName(n); name != "" {
		return name
	}
	return unnamed
}

// impliedName returns "" if n suggests no name. A name that is not firm gives way to an enclosing cast's or CASE's.
func (b *binder) impliedName(n *pg.Node) (name string, firm bool) {
	switch n := n.GetNode().(type) {
	case *pg.Node_ColumnRef:
		name = lastName(n.ColumnRef.Fields)
	case *pg.Node_AIndirection:
		if name = lastName(n.AIndirection.Indirection); name == "" {
			return b.impliedName(n.AIndirection.Arg)
		}
	case *pg.Node_FuncCall:
		name = lastName(n.FuncCall.Funcname)
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			name = "nullif"
		}
	case *pg.Node_TypeCast:
		if name, firm = b.impliedName(n.TypeCast.Arg); !firm {
			return lastName(n.TypeCast.TypeName.Names), false
		}
	case *pg.Node_CaseExpr:
		if name, firm = b.impliedName(n.CaseExpr.Defresult); !firm {
			return "case", false
		}
	case *pg.Node_CollateClause:
		return b.impliedName(n.CollateClause.Arg)
	case *pg.Node_SubLink:
		name = b.subLinkName(n.SubLink)
	case *pg.Node_GroupingFunc:
		name = "grouping"
	case *pg.Node_AArrayExpr:
		name = "array"
	case *pg.Node_RowExpr:
		name = "row"
	case *pg.Node_CoalesceExpr:
		name = "coalesce"
	case *pg.Node_MinMaxExpr:
		name = strings.ToLower(strings.TrimPrefix(n.MinMaxExpr.Op.String(), "IS_"))
	case *pg.Node_SqlvalueFunction:
		name = valueFunctionName(n.SqlvalueFunction)
	case *pg.Node_JsonParseExpr:
		name = "json"
	}
	return name, name != ""
}

func (b *binder) subLinkName(n *pg.SubLink) string {
	switch n.SubLinkType {
	case pg.SubLinkType_EXISTS_SUBLINK:
		return "exists"
	case pg.SubLinkType_ARRAY_SUBLINK:
		return "array"
	}
	return b.subqueryNames[n]
}

// lastName skips stars and subscripts.
func lastName(parts []*pg.Node) string {
	for _, part := range slices.Backward(parts) {
		if name := stringOf(part); name != "" {
			return name
		}
	}
	return ""
}

// valueFunctionName is the keyword, in lower case.
func valueFunctionName(n *pg.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(n.Op.String(), "SVFOP_"), "_N"))
}
