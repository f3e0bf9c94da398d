package sqltest

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"strings"

	"github.com/go-mysql-org/go-mysql/client"
	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/plumbline-db/plumbline/internal/urlsecret"
)

// A mysqlSession lets a file change a MySQL upstream. It takes one statement
// at a time, and reports neither notices nor column types.
type mysqlSession struct {
	conn *client.Conn
}

func openMySQL(ctx context.Context, address string) (*mysqlSession, error) {
	u, err := url.Parse(address)
	if err != nil || u.RawQuery != "" || urlsecret.Strays(address) {
		// The parser's own message would repeat the password.
		return nil, errors.New("expected a URL of the form mysql://USER[:PASSWORD]@HOST[:PORT]/DATABASE; " + urlsecret.Remedy)
	}
	password, _ := u.User.Password()
	stopWatching := func() bool { return false }
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil {
			stopWatching = closeWhenDone(ctx, socket)
		}
		return socket, err
	}
	conn, err := client.ConnectWithDialer(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306")),
		u.User.Username(), password, strings.TrimPrefix(u.Path, "/"), dial)
	stopWatching()
	return &mysqlSession{conn: conn}, err
}

// closeWhenDone interrupts the driver, whose calls heed no context.
func closeWhenDone(ctx context.Context, socket net.Conn) (stop func() bool) {
	return context.AfterFunc(ctx, func() { _ = socket.Close() })
}

func (s *mysqlSession) run(ctx context.Context, sql string) (outcome, error) {
	defer closeWhenDone(ctx, s.conn.Conn.Conn)()
	result, err := s.conn.Execute(sql)
	if refusal, ok := errors.AsType[*mysql.MyError](err); ok {
		return outcome{failure: &message{severity: "ERROR", code: refusal.State, text: refusal.Message}}, nil
	}
	if err != nil {
		return outcome{}, err
	}
	defer result.Close()
	got := outcome{affected: int64(result.AffectedRows)}
	if !result.HasResultset() {
		return got, nil
	}
	for _, field := range result.Fields {
		got.columns = append(got.columns, column{name: string(field.Name)})
	}
	for _, data := range result.RowDatas {
		var row []value
		for range got.columns {
			text, null, size, err := mysql.LengthEncodedString(data)
			if err != nil {
				return outcome{}, err
			}
			row, data = append(row, value{text: string(text), null: null}), data[size:]
		}
		got.rows = append(got.rows, row)
	}
	got.affected = int64(len(got.rows))
	return got, nil
}

func (s *mysqlSession) usable() bool { return true }

func (s *mysqlSession) close() { _ = s.conn.Close() }
