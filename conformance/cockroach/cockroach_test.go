package cockroach_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/conformance/cockroach"
	"github.com/plumbline-db/plumbline/internal/placement/placementtest"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

func newCluster(t *testing.T) (*testserver.PostgresDatabase, conformance.Target) {
	t.Helper()
	script, err := os.ReadFile("testdata/cluster.sql")
	if err != nil {
		t.Fatal(err)
	}
	db := testserver.SharedPostgres(t).NewDatabase(t)
	db.Exec(t, string(script))
	return db, placementtest.PostgresTarget(db.Server.Port, db.Name, testserver.Login{Name: testserver.PostgresUser})
}

func TestContract(t *testing.T) {
	db, target := newCluster(t)
	placementtest.Contract(t, placementtest.Fixture{
		Kind: cockroach.Kind(), SelfHealing: true, Availability: conformance.Majority, Target: target,
		Unreachable: placementtest.PostgresTarget(testserver.FreePort(t), db.Name, testserver.Login{Name: "root", Password: placementtest.Secret}),
		Lose: func() int64 {
			db.Exec(t, "DELETE FROM crdb_internal.gossip_nodes WHERE node_id = 3")
			return 2
		},
	})
}

func TestKeysAreMappedToObjects(t *testing.T) {
	_, target := newCluster(t)
	r := placementtest.Judge(t, cockroach.Kind(), target)
	var objects []string
	for _, o := range r.Objects {
		objects = append(objects, fmt.Sprintf("%s: %d", zone.Label(o.Name), o.Ranges))
	}
	want := []string{
		"liveness: 1", "meta: 1", "shop.public.orders: 2", "shop.public.orders@by_day: 1",
		"shop.public.orders@orders_pkey: 2", "shop.public.orders@orders_pkey, partition eu: 1",
	}
	if !slices.Equal(objects, want) {
		t.Errorf("the objects are %q", objects)
	}
	warnings := fmt.Sprint(r.Warnings)
	if len(r.Warnings) != 3 || !strings.Contains(warnings, "sets novelty") || !strings.Contains(warnings, "secondary tenants") {
		t.Errorf("the warnings are %s", warnings)
	}
}

func TestViolations(t *testing.T) {
	db, target := newCluster(t)
	db.Exec(t, `UPDATE crdb_internal.ranges SET lease_holder = 2 WHERE range_id = 11;
		UPDATE crdb_internal.ranges SET voting_replicas = '{1,2,9}' WHERE range_id = 12`)
	const misplaced = "shop.public.orders@orders_pkey: constraints, wait: wanted 1 replica on [+region=oslo, +ssd, +big], found 0"
	placementtest.Expect(t, placementtest.Judge(t, cockroach.Kind(), target),
		"shop.public.orders@orders_pkey, partition eu: lease_preferences, wait: wanted the lease on one of [[+region=lyon]], found it on s2 (region=pune)",
		misplaced)
	target.Options = sources.Values{"LEASES": {"false"}}
	placementtest.Expect(t, placementtest.Judge(t, cockroach.Kind(), target), misplaced)
}

func TestAnotherServerIsRefused(t *testing.T) {
	db, target := newCluster(t)
	db.Exec(t, "DROP SCHEMA crdb_internal CASCADE")
	if _, err := cockroach.Kind().Provider.Observe(t.Context(), target); err == nil || !strings.Contains(sqlerr.From(err).Hint, "CockroachDB 23.1") {
		t.Errorf("got %v", err)
	}
}
