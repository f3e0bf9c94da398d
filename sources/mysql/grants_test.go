package mysql

import (
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

func TestGrants(t *testing.T) {
	server := testserver.SharedMySQL(t)
	defaultRole := "SET DEFAULT ROLE r$user TO $user"
	if server.MariaDB {
		defaultRole = "SET DEFAULT ROLE r$user FOR $user"
	}
	const revoke, schemaDenied, tableDenied = "REVOKE SELECT ON $db.* FROM $user", "denied for MySQL schema", "denied for MySQL table"
	for name, test := range map[string]struct{ change, forSchemas, forTables string }{
		"lost":                  {revoke, schemaDenied, tableDenied},
		"one column":            {revoke + "; GRANT SELECT (id) ON $db.t TO $user", schemaDenied, tableDenied},
		"every column":          {revoke + "; GRANT SELECT (id, `SELECT`), DELETE ON $db.t TO $user", schemaDenied, tableDenied},
		"one that shows none":   {revoke + "; GRANT DELETE, SHOW VIEW ON $db.* TO $user", schemaDenied, tableDenied},
		"the table":             {revoke + "; GRANT INSERT (id), REFERENCES ON $db.t TO $user", schemaDenied, ""},
		"everything":            {revoke + "; GRANT SELECT ON *.* TO $user", "", ""},
		"a pattern":             {revoke + "; GRANT ALL ON `$db%`.* TO $user", "", ""},
		"a pattern, overridden": {revoke + "; GRANT SELECT ON `$db%`.* TO $user; GRANT DELETE ON $db.* TO $user", schemaDenied, tableDenied},
		"a role":                {revoke + "; CREATE ROLE r$user; GRANT SELECT ON $db.* TO r$user; GRANT r$user TO $user; " + defaultRole, "", ""},
		"a role that is off":    {revoke + "; CREATE ROLE r$user; GRANT SELECT ON $db.* TO r$user; GRANT r$user TO $user", schemaDenied, tableDenied},
	} {
		t.Run(name, func(t *testing.T) {
			bySchema := newFixture(t, server)
			bySchema.exec("GRANT SELECT ON $db.* TO $user", "CREATE TABLE t (id int PRIMARY KEY, `SELECT` int)")
			byTable, all := *bySchema, *bySchema
			byTable.source.Scope = sources.Scope{Tables: []sources.TableName{bySchema.table("t")}}
			all.source.Scope = sources.Scope{All: true}
			wants := map[*fixture]string{bySchema: test.forSchemas, &byTable: test.forTables}
			if name != "everything" { // which brings the other tests' tables into view
				wants[&all] = test.forTables
			}
			for f := range wants {
				must(t, f.create())
			}
			bySchema.exec(strings.Split(test.change, "; ")...)
			for f, want := range wants {
				if f.expectFailure(want); want == "" {
					f.expect("")
				}
				if f != &all || want == "" {
					expectError(t, f.create(), want)
				}
			}
		})
	}
}

func TestADropIsSeenUnderAGrantOnTheTableAlone(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	f.source.Scope = sources.Scope{All: true}
	expectError(t, f.create(), "no privilege on any table")
	f.exec("CREATE TABLE t (id int)", "GRANT REFERENCES ON $db.t TO $user")
	must(t, f.create())
	f.exec("DROP DATABASE $db")
	f.expect("t table_dropped breaking")
}

func TestMatchesLike(t *testing.T) {
	for pattern, want := range map[string]bool{
		"a_b": true, `a\_b`: true, "___": true, "%": true, "a%b%": true, "%_b": true, "": false, "a": false, `a\%`: false, `\___`: false, "a_b_": false,
	} {
		if got := matchesLike([]rune(pattern), []rune("a_b")); got != want {
			t.Errorf("'a_b' LIKE '%s' is %t", pattern, got)
		}
	}
}
