package postgres

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/placementtest"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

// await waits until a query on the server gives true.
func await(t *testing.T, server *testserver.Postgres, query string) {
	t.Helper()
	conn := server.Database("postgres").Connect(t)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var done bool
		if err := conn.QueryRow(t.Context(), query).Scan(&done); err != nil {
			t.Fatal(err)
		} else if done {
			return
		}
	}
	t.Fatalf("still false: %s", query)
}

func TestPrimaryWithStandbys(t *testing.T) {
	primary := testserver.StartPostgres(t, testserver.PostgresOptions{})
	admin, login := primary.Database("postgres"), primary.NewLogin(t)
	target := placementtest.PostgresTarget(primary.Port, "postgres", login)
	fails := func(target conformance.Target, want string) {
		t.Helper()
		if _, err := Kind().Provider.Observe(t.Context(), target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	fails(target, "pg_monitor")
	admin.Exec(t, "GRANT pg_monitor TO "+login.Name)
	a, b := primary.StartStandby(t, "a"), primary.StartStandby(t, "b")
	fails(placementtest.PostgresTarget(a.Port, "postgres", login), "is a standby")

	r := placementtest.Judge(t, Kind(), target)
	placementtest.Expect(t, r)
	if len(r.System.Stores) != 3 || len(r.Warnings) != 2 || !strings.Contains(r.Warnings[0].Message, `standby "a" is not among STANDBYS`) {
		t.Errorf("with no standby declared, the stores are %+v and the warnings %+v", r.System.Stores, r.Warnings)
	}

	admin.Exec(t, `ALTER SYSTEM SET synchronous_standby_names = 'ANY 1 ("A", b)'`)
	admin.Exec(t, "SELECT pg_reload_conf()")
	await(t, primary, "SELECT count(*) = 2 FROM pg_stat_replication WHERE sync_state = 'quorum'")
	target.Options = sources.Values{"LOCALITY": {"region=oslo"}, "STANDBYS": {"a", "region=lyon", "B", "region=pune"}}
	if critical := placementtest.Judge(t, Kind(), target).Critical; len(critical) != 1 || critical[0].Locality != "region=oslo" {
		t.Errorf("the critical localities are %+v, want the primary's alone", critical)
	}
	placementtest.Contract(t, placementtest.Fixture{
		Kind: Kind(), Availability: conformance.FixedLeader, Target: target,
		Unreachable: placementtest.PostgresTarget(primary.Port, "postgres", testserver.Login{Name: login.Name, Password: placementtest.Secret}),
		Lose: func() int64 {
			b.Stop(t)
			await(t, primary, "SELECT count(*) = 1 FROM pg_stat_replication")
			return 3
		},
	})

	a.Stop(t)
	await(t, primary, "SELECT count(*) = 0 FROM pg_stat_replication")
	placementtest.Expect(t, placementtest.Judge(t, Kind(), target),
		"postgres: unavailable, blocked: wanted 2 healthy voters for a write, found 1 (standby a is dead, standby B is dead)",
		"postgres: under_replicated, blocked: wanted 3 healthy voters, found 1 (standby a is dead, standby B is dead)")
}

func TestSynchronousStandbyNames(t *testing.T) {
	for setting, want := range map[string]synchronous{
		"":                          {},
		"a":                         {1, []string{"a"}},
		"first, any":                {1, []string{"first", "any"}},
		"*":                         {1, []string{"*"}},
		"2 (a,b)":                   {2, []string{"a", "b"}},
		"FIRST 1 (a, b)":            {1, []string{"a", "b"}},
		`any 2("x, (y)", "q""", 3)`: {2, []string{"x, (y)", `q"`, "3"}},
	} {
		if got, err := parseSynchronous(setting); err != nil || got.count != want.count || !slices.Equal(got.standbys, want.standbys) {
			t.Errorf("%q reads as %+v, %v", setting, got, err)
		}
	}
}

func TestWhoIsAMember(t *testing.T) {
	p := primary{synchronous: "listed, gone", senders: []sender{
		{Name: "listed", State: "streaming", Logical: true}, {Name: "subscriber", State: "streaming", Logical: true}, {Name: "new", State: "catchup"},
	}}
	o, err := p.describe([]member{{connected: true}})
	if err != nil {
		t.Fatal(err)
	}
	want := []conformance.Replica{{Store: 1, Leaseholder: true}, {Store: 2}, {Store: 3, Role: conformance.NonVoter, Lagging: true}, {Store: 4}}
	if got := o.Ranges[0].Replicas; !slices.Equal(got, want) || o.Stores[3].Name != "standby gone" || o.Stores[3].Live {
		t.Errorf("the replicas are %+v, on %+v", got, o.Stores)
	}
}
