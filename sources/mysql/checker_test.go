package mysql

import (
	"context"
	"fmt"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/sourcestest"
)

// endSessions ends those of the fixture's user.
func (f *fixture) endSessions() {
	f.Helper()
	admin := f.db.Connect(f)
	sessions, err := admin.Execute("SELECT ID FROM information_schema.PROCESSLIST WHERE USER = ?", f.login.Name)
	must(f, err)
	for _, values := range sessions.Values {
		_, _ = admin.Execute(fmt.Sprint("KILL ", values[0].AsInt64())) // it may have ended meanwhile
	}
}

func TestContract(t *testing.T) {
	sourcestest.Run(t, Adapter(), func(t *testing.T) sourcestest.Upstream {
		f := newFixture(t, testserver.SharedMySQL(t))
		f.exec("GRANT REFERENCES ON $db.* TO $user", "GRANT REPLICATION SLAVE ON *.* TO $user", "CREATE TABLE t (id int)", "INSERT INTO t VALUES (0)")
		f.source.Follow = true
		return sourcestest.Upstream{
			Source:     f.source,
			AddColumn:  func(name string) { f.exec("ALTER TABLE t ADD " + name + " int") },
			DropColumn: func(name string) { f.exec("ALTER TABLE t DROP " + name) },
			Drop:       func() { f.exec("DROP TABLE t") },
			Write:      func() { f.exec("INSERT INTO t (id) VALUES (1)") },
			Break: func() func() {
				f.exec("ALTER USER $user ACCOUNT LOCK")
				f.endSessions()
				return func() { f.exec("ALTER USER $user ACCOUNT UNLOCK") }
			},
		}
	})
}

func TestWhatAScopeNamesMustExist(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	const odd = "it's \\ `odd` é"
	f.exec("GRANT REFERENCES ON *.* TO $user", "CREATE TABLE t$db (id int)", "CREATE TABLE "+quoteName(odd)+" (id int)", "CREATE VIEW v AS SELECT 1")
	for _, test := range []struct {
		scope sources.Scope
		want  string
	}{
		{sources.Scope{Tables: []sources.TableName{f.table(odd)}}, ""},
		{sources.Scope{Tables: []sources.TableName{{Name: "t" + f.db.Name}}}, ""},
		{sources.Scope{Tables: []sources.TableName{f.table("T" + f.db.Name)}}, "does not exist"},
		{sources.Scope{Tables: []sources.TableName{f.table("v")}}, "does not exist"},
		{sources.Scope{Tables: []sources.TableName{f.table("') OR 1 -- ")}}, "does not exist"},
		{sources.Scope{Namespaces: []string{"nowhere"}}, `schema "nowhere" does not exist`},
	} {
		f.source.Scope = test.scope
		if expectError(t, f.create(), test.want); test.want == "" && len(f.baseline.Tables) != 1 {
			t.Errorf("%+v: got %d tables, want 1", test.scope, len(f.baseline.Tables))
		}
	}
	f.source.Scope = sources.Scope{All: true}
	must(t, f.create())
	for _, table := range f.baseline.Tables {
		if table.Namespace == "mysql" || table.Namespace == "performance_schema" {
			t.Fatalf("FOR ALL TABLES took in %s", table.TableName)
		}
	}
}

func TestALostSessionIsReplacedWithinTheCheck(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	f.exec("GRANT REFERENCES ON $db.* TO $user", "CREATE TABLE t (id int)")
	must(t, f.create())
	f.endSessions()
	f.expect("")
}

func TestACheckDoesNotQueueBehindAMigration(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	f.exec("GRANT REFERENCES ON $db.* TO $user", "CREATE TABLE t (id int)")
	must(t, f.create())
	reader, migration := f.db.Connect(t), f.db.Connect(t)
	run := func(statement string) int {
		result, err := reader.Execute(statement)
		must(t, err)
		if result.Resultset == nil {
			return 0
		}
		return result.RowNumber()
	}
	run("BEGIN")
	run("SELECT * FROM t")
	altered := make(chan error, 1)
	go func() {
		_, err := migration.Execute("ALTER TABLE t ADD c int")
		altered <- err
	}()
	waiting := fmt.Sprintf("SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = %d AND STATE LIKE '%%metadata lock'", migration.GetConnectionID())
	for len(altered) == 0 && run(waiting) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	f.expect("")
	run("COMMIT")
	must(t, <-altered)
	f.expect("t column_added c additive")
}

func TestASwapIsNeverSeenAsADrop(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	f.source.Scope.ExcludeTables = []string{"*._*"}
	f.exec("GRANT REFERENCES ON $db.* TO $user", orders, "CREATE TABLE _ghost LIKE t")
	must(t, f.create())
	admin := f.db.Connect(t)
	ctx, stop := context.WithCancel(t.Context())
	var swapping sync.WaitGroup
	defer swapping.Wait()
	defer stop()
	swapping.Go(func() {
		for ctx.Err() == nil {
			if _, err := admin.Execute("RENAME TABLE t TO _old, _ghost TO t, _old TO _ghost"); err != nil {
				t.Error(err)
				return
			}
		}
	})
	answered := 0
	for range 100 {
		schema, err := f.check()
		if err != nil {
			continue // to give up is allowed, to be wrong is not
		}
		if answered++; len(sources.Compare(*f.baseline, schema)) > 0 {
			t.Fatalf("got changes %+v", sources.Compare(*f.baseline, schema))
		}
	}
	if answered == 0 {
		t.Error("every check failed")
	}
}

func TestAServerThatIsNotMySQL(t *testing.T) {
	for name, greeting := range map[string]string{"silent": "", "truncated": "\x02\x00\x00\x00\x0a\x00"} {
		t.Run(name, func(t *testing.T) {
			listener, err := net.Listen("tcp", testserver.Host+":0")
			must(t, err)
			defer func() { _ = listener.Close() }()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				if conn, err := listener.Accept(); err == nil {
					defer func() { _ = conn.Close() }()
					if _, _ = conn.Write([]byte(greeting)); greeting == "" {
						cancel()
					}
					<-t.Context().Done()
				}
			}()
			err = Connector().Validate(ctx, connection(listener.Addr().(*net.TCPAddr).Port, testserver.Login{Name: "watch"}))
			expectError(t, err, map[string]string{"silent": "canceled", "truncated": "not in MySQL's protocol"}[name])
		})
	}
}
