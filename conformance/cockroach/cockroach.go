// Package cockroach observes a CockroachDB cluster, version 23.1 or later, through the crdb_internal tables of its
// system tenant. It needs an administrator.
//
// It is tested against PostgreSQL tables of the documented shapes, and has not met a live cluster.
package cockroach

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/pgdial"
	"github.com/plumbline-db/plumbline/sources"
)

const leasesOption = "LEASES"

// Kind adds CREATE TOPOLOGY ... FROM COCKROACHDB.
func Kind() conformance.Kind {
	return conformance.Kind{
		Name:      "COCKROACHDB",
		Connector: pgdial.Kind,
		Options: []sources.Option{{
			Name: leasesOption, Type: sources.Boolean,
			Description: "Whether to ask for leaseholders, which is costly. By default only if a zone of the cluster has lease preferences.",
		}},
		Interval: time.Minute,
		Provider: provider{},
	}
}

type provider struct{}

func (provider) Observe(ctx context.Context, target conformance.Target) (*conformance.Observation, error) {
	conn, err := pgdial.Connect(ctx, target.Connection)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close(ctx) }()
	r := &reader{conn: conn, leases: target.Options.Get(leasesOption), Observation: conformance.Observation{SelfHealing: true}}
	for _, step := range []func(context.Context) error{r.prepare, r.readSchema, r.readZones, r.readRanges, r.readStores} {
		if err := step(ctx); err != nil {
			return nil, explain(target.Connection, err)
		}
	}
	return &r.Observation, nil
}

// A reader builds one observation. The tables that it reads are not transactional, so each is read by itself.
type reader struct {
	conformance.Observation
	conn   *pgx.Conn
	leases string
	// everywhere is the schema whose tables cover all databases.
	everywhere string
	tables     map[int64]*table
}

func (r *reader) prepare(ctx context.Context) error {
	// The setting exists from version 25.4.
	if _, err := r.conn.Exec(ctx, "SET allow_unsafe_internals = on"); err != nil && codeOf(err) != sqlerr.UndefinedObject {
		return err
	}
	r.everywhere = `"".crdb_internal`
	_, err := r.conn.Exec(ctx, `SELECT 1 FROM "".crdb_internal.tables LIMIT 0`)
	if codeOf(err) == sqlerr.SyntaxError {
		r.everywhere = "crdb_internal"
		r.warn("the server has no name for all databases, so only the tables of the connection's database are judged")
		return nil
	}
	return err
}

func (r *reader) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// each calls visit with every row of a query. Row's fields are the columns, in order.
func each[Row any](ctx context.Context, r *reader, query string, visit func(Row) error) error {
	rows, err := r.conn.Query(ctx, query, pgx.QueryExecModeSimpleProtocol)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		row, err := pgx.RowToStructByPos[Row](rows)
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return err
		}
	}
	return rows.Err()
}

func codeOf(err error) sqlerr.Code {
	if refusal := (*pgconn.PgError)(nil); errors.As(err, &refusal) {
		return sqlerr.Code(refusal.Code)
	}
	return ""
}

func explain(connection sources.Connection, err error) error {
	explained := pgdial.Explain(connection, err)
	switch codeOf(err) {
	case sqlerr.UndefinedTable, sqlerr.UndefinedColumn, sqlerr.InvalidSchemaName:
		return sqlerr.From(explained).WithHint("The connection must reach the system tenant of CockroachDB 23.1 or later.")
	case sqlerr.InsufficientPrivilege:
		return sqlerr.From(explained).WithHint("The user must be a member of the admin role.")
	}
	return explained
}
