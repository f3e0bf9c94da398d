package exec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// These tests count work, which unlike time does not depend on the machine.

func TestHowMuchIsRead(t *testing.T) {
	const rows = 20_000
	for _, c := range []struct {
		name, sql, want string
		mostValues      int
	}{
		{"limit", "SELECT id FROM big WHERE k = 2 LIMIT 2", "2 102", 300},
		{"limit over a join", "SELECT big.id FROM big JOIN small USING (k) LIMIT 1", "0", 600},
		{"limit over a common table", "WITH w AS MATERIALIZED (SELECT id FROM big) SELECT * FROM w LIMIT 1", "0", 300},
		{"exists", "SELECT EXISTS (SELECT FROM big WHERE k = 5)", "t", 300},
		{"late columns", "SELECT id, s FROM big WHERE k < 0", "", rows},
		{"key", "SELECT k FROM big WHERE id = 1234", "34", 2},
		{"range", "SELECT count(*) FROM big WHERE id BETWEEN 10 AND 19", "10", 10},
		{"list", "SELECT k FROM big WHERE id IN (105, 7)", "7 5", 4},
		{"in a subquery", "SELECT count(*) FROM big WHERE id IN (SELECT k FROM small)", "10", 10},
		{"lookup join", "SELECT sum(big.k) FROM small LEFT JOIN big ON big.id = small.id + 100", "45", 20},
		{"key through a join", "SELECT b.k FROM big a LEFT JOIN big b USING (id) WHERE a.id = 42", "42", 3},
		{"key through groups", "SELECT n FROM (SELECT id, count(*) n FROM big GROUP BY id) g WHERE id = 3", "1", 1},
		{"unused left join", "SELECT count(*) FROM small LEFT JOIN big ON big.id = small.k", "10", 0},
		{"uncorrelated subquery", "SELECT count(*) FROM small WHERE k < (SELECT max(k) FROM big)", "10", rows},
		{"correlated by hash", "SELECT sum((SELECT count(*) FROM big WHERE big.k = small.k)) FROM small", "2000", 2 * rows},
		{"correlated and memoized", "SELECT sum((SELECT count(*) FROM big WHERE k < p)) FROM (SELECT id % 2 p FROM small) s", "1000", 2 * rows},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := newEngine(t, rows)
			if e.expect(e.prepare(c.sql), c.want); e.big.read > c.mostValues {
				t.Errorf("read %d values, want at most %d", e.big.read, c.mostValues)
			}
		})
	}
}

func TestVolatileCallsStayWhereTheyWereWritten(t *testing.T) {
	for sql, want := range map[string]int64{
		"SELECT count(*) FROM small WHERE tick() > 0":                                         10,
		"SELECT count(*) FROM (SELECT tick() FROM small) s":                                   10,
		"SELECT n, n FROM (SELECT tick() n FROM small) s WHERE n > 1 AND n < 9":               10,
		"SELECT count(*) FROM small a, small b WHERE a.k + tick() > 0":                        100,
		"SELECT count(*) FROM small a JOIN (SELECT id, tick() FROM small) b ON a.id >= b.id":  10,
		"SELECT count(*) FROM small a LEFT JOIN small b ON a.id = b.id AND tick() > 0":        10,
		"SELECT (SELECT tick()) FROM small":                                                   1,
		"SELECT (SELECT tick() + k % 1) FROM (SELECT 1 k FROM small) s":                       10,
		"SELECT * FROM big WHERE id = tick()":                                                 50,
		"SELECT * FROM (SELECT tick() % 2 p FROM small GROUP BY 1) g WHERE p = 0":             10,
		"SELECT count(*) FROM small WHERE tick() IN (SELECT k FROM big)":                      10,
		"SELECT sum(tick()) FROM small GROUP BY CUBE (k, s)":                                  10,
		"WITH w AS (SELECT tick() n) SELECT * FROM small, w a, w b":                           1,
		"SELECT tick() FROM small ORDER BY k LIMIT 3":                                         3,
		"SELECT CASE tick() WHEN 0 THEN 1 WHEN -1 THEN 2 END FROM small WHERE k IN (1, 2, 3)": 3,
	} {
		e := newEngine(t, 50)
		if _, err := e.prepare(sql)(); err != nil || e.ticks != want {
			t.Errorf("%s: %d calls, %v; want %d", sql, e.ticks, err, want)
		}
	}
}

// A countedSum counts the rows that an accumulator is given.
type countedSum struct {
	fn.Accumulator
	fn.Remover
	adds *int
}

func (a countedSum) Add(c *fn.Call, args []types.Value) error {
	*a.adds++
	return a.Accumulator.Add(c, args)
}

func TestWindowFramesAreLinear(t *testing.T) {
	const rows = 1000
	for _, frame := range []string{
		"", "ROWS 100 PRECEDING", "RANGE BETWEEN 50 PRECEDING AND 50 FOLLOWING", "GROUPS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
	} {
		for _, call := range []string{"sum(k)", "avg(id)", "sum(k * 0.5)", "count(s)", "max(s)"} {
			e, adds := newEngine(t, rows), 0
			name, _, _ := strings.Cut(call, "(")
			for _, f := range e.functions.FunctionsNamed(name) {
				start := f.Aggregate
				f.Aggregate = func() fn.Accumulator {
					state := start()
					remover, _ := state.(fn.Remover)
					return countedSum{state, remover, &adds}
				}
			}
			if _, err := e.prepare(fmt.Sprintf("SELECT %s OVER (ORDER BY id %s) FROM big", call, frame))(); err != nil || adds > rows {
				t.Errorf("%s over %q: %d additions, %v", call, frame, adds, err)
			}
		}
	}
}

// chain joins that many copies of big, in an order in which no two neighbors share a condition.
func chain(count int) string {
	from, where := make([]string, count), make([]string, count)
	for i := range count {
		from[i], where[i] = fmt.Sprint("big t", i*7%count), fmt.Sprintf("t%d.id = t%d.k + 1", i, (i+1)%count)
	}
	where[count-1] = fmt.Sprintf("t%d.id = 0", count-1)
	return "SELECT t0.id FROM " + strings.Join(from, ", ") + " WHERE " + strings.Join(where, " AND ")
}

func TestEightyRelationsAreJoinedByTheirKeys(t *testing.T) {
	e := newEngine(t, 1000)
	if e.expect(e.prepare(chain(80)), "79"); e.big.read > 2*80 {
		t.Errorf("read %d values", e.big.read)
	}
}
