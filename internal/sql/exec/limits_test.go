package exec_test

import (
	"context"
	"errors"
	"testing"

	"go.uber.org/goleak"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestOperatorsHeedTheMemoryBudget(t *testing.T) {
	for name, sql := range map[string]string{
		"sort":              "SELECT id FROM big ORDER BY s",
		"hash join":         "SELECT count(*) FROM big a JOIN big b ON a.id + 1 = b.id + 2",
		"full join":         "SELECT count(*) FROM small a FULL JOIN big b ON a.k = b.k",
		"groups":            "SELECT id, count(*) FROM big GROUP BY id",
		"accumulator":       "SELECT array_agg(id) FROM big",
		"ordered aggregate": "SELECT sum(id ORDER BY s) FROM big",
		"count distinct":    "SELECT count(DISTINCT id) FROM big",
		"distinct":          "SELECT DISTINCT id FROM big",
		"union":             "SELECT id FROM big UNION SELECT 1",
		"except":            "SELECT 1 EXCEPT SELECT id FROM big",
		"window":            "SELECT sum(k) OVER (ORDER BY id) FROM big",
		"common table":      "WITH w AS MATERIALIZED (SELECT id FROM big) SELECT count(*) FROM w",
		"recursion":         "WITH RECURSIVE w(n) AS (SELECT 1 UNION SELECT n + 1 FROM w WHERE n < 10000) SELECT max(n) FROM w",
		"not in":            "SELECT id FROM small WHERE k NOT IN (SELECT id FROM big)",
		"array":             "SELECT ARRAY(SELECT id FROM big)",
		"sets side by side": "SELECT generate_series(1, 2), generate_series(1, 10000)",
	} {
		t.Run(name, func(t *testing.T) {
			e := newEngine(t, 10_000)
			query := e.prepare(sql)
			for _, limit := range []int64{64 << 10, 64 << 20} {
				e.env.Memory.Limit = limit
				if _, err := query(); sqlerr.Is(err, sqlerr.OutOfMemory) != (limit < 1<<20) || limit > 1<<20 && err != nil {
					t.Errorf("with %d bytes: %v", limit, err)
				}
				if used := e.env.Memory.Used(); used != 0 {
					t.Errorf("with %d bytes, %d stay reserved", limit, used)
				}
			}
		})
	}
}

func TestStreamingNeedsLittleMemory(t *testing.T) {
	e := newEngine(t, 20_000)
	e.env.Memory.Limit = 256 << 10
	for sql, want := range map[string]string{
		"SELECT id FROM big ORDER BY k DESC, id DESC LIMIT 2 OFFSET 1":                                   "19899 19799",
		"SELECT count(*) FROM small JOIN big USING (k)":                                                  "2000",
		"SELECT sum((SELECT cardinality(array_agg(s)) FROM small WHERE small.k <> big.id)) FROM big":     "199990",
		"SELECT count(*) FROM big, LATERAL (SELECT s FROM small WHERE k <> big.id ORDER BY 1 LIMIT 1) l": "20000",
	} {
		e.expect(e.prepare(sql), want)
	}
}

// Each query calls stop() as soon as it has read its input, or else has an input without end.
func TestOperatorsHeedCancellation(t *testing.T) {
	const last = "(SELECT * FROM big UNION ALL SELECT stop(), 0, '') b"
	errStopped := errors.New("stopped")
	for name, sql := range map[string]string{
		"scan":      "SELECT count(*) FROM big WHERE stop() = k",
		"series":    "SELECT count(*) FROM generate_series(stop(), 1000000000000)",
		"recursion": "WITH RECURSIVE w(n) AS (SELECT stop() UNION ALL SELECT n FROM w) SELECT count(*) FROM w",
		"join":      "SELECT count(*) FROM (SELECT stop()) s LEFT JOIN " + last + " ON true",
		"sort":      "SELECT id FROM " + last + " ORDER BY s LIMIT 1 OFFSET 100000",
		"groups":    "SELECT id FROM " + last + " GROUP BY id",
		"aggregate": "SELECT sum(id ORDER BY s) FROM " + last,
		"window":    "SELECT sum(id) OVER () FROM " + last + " LIMIT 1",
		"array":     "SELECT stop() > ALL (ARRAY(SELECT -1 - id FROM big))",
	} {
		t.Run(name, func(t *testing.T) {
			e := newEngine(t, 2000)
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			e.env.Context = ctx
			e.functions.Scalar("stop() int8", "cancels", func(*fn.Call, []types.Value) (types.Value, error) {
				cancel(errStopped)
				return types.NewInt(0), nil
			}).Volatile()
			if _, err := e.prepare(sql)(); !errors.Is(err, errStopped) {
				t.Errorf("got %v", err)
			}
		})
	}
}
