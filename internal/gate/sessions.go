package gate

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/client"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Remote opens sessions of the server at a URL.
func Remote(url string) func(context.Context) (Session, error) {
	return func(ctx context.Context) (Session, error) {
		conn, err := client.Connect(ctx, url, nil)
		return remote{conn}, err
	}
}

type remote struct{ conn *pgconn.PgConn }

func (r remote) Close() { _ = r.conn.Close(context.Background()) }

func (r remote) Query(ctx context.Context, sql string) ([][]string, error) {
	result := r.conn.ExecParams(ctx, sql, nil, nil, nil, nil).Read()
	if e, reported := errors.AsType[*pgconn.PgError](result.Err); reported && e.Severity == "ERROR" {
		return nil, &sqlerr.Error{Code: sqlerr.Code(e.Code), Message: e.Message, Hint: e.Hint}
	} else if result.Err != nil {
		return nil, fmt.Errorf("lost the connection to the server: %w", result.Err)
	}
	return texts(result.Rows, func(value []byte) string { return string(value) }), nil
}

// Local opens sessions of a server within the process.
func Local(open func() (*session.Local, error)) func(context.Context) (Session, error) {
	return func(context.Context) (Session, error) {
		opened, err := open()
		return local{opened}, err
	}
}

type local struct{ *session.Local }

func (l local) Query(ctx context.Context, sql string) ([][]string, error) {
	result, err := l.Local.Query(ctx, sql)
	if err != nil {
		return nil, err
	}
	return texts(result.Rows, func(value *string) string {
		if value == nil {
			return ""
		}
		return *value
	}), nil
}

func texts[Value any](rows [][]Value, text func(Value) string) [][]string {
	all := make([][]string, len(rows))
	for i, row := range rows {
		for _, value := range row {
			all[i] = append(all[i], text(value))
		}
	}
	return all
}
