package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/pgdial"
	"github.com/plumbline-db/plumbline/sources"
)

const closeTimeout = time.Second

// Follow reads the publication through a temporary slot, which the server drops when the session ends in any way.
func (c *checker) Follow(ctx context.Context, report func(sources.Event)) error {
	config, err := pgdial.StreamConfig(c.source.Connection)
	if err != nil {
		return err
	}
	config.RuntimeParams["replication"] = "database"
	conn, err := pgconn.ConnectConfig(ctx, &config.Config)
	if err != nil {
		return c.explainStream(err)
	}
	defer closeStream(ctx, conn)
	if err := requireAsynchronousStream(ctx, conn); err != nil {
		return c.explainStream(err)
	}
	start, err := startStream(ctx, conn, c.publication)
	if err != nil {
		return c.explainStream(err)
	}
	s := &stream{conn: conn, report: report, position: start, known: start, tables: map[uint32]sources.TableName{}}
	streaming, end := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer end(nil)
	watching.Go(func() { c.stayAsynchronous(streaming, end) })
	if err = s.run(streaming); streaming.Err() != nil && ctx.Err() == nil {
		err = context.Cause(streaming)
	}
	return c.explainStream(err)
}

func startStream(ctx context.Context, conn *pgconn.PgConn, publication string) (pglogrepl.LSN, error) {
	slot := "plumbline_" + strings.ToLower(rand.Text())
	created, err := pglogrepl.CreateReplicationSlot(ctx, conn, slot, "pgoutput", pglogrepl.CreateReplicationSlotOptions{
		Temporary: true, SnapshotAction: "NOEXPORT_SNAPSHOT", Mode: pglogrepl.LogicalReplication,
	})
	if err != nil {
		return 0, err
	}
	start, err := pglogrepl.ParseLSN(created.ConsistentPoint)
	if err != nil {
		return 0, err
	}
	// The option is a string that holds a list of identifiers. The replication grammar has no backslash escapes.
	names := "'" + strings.ReplaceAll(pgx.Identifier{publication}.Sanitize(), "'", "''") + "'"
	return start, pglogrepl.StartReplication(ctx, conn, slot, start, pglogrepl.StartReplicationOptions{
		Mode: pglogrepl.LogicalReplication, PluginArgs: []string{"proto_version '1'", "publication_names " + names},
	})
}

// closeStream waits briefly for pgx's cancel request: a server that is still creating the slot, behind someone's open
// transaction, does not notice a closed socket.
func closeStream(ctx context.Context, conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	_ = conn.Close(ctx)
	select {
	case <-conn.CleanupDone():
	case <-ctx.Done():
	}
}

var streamHints = map[sqlerr.Code]string{
	sqlerr.InsufficientPrivilege:        "FOLLOW needs a role with REPLICATION.",
	sqlerr.ObjectNotInPrerequisiteState: "FOLLOW needs wal_level = logical.",
	sqlerr.ConfigurationLimitExceeded:   "Each source with FOLLOW needs one of max_replication_slots.",
}

func (c *checker) explainStream(err error) error {
	explained := pgdial.Explain(c.source.Connection, err)
	var refusal *pgconn.PgError
	if errors.As(err, &refusal) {
		if hint, known := streamHints[sqlerr.Code(refusal.Code)]; known {
			return sqlerr.From(explained).WithHint("%s", hint)
		}
	}
	return explained
}
