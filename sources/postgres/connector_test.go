package postgres

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/upstream/tlsconfig"
	"github.com/plumbline-db/plumbline/sources"
)

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if want == "" {
		must(t, err)
	} else if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestValidateNamesTheCause(t *testing.T) {
	server := testserver.SharedPostgres(t)
	db, login := server.Database("postgres"), server.NewLogin(t)
	for _, c := range []struct{ option, value, want string }{
		{"SSL MODE", "disable", ""},
		{"PASSWORD", "wrong", "password authentication failed"},
		{"DATABASE", "nowhere", `database "nowhere" does not exist`},
		{"DATABASE", "postgres\x00options", "zero byte"},
		{"PORT", strconv.Itoa(testserver.FreePort(t)), "connection refused"},
		{"PORT", "70000", "between 1 and 65535"},
		{"HOST", t.TempDir(), "not a host name"},
		{"SSL MODE", "require", "refused TLS"},
		{tlsconfig.Authority, "ca.pem", "no PEM certificate"},
		{tlsconfig.Key, "key", "must be given together"},
	} {
		t.Run(c.option, func(t *testing.T) {
			expectError(t, Connector().Validate(t.Context(), connection(db, login, c.option, c.value)), c.want)
		})
	}
}

func TestTheServersEnvironmentIsNotBorrowed(t *testing.T) {
	server := testserver.SharedPostgres(t)
	db, login := server.Database("postgres"), server.NewLogin(t)
	passwords := filepath.Join(t.TempDir(), "pgpass")
	must(t, os.WriteFile(passwords, []byte("*:*:*:*:"+login.Password+"\n"), 0o600))
	for name, value := range map[string]string{
		"PGPASSWORD": login.Password, "PGPASSFILE": passwords, "PGSERVICE": "absent", "PGSSLMODE": "verify-full",
		"PGSSLROOTCERT": "system", "PGSSLCERT": "absent.pem", "PGOPTIONS": "-c nonsense=1", "PGTARGETSESSIONATTRS": "standby",
		"PGCHANNELBINDING": "require", "PGCONNECT_TIMEOUT": "soon",
	} {
		t.Setenv(name, value)
	}
	must(t, Connector().Validate(t.Context(), connection(db, login)))
	expectError(t, Connector().Validate(t.Context(), connection(db, login, "PASSWORD", "")), "password authentication failed")
}

func TestTLS(t *testing.T) {
	t.Parallel()
	authority, stranger := testserver.NewAuthority(t), testserver.NewAuthority(t)
	server := testserver.StartPostgres(t, testserver.PostgresOptions{TLS: authority.Server(t, "localhost")})
	db, login, client := server.Database("postgres"), server.NewLogin(t), authority.Client(t, "holder")
	db.Exec(t, "CREATE ROLE holder LOGIN IN ROLE certificate_users")
	const mode, ca = "SSL MODE", tlsconfig.Authority
	for _, c := range []struct {
		name    string
		options []string
		want    string
	}{
		{"require trusts anyone", []string{mode, "require"}, ""},
		{"require heeds an authority", []string{mode, "require", ca, stranger.CertPEM}, "unknown authority"},
		{"prefer heeds an authority", []string{ca, stranger.CertPEM}, "unknown authority"},
		{"verify_ca ignores the name", []string{mode, "verify_ca", ca, authority.CertPEM}, ""},
		{"verify_ca with the system's authorities", []string{mode, "verify_ca"}, "unknown authority"},
		{"verify_full checks the name", []string{mode, "verify_full", ca, authority.CertPEM}, "cannot validate certificate"},
		{"verify_full", []string{mode, "verify_full", ca, authority.CertPEM, "HOST", "localhost"}, ""},
		{"disable refuses an authority", []string{mode, "disable", ca, authority.CertPEM}, "does not use TLS"},
		{"a client's certificate", []string{"USER", "holder", tlsconfig.Certificate, client.CertPEM, tlsconfig.Key, client.KeyPEM}, ""},
		{"no client's certificate", []string{"USER", "holder", mode, "require"}, "client certificate"},
		{"another's key", []string{tlsconfig.Certificate, client.CertPEM, tlsconfig.Key, stranger.KeyPEM}, "not a PEM certificate and its key"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expectError(t, Connector().Validate(t.Context(), connection(db, login, c.options...)), c.want)
		})
	}
}

func TestAConnectionStringForAHostIsRefusedAndNotQuoted(t *testing.T) {
	for _, host := range []string{"postgres://u:hunter2@127.0.0.1/db", "u:hunter2@127.0.0.1", "host=127.0.0.1 password=hunter2", "password=hunter2"} {
		err := Connector().Check(sources.Connection{Options: sources.Values{"HOST": {host}, "PORT": {"5432"}, "USER": {"u"}, "DATABASE": {"d"}}})
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", host, err)
		}
	}
}
