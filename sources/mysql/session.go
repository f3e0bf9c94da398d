package mysql

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/client"
	gomysql "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/plumbline-db/plumbline/internal/upstream/limit"
)

const (
	connectTimeout = 10 * time.Second
	quitTimeout    = 100 * time.Millisecond

	// sessionSettings fix how SHOW GRANTS is quoted and how much a query returns, whatever the server's defaults, and
	// keep a check from queueing behind a migration.
	sessionSettings = `SET NAMES utf8mb4, SESSION sql_mode = '', sql_quote_show_create = 1, autocommit = 1,
		sql_select_limit = 18446744073709551615, sql_big_selects = 1, completion_type = 0, lock_wait_timeout = 3`
)

var errGarbled = errors.New("the server's answer is not in MySQL's protocol")

// A session is one login. The library takes no context, so a session is cancelled by closing its socket.
type session struct {
	conn    *client.Conn
	socket  *limit.Conn
	tls     *tls.Config // nil in plain text
	mariaDB bool
	// grants are those that the session logged in with. It keeps some of them whatever is granted or revoked later.
	grants []string
}

// connect logs in. Its error is for users.
func (s *server) connect(ctx context.Context) (*session, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	opened, err := s.login(ctx, s.tls)
	if err != nil && s.plainTextToo && offersNoTLS(err) {
		opened, err = s.login(ctx, nil)
	}
	return opened, s.explainLogin(err)
}

func (s *server) login(ctx context.Context, config *tls.Config) (*session, error) {
	plain, err := new(net.Dialer).DialContext(ctx, "tcp", s.address)
	if err != nil {
		return nil, err
	}
	socket := limit.Bound(plain)
	opened := &session{socket: socket, tls: config}
	dialed := func(ctx context.Context, _, _ string) (net.Conn, error) { return socket, ctx.Err() }
	err = opened.do(ctx, func() (err error) {
		opened.conn, err = client.ConnectWithDialer(ctx, "tcp", s.address, s.user, s.password, "", dialed, func(conn *client.Conn) error {
			conn.SetTLSConfig(config)
			conn.SetAttributes(map[string]string{"program_name": "plumbline"})
			return nil
		})
		if err != nil {
			return err
		}
		return opened.prepare()
	})
	if err != nil {
		_ = socket.Close()
		return nil, err
	}
	return opened, nil
}

func (s *session) prepare() (err error) {
	s.mariaDB = strings.Contains(s.conn.GetServerVersion(), "MariaDB")
	if err = s.exec(sessionSettings, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"); err == nil {
		s.grants, err = s.column("SHOW GRANTS")
	}
	return err
}

// do runs work until ctx ends. After an error the session is of no more use.
func (s *session) do(ctx context.Context, work func() error) (err error) {
	stop := context.AfterFunc(ctx, func() { _ = s.socket.Close() })
	defer func() {
		if recover() != nil { // the library indexes into packets without looking at their length
			err = errGarbled
		}
		if s.socket.Exceeded() {
			err = limit.ReplyError()
		}
		if !stop() {
			err = ctx.Err()
		}
	}()
	return work()
}

// close says goodbye, which keeps the server from logging and counting an aborted client.
func (s *session) close() {
	_ = s.socket.SetDeadline(time.Now().Add(quitTimeout))
	_ = s.conn.Quit()
	_ = s.socket.Close()
}

func (s *session) exec(statements ...string) error {
	for _, statement := range statements {
		if _, err := s.conn.Execute(statement); err != nil {
			return err
		}
	}
	return nil
}

// A row is valid only during the call that is given it.
type row []gomysql.FieldValue

func (r row) bytes(i int) []byte {
	if r[i].Type != gomysql.FieldValueTypeString {
		return nil
	}
	return r[i].AsString()
}

func (r row) text(i int) string { return string(r.bytes(i)) }

func (r row) number(i int) int { return int(r[i].AsInt64()) }

func (s *session) each(query string, visit func(row)) error {
	return s.conn.ExecuteSelectStreaming(query, new(gomysql.Result), func(values []gomysql.FieldValue) error {
		visit(values)
		return nil
	}, nil)
}

// column returns the text of each row's first value.
func (s *session) column(query string) (texts []string, err error) {
	err = s.each(query, func(r row) { texts = append(texts, r.text(0)) })
	return texts, err
}
