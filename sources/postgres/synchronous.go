package postgres

import (
	"bytes"
	"context"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const standbyNamesSQL = "SHOW synchronous_standby_names"

// admitsFollower matches the wildcard, or the application_name of Plumbline's sessions, in a list of standbys.
var admitsFollower = regexp.MustCompile(`(?i)(?:^|[\s,(])"?(?:\*|plumbline)"?(?:$|[\s,)])`)

// requireAsynchronous fails where the server would count a follower as a synchronous standby. Commits would then wait
// for it, and succeed with no copy of their data anywhere.
func requireAsynchronous(standbyNames string) error {
	if !admitsFollower.MatchString(standbyNames) {
		return nil
	}
	return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "synchronous_standby_names upstream would take Plumbline for a standby, and it keeps no data").
		WithHint("List the standbys by name, with no *, or leave FOLLOW off.")
}

func requireAsynchronousStream(ctx context.Context, conn *pgconn.PgConn) error {
	results, err := conn.Exec(ctx, standbyNamesSQL).ReadAll()
	if err != nil {
		return err
	}
	for _, result := range results {
		for _, row := range result.Rows {
			if err := requireAsynchronous(string(bytes.Join(row, nil))); err != nil {
				return err
			}
		}
	}
	return nil
}

// stayAsynchronous ends a stream when the setting changes under it, as a failover manager may change it. A stream takes no
// queries, so it asks through the pool, whose failures the checks report.
func (c *checker) stayAsynchronous(ctx context.Context, end context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(acknowledgeInterval):
		}
		var standbyNames string
		if c.pool.QueryRow(ctx, standbyNamesSQL, pgx.QueryExecModeExec).Scan(&standbyNames) != nil {
			continue
		}
		if err := requireAsynchronous(standbyNames); err != nil {
			end(err)
		}
	}
}
