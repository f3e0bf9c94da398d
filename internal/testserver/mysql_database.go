package testserver

import (
	"context"
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/go-mysql-org/go-mysql/client"
)

// MySQLDatabase is one database (schema) of a server, seen by its administrator.
type MySQLDatabase struct {
	Server *MySQL
	Name   string
}

// NewDatabase creates an empty database.
func (m *MySQL) NewDatabase(t testing.TB) *MySQLDatabase {
	t.Helper()
	name := uniqueName("db")
	m.Database("").Exec(t, "CREATE DATABASE "+name)
	return m.Database(name)
}

// Database names a database that exists; the empty name selects none.
func (m *MySQL) Database(name string) *MySQLDatabase {
	return &MySQLDatabase{Server: m, Name: name}
}

// NewLogin creates a user, at host '%', that has a password and no privilege.
func (m *MySQL) NewLogin(t testing.TB) Login {
	t.Helper()
	login := Login{Name: uniqueName("user"), Password: rand.Text()}
	m.Database("").Exec(t, fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'", login.Name, login.Password))
	return login
}

// URL returns the administrator's connection URL, as sqltest reads it.
func (d *MySQLDatabase) URL() string {
	return fmt.Sprintf("mysql://%s@%s/%s", MySQLUser, d.Server.Addr(), d.Name)
}

// Exec runs statements, one to an argument, in one new session.
func (d *MySQLDatabase) Exec(t testing.TB, statements ...string) {
	t.Helper()
	must(t, d.Server.exec(context.Background(), d.Name, statements...))
}

// Connect opens a session that ends with the test.
func (d *MySQLDatabase) Connect(t testing.TB) *client.Conn {
	t.Helper()
	conn, err := d.Server.connect(context.Background(), d.Name)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (m *MySQL) connect(ctx context.Context, database string) (*client.Conn, error) {
	// The socket works whatever the server asks of TCP clients.
	return client.ConnectWithContext(ctx, m.daemon.path("socket"), MySQLUser, "", database, patience, func(conn *client.Conn) error {
		conn.ReadTimeout = patience
		return nil
	})
}

func (m *MySQL) exec(ctx context.Context, database string, statements ...string) error {
	conn, err := m.connect(ctx, database)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	for _, statement := range statements {
		if _, err := conn.Execute(statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return conn.Quit()
}
