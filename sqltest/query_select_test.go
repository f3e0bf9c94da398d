package sqltest_test

import (
	"fmt"
	"slices"
	"strings"
)

// query writes a query with columns c1, c2 and so on of those types, to which an ORDER BY can be added.
func (g *queryWriter) query(types []queryType, outer []queryColumn, depth int) string {
	switch n := g.random.IntN(100); {
	case n < 12 && depth > 0:
		operator := g.choose("UNION", "UNION ALL", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
		return fmt.Sprintf("(%s) %s (%s)", g.query(types, outer, depth-1), operator, g.query(types, outer, depth-1))
	case n < 20 && depth > 0:
		return g.withQuery(types, outer, depth-1)
	case n < 40:
		return g.groupedQuery(types, outer, depth)
	case n < 52:
		return g.windowedQuery(types, outer, depth)
	}
	from := g.from(outer, depth)
	scope := slices.Concat(from.columns, outer)
	list := selectList(types, func(typ queryType) string { return g.value(typ, scope, depth) })
	return "SELECT " + g.choose("", "", "", "DISTINCT ") + list + " FROM " + from.sql + g.where(from.columns, outer, depth)
}

func selectList(types []queryType, write func(queryType) string) string {
	list := make([]string, len(types))
	for i, typ := range types {
		list[i] = fmt.Sprintf("%s AS c%d", write(typ), i+1)
	}
	return strings.Join(list, ", ")
}

func resultColumns(types []queryType) (columns []queryColumn) {
	for i, typ := range types {
		columns = append(columns, queryColumn{fmt.Sprint("c", i+1), typ})
	}
	return columns
}

func (g *queryWriter) where(local, outer []queryColumn, depth int) string {
	var conditions []string
	if len(outer) > 0 && g.chance(70) {
		conditions = append(conditions, g.link(local, outer))
	}
	for g.chance(45) {
		conditions = append(conditions, g.condition(slices.Concat(local, local, outer), depth))
	}
	if len(conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(conditions, " AND ")
}

func (g *queryWriter) withQuery(types []queryType, outer []queryColumn, depth int) string {
	name, commonTypes := g.name("w"), g.someTypes()
	var definition string
	if g.chance(30) {
		commonTypes = []queryType{queryInteger, queryInteger}
		definition = fmt.Sprintf("RECURSIVE %s (c1, c2) AS (SELECT (%s)::int8, 0 %s SELECT (x.%s + %s)::int8, c2 + 1 FROM %[1]s %[6]s t%d x ON x.%s = c1 WHERE c2 < 3)",
			name, g.value(queryInteger, outer, 0), g.choose("UNION", "UNION ALL"), g.choose("a", "b"), g.value(queryInteger, outer, 0),
			g.choose("JOIN", "LEFT JOIN"), g.random.IntN(tablesPerRound), g.choose("id", "a"))
	} else {
		definition = fmt.Sprintf("%s AS %s(%s)", name, g.choose("", "MATERIALIZED "), g.query(commonTypes, outer, depth))
	}
	before := g.commons
	g.commons = append(slices.Clip(before), queryRelation{name, resultColumns(commonTypes)})
	defer func() { g.commons = before }()
	return fmt.Sprintf("WITH %s SELECT * FROM (%s) %s", definition, g.query(types, outer, depth), g.name("q"))
}

func (g *queryWriter) groupedQuery(types []queryType, outer []queryColumn, depth int) string {
	from := g.from(outer, depth)
	var keys []queryColumn
	var names []string
	for range g.random.IntN(3) {
		if key := from.columns[g.random.IntN(len(from.columns))]; !slices.Contains(keys, key) {
			keys, names = append(keys, key), append(names, key.sql)
		}
	}
	list := selectList(types, func(typ queryType) string {
		switch {
		case len(keys) > 0 && typ == queryInteger && g.chance(10):
			return "GROUPING(" + strings.Join(names, ", ") + ")"
		case len(keys) > 0 && g.chance(50):
			return g.value(typ, keys, depth)
		}
		return g.aggregate(typ, from.columns)
	})
	sql := "SELECT " + list + " FROM " + from.sql + g.where(from.columns, outer, depth) + " GROUP BY "
	if len(keys) == 0 {
		sql += "()"
	} else {
		sql += fmt.Sprintf(g.choose("%s", "%s", "%s", "ROLLUP (%s)", "CUBE (%s)", "GROUPING SETS ((%s), ())"), strings.Join(names, ", "))
	}
	if g.chance(30) {
		sql += " HAVING " + g.condition(append(keys, queryColumn{"count(*)", queryInteger}), 0)
	}
	return sql
}

func (g *queryWriter) aggregate(typ queryType, scope []queryColumn) string {
	arg, filter := g.column(typ, scope), ""
	if g.chance(20) {
		filter = " FILTER (WHERE " + g.condition(scope, 0) + ")"
	}
	forms := [...][]string{
		queryInteger: {"count(*)%.0s%s", "count(%s)%s", "count(DISTINCT %s)%s", "sum(%s)%s::int8", "sum(DISTINCT %s)%s::int8", "min(%s)%s", "max(%s)%s",
			"percentile_disc(0.5) WITHIN GROUP (ORDER BY %s)%s"},
		queryText:    {"min(%s)%s", "max(%s)%s", "string_agg(%s, ',' ORDER BY %[1]s DESC)%s", "array_agg(DISTINCT %s)%s::text"},
		queryNumeric: {"sum(%s)%s", "max(%s)%s", "round(avg(%s)%s, 1)"},
	}
	return fmt.Sprintf(g.choose(forms[typ]...), arg, filter)
}

func (g *queryWriter) windowedQuery(types []queryType, outer []queryColumn, depth int) string {
	from := g.from(outer, depth)
	// One window serves the whole list, so that rows which it cannot tell apart get their results in the same order.
	partition := g.choose("", "PARTITION BY "+g.column(g.someType(), from.columns))
	var everything []string
	for _, i := range g.random.Perm(len(from.columns)) {
		everything = append(everything, from.columns[i].sql+g.direction())
	}
	isTotal := g.chance(50)
	order, units := g.column(queryInteger, from.columns)+g.direction(), []string{"RANGE", "GROUPS"}
	if isTotal {
		order, units = strings.Join(everything, ", "), []string{"ROWS", "ROWS", "GROUPS"}
	}
	window := fmt.Sprintf("%s ORDER BY %s %s", partition, order, g.frame(units))
	list := selectList(types, func(typ queryType) string {
		if g.chance(35) {
			return g.column(typ, from.columns)
		}
		return g.windowCall(typ, from.columns, isTotal)
	})
	return "SELECT " + list + " FROM " + from.sql + g.where(from.columns, outer, depth) + " WINDOW w AS (" + window + ")"
}

func (g *queryWriter) frame(units []string) string {
	if g.chance(20) {
		return ""
	}
	offset := func() string { return g.choose("0", "1", "1", "2", "3") }
	bounds := func(i int) string {
		return [...]string{"UNBOUNDED PRECEDING", offset() + " PRECEDING", "CURRENT ROW", offset() + " FOLLOWING", "UNBOUNDED FOLLOWING"}[i]
	}
	start := g.random.IntN(4)
	end := max(start+g.random.IntN(5-start), 1)
	return fmt.Sprintf("%s BETWEEN %s AND %s%s", g.choose(units...), bounds(start), bounds(end),
		g.choose("", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"))
}

func (g *queryWriter) windowCall(typ queryType, scope []queryColumn, isTotal bool) string {
	forms := []string{"min(X) OVER w", "max(X) OVER w", "max(X) FILTER (WHERE " + g.condition(scope, 0) + ") OVER w"}
	switch typ {
	case queryInteger:
		forms = append(forms, "count(*) OVER w", "count(X) OVER w", "(sum(X) OVER w)::int8", "rank() OVER w", "dense_rank() OVER w",
			"(10 * cume_dist() OVER w)::int", "(10 * percent_rank() OVER w)::int")
	case queryNumeric:
		forms = append(forms, "sum(X) OVER w", "round(avg(X) OVER w, 1)")
	}
	if isTotal {
		forms = append(forms, "lag(X) OVER w", "lead(X, 2, "+g.literal(typ, 0)+") OVER w", "first_value(X) OVER w", "last_value(X) OVER w", "nth_value(X, 2) OVER w")
	}
	if isTotal && typ == queryInteger {
		forms = append(forms, "row_number() OVER w", "ntile(3) OVER w")
	}
	return strings.Replace(g.choose(forms...), "(X", "("+g.column(typ, scope), 1)
}

func (g *queryWriter) from(outer []queryColumn, depth int) queryRelation {
	return g.joins(outer, depth, g.random.IntN(depth+2))
}

// joins writes a tree of that many joins.
func (g *queryWriter) joins(outer []queryColumn, depth, count int) queryRelation {
	if count == 0 {
		return g.fromItem(outer, depth)
	}
	inRight := g.random.IntN(count) * g.random.IntN(2)
	left, kind := g.joins(outer, depth, count-1-inRight), g.choose("JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")
	isLateral := (kind == "JOIN" || kind == "LEFT JOIN") && g.chance(25)
	visible := outer
	if isLateral {
		visible = slices.Concat(outer, left.columns)
	}
	right := g.joins(visible, depth, inRight)
	columns := slices.Concat(left.columns, right.columns)
	var on []string
	if kind == "FULL JOIN" { // PostgreSQL needs an equality there
		on = append(on, g.column(queryInteger, left.columns)+" = "+g.column(queryInteger, right.columns))
	} else if g.chance(85) {
		on = append(on, g.link(left.columns, right.columns))
	}
	for len(on) == 0 || g.chance(25) {
		on = append(on, g.condition(slices.Concat(columns, outer), depth-1))
	}
	return queryRelation{fmt.Sprintf("(%s %s %s ON %s)", left.sql, kind, right.sql, strings.Join(on, " AND ")), columns}
}

func (g *queryWriter) fromItem(outer []queryColumn, depth int) queryRelation {
	item := queryRelation{fmt.Sprint("t", g.random.IntN(tablesPerRound)), tableColumns}
	switch n, types := g.random.IntN(100), g.someTypes(); {
	case n < 40 && len(g.commons) > 0:
		item = g.commons[g.random.IntN(len(g.commons))]
	case n < 25 && depth > 0:
		item = queryRelation{"LATERAL (" + g.query(types, outer, depth-1) + ")", resultColumns(types)}
	case n < 32 && depth > 0:
		item = queryRelation{"LATERAL (" + g.limited(g.query(types, outer, depth-1)+g.orderByAll(len(types)), 80) + ")", resultColumns(types)}
	case n >= 96:
		list := selectList(types, func(typ queryType) string { return g.value(typ, outer, 0) })
		item = queryRelation{"LATERAL (SELECT " + list + ")", resultColumns(types)}
	case n >= 92:
		series := fmt.Sprintf("generate_series(1, %s %% 4)", g.value(queryInteger, outer, 0))
		item = queryRelation{"LATERAL (SELECT " + series + " AS c1, unnest(ARRAY['a', 'b']) AS c2)", resultColumns([]queryType{queryInteger, queryText})}
	}
	alias := g.name("r")
	named := queryRelation{sql: item.sql + " " + alias}
	for _, c := range item.columns {
		named.columns = append(named.columns, queryColumn{alias + "." + c.sql, c.typ})
	}
	return named
}
