package testserver

import (
	"crypto/tls"
	"testing"

	"github.com/go-mysql-org/go-mysql/client"
)

func TestMySQLWithTLSRestarts(t *testing.T) {
	t.Parallel()
	authority := NewAuthority(t)
	server := StartMySQL(t, MySQLOptions{TLS: authority.Server(t), LowerCaseTableNames: true})
	db, login := server.NewDatabase(t), server.NewLogin(t)
	db.Exec(t, "CREATE TABLE Orders (n int)", "INSERT INTO orders VALUES (7)",
		"GRANT SELECT ON orders TO "+login.Name, "ALTER USER "+login.Name+" REQUIRE X509")

	server.Stop(t)
	if server.exec(t.Context(), "", "DO 1") == nil {
		t.Error("a stopped server answered")
	}
	server.Start(t)

	conn, err := client.Connect(server.Addr(), login.Name, login.Password, db.Name, func(conn *client.Conn) error {
		conn.SetTLSConfig(&tls.Config{
			ServerName:   Host,
			RootCAs:      authority.Pool(),
			Certificates: []tls.Certificate{authority.Client(t, login.Name).TLS},
		})
		return nil
	})
	must(t, err)
	defer func() { must(t, conn.Close()) }()
	gtids := "@@global.gtid_executed"
	if server.MariaDB {
		gtids = "@@gtid_binlog_pos"
	}
	result, err := conn.Execute("SELECT concat_ws(' ', n, @@binlog_format, " + gtids + " <> '') FROM ORDERS")
	must(t, err)
	if got, err := result.GetString(0, 0); got != "7 ROW 1" {
		t.Errorf("got %q, %v; want 7 ROW 1", got, err)
	}
}

func TestSharedMySQLAdmitsItsAdministratorOverTCP(t *testing.T) {
	t.Parallel()
	db := SharedMySQL(t).NewDatabase(t)
	conn, err := client.Connect(db.Server.Addr(), MySQLUser, "", db.Name)
	must(t, err)
	defer func() { must(t, conn.Close()) }()
	result, err := conn.Execute("SELECT database()")
	must(t, err)
	if got, err := result.GetString(0, 0); got != db.Name {
		t.Errorf("got %q, %v; want %s", got, err, db.Name)
	}
}
