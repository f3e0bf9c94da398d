package sqltest_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	queriesPerRound = 400
	tablesPerRound  = 4
)

// TestGeneratedQueries compares random queries with PostgreSQL. Each round has new tables; -rounds asks for more.
func TestGeneratedQueries(t *testing.T) {
	t.Parallel()
	j := newJudge(t)
	must(t, j.postgres.Exec(t.Context(), "SET jit = off").Close())
	for round := range *rounds {
		g := &queryWriter{random: rand.New(rand.NewPCG(*seed, uint64(round)))}
		var tables []string
		for i := range tablesPerRound {
			tables = append(tables, g.table(fmt.Sprint("t", i)))
		}
		j.exec(strings.Join(tables, "\n"))
		for range queriesPerRound {
			j.compare(g.statement())
		}
		if t.Failed() {
			t.Fatalf("the tables of round %d:\n%s", round, strings.Join(tables, "\n"))
		}
		j.exec("DISCARD TEMP")
	}
}

// A queryWriter writes queries that have one right answer: whatever depends on an order gets a total one, and an
// expression that can fail stands only where every plan computes it for the same rows.
type queryWriter struct {
	random  *rand.Rand
	names   int
	commons []queryRelation
}

// A queryType is a group of types that mix freely.
type queryType int

const (
	queryInteger queryType = iota
	queryText
	queryNumeric
)

type queryColumn struct {
	sql string
	typ queryType
}

// A queryRelation is a FROM item, with the columns that it gives.
type queryRelation struct {
	sql     string
	columns []queryColumn
}

var tableColumns = []queryColumn{{"id", queryInteger}, {"a", queryInteger}, {"b", queryInteger}, {"s", queryText}, {"v", queryText}, {"n", queryNumeric}}

func (g *queryWriter) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *queryWriter) choose(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *queryWriter) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// several joins from least to most results of write.
func (g *queryWriter) several(least, most int, separator string, write func() string) string {
	parts := make([]string, least+g.random.IntN(most-least+1))
	for i := range parts {
		parts[i] = write()
	}
	return strings.Join(parts, separator)
}

func (g *queryWriter) table(name string) string {
	sql := fmt.Sprintf("CREATE TEMP TABLE %s (id int %s, a int2, b int8, s text, v varchar, n numeric);", name, g.choose("PRIMARY KEY", "UNIQUE", ""))
	for _, columns := range []string{"a", "a, b", "b, s", "s", "v", "n"} {
		if g.chance(30) {
			sql += fmt.Sprintf(" CREATE INDEX ON %s (%s);", name, columns)
		}
	}
	for _, id := range g.random.Perm(12)[:[]int{0, 1, 4, 6, 8, 8, 12, 12}[g.random.IntN(8)]] {
		values := []string{fmt.Sprint(id)}
		for _, c := range tableColumns[1:] {
			values = append(values, g.literal(c.typ, 20))
		}
		sql += fmt.Sprintf(" INSERT INTO %s VALUES (%s);", name, strings.Join(values, ", "))
	}
	return sql
}

func (g *queryWriter) literal(typ queryType, percentNull int) string {
	switch {
	case g.chance(percentNull):
		return "NULL::" + [...]string{"int", "text", "numeric"}[typ]
	case typ == queryInteger:
		return fmt.Sprint(g.random.IntN(6))
	case typ == queryText:
		return g.choose("'a'", "'b'", "'ab'", "''", "'1'", "'23'") + "::text"
	}
	return g.choose("0.0", "0.5", "1.0", "2.0", "2.5")
}

func (g *queryWriter) someType() queryType {
	return []queryType{queryInteger, queryInteger, queryInteger, queryInteger, queryText, queryText, queryNumeric}[g.random.IntN(7)]
}

func (g *queryWriter) someTypes() []queryType {
	types := []queryType{queryInteger}
	for range g.random.IntN(4) {
		types = append(types, g.someType())
	}
	return types
}

func (g *queryWriter) statement() string {
	g.names, g.commons = 0, nil
	types, depth := g.someTypes(), 1+g.random.IntN(3)
	if g.chance(10) {
		return g.failingQuery(depth)
	}
	return g.limited(g.query(types, nil, depth)+g.orderByAll(len(types)), 15)
}

// failingQuery divides and casts in a subquery's select list, which must not see the rows that are removed outside it.
func (g *queryWriter) failingQuery(depth int) string {
	from := g.from(nil, depth)
	conditions := []string{"x.a <> 0", "x.s IN ('1', '23')", g.condition(from.columns, 1)}
	if g.chance(30) {
		conditions = conditions[:1] // and the cast fails, if a row has a letter there
		from = queryRelation{"(SELECT) unit", nil}
	}
	g.random.Shuffle(len(conditions), func(i, j int) { conditions[i], conditions[j] = conditions[j], conditions[i] })
	return fmt.Sprintf("SELECT x.ratio, x.number FROM %s %s (SELECT *, 12 / a AS ratio, s::int AS number FROM t%d) x ON x.b >= %s WHERE %s ORDER BY 1, 2",
		from.sql, g.choose("JOIN", "LEFT JOIN"), g.random.IntN(tablesPerRound), g.column(queryInteger, from.columns), strings.Join(conditions, " AND "))
}

func (g *queryWriter) orderByAll(count int) string {
	keys := make([]string, count)
	for i, position := range g.random.Perm(count) {
		keys[i] = fmt.Sprint(position+1) + g.direction()
	}
	return " ORDER BY " + strings.Join(keys, ", ")
}

func (g *queryWriter) direction() string {
	return g.choose("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST")
}

func (g *queryWriter) limited(query string, percent int) string {
	limits := []string{" LIMIT 1", " LIMIT 3", " LIMIT 4 OFFSET 2", " OFFSET 1", " LIMIT 0"}
	// PostgreSQL 15 can fail with 21000 when it reads min or max from an index under WITH TIES.
	if !strings.Contains(query, "min(") && !strings.Contains(query, "max(") {
		limits = append(limits, " FETCH FIRST 2 ROWS WITH TIES")
	}
	if g.chance(percent) {
		query += g.choose(limits...)
	}
	return query
}
