package ledger

import (
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// A Problem is an error as it is stored. The zero Problem is none.
type Problem struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// maxProblemBytes bounds what an upstream's error page can put into the catalog.
const maxProblemBytes = 2000

// ProblemOf returns the zero Problem for nil.
func ProblemOf(err error) Problem {
	if err == nil {
		return Problem{}
	}
	clean := func(text string) string {
		return strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), maxProblemBytes)], "\x00", ""), "")
	}
	explained := sqlerr.From(err)
	return Problem{Message: clean(explained.Message), Hint: clean(explained.Hint)}
}

// Health is all that decides a source's status.
type Health struct {
	Paused bool `json:"paused,omitempty"`
	// Checked says that a check has ended, and Check how the last one failed.
	Checked bool    `json:"checked,omitempty"`
	Check   Problem `json:"check,omitzero"`
	Follow  Problem `json:"follow,omitzero"`
}

// Status is the word in mz_source_statuses. A broken follower does not stall a source, because polling goes on.
func (h Health) Status() string {
	switch {
	case h.Paused:
		return "paused"
	case h.Check != Problem{}:
		return "stalled"
	case !h.Checked:
		return "starting"
	}
	return "running"
}

// Problem returns what is most worth knowing about the status.
func (h Health) Problem() Problem {
	switch {
	case h.Paused:
		return Problem{Hint: "The source's cluster has no replica. Give it one, or use ALTER SOURCE ... SET CLUSTER."}
	case h.Check != Problem{}, h.Follow == Problem{}:
		return h.Check
	}
	return Problem{Message: "FOLLOW is not working: " + h.Follow.Message, Hint: h.Follow.Hint}
}

// SameAs reports whether users see the same status and error for both.
func (h Health) SameAs(other Health) bool {
	return h.Status() == other.Status() && h.Problem() == other.Problem()
}

// A Status is the durable record of a source's health.
type Status struct {
	SourceID string `json:"source_id"`
	Health
	// Since is when the status or its error last changed.
	Since time.Time `json:"since"`
	// CheckedAt is saved only when something else is, so a Progress has a later one.
	CheckedAt time.Time `json:"checked_at,omitzero"`
}

var statuses = catalog.Durable("source_statuses", func(s *Status) string { return s.SourceID })

// SetHealth changes a source's health.
func SetHealth(tx *catalog.Txn, sourceID string, change func(*Health)) {
	old := statuses.Get(tx, sourceID)
	next := Status{SourceID: sourceID}
	if old != nil {
		next = *old
	}
	if change(&next.Health); old == nil || old.Health != next.Health {
		statuses.Put(tx, &next)
		SaveCheckedAt(tx, sourceID)
	}
}

// enterHistory records the status that a transaction leaves a source in, if users can see that it is another.
func enterHistory(tx *catalog.Txn, sourceID, replicaID string) {
	status, old := statuses.Get(tx, sourceID), statuses.Get(tx.Before(), sourceID)
	loaded := old == nil && !status.Since.IsZero()
	if loaded || old != nil && old.SameAs(status.Health) {
		return
	}
	next := *status
	next.Since = Now()
	statuses.Put(tx, &next)
	StatusHistory.Put(tx, &PastStatus{sourceID, nextSequence(tx), next.Health, replicaID, next.Since})
	pruneStatuses(tx, sourceID, next.Since)
}

// SaveCheckedAt makes the time of the last successful check durable.
func SaveCheckedAt(tx *catalog.Txn, sourceID string) {
	progress, status := Progresses.Get(tx, sourceID), statuses.Get(tx, sourceID)
	if progress != nil && status != nil && progress.CheckedAt.After(status.CheckedAt) {
		next := *status
		next.CheckedAt = progress.CheckedAt
		statuses.Put(tx, &next)
	}
}

// Progress is what changes too often to be stored. It starts afresh with the server.
type Progress struct {
	SourceID string
	// CheckedAt is when the last successful check began, and Checked the definition that it was for.
	CheckedAt time.Time
	Checked   *Source
	Total     Counters
	ByTable   map[sources.TableName]Counters
}

// Counters are what a follower has seen.
type Counters struct {
	Messages, Bytes, Updates int64
	Known, Committed         int64
	HasOffsets               bool
}

// Progresses holds a Progress for each source that has been checked or followed.
var Progresses = catalog.Volatile("source_progress", func(p *Progress) string { return p.SourceID })

// SetProgress changes a copy of a source's progress. change must not write to the map that it finds there.
func SetProgress(tx *catalog.Txn, sourceID string, change func(*Progress)) {
	next := Progress{SourceID: sourceID}
	if old := Progresses.Get(tx, sourceID); old != nil {
		next = *old
	}
	change(&next)
	Progresses.Put(tx, &next)
}

// MarkChecked records that a check which began at that time succeeded. Only a recovery touches the disk.
func MarkChecked(tx *catalog.Txn, source *Source, began time.Time) {
	SetProgress(tx, source.ID, func(p *Progress) { p.CheckedAt, p.Checked = began, source })
	SetHealth(tx, source.ID, func(h *Health) { h.Checked, h.Check = true, Problem{} })
}
