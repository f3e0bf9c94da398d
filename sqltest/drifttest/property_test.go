package drifttest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
)

var (
	seed  = flag.Uint64("drift.seed", 1, "the seed of the random steps")
	steps = flag.Int("drift.steps", 60, "how many random steps to take")
)

// shapeSQL describes the upstream without any of Plumbline's code, as the judge of whether it differs from the baseline.
const shapeSQL = `SELECT string_agg(line, E'\n' ORDER BY line) FROM (
	SELECT concat_ws(' ', c.oid, c.relname, c.relreplident, a.attnum, a.attname, a.atttypid, a.attnotnull,
		EXISTS (SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indisunique AND i.indkey[0] = a.attnum)) AS line
	FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
	WHERE c.relnamespace = 'public'::regnamespace AND c.relkind = 'r') lines`

// Each pair is a change and its opposite. Some opposites restore the table exactly, and some only by name.
var migrations = [][2]string{
	{`ALTER TABLE orders ADD extra int`, `ALTER TABLE orders DROP extra`},
	{`ALTER TABLE orders ALTER id TYPE bigint`, `ALTER TABLE orders ALTER id TYPE int`},
	{`CREATE UNIQUE INDEX i ON orders (id)`, `DROP INDEX i`},
	{`ALTER TABLE orders REPLICA IDENTITY FULL`, `ALTER TABLE orders REPLICA IDENTITY DEFAULT`},
	{`CREATE TABLE refunds (id int NOT NULL)`, `DROP TABLE refunds`},
	{`ALTER TABLE orders RENAME total TO amount`, `ALTER TABLE orders RENAME amount TO total`},
}

type walk struct {
	*pair
	gate     *gate
	random   *rand.Rand
	applied  map[int]bool
	baseline string
	down     bool
	verdicts map[bool]int
}

func TestTheFlagEndsUpEqualToTheTruth(t *testing.T) {
	t.Parallel()
	w := &walk{pair: newPair(t), random: rand.New(rand.NewPCG(*seed, 0)), applied: map[int]bool{}, verdicts: map[bool]int{}}
	w.gate = w.newGate()
	w.exec(shop + `WITH (CHECK INTERVAL '50ms', FOLLOW)`)
	w.baseline = w.ask(w.upstream, shapeSQL)
	for range *steps {
		w.step()
	}
	w.judge()
	if w.verdicts[true] == 0 || w.verdicts[false] == 0 {
		t.Errorf("seed %d saw only one verdict: %v", *seed, w.verdicts)
	}
}

func (w *walk) step() {
	switch n := w.random.IntN(30); {
	case n < 8:
		w.alter(w.migration())
	case n < 10:
		w.alter(`INSERT INTO orders DEFAULT VALUES; ANALYZE orders`)
	case n < 12:
		w.setDown(true)
	case n < 14:
		w.crash(nil)
	case n < 16:
		w.crash(func() { w.alter(w.migration()) })
	case n < 17:
		w.setDown(false)
		w.crashAfterTheEvent(w.gate, w.migration())
	case n < 22:
		w.setDown(false)
		w.exec(`ALTER SOURCE shop CHECK SCHEMA`)
		w.exec(`ALTER SOURCE shop ACCEPT SCHEMA`)
		w.baseline = w.ask(w.upstream, shapeSQL)
	default:
		w.judge()
	}
}

func (w *walk) migration() string {
	i := w.random.IntN(len(migrations))
	if w.applied[i] = !w.applied[i]; w.applied[i] {
		return migrations[i][0]
	}
	return migrations[i][1]
}

func (w *walk) setDown(down bool) {
	switch {
	case down == w.down:
	case down:
		w.alter(`ALTER ROLE ` + w.login.Name + ` NOLOGIN`)
		w.alter(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '` + w.login.Name + `'`)
	default:
		w.alter(`ALTER ROLE ` + w.login.Name + ` LOGIN`)
	}
	w.down = down
}

// judge waits for a check that the server starts by itself, and holds its outcome against the truth.
func (w *walk) judge() {
	w.setDown(false)
	differs := w.ask(w.upstream, shapeSQL) != w.baseline
	w.verdicts[differs]++
	w.await(w.client, fmt.Sprintf(`SELECT schema_checked_at > '%s'`+ofShop, w.ask(w.client, `SELECT now()`)), "true")
	for _, sql := range []string{outdated, `SELECT count(*) > 0 FROM mz_source_schema_changes`} {
		if got := w.ask(w.client, sql); got != strconv.FormatBool(differs) {
			w.Fatalf("seed %d: %s is %s, with the baseline\n%s\nand the upstream\n%s", *seed, sql, got, w.baseline, w.ask(w.upstream, shapeSQL))
		}
	}
}
