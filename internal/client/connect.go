// Package client is the command line's side of a SQL connection: it logs in, runs scripts and prints their answers.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/urlsecret"
)

const connectTimeout = 30 * time.Second

// errBadURL quotes nothing, since there is no telling which part of a broken URL is the password.
var errBadURL = errors.New("--url is not valid, or names a file that cannot be read; " +
	"write postgres://user@host:port/plumbline, and " + urlsecret.Remedy)

// Connect logs in. A password that neither the URL nor PostgreSQL's own variables and files give is taken from
// PLUMBLINE_PASSWORD. No error holds the password. notice may be nil.
func Connect(ctx context.Context, url string, notice func(*pgconn.Notice)) (*pgconn.PgConn, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil || urlsecret.Strays(url) {
		return nil, errBadURL
	}
	config.Password = cmp.Or(config.Password, os.Getenv("PLUMBLINE_PASSWORD"))
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "plumbline")
	if notice != nil {
		config.OnNotice = func(_ *pgconn.PgConn, n *pgconn.Notice) { notice(n) }
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, explain(net.JoinHostPort(config.Host, fmt.Sprint(config.Port)), err)
	}
	return conn, nil
}

func explain(address string, err error) error {
	if refusal, refused := errors.AsType[*pgconn.PgError](err); refused {
		hint := refusal.Hint
		if refusal.Code == "28P01" {
			hint = "Give the password in PLUMBLINE_PASSWORD or in --url."
		}
		return fmt.Errorf("%s refused the login: %s", address, strings.TrimSuffix(refusal.Message+"\nHINT: "+hint, "\nHINT: "))
	}
	if failure, failed := errors.AsType[*net.OpError](err); failed && failure.Op == "dial" {
		return fmt.Errorf("no server answers at %s (%w); start one with `plumbline serve`, or give --url", address, failure.Err)
	}
	return fmt.Errorf("could not connect to %s: %w", address, cmp.Or(errors.Unwrap(err), err))
}
