package clienttest_test

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

func TestLoginWithSCRAMOverTLS(t *testing.T) {
	t.Parallel()
	const (
		password  = "plumb & level"
		encrypted = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
	)
	authority := testserver.NewAuthority(t)
	certificate := authority.Server(t, testserver.Host)
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{
		Password: password, Args: []string{"--tls-cert", certificate.CertFile, "--tls-key", certificate.KeyFile},
	})
	output := func(t *testing.T, password string, command ...string) string {
		cmd := client(t, server, command...)
		cmd.Env = append(cmd.Env, "PGSSLMODE=verify-full", "PGSSLROOTCERT="+authority.CertFile, "PGCHANNELBINDING=require", "PGPASSWORD="+password)
		out, _ := cmd.CombinedOutput() // a refusal is told by its words
		return string(out)
	}

	t.Run("psql", func(t *testing.T) {
		needPsql(t)
		if got := output(t, password, "psql", "-XAtc", encrypted); got != "t\n" {
			t.Errorf("with the password: %s", got)
		}
		if got := output(t, "wrong", "psql", "-XAtc", encrypted); !strings.Contains(got, "password authentication failed") {
			t.Errorf("with a wrong password: %s", got)
		}
	})
	t.Run("jdbc", func(t *testing.T) {
		if got := output(t, "", java(t, "ProbeLogin.java", password, "wrong")...); got != "true\n28P01\n" {
			t.Errorf("with the password, and then a wrong one: %s", got)
		}
	})
	t.Run("pgx", func(t *testing.T) {
		config, err := pgx.ParseConfig(server.URL() + "?sslmode=verify-full&sslrootcert=" + url.QueryEscape(authority.CertFile))
		must(t, err)
		conn, err := pgx.ConnectConfig(t.Context(), config)
		must(t, err)
		var ssl bool
		if must(t, conn.QueryRow(t.Context(), encrypted).Scan(&ssl)); !ssl {
			t.Error("the session is not encrypted")
		}
		must(t, conn.Close(t.Context()))

		config.Password = "wrong"
		_, err = pgx.ConnectConfig(t.Context(), config)
		if refusal, refused := errors.AsType[*pgconn.PgError](err); !refused || refusal.Code != "28P01" {
			t.Errorf("with a wrong password: %v", err)
		}
	})
}
