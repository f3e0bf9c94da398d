package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/plumbline-db/plumbline/sources"
)

const (
	acknowledgeInterval = time.Second
	// silenceLimit is how long the server may ignore requests for a reply before the stream counts as broken.
	silenceLimit = time.Minute
)

// A stream reads pgoutput's messages. It looks at which table a row belongs to, and never at the row.
type stream struct {
	conn   *pgconn.PgConn
	report func(sources.Event)
	tables map[uint32]sources.TableName
	// position is how far the stream has been read, and known how far the server's log goes.
	position, known pglogrepl.LSN
	heard           time.Time
}

func (s *stream) run(ctx context.Context) error {
	s.heard = time.Now()
	for {
		// The acknowledgement is unconditional: nothing here has to survive a crash, so no log is kept for us.
		if err := s.acknowledge(true); err != nil {
			return err
		}
		if err := s.readFor(ctx, acknowledgeInterval); err != nil {
			return err
		}
		if time.Since(s.heard) > silenceLimit {
			return fmt.Errorf("the replication stream has been silent for %s", silenceLimit)
		}
	}
}

func (s *stream) acknowledge(wantReply bool) error {
	s.report(sources.Event{Known: offset(max(s.known, s.position)), Committed: offset(s.position), HasOffsets: true})
	// pglogrepl ignores this context: it writes the few bytes straight to the socket.
	return pglogrepl.SendStandbyStatusUpdate(context.Background(), s.conn,
		pglogrepl.StandbyStatusUpdate{WALWritePosition: s.position, ReplyRequested: wantReply})
}

func offset(lsn pglogrepl.LSN) int64 { return int64(lsn & math.MaxInt64) }

func (s *stream) readFor(ctx context.Context, period time.Duration) error {
	limited, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	for {
		message, err := s.conn.ReceiveMessage(limited)
		if err != nil {
			if limited.Err() != nil && !s.conn.IsClosed() {
				return ctx.Err()
			}
			return err
		}
		s.heard = time.Now()
		switch message := message.(type) {
		case *pgproto3.CopyData:
			if err := s.handle(message.Data); err != nil {
				return err
			}
		case *pgproto3.ErrorResponse:
			return pgconn.ErrorResponseToPgError(message)
		case *pgproto3.CopyDone, *pgproto3.CommandComplete:
			return errors.New("the server ended the replication stream")
		}
	}
}

func (s *stream) handle(data []byte) error {
	switch {
	case len(data) == 0:
	case data[0] == pglogrepl.PrimaryKeepaliveMessageByteID:
		keepalive, err := pglogrepl.ParsePrimaryKeepaliveMessage(data[1:])
		if err != nil {
			return err
		}
		// All before this point has been sent, or is of no concern to the publication.
		s.position = max(s.position, keepalive.ServerWALEnd)
		if keepalive.ReplyRequested {
			return s.acknowledge(false)
		}
	case data[0] == pglogrepl.XLogDataByteID:
		record, err := pglogrepl.ParseXLogData(data[1:])
		if err != nil {
			return err
		}
		s.position, s.known = max(s.position, record.WALStart), max(s.known, record.ServerWALEnd)
		return s.observe(record.WALData)
	}
	return nil
}

func (s *stream) observe(message []byte) error {
	const afterTableOID = 5
	s.report(sources.Event{Messages: 1, Bytes: int64(len(message))})
	if len(message) < afterTableOID {
		return nil
	}
	switch pglogrepl.MessageType(message[0]) {
	case pglogrepl.MessageTypeRelation:
		var table pglogrepl.RelationMessage
		if err := table.Decode(message[1:]); err != nil {
			return err
		}
		s.tables[table.RelationID] = sources.TableName{Namespace: table.Namespace, Name: table.RelationName}
		s.report(sources.Event{Hint: true})
	case pglogrepl.MessageTypeInsert, pglogrepl.MessageTypeUpdate, pglogrepl.MessageTypeDelete:
		s.report(sources.Event{Table: s.tables[binary.BigEndian.Uint32(message[1:])], Updates: 1})
	default:
	}
	return nil
}
