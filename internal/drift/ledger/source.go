// Package ledger keeps what is known of each source: its definition, its baseline, what was last observed, the changes
// between those two, its status and their histories. Its functions are steps of catalog transactions, and never use
// the network. Each leaves the list of changes equal to the comparison of the baseline with the observation.
package ledger

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/sources"
)

// A Source is the durable record of a CREATE SOURCE.
type Source struct {
	objects.Header
	ClusterID string `json:"cluster_id"`
	// Upstream is what to ask, and Scope what to keep of the answer.
	Upstream Upstream      `json:"upstream"`
	Scope    sources.Scope `json:"scope"`
	Aliases  []Alias       `json:"aliases,omitempty"`
	Settings Settings      `json:"settings"`
}

// Upstream is the part of a definition that only its adapter understands.
type Upstream struct {
	Kind         string          `json:"kind"`
	ConnectionID string          `json:"connection_id"`
	Options      command.Options `json:"options,omitempty"`
	// Key is nil under a bare FORMAT, and both are nil for a kind that takes none.
	Key   *Format `json:"key,omitempty"`
	Value *Format `json:"value,omitempty"`
}

// A Format is a FORMAT clause.
type Format struct {
	Name         string          `json:"name"`
	ConnectionID string          `json:"connection_id"`
	Options      command.Options `json:"options,omitempty"`
}

// An Alias is the name that a table's subsource was given with AS.
type Alias struct {
	Table sources.TableName `json:"table"`
	Name  string            `json:"name"`
}

// Settings are the options of WITH. Each is zero unless given.
type Settings struct {
	CheckInterval time.Duration `json:"check_interval_ns,omitempty"`
	Follow        bool          `json:"follow,omitempty"`
	// AutoAccept is the worst severity that is accepted unasked.
	AutoAccept sources.Severity `json:"auto_accept,omitempty"`
}

// Sources holds the definitions.
var Sources = objects.NewKind[Source]("source", "sources")

// Collections lists what a catalog needs for this package.
var Collections = []catalog.Declared{Sources, states, tables, statuses, ChangeHistory, StatusHistory, Views, Progresses}

// Dependencies lists the ids of the objects that the source needs.
func (s *Source) Dependencies() []string {
	ids := []string{s.ClusterID, s.Upstream.ConnectionID}
	for _, format := range []*Format{s.Upstream.Key, s.Upstream.Value} {
		if format != nil {
			ids = append(ids, format.ConnectionID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// SameDefinition reports whether one statement would create both.
func (s *Source) SameDefinition(other *Source) bool {
	return s.ClusterID == other.ClusterID && s.Settings == other.Settings && slices.Equal(s.Aliases, other.Aliases) &&
		s.SameChecks(other)
}

// SameChecks reports whether a checker that was opened for one serves the other.
func (s *Source) SameChecks(other *Source) bool {
	return s == other || s.Settings.Follow == other.Settings.Follow && s.SameUpstream(other) && s.SameScope(other)
}

// SameUpstream reports whether both ask the same of the same connections.
func (s *Source) SameUpstream(other *Source) bool { return sameStored(s.Upstream, other.Upstream) }

// SameScope reports whether both watch the same tables and columns.
func (s *Source) SameScope(other *Source) bool { return sameStored(s.Scope, other.Scope) }

// sameStored compares stored forms, in which empty and absent are one.
func sameStored[T any](a, b T) bool {
	first, errFirst := json.Marshal(a)
	second, errSecond := json.Marshal(b)
	return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
}

// Forget deletes all that is known of a source that is being dropped.
func Forget(tx *catalog.Txn, id string) {
	states.Delete(tx, id)
	statuses.Delete(tx, id)
	Progresses.Delete(tx, id)
	tables.DeleteUnder(tx, id)
	ChangeHistory.DeleteUnder(tx, id)
	StatusHistory.DeleteUnder(tx, id)
}
