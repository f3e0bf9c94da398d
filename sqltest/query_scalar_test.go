package sqltest_test

import "fmt"

// column writes a column of that type, or one made from the scope's first, which is an integer if it is a table's.
func (g *queryWriter) column(typ queryType, scope []queryColumn) string {
	var fitting []string
	for _, c := range scope {
		if c.typ == typ {
			fitting = append(fitting, c.sql)
		}
	}
	switch {
	case len(fitting) > 0:
		return g.choose(fitting...)
	case len(scope) == 0 || scope[0].typ != queryInteger:
		return g.literal(typ, 5)
	case typ == queryText:
		return scope[0].sql + "::text"
	}
	return "(" + scope[0].sql + " * 0.5)"
}

func (g *queryWriter) value(typ queryType, scope []queryColumn, depth int) string {
	simple := func() string { return g.value(typ, scope, min(depth, 0)-1) }
	switch n := g.random.IntN(100); {
	case n < 8:
		return g.literal(typ, 10)
	case n < 60 || depth < 0:
		return g.column(typ, scope)
	case n < 68:
		return fmt.Sprintf("%s(%s, %s)", g.choose("COALESCE", "COALESCE", "NULLIF", "GREATEST"), simple(), simple())
	case n < 74:
		return fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", g.condition(scope, depth-1), simple(), simple())
	case n < 76:
		return fmt.Sprintf("CASE %s WHEN 1 THEN %s WHEN 2 THEN %s END", g.value(queryInteger, scope, depth-1), simple(), simple())
	case n < 88 && depth > 0:
		return "(" + g.query([]queryType{typ}, scope, depth-1) + g.orderByAll(1) + " LIMIT 1)"
	case n < 91 && depth > 0 && typ == queryText:
		return "ARRAY(" + g.query([]queryType{queryInteger}, scope, depth-1) + g.orderByAll(1) + " LIMIT 9)::text"
	case typ == queryText:
		return "(" + simple() + " || " + simple() + ")"
	}
	return "(" + simple() + g.choose(" + ", " - ") + simple() + ")"
}

func (g *queryWriter) comparison() string { return g.choose("=", "=", "=", "<>", "<", "<=", ">", ">=") }

// link writes a condition between two relations, which is mostly an equality of columns.
func (g *queryWriter) link(left, right []queryColumn) string {
	typ := g.someType()
	if g.chance(75) {
		return g.column(typ, left) + " = " + g.column(typ, right)
	}
	return g.value(typ, left, 0) + " " + g.comparison() + " " + g.value(typ, right, 0)
}

func (g *queryWriter) condition(scope []queryColumn, depth int) string {
	typ := g.someType()
	subject := g.value(typ, scope, depth-1)
	switch n := g.random.IntN(100); {
	case n < 30 && depth > 0:
		return g.subqueryCondition(typ, subject, scope, depth-1)
	case n < 45:
		return subject + " " + g.comparison() + " " + g.literal(typ, 3)
	case n < 60:
		return subject + " " + g.comparison() + " " + g.value(typ, scope, depth)
	case n < 68:
		return subject + g.choose(" IS NULL", " IS NOT NULL")
	case n < 76:
		return subject + g.choose(" IN (", " IN (", " NOT IN (") + g.several(1, 12, ", ", func() string { return g.literal(typ, 4) }) + ")"
	case n < 80:
		return fmt.Sprintf("%s BETWEEN %s AND %s", subject, g.literal(typ, 3), g.value(typ, scope, -1))
	case n < 84 || depth < 0:
		return subject + g.choose(" IS DISTINCT FROM ", " IS NOT DISTINCT FROM ") + g.value(typ, scope, -1)
	case n < 90:
		return "(" + g.choose("NOT ", "") + "(" + g.condition(scope, depth-1) + ")" + g.choose("", "", " IS TRUE", " IS NOT FALSE", " IS NULL") + ")"
	}
	return "(" + g.several(2, 3, g.choose(" OR ", " OR ", " AND "), func() string { return g.condition(scope, depth-1) }) + ")"
}

func (g *queryWriter) subqueryCondition(typ queryType, subject string, scope []queryColumn, depth int) string {
	outer := scope
	if g.chance(40) {
		outer = nil
	}
	switch n := g.random.IntN(100); {
	case n < 40:
		return g.choose("EXISTS (", "NOT EXISTS (") + g.query([]queryType{typ}, outer, depth) + ")"
	case n < 55:
		pair := g.query([]queryType{typ, queryInteger}, outer, depth)
		return fmt.Sprintf("(%s, %s) %s (%s)", subject, g.value(queryInteger, scope, 0), g.choose("IN", "NOT IN"), pair)
	}
	return fmt.Sprintf("%s %s (%s)", subject, g.choose("IN", "IN", "NOT IN", g.comparison()+" ANY", g.comparison()+" ALL"), g.query([]queryType{typ}, outer, depth))
}
