package mysql

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

const orders = `CREATE TABLE t (id int PRIMARY KEY, a int, b varchar(10) CHARACTER SET utf8 NOT NULL, total decimal(5,3),
	state enum('new', 'paid'), tags set('x', 'y'), flag tinyint(1), UNIQUE KEY u (a))`

func TestChanges(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	f.exec("GRANT REFERENCES ON $db.* TO $user", orders)
	must(t, f.create())
	for _, test := range []struct{ ddl, want string }{
		{"ALTER TABLE t ADD c int", "t column_added c additive"},
		{"ALTER TABLE t ADD c int INVISIBLE", "t column_added c additive"},
		{"ALTER TABLE t ADD c int AS (id + 1) VIRTUAL", "t column_added c additive"},
		{"ALTER TABLE t ADD c int AFTER tags", "t column_reordered flag breaking; t column_added c additive"},
		{"ALTER TABLE t DROP total", "t column_dropped total breaking"},
		{"ALTER TABLE t RENAME COLUMN a TO c", "t column_renamed a breaking"},
		{"ALTER TABLE t MODIFY flag tinyint(1) FIRST", "t column_reordered flag breaking"},
		{"ALTER TABLE t MODIFY a bigint", "t type_changed a breaking"},
		{"ALTER TABLE t MODIFY a int unsigned", "t type_changed a breaking"},
		{"ALTER TABLE t MODIFY a int(5) zerofill", "t type_changed a breaking"},
		{"ALTER TABLE t MODIFY flag tinyint", "t type_changed flag breaking"},
		{"ALTER TABLE t MODIFY total decimal(5,2)", "t type_changed total breaking"},
		{"ALTER TABLE t MODIFY b varchar(10) CHARACTER SET utf8mb4 NOT NULL", "t type_changed b breaking"},
		{"ALTER TABLE t MODIFY b varchar(10) CHARACTER SET utf8", "t nullability_changed b breaking"},
		{"ALTER TABLE t MODIFY total decimal(5,3) NOT NULL", "t nullability_changed total additive"},
		{"ALTER TABLE t MODIFY state enum('new', 'paid', 'held')", "t enum_changed state additive"},
		{"ALTER TABLE t MODIFY state enum('new', 'held', 'paid')", "t enum_changed state breaking"},
		{"ALTER TABLE t MODIFY tags set('y', 'x')", "t enum_changed tags breaking"},
		{"ALTER TABLE t DROP KEY u", "t key_changed breaking"},
		{"ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (id, b)", "t key_changed breaking"},
		{"ALTER TABLE t ADD UNIQUE (b)", "t key_changed additive"},
		{"CREATE TABLE other (id int)", "other table_added additive"},
		{"DROP TABLE t", "t table_dropped breaking"},
		{"RENAME TABLE t TO other", "t table_dropped breaking; other table_added additive"},
		{"DROP TABLE t; CREATE VIEW t AS SELECT 1 AS id", "t table_dropped breaking"},

		{"ALTER TABLE t MODIFY a int(5), MODIFY flag boolean", ""},
		{"ALTER TABLE t MODIFY b varchar(10) CHARACTER SET utf8mb3 COLLATE utf8mb3_bin NOT NULL", ""},
		{"ALTER TABLE t MODIFY a int DEFAULT 7 COMMENT 'x', COMMENT 'y', ADD CHECK (a > 0), ADD INDEX (b)", ""},
		{"ALTER TABLE t DROP KEY u, ADD UNIQUE KEY renamed (a)", ""},
		{"OPTIMIZE TABLE t; TRUNCATE t; ANALYZE TABLE t", ""},
		{"CREATE TABLE other LIKE t; RENAME TABLE t TO old, other TO t; DROP TABLE old", ""},
		{"CREATE TABLE other (id int); CREATE VIEW broken AS SELECT id FROM other; DROP TABLE other", ""},
	} {
		t.Run(test.ddl, func(t *testing.T) {
			f := *f
			f.TB = t
			f.exec(slices.Concat([]string{"DROP DATABASE $db", "CREATE DATABASE $db", "USE $db", orders}, strings.Split(test.ddl, "; "))...)
			f.expect(test.want)
		})
	}
}

// Each of the four servers must give these spellings, so a baseline survives a move between them.
func TestSpellings(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	types := [][2]string{
		{"int(10) unsigned", "int unsigned"}, {"bigint(20)", "bigint"}, {"boolean", "tinyint(1)"}, {"tinyint(1) unsigned", "tinyint unsigned"},
		{"int(4) zerofill", "int(4) unsigned zerofill"}, {"year(4)", "year"}, {"numeric", "decimal(10,0)"}, {"datetime(3)", "datetime(3)"},
		{"geometrycollection", "geometrycollection"}, {"char(2) CHARACTER SET utf8", "char(2) utf8mb3"}, {"varbinary(3)", "varbinary(3)"},
		{`enum('it''s', 'a,b', 'x\\y', '', 'two\nlines', ')') CHARACTER SET latin1`, "enum latin1 it's|a,b|x\\y||two\nlines|)"},
	}
	var columns []string
	for i, pair := range types {
		columns = append(columns, string(rune('a'+i))+" "+pair[0])
	}
	f.exec("GRANT REFERENCES ON $db.* TO $user", "CREATE TABLE t ("+strings.Join(columns, ", ")+")")
	must(t, f.create())
	for i, pair := range types {
		column := f.baseline.Tables[0].Columns[i]
		if got := strings.TrimSpace(column.Type + " " + column.Underlying + " " + strings.Join(column.Labels, "|")); got != pair[1] {
			t.Errorf("%s: got %q, want %q", pair[0], got, pair[1])
		}
	}
}

// These are from servers that the tests do not run.
func TestOldSpellings(t *testing.T) {
	if got := characterSet([]byte("utf8")); got != "utf8mb3" {
		t.Errorf("utf8 reads as %s", got)
	}
	for old, want := range map[string]string{"int(10) unsigned": "int unsigned", "time /* mariadb-5.3 */": "time"} {
		if got := parseType(old).name; got != want {
			t.Errorf("%s reads as %s", old, got)
		}
	}
}

func TestKeysAreThoseDeclared(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	f.exec("GRANT REFERENCES ON $db.* TO $user", "CREATE TABLE t (a int NOT NULL, b int NOT NULL, UNIQUE (b, a))")
	if !f.db.Server.MariaDB {
		f.exec("ALTER TABLE t ADD UNIQUE (a, (b + 1))")
	}
	must(t, f.create())
	if keys := f.baseline.Tables[0].Keys; len(keys) != 1 || keys[0].Primary || !slices.Equal(keys[0].Columns, []string{"b", "a"}) {
		t.Errorf("got keys %+v, want only UNIQUE (b, a)", keys)
	}
}
