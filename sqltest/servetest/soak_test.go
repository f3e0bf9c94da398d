package servetest

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
)

var soakRounds = flag.Int("soak-rounds", 2, "how many rounds the soak measures, after one that warms up")

const (
	soakClients = 500
	// The live heap may wander by heapNoise, and grow by historyPerRound as the histories fill toward their bounds.
	// In a long run, a leak of 100 bytes a connection outgrows that.
	heapNoise, historyPerRound = 512 << 10, 16 << 10
)

// A soak is a server within the test's process, where its goroutines and its heap can be seen.
type soak struct {
	*testing.T
	url, files string
	admin      *pgx.Conn
	db         *testserver.PostgresDatabase
	postgres   *relay
	registry   *fakekafka.Registry
}

// TestSoak is not parallel, so that the heap is its alone.
func TestSoak(t *testing.T) {
	db, connection := newShop(t)
	broker := fakekafka.StartBroker(t)
	s := &soak{T: t, files: t.TempDir(), db: db, registry: fakekafka.StartRegistry(t, nil)}
	s.postgres = startRelay(t, fmt.Sprint("127.0.0.1:", db.Server.Port))
	broker.AddTopics(t, "clicks")
	s.registry.Register(t, "clicks-value", fakekafka.Avro("id long"))
	s.setOutage(false)
	before := goleak.IgnoreCurrent()

	running, err := server.Start(t.Context(), server.Config{
		Listen: "127.0.0.1:0", HTTP: "off", DataDir: t.TempDir(), FilesDir: s.files,
		Parameters: filepath.Join(s.files, "rules.yaml"), ParametersInterval: 100 * time.Millisecond,
		Plugins: server.Plugins(app.Builtin()), Log: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	defer func() { _ = running.Stop() }() // after a failure
	s.url = "postgres://plumbline@" + running.SQLAddr().String() + "/plumbline?sslmode=disable"
	s.admin, err = pgx.Connect(t.Context(), s.url)
	must(t, err)
	must(t, execute(t, s.admin, through(s.postgres.port, connection)+fmt.Sprintf(`
		CREATE CLUSTER etl FEATURES (source_check_interval = '200ms');
		CREATE SOURCE shop IN CLUSTER etl FROM POSTGRES CONNECTION pg (PUBLICATION 'cdc') FOR ALL TABLES WITH (FOLLOW);
		CREATE CONNECTION k TO KAFKA (BROKER '%s', SECURITY PROTOCOL PLAINTEXT);
		CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL '%s');
		CREATE SOURCE clicks IN CLUSTER etl FROM KAFKA CONNECTION k (TOPIC 'clicks')
			FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr WITH (FOLLOW);
		CREATE TOPOLOGY prod FROM FILE 'prod.yaml'`, broker.Addr(), s.registry.URL)))

	s.round()
	first, goroutines := liveHeap(), runtime.NumGoroutine()
	for range *soakRounds {
		s.round()
	}
	last, most := liveHeap(), first+heapNoise+int64(*soakRounds)*historyPerRound
	for deadline := time.Now().Add(20 * time.Second); last > most && time.Now().Before(deadline); {
		last = liveHeap()
	}
	t.Logf("over %d rounds of %d connections the live heap went from %d to %d KiB, and the goroutines from %d to %d",
		*soakRounds, soakClients, first>>10, last>>10, goroutines, runtime.NumGoroutine())
	if last > most {
		t.Error("the heap grew")
	}
	testserver.Await(t, "the goroutines to be as few as after the first round", func() bool { return runtime.NumGoroutine() <= goroutines+10 })
	must(t, s.admin.Close(t.Context()))
	must(t, running.Stop())
	goleak.VerifyNone(t, before)
}

// liveHeap takes the least of some looks, since a check may be under way at any one, and the server's patrol remembers
// a closed connection until its next pass, a quarter of a second later.
func liveHeap() int64 {
	least := ^uint64(0)
	for range 4 {
		time.Sleep(200 * time.Millisecond)
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools empty at the second
		runtime.ReadMemStats(&stats)
		least = min(least, stats.HeapAlloc)
	}
	return int64(least)
}

func (s *soak) setOutage(down bool) {
	front, topology, rules := fakekafka.Front(nil), topologyWith("1, 2, 3"), rulesWith(5)
	if down {
		front, topology, rules = fakekafka.Answering("", http.StatusInternalServerError, ""), "version: [", "["
	}
	s.postgres.setDown(down)
	s.registry.SetFront(front)
	replaceFile(s.T, s.files, "prod.yaml", topology)
	replaceFile(s.T, s.files, "rules.yaml", rules)
}

// round keeps all the clients connected through an outage of every upstream, and through a change and its reversal.
func (s *soak) round() {
	const failing = `SELECT (SELECT count(*) FROM mz_source_statuses WHERE status = 'stalled' AND name IN ('shop', 'clicks'))
		+ (SELECT count(*) FROM topologies WHERE status = 'stalled') + (SELECT count(error) FROM mz_system_parameter_sync)`
	const outdated = "SELECT schema_outdated FROM mz_source_statistics JOIN mz_sources USING (id) WHERE name = 'shop'"
	conns := make([]*pgconn.PgConn, soakClients)
	config, err := pgconn.ParseConfig(s.url)
	must(s, err)
	everyClient := func(do func(i int) error) (wait func()) {
		var clients errgroup.Group
		clients.SetLimit(50)
		done := make(chan error, 1)
		go func() {
			for i := range conns {
				clients.Go(func() error { return do(i) })
			}
			done <- clients.Wait()
		}()
		return func() { must(s, <-done) }
	}

	wait := everyClient(func(i int) (err error) {
		if conns[i], err = pgconn.ConnectConfig(s.Context(), config); err == nil {
			err = conns[i].Exec(s.Context(), clientWork[i%len(clientWork)]).Close()
		}
		return err
	})
	s.setOutage(true)
	s.db.Exec(s, "ALTER TABLE orders ADD note text")
	wait()
	await(s.T, s.admin, failing, "4")
	await(s.T, s.admin, "SELECT count(*) - 1 FROM pg_stat_activity", fmt.Sprint(soakClients))

	s.setOutage(false)
	must(s, execute(s.T, s.admin, "ALTER SOURCE shop CHECK SCHEMA; ALTER SOURCE clicks CHECK SCHEMA"))
	await(s.T, s.admin, outdated, "true")
	wait = everyClient(func(i int) error { return leave(s.Context(), conns[i], i) })
	s.db.Exec(s, "ALTER TABLE orders DROP note")
	wait()
	await(s.T, s.admin, outdated, "false")
	await(s.T, s.admin, failing, "0")
	await(s.T, s.admin, "SELECT count(*) FROM pg_stat_activity", "1")
}

// clientWork leaves a session holding each thing that it can hold.
var clientWork = []string{
	"LISTEN plumbline",
	"CREATE TEMP TABLE t AS SELECT * FROM mz_source_statistics",
	"BEGIN ISOLATION LEVEL REPEATABLE READ; DECLARE c CURSOR FOR SELECT * FROM mz_effective_system_parameters; FETCH c",
	"PREPARE p AS SELECT * FROM conformance.objects; EXECUTE p",
	"SELECT count(*) FROM mz_source_schema_changes",
}

// leave ends a session politely, abruptly, or in the middle of a statement.
func leave(ctx context.Context, conn *pgconn.PgConn, way int) error {
	switch way % 3 {
	case 0:
		return conn.Close(ctx)
	case 1:
		conn.Frontend().Send(&pgproto3.Query{String: "SELECT pg_sleep(3600)"})
		if err := conn.Frontend().Flush(); err != nil {
			return err
		}
	}
	return conn.Conn().Close()
}
