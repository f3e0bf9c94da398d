package postgres

import (
	"context"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/sourcestest"
)

// oddName needs quoting both as an identifier and as a string.
const oddName, oddNameSQL = `it's "p", \q`, `"it's ""p"", \q"`

func streamable(t *testing.T) (*testserver.PostgresDatabase, sources.Source) {
	server := testserver.SharedPostgres(t)
	db, login := server.NewDatabase(t), server.NewLogin(t)
	db.Exec(t, `CREATE TABLE t (id int); CREATE PUBLICATION `+oddNameSQL+` FOR ALL TABLES; INSERT INTO t VALUES (0);
		ALTER ROLE `+login.Name+` REPLICATION`)
	return db, source(connection(db, login), oddName)
}

func TestContract(t *testing.T) {
	sourcestest.Run(t, Adapter(), func(t *testing.T) sourcestest.Upstream {
		db, source := streamable(t)
		return sourcestest.Upstream{
			Source:     source,
			AddColumn:  func(name string) { db.Exec(t, "ALTER TABLE t ADD "+name+" int") },
			DropColumn: func(name string) { db.Exec(t, "ALTER TABLE t DROP "+name) },
			Drop:       func() { db.Exec(t, "DROP TABLE t") },
			Write:      func() { db.Exec(t, "INSERT INTO t VALUES (1)") },
			Break: func() func() {
				admin := db.Server.Database("postgres")
				admin.Exec(t, "ALTER DATABASE "+db.Name+" ALLOW_CONNECTIONS false")
				admin.Exec(t, "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '"+db.Name+"'")
				return func() { admin.Exec(t, "ALTER DATABASE "+db.Name+" ALLOW_CONNECTIONS true") }
			},
		}
	})
}

func TestAMigrationsLockDoesNotHoldUpACheck(t *testing.T) {
	db, source := streamable(t)
	w := startWatching(t, source)
	migration := db.Connect(t)
	_, err := migration.Exec(t.Context(), `BEGIN; ALTER TABLE t ADD c int DEFAULT 1 CHECK (c > 0)`)
	must(t, err)
	w.expect(t, "")
	_, err = migration.Exec(t.Context(), `COMMIT`)
	must(t, err)
	w.expect(t, "t column_added c additive")
}

func TestALockOnTheCatalogFailsTheCheck(t *testing.T) {
	t.Parallel()
	db, source := streamable(t)
	w := startWatching(t, source)
	_, err := db.Connect(t).Exec(t.Context(), `BEGIN; LOCK pg_catalog.pg_enum`)
	must(t, err)
	if _, err := w.Check(t.Context(), sources.Request{Baseline: w.first}); err == nil || !strings.Contains(err.Error(), "lock timeout") {
		t.Errorf("got %v, want a lock timeout", err)
	}
}

func TestASessionThatWasEndedIsReplaced(t *testing.T) {
	db, source := streamable(t)
	w := startWatching(t, source)
	db.Exec(t, `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = 'plumbline'`)
	w.expect(t, "")
}

func TestTheRolesSettingsDoNotChangeSpelling(t *testing.T) {
	server := testserver.SharedPostgres(t)
	db, login := server.NewDatabase(t), server.NewLogin(t)
	db.Exec(t, orders)
	w := startWatching(t, source(connection(db, login), ""))
	db.Exec(t, "ALTER ROLE "+login.Name+" SET search_path = ''; ALTER ROLE "+login.Name+" SET quote_all_identifiers = on")
	w.checker = open(t, w.source)
	w.expect(t, "")
}

func TestDumpAndRestoreIsOneCosmeticChange(t *testing.T) {
	server := testserver.SharedPostgres(t)
	db, restored, login := server.NewDatabase(t), server.NewDatabase(t), server.NewLogin(t)
	db.Exec(t, `CREATE TABLE g (gone int, a int, b int GENERATED ALWAYS AS (a) STORED); ALTER TABLE g DROP gone;`+
		listed+`ALTER PUBLICATION p ADD TABLE g`)
	w := startWatching(t, source(connection(db, login), "p"))
	dump, err := exec.Command(server.Program("pg_dump"), db.URL()).Output()
	must(t, err)
	restore := exec.Command(server.Program("psql"), "-X", "-v", "ON_ERROR_STOP=1", restored.URL())
	restore.Stdin = strings.NewReader(string(dump))
	must(t, restore.Run())
	w.checker = open(t, source(connection(restored, login), "p"))
	w.expect(t, "upstream_replaced cosmetic")
}

func TestAQuietCheckBuildsNothing(t *testing.T) {
	db, source := streamable(t)
	w := startWatching(t, source)
	answer := func() *sources.Table {
		schema, err := w.Check(t.Context(), sources.Request{Baseline: w.first})
		must(t, err)
		return &schema.Tables[0]
	}
	first := answer()
	db.Exec(t, "INSERT INTO t VALUES (1)")
	if answer() != first {
		t.Error("the second answer is a new one")
	}
}

func TestAFollowerHoldsNoLogAndLeavesNoSlot(t *testing.T) {
	t.Parallel()
	db, source := streamable(t)
	admin := db.Connect(t)
	slots := func(condition string) (n int) {
		must(t, admin.QueryRow(t.Context(),
			`SELECT count(*) FROM pg_replication_slots WHERE database = current_database() AND `+condition).Scan(&n))
		return n
	}
	var committed atomic.Int64
	ctx, stop := context.WithCancel(t.Context())
	ended, follower := make(chan error), open(t, source)
	go func() {
		ended <- follower.Follow(ctx, func(event sources.Event) {
			if event.HasOffsets {
				committed.Store(event.Committed)
			}
		})
	}()
	eventually(t, "the stream", func() bool { return committed.Load() > 0 })
	if slots("temporary") != 1 || slots("NOT temporary") != 0 {
		t.Error("want one slot, and a temporary one")
	}
	// Writes to another database send this stream nothing, and must be acknowledged all the same.
	db.Server.NewDatabase(t).Exec(t, "CREATE TABLE elsewhere AS SELECT generate_series(1, 1000)")
	var end string
	var offset int64
	must(t, admin.QueryRow(t.Context(), `SELECT l::text, (l - '0/0')::bigint FROM pg_current_wal_flush_lsn() l`).Scan(&end, &offset))
	eventually(t, "the acknowledgement", func() bool { return slots("confirmed_flush_lsn >= '"+end+"'") == 1 && committed.Load() >= offset })
	stop()
	<-ended
	eventually(t, "the slot to go", func() bool { return slots("true") == 0 })
}

func TestFollowNamesTheMissingPrivilege(t *testing.T) {
	db, _ := streamable(t)
	err := open(t, source(connection(db, db.Server.NewLogin(t)), oddName)).Follow(t.Context(), func(sources.Event) {})
	if hint := sqlerr.From(err).Hint; !strings.Contains(hint, "REPLICATION") {
		t.Errorf("got %v, with hint %q", err, hint)
	}
}
