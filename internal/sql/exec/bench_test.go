package exec_test

import (
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

var shapes = []struct{ name, sql string }{
	{"key", "SELECT * FROM big WHERE id = 4242"},
	{"key of a join", "SELECT * FROM big a JOIN big b USING (id) LEFT JOIN small c ON c.id = b.k WHERE a.id = 4242"},
	{"scan", "SELECT * FROM big"},
	{"filter", "SELECT count(*) FROM big WHERE k < 50 AND s <> 'oslo'"},
	{"group by text", "SELECT s, count(*), sum(k), max(id) FROM big GROUP BY s"},
	{"group by two", "SELECT s, k, count(*) FROM big GROUP BY s, k"},
	{"group by unique", "SELECT id, count(*) FROM big GROUP BY id"},
	{"join then group", "SELECT a.s, b.k, count(*) FROM big a JOIN big b USING (id) GROUP BY 1, 2"},
	{"sort", "SELECT id FROM big ORDER BY s, k"},
	{"top ten", "SELECT id FROM big ORDER BY s, k LIMIT 10"},
	{"sliding window", "SELECT sum(k) OVER (ORDER BY id ROWS 1000 PRECEDING) FROM big"},
	{"catalog", `SELECT a.s, (SELECT d.s FROM small d WHERE d.k = a.k AND d.id > 0), CASE WHEN t.k = 1 THEN 'x' ELSE t.s END,
		(SELECT c.s FROM small c, big y WHERE c.id = a.k AND y.id = a.id AND y.s <> c.s)
		FROM big a LEFT JOIN small t ON t.id = a.k WHERE a.id BETWEEN 1 AND 10 AND a.s !~ '^pg_' ORDER BY a.k`},
	{"sixty relations", chain(60)},
}

// BenchmarkRun measures compiled programs, over 100,000 rows.
func BenchmarkRun(b *testing.B) {
	e := newEngine(b, 100_000)
	for _, shape := range shapes {
		program := e.compile(e.bind(shape.sql))
		b.Run(shape.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				e.must(program.Run(e.env, nil, func([]types.Value) error { return nil }))
			}
		})
	}
}

// BenchmarkPlan measures optimizing and compiling, which every statement of the simple protocol may pay.
func BenchmarkPlan(b *testing.B) {
	e := newEngine(b, 100_000)
	for _, shape := range shapes {
		q := e.bind(shape.sql)
		b.Run(shape.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				e.compile(q)
			}
		})
	}
}
