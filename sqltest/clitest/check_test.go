package clitest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

const shop = "CREATE SOURCE shop FROM POSTGRES CONNECTION pg FOR ALL TABLES"

func gate(more ...string) []string {
	return append([]string{"check", "--init", "init.sql", "--baseline", "baseline.json"}, more...)
}

func TestTheGateFollowsADatabase(t *testing.T) {
	s := newShell(t)
	db, connection := s.newShop()
	// A gate must see what a server would accept by itself.
	s.write("init.sql", connection+shop+" WITH (AUTO ACCEPT = 'additive')")

	s.exits(2, gate()...).complains("baseline.json does not exist; run with --update-baseline")
	s.exits(0, gate("--update-baseline")...).prints("source shop (postgres): new\n\nWrote baseline.json.\n")
	first := s.read("baseline.json")
	s.exits(0, gate("--fail-on", "any")...).prints("source shop (postgres): ok\n\nPassed: 0 findings.\n")

	db.Exec(t, "ALTER TABLE users ADD email text")
	s.exits(0, gate()...).mentions("+ additive  column_added", "Passed: 0 findings, 1 below --fail-on breaking.")
	s.with("PLUMBLINE_FAIL_ON=any").exits(1, gate("--format", "json")...).prints(`{
  "result": "findings",
  "failing": 1,
  "tolerated": 0,
  "unchecked": 0,
  "sources": [
    {
      "name": "shop",
      "type": "postgres",
      "changes": [
        {
          "object": "public.users",
          "kind": "column_added",
          "column_name": "email",
          "new_value": "text",
          "severity": "additive"
        }
      ]
    }
  ],
  "topologies": []
}
`)

	db.Exec(t, "ALTER TABLE orders ALTER total TYPE text; ALTER TABLE orders RENAME note TO \"memo\x1b[2J\"")
	s.exits(1, gate()...).prints(`source shop (postgres): 3 changes
  public.orders
    ~ breaking  column_renamed       note -> memo\x1b[2J
    ~ breaking  type_changed         total: numeric -> text
  public.users
    + additive  column_added         email: text

Failed: 2 findings, 1 below --fail-on breaking.
`)
	if s.read("baseline.json") != first {
		t.Error("a check changed the baseline")
	}
	s.exits(0, gate("--update-baseline")...).mentions("3 changes", "Wrote baseline.json.")
	s.write("baseline.json", "\uFEFF"+strings.ReplaceAll(s.read("baseline.json"), "\n", "\r\n"))
	s.exits(0, gate("--fail-on", "any")...)
	if files, _ := os.ReadDir(s.dir); len(files) != 2 {
		t.Errorf("the gate left files behind: %v", files)
	}
}

func TestTheGateFollowsEditsOfInit(t *testing.T) {
	s := newShell(t)
	db, connection := s.newShop()
	declare := func(statements string) { s.write("init.sql", connection+statements) }
	declare(shop)
	s.exits(0, gate("--update-baseline")...)
	first := s.read("baseline.json")

	declare(strings.Replace(shop, "shop", "store", 1))
	s.exits(2, gate()...).mentions("it has no baseline", "Incomplete: 0 findings, 1 could not be checked.").complains(`declares no source "shop"`)

	declare("CREATE SOURCE shop FROM POSTGRES CONNECTION pg FOR TABLES (orders, usres)")
	s.exits(2, gate()...).mentions(`table "usres" does not exist upstream`)

	db.Exec(t, "DROP TABLE users")
	declare("CREATE SOURCE shop FROM POSTGRES CONNECTION pg FOR TABLES (orders, users)")
	s.exits(1, gate()...).mentions("- breaking  table_dropped")
	s.exits(2, gate("--update-baseline")...).mentions(`table "users" does not exist upstream`, "baseline.json was not written")
	if s.read("baseline.json") != first {
		t.Error("an update that failed changed the baseline")
	}

	declare(shop + " EXCLUDE TABLES ('*.users')")
	s.exits(0, gate("--fail-on", "any")...).complains(`source "shop" does not watch "public.users"`)
	s.exits(0, gate("--update-baseline")...)
	if strings.Contains(s.read("baseline.json"), "users") {
		t.Error("the baseline keeps a table that is not watched")
	}
}

const topology = `version: 1
stores: [{id: 1, node: 1}, {id: 2, node: 2}, {id: 3, node: 3}, {id: 4, node: 4}]
objects: [{database: shop, table: orders, start: a, end: b}]
zones: [{database: shop, table: long_gone, num_replicas: 3}]
ranges: [{id: 1, start: a, end: b, voters: [1, 2, 3]}]
`

func TestTheGateJudgesTopologies(t *testing.T) {
	s := newShell(t, "PLUMBLINE_INIT=init.sql")
	s.write("prod.yaml", topology)
	declare := func(table string, replicas int) {
		s.write("init.sql", fmt.Sprintf(`CREATE TOPOLOGY prod FROM FILE 'prod.yaml';
			ALTER TABLE %s IN TOPOLOGY prod CONFIGURE ZONE USING num_replicas = %d`, table, replicas))
	}
	declare("orders", 3)
	s.exits(0, "check").mentions("topology prod (file): 1 warning", "Passed: 0 findings, 1 below")
	declare("orders", 5)
	s.exits(1, "check").mentions("  never    shop.public.orders: under_replicated: wanted 5 healthy voters, found 3 => add nodes", "Failed: 1 finding, 1 below")
	s.write("prod.yaml", strings.Replace(topology, "stores: [", "stores: [{id: 5, node: 5}, ", 1))
	s.exits(1, "check", "--fail-on", "any").mentions("  manual   shop.public.orders", "Failed: 2 findings.")

	s.write("init.sql", "CREATE TOPOLOGY prod FROM FILE 'prod.yaml'")
	s.write("prod.yaml", strings.NewReplacer("long_gone", "orders", "[1, 2, 3]", "[1, 2]").Replace(topology))
	s.exits(0, "check").mentions("  wait     shop.public.orders", "Passed: 0 findings, 1 below")
}

func TestAZoneThatGuardsNothingFailsTheGate(t *testing.T) {
	s := newShell(t)
	_, connection := s.newShop()
	s.write("init.sql", connection+`CREATE TOPOLOGY ha FROM POSTGRES CONNECTION pg (LOCALITY 'region=oslo');
		ALTER TABLE oders IN TOPOLOGY ha CONFIGURE ZONE USING residency = '[[+region=lyon]]'`)
	s.exits(1, "check", "--init", "init.sql").mentions("TABLE oders is not in force")
}

func TestWhatCannotBeCheckedOutweighsFindings(t *testing.T) {
	s := newShell(t)
	s.write("prod.yaml", strings.Replace(topology, "long_gone, num_replicas: 3", "orders, num_replicas: 5", 1))
	s.write("baseline.json", `{"version": 1, "sources": {"shop": {"tables": []}}}`)
	s.write("init.sql", fmt.Sprintf(`CREATE SECRET pw AS '%s';
		CREATE CONNECTION pg TO POSTGRES (HOST '127.0.0.1', PORT %d, USER 'u', PASSWORD SECRET pw, DATABASE 'd'); %s;
		CREATE TOPOLOGY prod FROM FILE 'prod.yaml'; CREATE TOPOLOGY gone FROM FILE 'gone.yaml'`, secret, testserver.FreePort(t), shop))
	s.exits(2, gate()...).mentions("source shop (postgres): could not be checked\n  could not connect to PostgreSQL",
		"topology gone (file): could not be checked", "Incomplete: 1 finding, 2 could not be checked.")
	s.exits(2, gate("--format", "json")...).mentions(`"result": "unchecked"`, `"outlook": "never"`, `"hint": "Check the connection's HOST`)

	s.write("baseline.json", "<<<<<<< HEAD\n")
	s.exits(2, gate("--update-baseline")...).complains("baseline.json: line 1, column 1: it is not valid JSON")
	s.write("init.sql", "-- nothing yet")
	s.exits(2, "check", "--init", "init.sql").complains("there is no source or topology to check")
}

func TestTheGateAsksAServerAsAReadOnlyRole(t *testing.T) {
	s := newShell(t)
	db, connection := s.newShop()
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{Password: "administrator", Env: s.env})
	server.Exec(t, connection+shop+" WITH (CHECK INTERVAL = '1h'); CREATE ROLE ci PASSWORD '"+secret+"'")
	check := []string{"check", "--url", "postgres://ci@" + server.Addr() + "/plumbline"}

	s.exits(2, check...).complains("refused the login", "PLUMBLINE_PASSWORD")
	s = s.with("PLUMBLINE_PASSWORD="+secret, "PLUMBLINE_INIT=the-servers-own.sql")
	s.exits(0, check...).prints("source shop (postgres): ok\n\nPassed: 0 findings.\n")
	db.Exec(t, "ALTER TABLE orders DROP note")
	s.exits(1, check...).mentions("- breaking  column_dropped       note: text")
	server.Exec(t, "ALTER CLUSTER default SET (REPLICATION FACTOR 0)")
	s.exits(2, check...).mentions("could not be checked", "paused")
	server.Stop(t)
	s.exits(2, check...).complains("no server answers at " + server.Addr())
}
