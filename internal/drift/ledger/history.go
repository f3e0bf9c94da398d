package ledger

import (
	"fmt"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/changekind"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/sources"
)

// Each history keeps a source's entries for Retention, and no more than its limit of them.
const (
	Retention   = 90 * 24 * time.Hour
	ChangeLimit = 10_000
	StatusLimit = 1_000
)

// A Resolution says how a change ended.
type Resolution string

// The resolutions.
const (
	Reverted   Resolution = "reverted"   // the upstream went back
	Superseded Resolution = "superseded" // the upstream moved on, and another change says how
	Accepted   Resolution = "accepted"
	Unwatched  Resolution = "unwatched" // the source's definition stopped covering it
)

// autoAccepter stands in for a role. No role can have this name unless it is quoted.
const autoAccepter = "AUTO ACCEPT"

// An Ending says how changes ended, and who ended them if anyone did.
type Ending struct {
	Resolution Resolution `json:"resolution"`
	Role       string     `json:"role,omitempty"`
}

// A PastChange is a finding that has ended.
type PastChange struct {
	SourceID string `json:"source_id"`
	Sequence int64  `json:"sequence"`
	// SubsourceID is empty where the table had no subsource.
	SubsourceID string `json:"subsource_id,omitempty"`
	Finding
	Ending
	ResolvedAt time.Time `json:"resolved_at"`
}

// A PastStatus is a status that a source entered. The last is the present one.
type PastStatus struct {
	SourceID string `json:"source_id"`
	Sequence int64  `json:"sequence"`
	Health
	ReplicaID  string    `json:"replica_id,omitempty"`
	OccurredAt time.Time `json:"occurred_at"`
}

// The histories, by source and then oldest first.
var (
	ChangeHistory = catalog.Durable("source_schema_history", (*PastChange).key)
	StatusHistory = catalog.Durable("source_status_history", (*PastStatus).key)
)

func (p *PastChange) key() string { return historyKey(p.SourceID, p.Sequence) }

func (p *PastStatus) key() string { return historyKey(p.SourceID, p.Sequence) }

func historyKey(sourceID string, sequence int64) string {
	return catalog.Key(sourceID, fmt.Sprintf("%016d", sequence))
}

func nextSequence(tx *catalog.Txn) int64 { return objects.Next(tx, "source_history") }

// archive moves findings that have ended to the history. current holds those that stand now.
func (a *account) archive(ended []Finding, current map[sources.TableName][]Finding, ending Ending) {
	if len(ended) == 0 {
		return
	}
	for _, finding := range ended[max(0, len(ended)-ChangeLimit):] {
		past := &PastChange{SourceID: a.sourceID, Sequence: nextSequence(a.tx), Finding: finding, Ending: ending, ResolvedAt: a.now}
		if record := tables.Get(a.tx, tableKey(a.sourceID, finding.Table)); record != nil {
			past.SubsourceID = record.ID
		}
		if ending.Resolution == Reverted && slices.ContainsFunc(current[finding.Table], func(next Finding) bool {
			return next.DetectedAt.Equal(a.now) && supersedes(next.Change, finding.Change)
		}) {
			past.Resolution = Superseded
		}
		ChangeHistory.Put(a.tx, past)
	}
	pruneChanges(a.tx, a.sourceID, a.now)
}

// supersedes reports whether a new change is about the same thing as one that ended, or hides it.
func supersedes(next, ended sources.Change) bool {
	switch {
	case next.Kind == changekind.TableDropped:
		return true
	case next.Object != ended.Object:
		return false
	case next.Kind == changekind.SubjectMissing, next.Kind == changekind.SchemaUnreadable, next.Kind == changekind.TableReplaced:
		return true
	}
	return next.Column == ended.Column && (next.Column != "" || next.Kind == ended.Kind)
}

func pruneChanges(tx *catalog.Txn, sourceID string, now time.Time) {
	entries := ChangeHistory.Under(tx, sourceID)
	for i, entry := range entries {
		if len(entries)-i > ChangeLimit || now.Sub(entry.ResolvedAt) > Retention {
			ChangeHistory.Delete(tx, entry.key())
		}
	}
}

// pruneStatuses spares the last entry, which says since when the present status has held.
func pruneStatuses(tx *catalog.Txn, sourceID string, now time.Time) {
	entries := StatusHistory.Under(tx, sourceID)
	for i, entry := range entries {
		if left := len(entries) - i; left > StatusLimit || left > 1 && now.Sub(entry.OccurredAt) > Retention {
			StatusHistory.Delete(tx, entry.key())
		}
	}
}

// Prune deletes the entries that are past their retention.
func Prune(tx *catalog.Txn, now time.Time) {
	for _, source := range Sources.All(tx) {
		pruneChanges(tx, source.ID, now)
		pruneStatuses(tx, source.ID, now)
	}
}
