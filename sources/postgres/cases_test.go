package postgres

import (
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	orders = `CREATE TYPE state AS ENUM ('new', 'paid');
		CREATE TABLE t (id int PRIMARY KEY, total numeric(5,3) NOT NULL DEFAULT 0, state state, note text);`
	published   = orders + `CREATE PUBLICATION p FOR TABLE t;`
	listed      = orders + `CREATE PUBLICATION p FOR TABLE t (id, total);`
	generated   = `CREATE TABLE t (a int, b int, g int GENERATED ALWAYS AS (a * 2) STORED); CREATE PUBLICATION p FOR TABLE t;`
	partitioned = `CREATE TABLE t (id int, day int) PARTITION BY LIST (day); CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1);`
	partition   = `CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2)`
	viaRoot     = ` WITH (publish_via_partition_root);`
	domains     = `CREATE TYPE e AS ENUM ('a'); CREATE DOMAIN inner_d AS e; CREATE DOMAIN d AS inner_d; CREATE TYPE pair AS (x int);
		CREATE TABLE t (d d, many e[], pair pair);`
)

var cases = []struct{ name, setup, change, want string }{
	{"add a column to an idle table", orders, `ALTER TABLE t ADD c int`, "t column_added c additive"},
	{"drop a column", orders, `ALTER TABLE t DROP total`, "t column_dropped total breaking"},
	{"rename a key's column", orders, `ALTER TABLE t RENAME id TO no`, "t column_renamed id breaking"},
	{"drop and add the last column", orders, `ALTER TABLE t DROP note, ADD note text`, "t column_replaced note breaking"},
	{"change a scale", orders, `ALTER TABLE t ALTER total TYPE numeric(5,2)`, "t type_changed total breaking"},
	{"widen", orders, `ALTER TABLE t ALTER id TYPE bigint`, "t type_changed id breaking"},
	{"drop NOT NULL", orders, `ALTER TABLE t ALTER total DROP NOT NULL`, "t nullability_changed total breaking"},
	{"set NOT NULL", orders, `ALTER TABLE t ALTER note SET NOT NULL`, "t nullability_changed note additive"},
	{"add a label", orders, `ALTER TYPE state ADD VALUE 'held' BEFORE 'paid'`, "t enum_changed state additive"},
	{"rename a label", orders, `ALTER TYPE state RENAME VALUE 'paid' TO 'done'`, "t enum_changed state breaking"},
	{"add a label behind a domain and an array", domains, `ALTER TYPE e ADD VALUE 'b'`, "t enum_changed d additive; t enum_changed many additive"},
	{"a domain gains NOT NULL", domains, `ALTER DOMAIN inner_d SET NOT NULL`, "t nullability_changed d additive"},
	{"a composite gains a field", domains, `ALTER TYPE pair ADD ATTRIBUTE y int`, "t type_changed pair breaking"},
	{"a table's row type gains a field", `CREATE TABLE u (x int); CREATE TABLE t (one u, many u[])`, `ALTER TABLE u ADD y int`,
		"t type_changed one breaking; t type_changed many breaking; u column_added y additive"},
	{"a composite within a composite", domains + `CREATE TYPE leaf AS (y int); ALTER TYPE pair ADD ATTRIBUTE leaves leaf[]`,
		`ALTER TYPE leaf DROP ATTRIBUTE y`, "t type_changed pair breaking"},
	{"drop an index that repeats the primary key", orders + `CREATE UNIQUE INDEX i ON t (id)`, `DROP INDEX i`, ""},
	{"add an index that repeats the primary key", orders, `CREATE UNIQUE INDEX ON t (id)`, ""},
	{"drop the primary key that an index repeats", orders + `CREATE UNIQUE INDEX ON t (id)`, `ALTER TABLE t DROP CONSTRAINT t_pkey`, "t key_changed breaking"},
	{"add a unique index", orders, `CREATE UNIQUE INDEX ON t (note) INCLUDE (total)`, "t key_changed additive"},
	{"drop the primary key", orders, `ALTER TABLE t DROP CONSTRAINT t_pkey`, "t key_changed breaking"},
	{"make the key again", orders, `ALTER TABLE t DROP CONSTRAINT t_pkey, ADD CONSTRAINT k PRIMARY KEY (id) INCLUDE (note)`, ""},
	{"identity to FULL", orders, `ALTER TABLE t REPLICA IDENTITY FULL`, "t replica_identity_changed additive"},
	{"identity from FULL", orders + `ALTER TABLE t REPLICA IDENTITY FULL`, `ALTER TABLE t REPLICA IDENTITY DEFAULT`, "t replica_identity_changed breaking"},
	{"drop the identity's index", orders + `CREATE UNIQUE INDEX i ON t (total); ALTER TABLE t REPLICA IDENTITY USING INDEX i`,
		`DROP INDEX i`, "t key_changed breaking; t replica_identity_changed breaking"},
	{"what readers do not see", published, `ALTER TABLE t ALTER total SET DEFAULT 1, ADD CHECK (id > 0); COMMENT ON TABLE t IS 'x';
		CREATE INDEX ON t (note); CREATE UNIQUE INDEX ON t (note) WHERE id > 1; CREATE UNIQUE INDEX ON t (lower(note));
		GRANT SELECT ON t TO PUBLIC; ANALYZE t; TRUNCATE t; CREATE VIEW v AS SELECT 1; CREATE TEMP TABLE scratch ()`, ""},
	{"rewrite a table", orders, `VACUUM FULL t`, ""},
	{"add a table", orders, `CREATE TABLE other."a ""b" ()`, `other.a "b table_added additive`},
	{"drop a table", orders, `DROP TABLE t`, "t table_dropped breaking"},
	{"move a table", orders, `ALTER TABLE t SET SCHEMA other`, "t table_renamed breaking"},
	{"make a table again", orders, `ALTER TABLE t RENAME TO x; CREATE TABLE t (LIKE x INCLUDING ALL); DROP TABLE x`, "t table_replaced breaking"},
	{"make a published table again", published, `ALTER TABLE t RENAME TO x; CREATE TABLE t (LIKE x INCLUDING ALL); DROP TABLE x`,
		"t table_replaced breaking; t table_unpublished breaking"},
	{"unpublish", published, `ALTER PUBLICATION p DROP TABLE t`, "t table_unpublished breaking"},
	{"unpublish and publish", published, `ALTER PUBLICATION p DROP TABLE t; ALTER PUBLICATION p ADD TABLE t`, "t table_unpublished breaking"},
	{"set the same tables", published, `ALTER PUBLICATION p SET TABLE t`, ""},
	{"drop the publication", published, `DROP PUBLICATION p`, "t table_unpublished breaking"},
	{"a table that is not published", published, `CREATE TABLE u ()`, ""},
	{"publish another table", published, `CREATE TABLE u (); ALTER PUBLICATION p ADD TABLE u`, "u table_added additive"},
	{"set unlogged", orders + `CREATE PUBLICATION p FOR ALL TABLES`, `ALTER TABLE t SET UNLOGGED`, "t table_unpublished breaking"},
	{"columns outside the list", listed, `ALTER TABLE t DROP note, ADD c int UNIQUE`, ""},
	{"lengthen the list", listed, `ALTER PUBLICATION p SET TABLE t (id, total, note)`, "t column_added note additive"},
	{"drop a listed column", listed, `ALTER TABLE t DROP total CASCADE`, "t table_unpublished breaking"},
	{"a generated column", generated, `INSERT INTO t VALUES (1, 2)`, ""},
	{"drop a column beside a generated one", generated, `ALTER TABLE t DROP b`, "t column_dropped b breaking"},
	{"a partition, with no publication", partitioned, partition, ""},
	{"a partition, published", partitioned + `CREATE PUBLICATION p FOR TABLE t`, partition, "t2 table_added additive"},
	{"a partition, published via the root", partitioned + `CREATE PUBLICATION p FOR TABLE t` + viaRoot, partition, ""},
	{"detach", partitioned + `CREATE PUBLICATION p FOR TABLE t`, `ALTER TABLE t DETACH PARTITION t1`, "t1 table_unpublished breaking"},
	{"a column of a partitioned table", partitioned, `ALTER TABLE t ADD c int`, "t column_added c additive"},
}

// The role has no privilege but to log in.
func TestCases(t *testing.T) {
	server := testserver.SharedPostgres(t)
	db := server.NewDatabase(t)
	admin, upstream := db.Connect(t), connection(db, server.NewLogin(t))
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := admin.Exec(t.Context(), reset+c.setup)
			must(t, err)
			publication := ""
			if strings.Contains(c.setup, "PUBLICATION") {
				publication = "p"
			}
			w := startWatching(t, source(upstream, publication))
			w.expect(t, "")
			_, err = admin.Exec(t.Context(), c.change)
			must(t, err)
			w.expect(t, c.want)
		})
	}
}

func TestMembershipAgreesWithPostgreSQL(t *testing.T) {
	server := testserver.SharedPostgres(t)
	db := server.NewDatabase(t)
	admin, upstream := db.Connect(t), connection(db, server.NewLogin(t))
	db.Exec(t, reset+`CREATE TABLE plain (); CREATE TABLE child () INHERITS (plain); CREATE UNLOGGED TABLE scratch ();
		CREATE TABLE root (a int) PARTITION BY LIST (a); CREATE TABLE leaf PARTITION OF root FOR VALUES IN (1);
		CREATE TABLE other.middle PARTITION OF root FOR VALUES IN (2, 3) PARTITION BY LIST (a);
		CREATE TABLE deep PARTITION OF other.middle FOR VALUES IN (2); CREATE TABLE other.deep PARTITION OF other.middle FOR VALUES IN (3)`)
	for _, members := range []string{
		"ALL TABLES", "TABLE plain", "TABLE ONLY plain", "TABLE root", "TABLE other.middle", "TABLE root, deep", "TABLE leaf",
		"TABLES IN SCHEMA other", "TABLES IN SCHEMA public", "TABLES IN SCHEMA other, TABLE leaf",
	} {
		for _, option := range []string{"", viaRoot} {
			_, err := admin.Exec(t.Context(), "DROP PUBLICATION IF EXISTS p; CREATE PUBLICATION p FOR "+members+option)
			must(t, err)
			rows, _ := admin.Query(t.Context(), `SELECT DISTINCT schemaname || '.' || tablename FROM pg_publication_tables ORDER BY 1`)
			want, err := pgx.CollectRows(rows, pgx.RowTo[string])
			must(t, err)
			var got []string
			for _, table := range startWatching(t, source(upstream, "p")).first.Tables {
				got = append(got, table.String())
			}
			if !slices.Equal(got, want) {
				t.Errorf("FOR %s%s: got %v, want %v", members, option, got, want)
			}
		}
	}
}

func TestANamedTableIsFollowedOutOfItsName(t *testing.T) {
	server := testserver.SharedPostgres(t)
	db := server.NewDatabase(t)
	db.Exec(t, `CREATE TABLE "a"",\{b" (id int); CREATE TABLE unwatched ()`)
	named := source(connection(db, server.NewLogin(t)), "")
	named.Scope = sources.Scope{Tables: []sources.TableName{{Namespace: "public", Name: `a",\{b`}}}
	w := startWatching(t, named)
	db.Exec(t, `DROP TABLE unwatched; ALTER TABLE "a"",\{b" RENAME TO c`)
	w.expect(t, `a",\{b table_renamed breaking`)
}
