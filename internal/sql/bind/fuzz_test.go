package bind

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

var fuzzedQueries = []string{
	"SELECT label, sum(price) FILTER (WHERE id > 1), grouping(label), (SELECT max(t.id) FROM v WHERE v.label = t.label) FROM t GROUP BY ROLLUP (label) HAVING count(*) > 0",
	"SELECT DISTINCT ON (id) id, unnest(tags), rank() OVER (w ROWS 1 PRECEDING) FROM t WINDOW w AS (PARTITION BY label ORDER BY id) ORDER BY id, price LIMIT 1",
	"SELECT t, v, j.* FROM t FULL JOIN v USING (label) AS j LEFT JOIN LATERAL (SELECT t.id, next) s ON true, generate_series(1, t.id) WITH ORDINALITY g",
	"WITH RECURSIVE n (id) AS (SELECT id FROM t UNION SELECT id + 1 FROM n) CYCLE id SET c USING p, w AS (TABLE v) SELECT id FROM n, w EXCEPT SELECT 1 ORDER BY 1",
	"SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY id + 1), array_agg(DISTINCT label ORDER BY label), (id, 1) IN (VALUES (1, id)) FROM t GROUP BY id",
	"UPDATE t SET (id, label) = (SELECT next, v.label), price = DEFAULT FROM v WHERE id + 1 BETWEEN 1 AND next RETURNING t, (t).id, tags[1:id]",
}

// FuzzQuery binds a query in which a seed has spliced a few runs of tokens from others. The binder must not panic, and
// a plan must define every column and CTE that it reads.
func FuzzQuery(f *testing.F) {
	script, err := os.ReadFile("testdata/described.sql")
	if err != nil {
		f.Fatal(err)
	}
	var queries [][]string
	for _, sql := range append(strings.Split(string(script), "\n"), fuzzedQueries...) {
		if tokens := tokensOf(sql); len(tokens) > 0 {
			queries = append(queries, tokens)
		}
	}
	for seed := range uint64(10) {
		f.Add(seed)
	}
	all := newSchema()
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		for range 300 {
			sql := spliced(random, queries)
			q, err := all.bind(t, sql)
			if sqlerr.Is(err, sqlerr.InternalError) {
				t.Errorf("%s: %v", sql, err)
			}
			if err == nil && !isClosed(q) {
				t.Errorf("%s: the plan reads what it does not define", sql)
			}
		}
	})
}

func tokensOf(sql string) (tokens []string) {
	s := lex.Scanner{Text: sql}
	for t, _ := s.Next(); t.Kind != lex.End; t, _ = s.Next() {
		tokens = append(tokens, t.Text)
	}
	return tokens
}

// spliced takes half of its picks from fuzzedQueries, which stand last.
func spliced(random *rand.Rand, queries [][]string) string {
	pick := func() (tokens []string, from, to int) {
		among := queries[random.IntN(2)*(len(queries)-len(fuzzedQueries)):]
		tokens = among[random.IntN(len(among))]
		from = random.IntN(len(tokens))
		return tokens, from, min(len(tokens), from+random.IntN(7))
	}
	host, from, to := pick()
	guest, start, end := pick()
	return strings.Join(host[:from], " ") + " " + strings.Join(guest[start:end], " ") + " " + strings.Join(host[to:], " ")
}

func isClosed(q *plan.Query) bool {
	needs, columns := plan.NeedsOfNode(q.Root), plan.ColumnsOf(q.Root)
	for _, o := range q.Outputs {
		if !columns.Has(o.Column) {
			return false
		}
	}
	return needs.Columns.Empty() && needs.Commons.Empty()
}
