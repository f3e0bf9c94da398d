package sources

import (
	"context"
	"time"
)

// An Adapter describes one kind of CREATE SOURCE.
type Adapter struct {
	// Kind is the words after FROM, in upper case: "POSTGRES". In lower case it is the source's type in mz_sources.
	Kind string
	// Connector is the Kind of the connection that the source needs.
	Connector string
	// Options are those of the parenthesised list after the connection's name.
	Options []Option
	// Tables says that the statement takes FOR ALL TABLES, FOR SCHEMAS or FOR TABLES, and EXCLUDE TABLES and COLUMNS.
	Tables bool
	// Formats, if not nil, says that the statement needs FORMAT, or KEY FORMAT and VALUE FORMAT.
	Formats *Formats
	// Open returns a checker for the source, or rejects a definition that cannot be right. It does not use the
	// network. The server closes the checker and opens another when the definition or a connection changes.
	Open func(Source) (Checker, error)
}

// Formats describes the clause FORMAT name USING registry CONNECTION c [(options)].
type Formats struct {
	// Names are the formats allowed, in upper case: "AVRO".
	Names []string
	// Registry is the Kind of the connection after USING.
	Registry string
	Options  []Option
}

// A Source is a stored source, with its connections ready to dial.
type Source struct {
	// ID stays the same for the source's life. It is empty while CREATE SOURCE takes the first baseline.
	ID         string
	Name       string
	Connection Connection
	Options    Values
	Scope      Scope
	// Key and Value are nil where the statement gives no format.
	Key, Value *Format
	// Follow says that FOLLOW is on.
	Follow bool
}

// A Format says where the schema of a record's key or value is registered.
type Format struct {
	Name     string
	Registry Connection
	Options  Values
	// Implied marks the key's format under a bare FORMAT: its subject need not exist. It has the value's options.
	Implied bool
}

// A Checker fetches the schema of one source's upstream.
type Checker interface {
	// Check returns, as of one moment, the tables that the source's scope includes and those of the baseline that
	// still exist. It may return more. What is left out is taken to be gone, so when in doubt (a lost grant, a
	// partial answer) it must fail instead. It ends soon after ctx does, and is never called twice at once.
	//
	// Nobody modifies the result, so a checker may return the same one, or parts of it, again.
	Check(ctx context.Context, request Request) (Schema, error)
	// Close frees what the checker holds. No other call is running, and none follows.
	Close() error
}

// A Request is what the server knows when it asks for a check.
type Request struct {
	// Baseline is nil for a source that has none yet; the checker then fails if something that the source's
	// options name does not exist. It must not be modified.
	Baseline *Schema
	// OnWait, if not nil, is told of each Wait before it begins. It is safe for concurrent use.
	OnWait func(time.Duration)
}

// Wait sleeps to keep under an upstream's rate limit. The time does not count against the check's timeout.
func (r Request) Wait(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	if r.OnWait != nil {
		r.OnWait(d)
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A Follower is a Checker that can also listen to the upstream's stream of changes, for FOLLOW.
type Follower interface {
	// Follow listens from the stream's end until ctx ends or the stream breaks, and leaves nothing behind upstream.
	// It reports a first event, which may be empty, as soon as it is listening. It runs alongside Check, and the
	// server calls it again, after a pause, when it fails. report is safe for concurrent use and does not block.
	Follow(ctx context.Context, report func(Event)) error
}

// An Event is what a follower saw since its last one.
type Event struct {
	// Hint asks for a check now, because the schema may have changed. A false alarm costs only that check.
	Hint bool
	// Table, if set, is the table or topic concerned. Its counts go to both its subsource and the source, and its
	// offsets to its subsource alone.
	Table TableName
	// Messages, Bytes and Updates are added to the counters.
	Messages, Bytes, Updates int64
	// Known is the end of the stream and Committed how far the follower has read, if HasOffsets.
	Known, Committed int64
	HasOffsets       bool
}
