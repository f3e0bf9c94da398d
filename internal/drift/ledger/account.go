package ledger

import (
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/fingerprint"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/sources"
)

// An account is one source's schemas, opened within a transaction. Change its fields, then settle it.
type account struct {
	tx       *catalog.Txn
	sourceID string
	now      time.Time

	baseline, observed sources.Schema
	scope              sources.Scope

	// The records as they stand. stored is nil while there is no baseline.
	stored  *state
	records []*Table
}

func open(tx *catalog.Txn, sourceID string) *account {
	a := &account{tx: tx, sourceID: sourceID, now: Now(), stored: states.Get(tx, sourceID), records: tables.Under(tx, sourceID)}
	if a.stored != nil {
		a.baseline = assemble(a.stored.Baseline, a.records, baselineSide)
		a.observed = assemble(a.stored.Observed, a.records, (*Table).Observed)
		a.scope = a.stored.Scope
	}
	return a
}

// Now returns the time as it is stored and shown, so that it is the same after a restart.
func Now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// findings lists the changes as they are stored.
func (a *account) findings() []Finding {
	var all []Finding
	if a.stored != nil {
		all = append(all, a.stored.Findings...)
	}
	for _, record := range a.records {
		all = append(all, record.Findings...)
	}
	return all
}

// settle compares the two schemas and stores the outcome. Changes that are no more go to the history, as ending says.
func (a *account) settle(ending Ending) {
	before := a.findings()
	detected := make(map[sources.Change]time.Time, len(before))
	for _, finding := range before {
		detected[finding.Change] = finding.DetectedAt
	}
	byTable := map[sources.TableName][]Finding{}
	changes := sources.Compare(a.baseline, a.observed)
	for _, change := range changes {
		at, known := detected[change]
		if !known {
			at = a.now
		}
		byTable[change.Table] = append(byTable[change.Table], Finding{change, at})
	}
	for _, change := range changes {
		delete(detected, change)
	}
	a.archive(slices.DeleteFunc(before, func(f Finding) bool { return detected[f.Change].IsZero() }), byTable, ending)
	a.storeTables(byTable)
	a.stored = &state{
		SourceID: a.sourceID, Baseline: headOf(a.baseline), Observed: headOf(a.observed),
		Fingerprint: a.fingerprint(), Scope: a.scope, Findings: byTable[sources.TableName{}],
	}
	states.Put(a.tx, a.stored)
}

// fingerprint is the observed schema's.
func (a *account) fingerprint() string {
	parts := make([]string, 0, len(a.records))
	for _, record := range a.records {
		if record.Fingerprint != "" {
			parts = append(parts, record.Fingerprint)
		}
	}
	return fingerprint.OfSchema(a.observed.Instance, parts)
}

// storeTables writes the records that differ from those stored.
func (a *account) storeTables(findings map[sources.TableName][]Finding) {
	drafts := a.draftTables(findings)
	previous := make(map[sources.TableName]*Table, len(a.records))
	for _, record := range a.records {
		previous[record.Name] = record
	}
	renamed := a.renamedSubsources(drafts)
	records := make([]*Table, len(drafts))
	for i := range drafts {
		draft := &drafts[i]
		old := previous[draft.Name]
		delete(previous, draft.Name)
		draft.ID = a.subsourceID(draft, old, renamed)
		if records[i] = old; old == nil || !old.equal(draft) {
			records[i] = draft.detached()
			tables.Put(a.tx, records[i])
		}
	}
	for name := range previous {
		tables.Delete(a.tx, tableKey(a.sourceID, name))
	}
	a.records = records
}

// draftTables merges the two schemas, whose tables are in order of name.
func (a *account) draftTables(findings map[sources.TableName][]Finding) []Table {
	old, now := a.baseline.Tables, a.observed.Tables
	drafts := make([]Table, 0, max(len(old), len(now)))
	for len(old) > 0 || len(now) > 0 {
		draft := Table{SourceID: a.sourceID}
		if len(old) > 0 && (len(now) == 0 || old[0].Compare(now[0].TableName) <= 0) {
			draft.Name, draft.Baseline, old = old[0].TableName, &old[0], old[1:]
		}
		if len(now) > 0 && (draft.Baseline == nil || draft.Name == now[0].TableName) {
			draft.Name, draft.Other, now = now[0].TableName, &now[0], now[1:]
		}
		if draft.Differs = !equalTables(draft.Baseline, draft.Other); !draft.Differs {
			draft.Other = nil
		}
		draft.Findings = findings[draft.Name]
		drafts = append(drafts, draft)
	}
	return drafts
}

// detached copies a draft out of the schemas' arrays, which a record would otherwise keep alive.
func (t *Table) detached() *Table {
	record := *t
	for _, side := range []**sources.Table{&record.Baseline, &record.Other} {
		if *side != nil {
			*side = new(**side)
		}
	}
	if observed := record.Observed(); observed != nil {
		record.Fingerprint = observed.Fingerprint()
	}
	return &record
}

// renamedSubsources maps upstream IDs to the subsources whose names are leaving the baseline.
func (a *account) renamedSubsources(drafts []Table) map[string]string {
	leaving := map[string]string{}
	for _, record := range a.records {
		if record.ID == "" || record.Baseline.ID == "" {
			continue
		}
		i, found := slices.BinarySearchFunc(drafts, record.Name, func(t Table, name sources.TableName) int { return t.Name.Compare(name) })
		if !found || drafts[i].Baseline == nil {
			leaving[record.Baseline.ID] = record.ID
		}
	}
	return leaving
}

func (a *account) subsourceID(draft, old *Table, renamed map[string]string) string {
	switch {
	case draft.Baseline == nil || draft.Baseline.Sole:
		return ""
	case old != nil && old.ID != "":
		return old.ID
	}
	if id, found := renamed[draft.Baseline.ID]; found && a.stored.Baseline.Instance == a.baseline.Instance {
		delete(renamed, draft.Baseline.ID)
		return id
	}
	return objects.NextID(a.tx)
}
