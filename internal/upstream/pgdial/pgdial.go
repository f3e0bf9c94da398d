// Package pgdial turns a stored POSTGRES connection into a pgx configuration that depends on nothing else: not on the
// server's PG* environment variables, its ~/.pgpass or its ~/.postgresql, which a user could otherwise borrow.
package pgdial

import (
	"context"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/internal/upstream/tlsconfig"
	"github.com/plumbline-db/plumbline/sources"
)

// Kind is the word after CREATE CONNECTION ... TO.
const Kind = "POSTGRES"

const connectTimeout = 10 * time.Second

var modes = map[string]tlsconfig.Mode{
	"disable": tlsconfig.Disable, "prefer": tlsconfig.Prefer, "": tlsconfig.Prefer, "require": tlsconfig.Require,
	"verify_ca": tlsconfig.VerifyCA, "verify-ca": tlsconfig.VerifyCA,
	"verify_full": tlsconfig.VerifyFull, "verify-full": tlsconfig.VerifyFull,
}

// Options declares the options that this package reads.
func Options() []sources.Option {
	return append([]sources.Option{
		{Name: "HOST", Required: true, Description: "The server's name or address."},
		{Name: "PORT", Type: sources.Integer, Default: "5432", Description: "The server's port."},
		{Name: "DATABASE", Required: true, Description: "The database to watch."},
		{Name: "USER", Required: true, Description: "The role to log in as."},
		{Name: "PASSWORD", Type: sources.Secret, Description: "The role's password."},
		{
			Name: "SSL MODE", Default: "prefer", Description: "Whether to use TLS, and how far to verify the server.",
			Choices: []string{"disable", "prefer", "require", "verify_ca", "verify_full", "verify-ca", "verify-full"},
		},
	}, tlsconfig.Options()...)
}

// Config returns a new configuration for the connection. It does not use the network.
func Config(connection sources.Connection) (*pgx.ConnConfig, error) {
	config, err := PoolConfig(connection)
	if err != nil {
		return nil, err
	}
	return config.ConnConfig, nil
}

// StreamConfig is Config for a replication stream, which has no end and carries whole rows, so no limit on a reply.
func StreamConfig(connection sources.Connection) (*pgx.ConnConfig, error) {
	config, err := Config(connection)
	if err == nil {
		config.DialFunc, config.MaxProtocolMessageBodyLen = new(net.Dialer).DialContext, 0
	}
	return config, err
}

// PoolConfig is Config for a pool.
func PoolConfig(connection sources.Connection) (*pgxpool.Config, error) {
	config, err := blankConfig()
	if err != nil {
		return nil, fmt.Errorf("configure the PostgreSQL client: %w", err)
	}
	if err := apply(&config.ConnConfig.Config, connection.Options); err != nil {
		return nil, err
	}
	return config, nil
}

// Connect logs in. Its error has been through Explain.
func Connect(ctx context.Context, connection sources.Connection) (*pgx.Conn, error) {
	config, err := Config(connection)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	return conn, Explain(connection, err)
}

func apply(config *pgconn.Config, options sources.Values) error {
	host := options.Get("HOST")
	if host == "" || strings.ContainsAny(host, `/\@= `) {
		// The value is not quoted: it may be a connection string, with a password in it.
		return sqlerr.New(sqlerr.InvalidParameterValue, "HOST is not a host name or an address").
			WithHint("Give the name alone, as in HOST 'db.example.com'. Unix sockets are not supported.")
	}
	port, err := strconv.ParseUint(options.Get("PORT"), 10, 16)
	if err != nil || port == 0 {
		return sqlerr.New(sqlerr.InvalidParameterValue, "PORT must be between 1 and 65535")
	}
	for _, name := range []string{"USER", "DATABASE"} {
		// A zero byte would end the value early, and start another parameter of the startup packet.
		if value := options.Get(name); value == "" || strings.ContainsRune(value, 0) {
			return sqlerr.New(sqlerr.InvalidParameterValue, "%s must not be empty or hold a zero byte", name)
		}
	}
	mode, known := modes[options.Get("SSL MODE")]
	if !known {
		return sqlerr.New(sqlerr.InvalidParameterValue, "SSL MODE %q is not known", options.Get("SSL MODE"))
	}
	if config.TLSConfig, err = tlsconfig.New(options, mode, host); err != nil {
		return err
	}
	config.Host, config.Port = host, uint16(port)
	config.Database, config.User, config.Password = options.Get("DATABASE"), options.Get("USER"), options.Get("PASSWORD")
	config.ConnectTimeout = connectTimeout
	config.RuntimeParams = map[string]string{"application_name": "plumbline", "client_encoding": "UTF8"}
	config.DialFunc, config.MaxProtocolMessageBodyLen = limit.Dialing(new(net.Dialer).DialContext), int(limit.Reply.Load())
	config.Fallbacks = nil
	// Someone who names an authority wants the server verified, and a failure to verify must not end in plain text.
	if mode == tlsconfig.Prefer && options.Get(tlsconfig.Authority) == "" {
		config.Fallbacks = []*pgconn.FallbackConfig{{Host: host, Port: config.Port}}
	}
	return nil
}

// blankSettings overrides each setting that pgx would take from the environment and that apply does not replace.
const blankSettings = `host=localhost port=5432 user=- password=- connect_timeout=0 sslmode=disable sslcertmode=allow
	sslrootcert='' sslcert='' sslkey='' sslnegotiation=postgres target_session_attrs=any channel_binding=prefer
	min_protocol_version=3.0 max_protocol_version=3.0 require_auth=''`

// blankConfig goes through ParseConfig because pgx refuses a configuration made any other way.
func blankConfig() (*pgxpool.Config, error) {
	if os.Getenv("PGSERVICE") == "" {
		return pgxpool.ParseConfig(blankSettings)
	}
	// pgx then insists on reading some service from some file.
	file, err := os.CreateTemp("", "plumbline-service-")
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	if _, err := file.WriteString("[blank]\n"); err != nil {
		return nil, err
	}
	path := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(file.Name())
	return pgxpool.ParseConfig(blankSettings + " service=blank servicefile='" + path + "'")
}
