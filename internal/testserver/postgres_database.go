package testserver

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// PostgresDatabase is one database of a server, seen by its superuser.
type PostgresDatabase struct {
	Server *Postgres
	Name   string
}

var lastName atomic.Int64

// uniqueName returns an identifier that needs no quoting, and is no other's prefix.
func uniqueName(prefix string) string {
	return fmt.Sprintf("%s%05d", prefix, lastName.Add(1))
}

// NewDatabase creates an empty database.
func (p *Postgres) NewDatabase(t testing.TB) *PostgresDatabase {
	t.Helper()
	name := uniqueName("db")
	p.Database("postgres").Exec(t, "CREATE DATABASE "+name+" TEMPLATE template0")
	return p.Database(name)
}

// Database names a database that exists.
func (p *Postgres) Database(name string) *PostgresDatabase {
	return &PostgresDatabase{Server: p, Name: name}
}

// NewLogin creates a role that has no privilege but to log in with its password.
func (p *Postgres) NewLogin(t testing.TB) Login {
	t.Helper()
	login := Login{Name: uniqueName("user"), Password: rand.Text()}
	p.Database("postgres").Exec(t,
		fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE password_users", login.Name, login.Password))
	return login
}

// URL returns the superuser's connection URL.
func (d *PostgresDatabase) URL() string { return d.Server.URL(d.Name) }

// Exec runs statements, separated by semicolons, in a new session.
func (d *PostgresDatabase) Exec(t testing.TB, sql string) {
	t.Helper()
	if err := execAt(context.Background(), d.URL(), sql); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

// Connect opens a session that ends with the test.
func (d *PostgresDatabase) Connect(t testing.TB) *pgx.Conn {
	t.Helper()
	return connect(t, d.URL())
}

func connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, url)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}
