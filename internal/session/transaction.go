package session

import (
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/pgwire"
)

// state is everything that a rollback undoes. What its fields refer to is never changed, so a copy is a savepoint.
type state struct {
	settings  *settings.Values
	lasting   *settings.Values // what settings becomes at the commit: it lacks SET LOCAL
	temporary *temp.State
	channels  []string // listened to
	outbox    []pgwire.Notification
	readOnly  bool
}

// sizeBeyond estimates what keeping this state costs, besides the rows of temporary tables, when an earlier one is kept.
func (s *state) sizeBeyond(earlier state) int64 {
	const entrySize = 64
	size := entrySize * (4 + len(s.channels))
	if s.temporary != earlier.temporary {
		size += entrySize * s.temporary.Len()
	}
	if s.settings != earlier.settings {
		size += s.settings.Size() + s.lasting.Size()
	}
	return int64(size)
}

type phase byte

const (
	none     phase = iota
	implicit       // it ends with the query string, or at Sync
	explicit
	failed
)

type transaction struct {
	phase      phase
	started    time.Time
	id         int64 // 0 until someone asks
	isolation  string
	deferrable bool

	queried  bool
	snapshot *catalog.Snapshot // kept from the first query, if reads are repeatable

	before     state
	savepoints []savepoint
}

type savepoint struct {
	name   string
	state  state
	serial int // of the newest portal
	size   int64
}

// dropSavepoints forgets the savepoints from the ith on.
func (s *Session) dropSavepoints(i int) {
	for _, dropped := range s.tx.savepoints[i:] {
		s.release(dropped.size)
	}
	s.tx.savepoints = slices.Delete(s.tx.savepoints, i, len(s.tx.savepoints))
}

func (s *Session) startTransaction(now time.Time) {
	s.readOnly = s.settings.DefaultReadOnly
	s.tx = transaction{
		phase: implicit, started: now, before: s.state,
		isolation: s.settings.DefaultIsolation, deferrable: s.settings.DefaultDeferrable,
	}
}

func (tx *transaction) snapshotFor(st *statement, latest *catalog.Snapshot) *catalog.Snapshot {
	if tx.snapshot != nil {
		return tx.snapshot
	}
	if st.readsData() {
		if tx.queried = true; tx.isolation == "repeatable read" || tx.isolation == "serializable" {
			tx.snapshot = latest
		}
	}
	return latest
}

// inBlock reports whether the transaction outlasts the current statement by the client's own doing.
func (s *Session) inBlock() bool { return s.tx.phase == explicit || s.inScript }

func (s *Session) status() pgwire.TxStatus {
	switch s.tx.phase {
	case explicit:
		return pgwire.TxOpen
	case failed:
		return pgwire.TxFailed
	}
	return pgwire.TxIdle
}

// setTemporary takes the outcome of a change to the temporary relations.
func (s *Session) setTemporary(next *temp.State, err error) error {
	if err == nil && next != s.temporary {
		s.temporary = next
		s.generation++
	}
	return err
}

func (s *Session) restore(earlier state) {
	_ = s.setTemporary(earlier.temporary, nil)
	s.state = earlier
}

func (s *Session) commitImplicit() {
	if s.tx.phase == implicit {
		s.commit()
	}
}

// commit cannot fail: nothing that follows a transaction is durable.
func (s *Session) commit() {
	s.closePortals(func(p *portal) bool {
		p.held = p.hold
		return !p.hold
	})
	s.subscribe(s.tx.before.channels, s.channels)
	s.sendOutbox()
	s.settings = s.lasting
	_ = s.setTemporary(s.temporary.Commit(), nil)
	s.endTransaction()
}

func (s *Session) rollback() {
	if s.tx.phase == none {
		return
	}
	s.closePortals(func(p *portal) bool { return !p.held })
	s.restore(s.tx.before)
	s.endTransaction()
}

func (s *Session) endTransaction() {
	s.dropSavepoints(0)
	if s.tx = (transaction{}); len(s.portals) == 0 {
		s.space.Settle(s.temporary)
	}
}

// Abort implements pgwire.Session. A failed transaction lets go at once of what no savepoint can bring back.
func (s *Session) Abort() {
	if s.conn != nil {
		s.handler.failures.Add(1)
	}
	if s.tx.phase == none || s.tx.phase == implicit {
		s.rollback()
		return
	}
	s.tx.phase = failed
	if n := len(s.tx.savepoints); n > 0 {
		s.rewind(s.tx.savepoints[n-1])
		return
	}
	s.closePortals(func(p *portal) bool { return !p.held })
	s.restore(s.tx.before)
	s.tx.snapshot = nil
}

func (s *Session) rewind(to savepoint) {
	s.closePortals(func(p *portal) bool { return p.serial > to.serial })
	s.restore(to.state)
}
