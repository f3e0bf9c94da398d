package ledger

import (
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// An Acceptance is what ACCEPT SCHEMA asks for.
type Acceptance struct {
	// Tables is nil for everything.
	Tables []sources.TableName
	// Fingerprint, if not nil, must be the source's, or that of the one table named.
	Fingerprint *string
}

// Accept makes what was last observed the baseline.
func Accept(tx *catalog.Txn, source *Source, asked Acceptance, role string) error {
	a := open(tx, source.ID)
	if a.stored == nil {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `source "%s" has not been observed yet`, source.Name).
			WithHint("Its first successful check becomes its baseline. Run ALTER SOURCE ... CHECK SCHEMA.")
	}
	chosen := map[sources.TableName]bool{}
	fingerprints := []string{a.stored.Fingerprint}
	find := tableFinder(source, a.records, a.observed.FoldsCase)
	for _, name := range asked.Tables {
		record, err := find(name)
		if err != nil {
			return err
		}
		chosen[record.Name] = true
		if len(asked.Tables) == 1 && record.Fingerprint != "" {
			fingerprints = append(fingerprints, record.Fingerprint)
		}
	}
	if asked.Fingerprint != nil && !slices.Contains(fingerprints, *asked.Fingerprint) {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `the schema of source "%s" is no longer the one with that fingerprint`, source.Name).
			WithDetail("Its fingerprint is now %s.", fingerprints[len(fingerprints)-1]).
			WithHint("Review mz_source_schema_changes again.")
	}
	var choose func(sources.TableName) bool
	if asked.Tables != nil {
		choose = func(name sources.TableName) bool { return chosen[name] }
	}
	a.accept(source.Scope, choose, Ending{Accepted, role})
	return nil
}

func (a *account) accept(scope sources.Scope, choose func(sources.TableName) bool, ending Ending) {
	a.baseline = sources.Accept(a.baseline, a.observed, choose)
	a.observed = scope.Narrow(a.observed, &a.baseline) // what was there only for the old baseline's sake goes
	a.settle(ending)
}

var severityRank = map[sources.Severity]int{sources.Cosmetic: 1, sources.Additive: 2, sources.Breaking: 3}

// autoAccept moves each table all of whose changes are within the limit. A table is never accepted in part.
func (a *account) autoAccept(limit sources.Severity) {
	if limit == "" {
		return
	}
	within, some, all := map[sources.TableName]bool{}, false, true
	for _, record := range a.records {
		if len(record.Findings) == 0 {
			continue
		}
		ok := !slices.ContainsFunc(record.Findings, func(f Finding) bool { return severityRank[f.Severity] > severityRank[limit] })
		within[record.Name], some, all = ok, some || ok, all && ok
	}
	switch ending := (Ending{Resolution: Accepted, Role: autoAccepter}); {
	case all && (some || len(a.stored.Findings) > 0):
		a.accept(a.scope, nil, ending)
	case some:
		a.accept(a.scope, func(name sources.TableName) bool { return within[name] }, ending)
	}
}

// Adopt takes new tables that fit the names into the baseline.
func Adopt(tx *catalog.Txn, source *Source, names []sources.TableName, role string) {
	if len(names) == 0 {
		return
	}
	a := open(tx, source.ID)
	named := sources.Scope{Tables: names}.Matcher(a.observed.FoldsCase)
	a.accept(source.Scope, func(name sources.TableName) bool {
		record := tables.Get(tx, tableKey(source.ID, name))
		return named(name) && record != nil && record.Baseline == nil
	}, Ending{Accepted, role})
}
