package testserver

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func postgresValue(t *testing.T, db *PostgresDatabase, expression string) (value string) {
	t.Helper()
	must(t, db.Connect(t).QueryRow(t.Context(), "SELECT ("+expression+")::text").Scan(&value))
	return value
}

func TestSharedPostgres(t *testing.T) {
	t.Parallel()
	server := SharedPostgres(t)
	server.NewDatabase(t).Exec(t, "CREATE TABLE t ()")
	got := postgresValue(t, server.NewDatabase(t), `concat_ws(' ', to_regclass('t') IS NULL, 'B' < 'a',
		current_setting('wal_level'), current_setting('server_encoding'), current_setting('TimeZone'))`)
	if want := "t t logical UTF8 UTC"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	login := server.NewLogin(t)
	for password, admitted := range map[string]bool{login.Password: true, "wrong": false} {
		url := fmt.Sprintf("postgres://%s:%s@%s/postgres", login.Name, password, address(server.Port))
		if err := execAt(t.Context(), url, "SELECT"); (err == nil) != admitted {
			t.Errorf("admitted should be %t, got error %v", admitted, err)
		}
	}
}

func TestPostgresWithTLSRestartsAndFeedsAStandby(t *testing.T) {
	t.Parallel()
	authority := NewAuthority(t)
	server := StartPostgres(t, PostgresOptions{TLS: authority.Server(t)})
	db := server.NewDatabase(t)
	db.Exec(t, "CREATE ROLE holder LOGIN IN ROLE certificate_users; CREATE TABLE t AS SELECT 7 AS n")

	server.Stop(t)
	if execAt(t.Context(), db.URL(), "SELECT") == nil {
		t.Error("a stopped server answered")
	}
	server.Start(t)

	url := fmt.Sprintf("postgres://holder@%s/postgres?sslmode=verify-full&sslrootcert=%s", address(server.Port), authority.CertFile)
	if execAt(t.Context(), url, "SELECT") == nil {
		t.Error("logged in without a client certificate")
	}
	client := authority.Client(t, "holder")
	must(t, execAt(t.Context(), url+"&sslcert="+client.CertFile+"&sslkey="+client.KeyFile, "SELECT"))

	standby := server.StartStandby(t, "lyon").Database(db.Name)
	if got := postgresValue(t, standby, "SELECT n FROM t WHERE pg_is_in_recovery()"); got != "7" {
		t.Errorf("the standby has %q, want 7", got)
	}
}

func TestServerDiesWithItsTestProcess(t *testing.T) {
	t.Parallel()
	server := SharedPostgres(t)
	if os.Getenv("TESTSERVER_VICTIM") != "" {
		fmt.Println(address(server.Port), server.daemon.folder)
		must(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "TESTSERVER_VICTIM=1")
	out, err := victim.Output()
	addr, folder, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	if err == nil || !strings.HasPrefix(addr, Host) {
		t.Fatalf("the victim printed %q and ended with %v", out, err)
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			must(t, conn.Close())
		} else if _, err := os.Stat(folder); os.IsNotExist(err) {
			return
		}
	}
	t.Error("the server or its folder outlived the test process")
}
