package mysql

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strconv"
	"strings"

	gomysql "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/netcause"
	"github.com/plumbline-db/plumbline/internal/upstream/tlsconfig"
	"github.com/plumbline-db/plumbline/sources"
)

// modes has MySQL's spellings and PostgreSQL's.
var modes = map[string]tlsconfig.Mode{
	"disabled": tlsconfig.Disable, "disable": tlsconfig.Disable,
	"preferred": tlsconfig.Prefer, "prefer": tlsconfig.Prefer, "": tlsconfig.Prefer,
	"required": tlsconfig.Require, "require": tlsconfig.Require,
	"verify_ca":       tlsconfig.VerifyCA,
	"verify_identity": tlsconfig.VerifyFull, "verify_full": tlsconfig.VerifyFull,
}

func connectionOptions() []sources.Option {
	return append([]sources.Option{
		{Name: "HOST", Required: true, Description: "The server's name or address."},
		{Name: "PORT", Type: sources.Integer, Default: "3306", Description: "The server's port."},
		{Name: "USER", Required: true, Description: "The user to log in as."},
		{Name: "PASSWORD", Type: sources.Secret, Description: "The user's password."},
		{
			Name: "SSL MODE", Default: "preferred", Description: "Whether to use TLS, and how far to verify the server.",
			Choices: []string{"disabled", "preferred", "required", "verify_ca", "verify_identity", "disable", "prefer", "require", "verify_full"},
		},
	}, tlsconfig.Options()...)
}

// A server is where a connection leads, and how to log in there.
type server struct {
	address        string
	user, password string
	tls            *tls.Config
	plainTextToo   bool // if the server offers no TLS
}

func newServer(connection sources.Connection) (*server, error) {
	options := connection.Options
	host, user := options.Get("HOST"), options.Get("USER")
	if host == "" || strings.ContainsAny(host, `/\@ `) {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "HOST is not a host name or an address").
			WithHint("Give the name alone, as in HOST 'db.example.com'. Unix sockets are not supported.")
	}
	if port, err := strconv.ParseUint(options.Get("PORT"), 10, 16); err != nil || port == 0 {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "PORT must be between 1 and 65535")
	}
	if user == "" || strings.ContainsRune(user, 0) {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "USER must not be empty or hold a zero byte")
	}
	mode, known := modes[options.Get("SSL MODE")]
	if !known {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "SSL MODE %q is not known", options.Get("SSL MODE"))
	}
	config, err := tlsconfig.New(options, mode, host)
	if err != nil {
		return nil, err
	}
	return &server{
		address: net.JoinHostPort(host, options.Get("PORT")), user: user, password: options.Get("PASSWORD"), tls: config,
		// Someone who names an authority wants the server verified.
		plainTextToo: mode == tlsconfig.Prefer && options.Get(tlsconfig.Authority) == "",
	}, nil
}

// isFinal reports whether err needs no explaining: it is nil, a cancellation, or already for users.
func isFinal(err error) bool {
	var explained *sqlerr.Error
	return err == nil || errors.As(err, &explained) || errors.Is(err, context.Canceled)
}

func (s *server) explainLogin(err error) error {
	if isFinal(err) {
		return err
	}
	hint := "Check the connection's HOST, PORT and SSL options, and that the server is running."
	if errorCode(err) == gomysql.ER_ACCESS_DENIED_ERROR {
		hint = "Check the connection's USER, the secret that its PASSWORD names, and whether the user must use TLS or a certificate."
	}
	return sqlerr.New(sqlerr.UnableToConnect, "could not connect to MySQL at %s: %s", s.address, cause(err)).WithHint("%s", hint)
}

// explain words an error for users, the same each time that the same thing goes wrong.
func (s *server) explain(err error) error {
	if isFinal(err) {
		return err
	}
	return sqlerr.New(sqlerr.ConnectionFailure, "MySQL at %s: %s", s.address, cause(err))
}

func cause(err error) string {
	var refusal *gomysql.MyError
	switch {
	case errors.As(err, &refusal):
		return refusal.Message
	case offersNoTLS(err):
		return "the server does not offer TLS"
	case errors.Is(err, gomysql.ErrBadConn): // the library keeps only the text of the cause, with the local port in it
		_, alert, isAlert := strings.Cut(err.Error(), "remote error: ")
		if isAlert {
			alert, _, _ = strings.Cut(alert, ": "+gomysql.ErrBadConn.Error())
			return alert
		}
		return "the connection was lost"
	}
	return netcause.Describe(err)
}

// offersNoTLS goes by the text, since the library has no value for this error.
func offersNoTLS(err error) bool { return strings.Contains(err.Error(), "does not support TLS") }

// errorCode is the server's number for err, or 0.
func errorCode(err error) uint16 {
	var refusal *gomysql.MyError
	if errors.As(err, &refusal) {
		return refusal.Code
	}
	return 0
}
