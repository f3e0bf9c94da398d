package testserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
)

// MySQLUser is every MySQL server's administrator. It needs no password.
const MySQLUser = "root"

// MySQL is a MySQL or MariaDB server with a row-based binary log, GTIDs,
// utf8mb4 and UTC.
type MySQL struct {
	Port int
	// Version is MySQL's, such as "8.4.2", or "mariadb".
	Version string
	// MariaDB is true for that flavour.
	MariaDB bool

	daemon *daemon
}

// MySQLOptions configure a server that one test owns.
type MySQLOptions struct {
	// Flags, such as "--binlog-row-metadata=FULL", override the defaults.
	Flags []string
	// LowerCaseTableNames sets lower_case_table_names to 1.
	LowerCaseTableNames bool
	// TLS is the server's certificate. Its authority vouches for clients too.
	// Without one the server offers no TLS.
	TLS *Certificate
}

var sharedMySQL = sync.OnceValues(func() (*MySQL, error) {
	installed, _ := findMySQL()
	d, err := newDaemon(nil, syscall.SIGKILL)
	if err != nil {
		return nil, err
	}
	return bootMySQL(d, installed, MySQLOptions{})
})

// SharedMySQL returns the server that all of this binary's tests use. They
// must not stop or reconfigure it.
func SharedMySQL(t testing.TB) *MySQL {
	t.Helper()
	require(t, "mysql", findMySQL)
	m, err := sharedMySQL()
	must(t, err)
	return m
}

// StartMySQL starts a server that ends with the test.
func StartMySQL(t testing.TB, options MySQLOptions) *MySQL {
	t.Helper()
	installed := require(t, "mysql", findMySQL)
	d, err := newDaemon(nil, syscall.SIGKILL)
	must(t, err)
	d.discardAfter(t, "MySQL")
	m, err := bootMySQL(d, installed, options)
	must(t, err)
	return m
}

func bootMySQL(d *daemon, installed installation, options MySQLOptions) (*MySQL, error) {
	m := &MySQL{Port: d.port, Version: installed.version, MariaDB: installed.version == "mariadb", daemon: d}
	storage := m.storageFlags(options)
	err := initialiseCached(installed.server, storage, d.path("data"), func() error {
		return m.initialise(installed.server, storage)
	})
	if err != nil {
		return nil, err
	}
	if options.TLS != nil {
		if err := options.TLS.install(d); err != nil {
			return nil, err
		}
	}
	d.argv = slices.Concat([]string{installed.server}, m.folderFlags(), storage, m.servingFlags(options), options.Flags)
	if os.Geteuid() == 0 {
		d.argv = append(d.argv, "--user=root")
	}
	d.ready = func(ctx context.Context) error { return m.exec(ctx, "", "DO 1") }
	return m, d.start()
}

func (m *MySQL) folderFlags() []string {
	return []string{"--no-defaults", "--datadir=" + m.daemon.path("data"), "--tmpdir=" + m.daemon.folder}
}

// storageFlags shape the data folder, and keep it small enough to copy quickly.
func (m *MySQL) storageFlags(options MySQLOptions) []string {
	flags := []string{"--innodb-buffer-pool-size=32M", "--innodb-doublewrite=0", "--innodb-use-native-aio=0"}
	if m.MariaDB {
		flags = append(flags, "--innodb-log-file-size=8M")
	} else {
		flags = append(flags, "--loose-innodb-redo-log-capacity=16M", "--innodb-flush-method=nosync")
	}
	if options.LowerCaseTableNames {
		flags = append(flags, "--lower-case-table-names=1")
	}
	return flags
}

func (m *MySQL) initialise(server string, storage []string) error {
	flags := slices.Concat(m.folderFlags(), storage)
	if m.MariaDB {
		base := filepath.Dir(filepath.Dir(server))
		return runProgram(nil, slices.Concat([]string{filepath.Join(base, "bin", "mariadb-install-db")}, flags,
			[]string{"--basedir=" + base, "--auth-root-authentication-method=normal", "--skip-test-db", "--force"})...)
	}
	if err := runProgram(nil, slices.Concat([]string{server}, flags, []string{"--initialize-insecure"})...); err != nil {
		return err
	}
	// Without this file, each copy of the folder makes up its own server_uuid.
	return os.Remove(m.daemon.path("data/auto.cnf"))
}

func (m *MySQL) servingFlags(options MySQLOptions) []string {
	d := m.daemon
	flags := []string{
		"--bind-address=" + Host, fmt.Sprint("--port=", m.Port), "--socket=" + d.path("socket"), "--pid-file=" + d.path("pid"),
		"--server-id=1", "--log-bin=binlog", "--binlog-format=ROW", "--sync-binlog=0", "--innodb-flush-log-at-trx-commit=2",
		"--character-set-server=utf8mb4", "--default-time-zone=+00:00", "--max-connections=300", "--secure-file-priv=" + d.folder,
	}
	if !m.MariaDB { // which always has GTIDs
		flags = append(flags, "--gtid-mode=ON", "--enforce-gtid-consistency=ON", "--loose-mysqlx=OFF")
	}
	switch {
	case options.TLS != nil:
		return append(flags, "--ssl-ca="+d.path("ca.pem"), "--ssl-cert="+d.path("cert.pem"), "--ssl-key="+d.path("key.pem"))
	case m.MariaDB:
		return append(flags, "--skip-ssl")
	default:
		return append(flags, "--tls-version=")
	}
}

// Stop shuts the server down, ending its sessions.
func (m *MySQL) Stop(t testing.TB) {
	t.Helper()
	if m.daemon.stop(syscall.SIGTERM) == nil {
		t.Fatal("MySQL is not running")
	}
}

// Start starts a stopped server again, with the same data and port.
func (m *MySQL) Start(t testing.TB) {
	t.Helper()
	must(t, m.daemon.start())
}

// Addr returns the server's host and port.
func (m *MySQL) Addr() string { return address(m.Port) }

// Log returns all that the server has logged.
func (m *MySQL) Log() string { return m.daemon.log() }
