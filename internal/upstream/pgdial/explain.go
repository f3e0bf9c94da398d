package pgdial

import (
	"context"
	"errors"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/sources"
)

var hints = map[sqlerr.Code]string{
	sqlerr.InvalidPassword:      "Check the connection's USER, and the secret that its PASSWORD names.",
	sqlerr.InvalidAuthorization: "Check the connection's USER and SSL MODE, and the server's pg_hba.conf.",
	sqlerr.InvalidCatalogName:   "Check the connection's DATABASE.",
}

// Explain turns an error of pgx into one for users, which reads the same each time that the same thing goes wrong.
// nil, cancellation and errors that are already for users pass through.
func Explain(connection sources.Connection, err error) error {
	var explained *sqlerr.Error
	if err == nil || errors.As(err, &explained) || errors.Is(err, context.Canceled) {
		return err
	}
	address := net.JoinHostPort(connection.Options.Get("HOST"), connection.Options.Get("PORT"))
	var dialing *pgconn.ConnectError
	if errors.As(err, &dialing) {
		hint := "Check the connection's HOST, PORT and SSL options, and that the server is running."
		var refusal *pgconn.PgError
		if errors.As(err, &refusal) {
			hint = hints[sqlerr.Code(refusal.Code)]
		}
		// The upstream's own SQLSTATE would tell a driver that its login to Plumbline had failed.
		return sqlerr.New(sqlerr.UnableToConnect, "could not connect to PostgreSQL at %s: %s", address,
			cause(dialing.Unwrap())).WithHint("%s", hint)
	}
	return sqlerr.New(sqlerr.ConnectionFailure, "PostgreSQL at %s: %s", address, cause(err))
}

func cause(err error) string {
	var refusal *pgconn.PgError
	var lookup *net.DNSError
	var network *net.OpError
	var oversized *pgproto3.ExceededMaxBodyLenErr
	switch {
	case errors.As(err, &oversized):
		return limit.ReplyError().Error() + ", or is not PostgreSQL's"
	case errors.As(err, &refusal):
		return refusal.Message
	case errors.As(err, &lookup):
		return "could not resolve the host name: " + lookup.Err
	case errors.Is(err, context.DeadlineExceeded), pgconn.Timeout(err):
		return "timed out"
	case errors.As(err, &network):
		return network.Err.Error() // without the local port, which differs every time
	}
	attempts := strings.Split(err.Error(), "\n")
	return attempts[len(attempts)-1]
}
