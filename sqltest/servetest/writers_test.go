package servetest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

// kinds are the objects that writers keep. Each statement gives one a value that it never had.
var kinds = []struct{ noun, define string }{
	{"CLUSTER", "(SIZE '%d', REPLICATION FACTOR 3)"}, // four records, in one commit
	{"PARAMETER", "TYPE bigint DEFAULT %d"},
	{"CONNECTION", "TO POSTGRES (HOST '127.0.0.1', USER 'u', DATABASE 'value %d.') WITH (VALIDATE = false)"},
	{"VIEW", "AS SELECT 'value %d.'::text AS n"},
}

// valuesQuery finds a cluster's value only if its record and all three replicas agree.
const valuesQuery = `
	SELECT name, CASE WHEN 3 = (SELECT count(*) FROM mz_cluster_replicas r WHERE r.cluster_id = c.id AND r.size = c.size)
		THEN size ELSE 'torn' END FROM mz_clusters c WHERE name LIKE $1
	UNION ALL SELECT name, value FROM mz_system_parameters WHERE name LIKE $1
	UNION ALL SELECT name, substring(create_sql FROM 'value (\d+)') FROM mz_connections WHERE name LIKE $1
	UNION ALL SELECT name, substring(definition FROM 'value (\d+)') FROM mz_views WHERE name LIKE $1`

// A write sets an object's value, or with "" drops it.
type write struct{ name, value string }

// A writer changes objects of its own, one statement at a time, and remembers what it sent.
type writer struct {
	prefix string
	random *rand.Rand
	serial int
	sent   []write
	// acknowledged counts the leading writes of sent that the server has answered.
	acknowledged atomic.Int64
}

func (w *writer) next() string {
	k := w.random.IntN(len(kinds))
	kind, name := kinds[k], fmt.Sprintf("%s%d_%d", w.prefix, k, w.random.IntN(8))
	if w.random.IntN(4) == 0 {
		w.sent = append(w.sent, write{name, ""})
		return "DROP " + kind.noun + " IF EXISTS " + name
	}
	w.serial++
	w.sent = append(w.sent, write{name, fmt.Sprint(w.serial)})
	return "CREATE OR REPLACE " + kind.noun + " " + name + " " + fmt.Sprintf(kind.define, w.serial)
}

// run writes until ctx ends, after the answer that it awaits, or until a statement fails.
func (w *writer) run(ctx context.Context, conn *pgx.Conn) error {
	for ctx.Err() == nil {
		if err := conn.PgConn().Exec(context.Background(), w.next()).Close(); err != nil {
			return err
		}
		w.acknowledged.Add(1)
	}
	return nil
}

// prefixIn returns how many of the writes a server has, and ends the test unless it has exactly the first least or more.
func (w *writer) prefixIn(t *testing.T, conn *pgx.Conn, least int) int {
	t.Helper()
	found, want := map[string]string{}, map[string]string{}
	var name, value string
	rows, _ := conn.Query(t.Context(), valuesQuery, w.prefix+"%")
	_, err := pgx.ForEachRow(rows, []any{&name, &value}, func() error {
		found[name] = value
		return nil
	})
	must(t, err)
	for n := 0; ; n++ {
		if n >= least && maps.Equal(found, want) {
			return n
		}
		if n == len(w.sent) {
			t.Fatalf("with %d of %d statements acknowledged, the server has\n%v\nand after all it would have\n%v", least, n, found, want)
		}
		if want[w.sent[n].name] = w.sent[n].value; w.sent[n].value == "" {
			delete(want, w.sent[n].name)
		}
	}
}

// A load is several writers at once.
type load []*writer

func newLoad(seed uint64) (l load) {
	for i := range uint64(3) {
		l = append(l, &writer{prefix: fmt.Sprintf("w%d_", i), random: rand.New(rand.NewPCG(seed, i))})
	}
	return l
}

// begin returns once every writer has had an answer. A writer may lose its connection; a refusal fails the test.
func (l load) begin(t *testing.T, server *testserver.Plumbline) (end func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var writing sync.WaitGroup
	before := l.acknowledged()
	for _, w := range l {
		conn := server.Connect(t)
		writing.Go(func() {
			if err := w.run(ctx, conn); errors.As(err, new(*pgconn.PgError)) {
				t.Errorf("%+v: %v", w.sent[len(w.sent)-1], err)
			}
		})
	}
	for i, w := range l {
		testserver.Await(t, "a write", func() bool { return t.Failed() || int(w.acknowledged.Load()) > before[i] })
	}
	return func() {
		cancel()
		writing.Wait()
	}
}

func (l load) acknowledged() (counts []int) {
	for _, w := range l {
		counts = append(counts, int(w.acknowledged.Load()))
	}
	return counts
}

// verify requires every acknowledged write, and takes the server's word on the one that had no answer.
func (l load) verify(t *testing.T, conn *pgx.Conn) (unanswered, kept int) {
	t.Helper()
	for _, w := range l {
		acknowledged := int(w.acknowledged.Load())
		n := w.prefixIn(t, conn, acknowledged)
		unanswered, kept = unanswered+len(w.sent)-acknowledged, kept+n-acknowledged
		w.sent = w.sent[:n]
		w.acknowledged.Store(int64(n))
	}
	return unanswered, kept
}
