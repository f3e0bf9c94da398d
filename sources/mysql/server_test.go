package mysql

import (
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

func TestValidate(t *testing.T) {
	server := testserver.SharedMySQL(t)
	login, authority := server.NewLogin(t), testserver.NewAuthority(t)
	for want, c := range map[string]sources.Connection{
		"":                       connection(server.Port, login),
		"Access denied for user": connection(server.Port, login, "PASSWORD", "wrong"),
		"does not offer TLS":     connection(server.Port, login, "SSL MODE", "required"),
		"not offer TLS":          connection(server.Port, login, "SSL CERTIFICATE AUTHORITY", authority.CertPEM),
		"connection refused":     connection(testserver.FreePort(t), login),
		"is not a host name":     connection(server.Port, login, "HOST", "/no/such/socket"),
		"PORT must be":           connection(0, login),
	} {
		expectError(t, Connector().Validate(t.Context(), c), want)
	}
}

// One server has every setting that differs from the shared one's, since each start takes seconds.
func TestOtherSettings(t *testing.T) {
	authority := testserver.NewAuthority(t)
	flags := []string{"--sql-mode=ANSI_QUOTES,NO_BACKSLASH_ESCAPES", "--autocommit=0", "--loose-partial-revokes=ON"}
	if !testserver.SharedMySQL(t).MariaDB {
		flags = append(flags, "--gtid-mode=OFF")
	}
	server := testserver.StartMySQL(t, testserver.MySQLOptions{TLS: authority.Server(t, testserver.Host), LowerCaseTableNames: true, Flags: flags})
	t.Run("TLS", func(t *testing.T) { testTLS(newFixture(t, server), authority) })
	t.Run("names in any case", func(t *testing.T) { testFoldedNames(newFixture(t, server)) })
	if !server.MariaDB {
		t.Run("a partial revoke", func(t *testing.T) { testPartialRevoke(newFixture(t, server)) })
	}
	t.Run("following without GTIDs, over TLS", func(t *testing.T) { testFollowingByPosition(newFixture(t, server)) })
}

func testTLS(f *fixture, authority *testserver.Authority) {
	validate := func(want string, options ...string) {
		f.Helper()
		expectError(f, Connector().Validate(f.Context(), connection(f.db.Server.Port, f.login, options...)), want)
	}
	const mode, trust = "SSL MODE", "SSL CERTIFICATE AUTHORITY"
	f.exec("ALTER USER $user REQUIRE SSL")
	validate("")
	validate("Access denied", mode, "disabled")
	validate("", mode, "verify_identity", trust, authority.CertPEM)
	validate("", mode, "verify_ca", trust, authority.CertPEM, "HOST", "localhost")
	validate("certificate is not valid for any names", mode, "verify_identity", trust, authority.CertPEM, "HOST", "localhost")
	validate("unknown authority", mode, "verify_ca", trust, testserver.NewAuthority(f).CertPEM)
	f.exec("ALTER USER $user REQUIRE X509")
	client := authority.Client(f, f.login.Name)
	validate("Access denied")
	validate("", "SSL CERTIFICATE", client.CertPEM, "SSL KEY", client.KeyPEM)
}

func testFoldedNames(f *fixture) {
	f.exec("CREATE DATABASE D1", "CREATE TABLE D1.T1 (id int)", "GRANT REFERENCES ON D1.T1 TO $user")
	f.source.Scope = sources.Scope{Tables: []sources.TableName{{Namespace: "D1", Name: "T1"}}}
	must(f, f.create())
	f.expect("")
	f.exec("ALTER TABLE d1.T1 ADD c int")
	f.expect("t1 column_added c additive")
}

func testPartialRevoke(f *fixture) {
	f.exec("CREATE TABLE t (id int)", "GRANT SELECT ON *.* TO $user")
	must(f, f.create())
	f.exec("REVOKE SELECT ON $db.* FROM $user", "GRANT SELECT ON `$db%`.* TO $user")
	f.expectFailure("permission denied")
}

func testFollowingByPosition(f *fixture) {
	f.exec("CREATE TABLE t (id int)", "GRANT REFERENCES ON $db.* TO $user", "GRANT REPLICATION SLAVE ON *.* TO $user", "ALTER USER $user REQUIRE SSL")
	must(f, f.create())
	if !f.db.Server.MariaDB {
		expectError(f, f.checker.Follow(f.Context(), func(sources.Event) {}), "permission denied to read the binary log")
		f.exec("GRANT REPLICATION CLIENT ON *.* TO $user")
	}
	await := f.follow()
	f.exec("ALTER TABLE t ADD c int")
	await("a hint", func(seen tally) bool { return seen.hints > 0 })
}
