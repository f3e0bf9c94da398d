package ledger

import (
	"cmp"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Each topology's history keeps this many days, and no more than this many entries.
const (
	KeptDays    = 90
	KeptEntries = 100_000
)

// The events of the history.
const (
	OutlookChanged = "outlook"
	Gap            = "gap"
)

// An Entry is an object's change of outlook, or a time in which the topology was not observed.
type Entry struct {
	TopologyID string    `json:"topology_id"`
	Number     int64     `json:"number"`
	Event      string    `json:"event"`
	At         time.Time `json:"at"`
	Detail     string    `json:"detail,omitempty"`
	// EndedAt is set on a gap that is over.
	EndedAt time.Time `json:"ended_at,omitzero"`
	// The rest is set on a change of outlook. After is blank for an object that is gone.
	ReportID int64    `json:"report_id,omitempty"`
	Name     Name     `json:"name,omitzero"`
	Before   Outlooks `json:"before,omitzero"`
	After    Outlooks `json:"after,omitzero"`
}

func (s *State) append(tx *catalog.Txn, entry *Entry) {
	s.LastEntry++
	entry.TopologyID, entry.Number = s.TopologyID, s.LastEntry
	History.Put(tx, entry)
}

// expire deletes the oldest entries, stopping at a gap that is still open.
func (s *State) expire(tx *catalog.Txn, now time.Time) {
	for ; s.ExpiredEntry < s.LastEntry && s.ExpiredEntry+1 != s.Gap; s.ExpiredEntry++ {
		key := numbered(s.TopologyID, s.ExpiredEntry+1)
		oldest := History.Get(tx, key)
		if s.LastEntry-s.ExpiredEntry <= KeptEntries && cmp.Or(oldest.EndedAt, oldest.At).After(now.AddDate(0, 0, -KeptDays)) {
			return
		}
		History.Delete(tx, key)
	}
}

// Failed records an attempt to observe that failed, and opens a gap unless one is open.
func Failed(tx *catalog.Txn, topologyID string, cause *sqlerr.Error, now time.Time) {
	state := StateOf(tx, topologyID)
	if state.Gap != 0 && state.Error == cause.Message {
		return
	}
	state.Error, state.Hint = cause.Message, cause.Hint
	if state.Gap == 0 {
		state.append(tx, &Entry{Event: Gap, At: now, Detail: cause.Message})
		state.Gap, state.FailingSince = state.LastEntry, now
	}
	States.Put(tx, &state)
}

// Succeeded records an observation, and closes the open gap if there is one.
func Succeeded(tx *catalog.Txn, topologyID string, sys *observed.System, now time.Time) {
	state := StateOf(tx, topologyID)
	if state.Gap != 0 {
		gap := *History.Get(tx, numbered(topologyID, state.Gap))
		gap.EndedAt = now
		History.Put(tx, &gap)
	}
	state.Error, state.Hint, state.Gap, state.FailingSince, state.SucceededAt = "", "", 0, time.Time{}, now
	state.remember(sys.Described())
	States.Put(tx, &state)
}

// Resumed records the time between the last observation and a start of the server as a gap, if it is longer than slack.
func Resumed(tx *catalog.Txn, topologyID string, startedAt time.Time, slack time.Duration) {
	state := StateOf(tx, topologyID)
	if state.Gap != 0 || state.SucceededAt.IsZero() || startedAt.Sub(state.SucceededAt) <= slack {
		return
	}
	state.append(tx, &Entry{Event: Gap, At: state.SucceededAt, EndedAt: startedAt, Detail: "Plumbline was not running"})
	States.Put(tx, &state)
}

// Events lists a transaction's changes of outlook, and the topologies that stalled or recovered in it.
func Events(tx *catalog.Txn) (events []module.Event) {
	for _, change := range History.Changes(tx) {
		e := change.After
		if e == nil {
			continue
		}
		fields := map[string]string{"topology": Topologies.NameOf(tx, e.TopologyID)}
		switch {
		case e.Event == OutlookChanged:
			fields["tenant"], fields["object"], fields["detail"] = e.Name.Tenant, zone.Label(conformance.Name(e.Name)), e.Detail
			fields["old_requested"], fields["requested"] = e.Before.Requested, e.After.Requested
			fields["old_bounded"], fields["bounded"] = e.Before.Bounded, e.After.Bounded
			events = append(events, module.Event{Kind: "outlook", Fields: fields})
		case e.EndedAt.IsZero():
			fields["status"], fields["error"] = "stalled", e.Detail
			events = append(events, module.Event{Kind: "topology_status", Fields: fields})
		case change.Before != nil:
			fields["status"] = "running"
			events = append(events, module.Event{Kind: "topology_status", Fields: fields})
		}
	}
	return events
}
