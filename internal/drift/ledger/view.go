package ledger

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/sources"
)

// A View gathers the records of one source for readers. Derive keeps it current.
type View struct {
	*Source
	// Type is the kind in lower case.
	Type   string
	Status *Status
	// ReplicaID is empty while the source is paused.
	ReplicaID string
	// Schemas is nil while there is no baseline. It stays the same pointer until the baseline or the observation moves.
	Schemas *Schemas
	// SubsourceName names a table's subsource.
	SubsourceName func(sources.TableName) string
}

// Schemas is a source's baseline and last observation.
type Schemas struct {
	Baseline sources.Schema
	// Tables are in order of name. Subsources are those among them that have an ID.
	Tables, Subsources []*Table
	Changes            []Listed
	Fingerprint        string
	state              *state
}

// A Listed is a finding with the id of the subsource, or else the source, that it is about.
type Listed struct {
	ID string
	*Finding
}

// Views holds a View of every source.
var Views = catalog.Volatile("source_views", func(v *View) string { return v.ID })

// Find returns the source or the subsource with that id. table is nil for a source, and both are if there is none.
func Find(r catalog.Reader, id string) (view *View, table *Table) {
	if view := Views.Get(r, id); view != nil {
		return view, nil
	}
	if found := tables.By(r, "subsource", id); len(found) > 0 {
		return Views.Get(r, found[0].SourceID), found[0]
	}
	return nil, nil
}

// Baseline returns the source's baseline, or nil. Nobody may modify it.
func (v *View) Baseline() *sources.Schema {
	if v.Schemas == nil {
		return nil
	}
	return &v.Schemas.Baseline
}

// Subsources returns the tables that have a subsource.
func (v *View) Subsources() []*Table {
	if v.Schemas == nil {
		return nil
	}
	return v.Schemas.Subsources
}

// Knows reports whether observing fetched would change nothing, without holding up any writer.
func (v *View) Knows(fetched sources.Schema) bool {
	s := v.Schemas
	if s == nil || !SameHead(s.state.Observed, fetched) || !sameStored(s.state.Scope, v.Scope) {
		return false
	}
	rest := v.Scope.Narrow(fetched, &s.Baseline).Tables
	for _, record := range s.Tables {
		if observed := record.Observed(); observed != nil {
			if len(rest) == 0 || !observed.Equal(&rest[0]) {
				return false
			}
			rest = rest[1:]
		}
	}
	return len(rest) == 0
}

// Derive ends a transaction: it pauses and resumes sources, and rebuilds the views of those that changed. replicaOf
// returns "" where a source's cluster has no replica, and moved says that its answers may have changed for any source.
func Derive(tx *catalog.Txn, moved bool, replicaOf func(*Source) string) {
	stale, reshaped := map[string]bool{}, map[string]bool{}
	for _, change := range Sources.Changes(tx) {
		stale[change.Key] = true
	}
	for _, change := range statuses.Changes(tx) {
		stale[change.Key] = true
	}
	// Whatever writes a table's record writes the state too.
	for _, change := range states.Changes(tx) {
		stale[change.Key], reshaped[change.Key] = true, true
	}
	if moved {
		for _, view := range Views.All(tx) {
			if !stale[view.ID] && replicaOf(view.Source) != view.ReplicaID {
				stale[view.ID] = true
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(stale)) {
		if source := Sources.Get(tx, id); source != nil {
			rebuildView(tx, source, replicaOf(source), reshaped[id])
		} else {
			Views.Delete(tx, id)
		}
	}
}

func rebuildView(tx *catalog.Txn, source *Source, replicaID string, reshaped bool) {
	SetHealth(tx, source.ID, func(h *Health) {
		if h.Paused = replicaID == ""; h.Paused || !source.Settings.Follow {
			h.Follow = Problem{}
		}
	})
	enterHistory(tx, source.ID, replicaID)
	view := &View{Source: source, Type: strings.ToLower(source.Upstream.Kind), Status: statuses.Get(tx, source.ID), ReplicaID: replicaID}
	if old := Views.Get(tx, source.ID); old != nil && !reshaped {
		view.Schemas = old.Schemas
	} else if stored := states.Get(tx, source.ID); stored != nil {
		view.Schemas = gather(stored, tables.Under(tx, source.ID))
	}
	view.SubsourceName = source.subsourceNames(view.Schemas != nil && view.Schemas.Baseline.FoldsCase)
	Views.Put(tx, view)
}

func gather(stored *state, records []*Table) *Schemas {
	s := &Schemas{
		Baseline: assemble(stored.Baseline, records, baselineSide), Tables: records, Fingerprint: stored.Fingerprint, state: stored,
	}
	for i := range stored.Findings {
		s.Changes = append(s.Changes, Listed{stored.SourceID, &stored.Findings[i]})
	}
	for _, record := range records {
		id := stored.SourceID
		if record.ID != "" {
			id, s.Subsources = record.ID, append(s.Subsources, record)
		}
		for i := range record.Findings {
			s.Changes = append(s.Changes, Listed{id, &record.Findings[i]})
		}
	}
	return s
}

// Worst returns the highest severity among the changes, or "". s may be nil.
func (s *Schemas) Worst() sources.Severity {
	if s == nil {
		return ""
	}
	var worst sources.Severity
	for _, change := range s.Changes {
		if severityRank[change.Severity] > severityRank[worst] {
			worst = change.Severity
		}
	}
	return worst
}
