// Package postgres observes a PostgreSQL primary and its streaming standbys.
//
// The whole cluster is one range, and each server is a store. The primary and the standbys that
// synchronous_standby_names lists are its voters. It takes writes while the primary is up and enough of those answer.
// Nothing repairs itself. A standby that stops vanishes from the primary's view, so the expected ones are declared.
package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/pgdial"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	localityOption = "LOCALITY"
	standbysOption = "STANDBYS"
)

// Kind adds CREATE TOPOLOGY ... FROM POSTGRES.
func Kind() conformance.Kind {
	return conformance.Kind{
		Name:      pgdial.Kind,
		Connector: pgdial.Kind,
		Options: []sources.Option{
			{Name: localityOption, Description: "Where the primary is, as in 'region=oslo'."},
			{Name: standbysOption, Type: sources.TextMap, Description: "The standbys to expect, by application_name, and where each is."},
		},
		Check: func(options sources.Values) error {
			_, err := declaredMembers(options)
			return err
		},
		Provider: provider{},
	}
}

type provider struct{}

func (provider) Observe(ctx context.Context, target conformance.Target) (*conformance.Observation, error) {
	members, err := declaredMembers(target.Options)
	if err != nil {
		return nil, err
	}
	conn, err := pgdial.Connect(ctx, target.Connection)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close(ctx) }()
	p, err := readPrimary(ctx, conn)
	if err != nil {
		return nil, pgdial.Explain(target.Connection, err)
	}
	return p.describe(members)
}

// declaredMembers returns the primary, then the standbys.
func declaredMembers(options sources.Values) ([]member, error) {
	locality, err := conformance.ParseLocality(options.Get(localityOption))
	if err != nil {
		return nil, fmt.Errorf("LOCALITY: %w", err)
	}
	members := []member{{locality: locality, connected: true}}
	for pair := range slices.Chunk(options[standbysOption], 2) {
		standby := member{name: pair[0]}
		if standby.locality, err = conformance.ParseLocality(pair[len(pair)-1]); err != nil {
			return nil, fmt.Errorf("STANDBYS: %w", err)
		}
		if slices.ContainsFunc(members[1:], func(m member) bool { return strings.EqualFold(m.name, standby.name) }) {
			return nil, fmt.Errorf("STANDBYS gives %q twice", standby.name)
		}
		members = append(members, standby)
	}
	return members, nil
}

// A primary is what the server says of itself.
type primary struct {
	database, synchronous string
	senders               []sender
}

// A sender is one row of pg_stat_replication.
type sender struct {
	Name, State string
	Logical     bool
}

const (
	primaryQuery = `
		SELECT current_database(), current_setting('synchronous_standby_names'), pg_catalog.pg_is_in_recovery(),
			pg_catalog.pg_has_role('pg_read_all_stats', 'USAGE')`
	// A sender for logical replication is connected to a database.
	sendersQuery = `
		SELECT r.application_name, r.state, a.datid IS NOT NULL
		FROM pg_catalog.pg_stat_replication AS r JOIN pg_catalog.pg_stat_activity AS a USING (pid)
		WHERE r.state <> 'backup' AND r.application_name <> 'pg_basebackup'
		ORDER BY r.application_name, r.state <> 'streaming', r.pid`
)

func readPrimary(ctx context.Context, conn *pgx.Conn) (*primary, error) {
	var p primary
	var standby, privileged bool
	if err := conn.QueryRow(ctx, primaryQuery).Scan(&p.database, &p.synchronous, &standby, &privileged); err != nil {
		return nil, err
	}
	if standby {
		return nil, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "the server is a standby, and only the primary sees the whole cluster").
			WithHint("Point the connection at the primary.")
	}
	if !privileged {
		return nil, sqlerr.New(sqlerr.InsufficientPrivilege, "the role may not see the state of replication, because it lacks pg_monitor").
			WithHint("On the primary, run GRANT pg_monitor TO %s.", pgx.Identifier{conn.Config().User}.Sanitize())
	}
	rows, err := conn.Query(ctx, sendersQuery)
	if err != nil {
		return nil, err
	}
	p.senders, err = pgx.CollectRows(rows, pgx.RowToStructByPos[sender])
	return &p, err
}
