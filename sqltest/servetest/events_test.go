package servetest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

type event = map[string]string

func TestEachChangeOfStateIsOneNotificationAndOneLogLine(t *testing.T) {
	t.Parallel()
	files := t.TempDir()
	replaceFile(t, files, "prod.yaml", topologyWith("1, 2, 3"))
	replaceFile(t, files, "rules.yaml", "{}")
	server := start(t, "--files-dir", files, "--log-format", "json", "--parameters", filepath.Join(files, "rules.yaml"), "--parameters-interval", "20ms")
	db, connection := newShop(t)
	server.Exec(t, through(db.Server.Port, connection)+hourlyShop+`; ALTER SOURCE shop CHECK SCHEMA;
		CREATE TOPOLOGY prod FROM FILE 'prod.yaml'; CREATE CLUSTER etl; CREATE ROLE watcher`)
	admin := server.Connect(t)
	listener := connectAs(t, server, "watcher")
	must(t, execute(t, listener, "LISTEN plumbline"))
	earlier := server.Log()

	var heard []event
	hear := func(want event) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		notification, err := listener.WaitForNotification(ctx)
		must(t, err)
		var got event
		must(t, json.Unmarshal([]byte(notification.Payload), &got))
		for name, value := range want {
			if !strings.HasPrefix(got[name], value) {
				t.Fatalf("heard %v, want %v", got, want)
			}
		}
		heard = append(heard, got)
	}
	// Each state is looked at twice, so an event that repeats would come in place of the next one.
	twice := func(sql string) { _, _ = execute(t, admin, sql), execute(t, admin, sql) }
	const check, refresh = "ALTER SOURCE shop CHECK SCHEMA", "REFRESH TOPOLOGY prod"

	db.Exec(t, "ALTER TABLE orders ALTER id TYPE bigint")
	twice(check)
	hear(event{"event": "schema_outdated", "source": "shop", "old": "false", "new": "true", "changes": "1", "severity": "breaking"})
	twice("ALTER SOURCE shop ACCEPT SCHEMA")
	hear(event{"event": "schema_outdated", "old": "true", "new": "false", "changes": "0"})

	twice("ALTER CONNECTION pg SET (DATABASE 'absent') WITH (VALIDATE = false)")
	twice(check)
	hear(event{"event": "source_status", "source": "shop", "old": "running", "new": "stalled", "error": "could not connect"})
	twice("ALTER CONNECTION pg SET (DATABASE '" + db.Name + "')")
	twice(check)
	hear(event{"event": "source_status", "old": "stalled", "new": "running"})

	replaceFile(t, files, "prod.yaml", topologyWith("1, 2"))
	twice(refresh)
	hear(event{"event": "outlook", "topology": "prod", "object": "shop.public.orders", "old_bounded": "ok", "bounded": "wait", "requested": "wait"})
	replaceFile(t, files, "prod.yaml", "")
	twice(refresh)
	hear(event{"event": "topology_status", "status": "stalled", "error": `file "prod.yaml": it is empty`})
	replaceFile(t, files, "prod.yaml", topologyWith("1, 2"))
	twice(refresh)
	hear(event{"event": "topology_status", "status": "running"})

	replaceFile(t, files, "rules.yaml", rulesWith(5))
	hear(event{"event": "parameter", "name": "source_check_concurrency", "cluster": "etl", "replica": "r1", "new": "5", "origin": "rule"})
	replaceFile(t, files, "rules.yaml", "[")
	hear(event{"event": "parameter_sync", "new": "failed"})
	replaceFile(t, files, "rules.yaml", rulesWith(5))
	hear(event{"event": "parameter_sync", "new": "ok"})
	twice("ALTER SYSTEM SET source_check_timeout = '1 min'")
	hear(event{"event": "parameter", "name": "source_check_timeout", "old": "00:00:30", "new": "00:01:00", "origin": "system"})

	var logged []event
	for line := range strings.Lines(strings.TrimPrefix(server.Log(), earlier)) {
		var fields event
		must(t, json.Unmarshal([]byte(line), &fields))
		fields["event"] = fields["msg"]
		maps.DeleteFunc(fields, func(name, _ string) bool { return name == "msg" || name == "time" || name == "level" })
		logged = append(logged, fields)
	}
	if !slices.EqualFunc(logged, heard, maps.Equal) {
		t.Errorf("logged\n%v\nand notified\n%v", logged, heard)
	}
	if password := strings.Split(connection, "'")[1]; strings.Contains(server.Log(), password) {
		t.Error("the log has the upstream's password")
	}
}

func TestSIGTERMDrains(t *testing.T) {
	t.Parallel()
	server := start(t)
	busy, idle := server.Connect(t), server.Connect(t)
	// The round trip lasts until its COPY has no more to read, which is after the idle session has been closed.
	rows, feed := io.Pipe()
	copied, farewell := make(chan error), make(chan error, 1)
	go func() {
		_, err := busy.PgConn().CopyFrom(t.Context(), rows, "CREATE TEMP TABLE t (n int); COPY t FROM STDIN; CREATE CLUSTER drained")
		copied <- err
	}()
	await(t, idle, "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'COPY%'", "1")
	go func() {
		_, err := idle.WaitForNotification(t.Context())
		farewell <- errors.Join(err, feed.Close())
	}()
	server.Stop(t)
	must(t, <-copied)
	wantRefusal(t, <-farewell, "57P01", "")
	if log := server.Log(); !strings.Contains(log, "msg=stopping") || strings.Contains(log, "level=WARN") || strings.Contains(log, "level=ERROR") {
		t.Errorf("the log:\n%s", log)
	}
	server.Start(t)
	await(t, server.Connect(t), "SELECT count(*) FROM mz_clusters WHERE name = 'drained'", "1")
}
