package postgres

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

// A commit that waits for a standby would take a follower's acknowledgement for a copy.
func TestAFollowerIsNoSynchronousStandby(t *testing.T) {
	t.Parallel()
	server := testserver.StartPostgres(t, testserver.PostgresOptions{})
	db, login := server.NewDatabase(t), server.NewLogin(t)
	db.Exec(t, "CREATE PUBLICATION p; ALTER ROLE "+login.Name+" REPLICATION")
	follower := open(t, source(connection(db, login), "p"))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	requireRefusal := func(err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), "synchronous_standby_names") {
			t.Fatalf("got %v", err)
		}
	}
	ended, listening := make(chan error, 1), make(chan struct{})
	heard := sync.OnceFunc(func() { close(listening) })
	go func() { ended <- follower.Follow(ctx, func(sources.Event) { heard() }) }()
	select {
	case <-listening:
	case err := <-ended:
		t.Fatal(err)
	}
	db.Exec(t, "ALTER SYSTEM SET synchronous_standby_names = 'ANY 1 (a, *)'")
	db.Exec(t, "SELECT pg_reload_conf()")
	requireRefusal(<-ended)
	requireRefusal(follower.Follow(ctx, func(sources.Event) { t.Error("the stream began") }))
}

func TestSettingsThatAdmitAFollower(t *testing.T) {
	for setting, want := range map[string]bool{
		"": false, "a, b": false, "FIRST 2 (a, plumbline2, my_plumbline)": false,
		"*": true, `"*"`: true, "2(a,*)": true, "a, Plumbline": true, `ANY 1 ("plumbline")`: true,
	} {
		if got := requireAsynchronous(setting) != nil; got != want {
			t.Errorf("%q: refused is %t", setting, got)
		}
	}
}
