package exec_test

import (
	"errors"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func TestEachRunSeesItsOwnRowsAndParameters(t *testing.T) {
	for _, sql := range []string{
		"SELECT count(*) + $1::int8 * 2 FROM big",
		"SELECT (SELECT count(*) FROM big) + $1::int8 * 2",
		"SELECT count(*) + $1::int8 * 2 FROM big a JOIN big b ON a.k = b.k",
		"SELECT max((SELECT count(*) + $1::int8 * 2 FROM big WHERE big.k > small.k - 100)) FROM small",
		"SELECT count(*) + $1::int8 * 2 FROM small WHERE (k IN (SELECT k FROM big)) IS TRUE",
		"WITH w AS MATERIALIZED (SELECT id FROM big) SELECT count(*) + $1::int8 * 2 FROM w",
	} {
		t.Run(sql, func(t *testing.T) {
			e := newEngine(t, 3)
			query := e.prepare(sql)
			e.expect(query, "3", 0)
			e.big.size = 7
			e.expect(query, "7", 0)
			e.expect(query, "17", 5)
		})
	}
}

func TestAProgramRunsAgainAfterAnError(t *testing.T) {
	e := newEngine(t, 5)
	query := e.prepare(`WITH w AS MATERIALIZED (SELECT 12 / (id + $1) AS n FROM big)
		SELECT a.n, count(*) FROM w a JOIN w b ON a.n >= b.n GROUP BY 1 ORDER BY 1 LIMIT 2`)
	if _, err := query(-3); !sqlerr.Is(err, sqlerr.DivisionByZero) {
		t.Fatalf("got %v", err)
	}
	e.expect(query, "2,1 3,2", 1)
}

func TestAnErrorFromEmitEndsTheRun(t *testing.T) {
	e := newEngine(t, 0)
	program := e.compile(e.bind("WITH RECURSIVE w(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM w) SELECT n FROM w"))
	errGone, rows := errors.New("the client has gone"), 0
	err := program.Run(e.env, nil, func([]types.Value) error {
		rows++
		return errGone
	})
	if !errors.Is(err, errGone) || rows != 1 {
		t.Errorf("got %v after %d rows", err, rows)
	}
}

func TestAnIndexMayYieldMoreRowsThanWereAskedFor(t *testing.T) {
	e := newEngine(t, 2000)
	e.big.sloppy = true
	e.expect(e.prepare("SELECT id FROM big WHERE id IN (7, 3, NULL, 7)"), "3 7")
	e.expect(e.prepare("SELECT id FROM big WHERE id > 3 AND id < 6"), "4 5")
	e.expect(e.prepare("SELECT count(*) FROM small JOIN big ON big.id = small.k"), "10")
}
