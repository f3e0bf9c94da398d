package testserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// PostgresUser is every PostgreSQL server's superuser. It needs no password.
const PostgresUser = "postgres"

// Postgres is a PostgreSQL server with logical decoding, the C locale, UTF-8
// and UTC.
//
// A role logs in unasked, unless it is a member of password_users (SCRAM) or
// of certificate_users (a client certificate in its name).
type Postgres struct {
	Port int
	// Major is the server's major version, such as 15.
	Major int

	installed installation
	options   PostgresOptions
	daemon    *daemon
}

// PostgresOptions configure a server that one test owns.
type PostgresOptions struct {
	// Settings are "name=value" pairs that override the defaults.
	Settings []string
	// TLS is the server's certificate. Its authority vouches for clients too.
	TLS *Certificate
	// HBA holds lines that go at the top of pg_hba.conf.
	HBA []string
	// NewSystem gives the server a system identifier of its own. Otherwise it
	// starts faster, from a copy, and shares its identifier with the others.
	NewSystem bool
}

var postgresSettings = []string{
	"listen_addresses=" + Host, "unix_socket_directories=", "timezone=UTC", "log_timezone=UTC",
	"wal_level=logical", "max_replication_slots=64", "max_wal_senders=64", "max_connections=300",
	"fsync=off", "full_page_writes=off", "shared_buffers=32MB", "autovacuum=off", "jit=off",
	"max_locks_per_transaction=256", "dynamic_shared_memory_type=mmap",
}

var postgresHBA = []string{
	"hostssl all +certificate_users 127.0.0.1/32 cert",
	"host all +certificate_users 127.0.0.1/32 reject",
	"host all +password_users 127.0.0.1/32 scram-sha-256",
	"host all all 127.0.0.1/32 trust",
	"host replication all 127.0.0.1/32 trust",
}

var sharedPostgres = sync.OnceValues(func() (*Postgres, error) {
	installed, _ := findPostgres()
	p, err := newPostgres(installed, PostgresOptions{})
	if err != nil {
		return nil, err
	}
	return p, p.boot()
})

// SharedPostgres returns the server that all of this binary's tests use. They
// must not stop or reconfigure it.
func SharedPostgres(t testing.TB) *Postgres {
	t.Helper()
	require(t, "postgres", findPostgres)
	p, err := sharedPostgres()
	must(t, err)
	return p
}

// Judge is SharedPostgres for a test that wants Plumbline's SQL to answer as the server does, which holds for version 15
// alone. It skips the test if another version was asked for.
func Judge(t testing.TB) *Postgres {
	t.Helper()
	p := SharedPostgres(t)
	if p.Major != 15 {
		if os.Getenv("PLUMBLINE_TEST_POSTGRES") != "" {
			t.Skipf("only PostgreSQL 15 judges Plumbline's SQL, and this is %d", p.Major)
		}
		Unavailable(t, "PostgreSQL 15", "run `PLUMBLINE_TEST_POSTGRES=15 make test-servers`")
	}
	return p
}

// StartPostgres starts a server that ends with the test.
func StartPostgres(t testing.TB, options PostgresOptions) *Postgres {
	t.Helper()
	p, err := newPostgres(require(t, "postgres", findPostgres), options)
	must(t, err)
	p.daemon.discardAfter(t, "PostgreSQL")
	must(t, p.boot())
	return p
}

func newPostgres(installed installation, options PostgresOptions) (*Postgres, error) {
	var owner *syscall.Credential
	if os.Geteuid() == 0 { // PostgreSQL refuses root
		const nobody = 65534
		owner = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	majorText, _, _ := strings.Cut(installed.version, ".")
	major, err := strconv.Atoi(majorText)
	if err != nil {
		return nil, err
	}
	d, err := newDaemon(owner, syscall.SIGQUIT)
	if err != nil {
		return nil, err
	}
	p := &Postgres{Port: d.port, Major: major, installed: installed, options: options, daemon: d}
	d.ready = func(ctx context.Context) error { return p.exec(ctx, "postgres", "SELECT") }
	return p, p.configure()
}

func (p *Postgres) configure() error {
	d := p.daemon
	settings := slices.Concat(postgresSettings, []string{"port=" + strconv.Itoa(p.Port), "hba_file=" + d.path("hba.conf")})
	if p.options.TLS != nil {
		if err := p.options.TLS.install(d); err != nil {
			return err
		}
		settings = append(settings, "ssl=on", "ssl_ca_file="+d.path("ca.pem"),
			"ssl_cert_file="+d.path("cert.pem"), "ssl_key_file="+d.path("key.pem"))
	}
	d.argv = []string{p.installed.server, "-D", d.path("data")}
	for _, setting := range slices.Concat(settings, p.options.Settings) {
		d.argv = append(d.argv, "-c", setting)
	}
	return d.writeFile("hba.conf", strings.Join(slices.Concat(p.options.HBA, postgresHBA), "\n")+"\n")
}

// boot makes the data folder and starts the server for the first time.
func (p *Postgres) boot() error {
	d := p.daemon
	recipe := []string{p.Program("initdb"), "--no-sync", "--locale=C", "--encoding=UTF8", "--auth=trust",
		"--wal-segsize=1", "--username=" + PostgresUser}
	initdb := func() error { return runProgram(d.owner, append(recipe, d.path("data"))...) }
	var err error
	if p.options.NewSystem {
		err = initdb()
	} else {
		err = initialiseCached(p.installed.server, recipe, d.path("data"), initdb)
	}
	if err != nil {
		return err
	}
	if err := d.start(); err != nil {
		return err
	}
	return p.exec(context.Background(), "postgres", "CREATE ROLE password_users; CREATE ROLE certificate_users")
}

// StartStandby starts a streaming standby whose application_name is name, and
// returns once it streams.
func (p *Postgres) StartStandby(t testing.TB, name string) *Postgres {
	t.Helper()
	standby, err := newPostgres(p.installed, p.options)
	must(t, err)
	d := standby.daemon
	d.discardAfter(t, "standby "+name)
	d.argv = append(d.argv, "-c", "cluster_name="+name) // the default application_name
	must(t, runProgram(d.owner, p.Program("pg_basebackup"), "--dbname="+p.URL("postgres"), "--pgdata="+d.path("data"),
		"--checkpoint=fast", "--no-sync", "--no-manifest", "--write-recovery-conf"))
	standby.Start(t)
	primary := p.Database("postgres").Connect(t)
	must(t, d.await(func(ctx context.Context) error {
		const streaming = "SELECT FROM pg_stat_replication WHERE application_name = $1 AND state = 'streaming'"
		return primary.QueryRow(ctx, streaming, name).Scan()
	}))
	must(t, primary.Close(t.Context()))
	return standby
}

// Stop shuts the server down, ending its sessions.
func (p *Postgres) Stop(t testing.TB) {
	t.Helper()
	if p.daemon.stop(syscall.SIGINT) == nil {
		t.Fatal("PostgreSQL is not running")
	}
}

// Start starts a stopped server again, with the same data and port.
func (p *Postgres) Start(t testing.TB) {
	t.Helper()
	must(t, p.daemon.start())
}

// URL returns the superuser's connection URL for a database.
func (p *Postgres) URL(database string) string {
	return fmt.Sprintf("postgres://%s@%s/%s", PostgresUser, address(p.Port), database)
}

// Program returns the path of one of this version's programs, such as psql.
func (p *Postgres) Program(name string) string {
	server := p.installed.server
	if target, err := filepath.EvalSymlinks(server); err == nil {
		server = target
	}
	return filepath.Join(filepath.Dir(server), name)
}

// Log returns all that the server has logged.
func (p *Postgres) Log() string { return p.daemon.log() }

func (p *Postgres) exec(ctx context.Context, database, sql string) error {
	return execAt(ctx, p.URL(database), sql)
}

// execAt runs a script on a connection of its own, so that it works across restarts.
func execAt(ctx context.Context, url, sql string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	_, err = conn.Exec(ctx, sql).ReadAll()
	return err
}
