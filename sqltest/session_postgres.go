package sqltest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/plumbline-db/plumbline/internal/urlsecret"
)

type postgresSession struct {
	conn     *pgconn.PgConn
	extended bool
	types    *pgtype.Map
	notices  []message
}

func openPostgres(ctx context.Context, url string, options Options) (*postgresSession, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil || urlsecret.Strays(url) {
		// The parser's own message may repeat the password.
		return nil, errors.New("the URL is not valid, or names a file that cannot be read; " + urlsecret.Remedy)
	}
	if url == options.URL && config.Password == "" {
		config.Password = options.Password
	}
	s := &postgresSession{extended: options.Extended, types: pgtype.NewMap()}
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) {
		s.notices = append(s.notices, messageOf((*pgconn.PgError)(notice)))
	}
	s.conn, err = pgconn.ConnectConfig(ctx, config)
	return s, err
}

func messageOf(e *pgconn.PgError) message {
	return message{severity: e.Severity, code: e.Code, text: e.Message, detail: e.Detail, hint: e.Hint}
}

func (s *postgresSession) run(ctx context.Context, sql string) (got outcome, err error) {
	s.notices = nil
	if s.extended {
		got, err = s.read(s.conn.ExecParams(ctx, sql, nil, nil, nil, nil))
	} else {
		results := s.conn.Exec(ctx, sql)
		for err == nil && results.NextResult() {
			got, err = s.read(results.ResultReader())
		}
		if closeErr := results.Close(); err == nil {
			err = closeErr
		}
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		got, err = outcome{failure: new(messageOf(refusal))}, nil
	}
	got.notices = s.notices
	return got, err
}

func (s *postgresSession) read(result *pgconn.ResultReader) (got outcome, err error) {
	for _, field := range result.FieldDescriptions() {
		typeName := fmt.Sprint(field.DataTypeOID)
		if known, ok := s.types.TypeForOID(field.DataTypeOID); ok {
			typeName = known.Name
		}
		got.columns = append(got.columns, column{name: field.Name, typeName: typeName})
	}
	for result.NextRow() {
		row := make([]value, 0, len(got.columns))
		for _, text := range result.Values() {
			row = append(row, value{text: string(text), null: text == nil})
		}
		got.rows = append(got.rows, row)
	}
	tag, err := result.Close()
	got.affected = tag.RowsAffected()
	return got, err
}

func (s *postgresSession) usable() bool { return !s.conn.IsClosed() }

func (s *postgresSession) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.conn.Close(ctx) // the socket is closed either way
}
