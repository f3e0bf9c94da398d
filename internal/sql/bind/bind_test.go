package bind

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (all tables) mustBind(t testing.TB, sql string) *plan.Query {
	t.Helper()
	q, err := all.bind(t, sql)
	if err != nil {
		t.Fatalf("%.200s: %v", sql, err)
	}
	return q
}

// numbered repeats a format, in which %[1]d counts from 1 and %[2]d from 0.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

func TestCacheable(t *testing.T) {
	for sql, want := range map[string]bool{
		"SELECT now(), current_date, 1.5, '{1}'::int[]":           true,
		"SELECT date '2020-01-02', timestamp '2020-01-02T03:04'":  true,
		"SELECT interval '1 day', $1::timestamptz, NULL::date":    true,
		"SELECT 'now'::text::timestamptz":                         true,
		"SELECT date '01-02-2020'":                                false,
		"SELECT date 'today'":                                     false,
		"SELECT time 'now'":                                       false,
		"SELECT '{tomorrow}'::date[]":                             false,
		"SELECT interval '-1 2:03:04'":                            false,
		"SELECT 1 FROM t WHERE at > '2020-01-02'":                 false,
		"SELECT 1 FROM t WHERE at IN ('2020-01-02', '2021-01-2')": false,
	} {
		if got := newSchema().mustBind(t, sql).Cacheable; got != want {
			t.Errorf("%s: Cacheable is %v", sql, got)
		}
	}
}

func TestTablesAreThoseNamedDirectly(t *testing.T) {
	all := newSchema()
	if got := all.mustBind(t, "WITH t AS (SELECT) SELECT FROM t, v a, v b").Tables; len(got) != 1 || got[0] != all["v"] {
		t.Errorf("got %v, want the view alone", got)
	}
}

func TestInlining(t *testing.T) {
	for sql, want := range map[string]bool{
		"WITH w AS (SELECT id FROM t) SELECT FROM w":              true,
		"WITH w AS (SELECT id FROM t) SELECT FROM w a, w b":       false,
		"WITH w AS MATERIALIZED (SELECT id FROM t) SELECT FROM w": false,
		"WITH w AS (SELECT random()) SELECT FROM w":               false,
	} {
		if _, kept := newSchema().mustBind(t, sql).Root.(*plan.With); kept == want {
			t.Errorf("%s: inlined is %v", sql, !kept)
		}
	}
}

func TestLongInListIsOneValue(t *testing.T) {
	q := newSchema().mustBind(t, "SELECT id FROM t WHERE id IN (0"+numbered(100_000, ",%[1]d")+")")
	list := q.Root.(*plan.Filter).Condition.(*plan.Quantified).Compare.Args[1].(*plan.Const)
	if n := len(list.Value.Array().Values); n != 100_001 {
		t.Errorf("the array has %d elements", n)
	}
}

// TestLimits tries what is flat in the text, and so passes the parser's guard, but deep or huge as a plan.
func TestLimits(t *testing.T) {
	all := newSchema()
	all.addView("deep0", "SELECT 1")
	all.addView("wide0", "SELECT 1")
	all.addView("loop", "SELECT FROM loop")
	for i := range maxViewNesting {
		all.addView(fmt.Sprint("deep", i+1), fmt.Sprintf("SELECT FROM deep%d", i))
		all.addView(fmt.Sprint("wide", i+1), fmt.Sprintf("SELECT FROM wide%d a, wide%[1]d b", i))
	}
	for name, c := range map[string]struct {
		sql  string
		code sqlerr.Code
	}{
		"tables":          {"SELECT FROM t" + numbered(maxRelations, ", t t%[1]d"), sqlerr.StatementTooComplex},
		"a chain of CTEs": {"WITH w0 AS (SELECT)" + numbered(maxRelations/2, ", w%d AS (TABLE w%d)") + " SELECT", sqlerr.StatementTooComplex},
		"nested views":    {fmt.Sprint("TABLE deep", maxViewNesting), sqlerr.StatementTooComplex},
		"doubling views":  {"TABLE wide50", sqlerr.StatementTooComplex},
		"a view's cycle":  {"TABLE loop", sqlerr.InvalidObjectDefinition},
		"doubling stars":  {"SELECT " + strings.Repeat("(ROW(", 40) + "1, 2" + strings.Repeat(")).*", 40), sqlerr.StatementTooComplex},
		"doubling records": {"WITH w0 AS (SELECT 1 AS r)" + numbered(60, ", w%d AS (SELECT ROW(r, r) AS r FROM w%d)") + " SELECT r FROM w60 ORDER BY r",
			sqlerr.StatementTooComplex},
		"outputs":    {"SELECT 0" + strings.Repeat(", 1", maxOutputs), sqlerr.TooManyColumns},
		"parameters": {"SELECT $2000000000", sqlerr.UndefinedParameter},
	} {
		if _, err := all.bind(t, c.sql); !sqlerr.Is(err, c.code) {
			t.Errorf("%s: got %v, want %s", name, err, c.code)
		}
	}
	all.mustBind(t, fmt.Sprint("TABLE deep", maxViewNesting-1))
}

func TestCancellation(t *testing.T) {
	stmt, err := parse.Statement("SELECT 1 IN (0" + strings.Repeat(", 1", 5000) + ")")
	if err != nil {
		t.Fatal(err)
	}
	options := newSchema().options(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	options.Env.Context = ctx
	if _, err := Query(stmt, options); !sqlerr.Is(err, sqlerr.QueryCanceled) {
		t.Errorf("got %v", err)
	}
}

func TestErrorInViewPointsAtItsName(t *testing.T) {
	all := newSchema()
	all.addView("broken", "SELECT 1, 2, 3, 4, 5, 6, 7, 8, nope")
	_, err := all.bind(t, "TABLE broken")
	if e := sqlerr.From(err); e.Code != sqlerr.UndefinedColumn || e.Position != len("TABLE b") {
		t.Errorf("got %+v", e)
	}
}

func TestExpression(t *testing.T) {
	for text, want := range map[string]sqlerr.Code{
		"'1' + 0.5":  "",
		"true":       sqlerr.DatatypeMismatch,
		"id":         sqlerr.UndefinedColumn,
		"count(*)":   sqlerr.GroupingError,
		"(SELECT 1)": sqlerr.FeatureNotSupported,
	} {
		n, err := parse.Expression(text)
		if err != nil {
			t.Fatal(err)
		}
		q, err := Expression(n, types.Int2, types.NoModifier, newSchema().options(t))
		if want == "" && (err != nil || q.Outputs[0].Type != types.Int2) || want != "" && !sqlerr.Is(err, want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func BenchmarkQuery(b *testing.B) {
	for _, c := range []struct{ name, sql string }{
		{"lookup", "SELECT label, price FROM t WHERE id = 7"},
		{"report", "SELECT label, sum(price), count(*) FROM t JOIN v USING (label) WHERE label LIKE 'a%' GROUP BY 1 ORDER BY 2 DESC LIMIT 5"},
		{"join60", "SELECT t0.id FROM t t0" + numbered(59, " JOIN t t%[1]d ON t%[1]d.id = t%[2]d.id")},
		{"in100k", "SELECT id FROM t WHERE id IN (0" + numbered(99_999, ",%[1]d") + ")"},
	} {
		stmt, err := parse.Statement(c.sql)
		options := newSchema().options(b)
		b.Run(c.name+"/parse", func(b *testing.B) {
			for err == nil && b.Loop() {
				_, err = parse.Statement(c.sql)
			}
		})
		b.Run(c.name+"/bind", func(b *testing.B) {
			for err == nil && b.Loop() {
				_, err = Query(stmt, options)
			}
		})
		if err != nil {
			b.Fatal(err)
		}
	}
}
