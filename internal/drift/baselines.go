package drift

import (
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/sources"
)

// CheckOnDemandOnly prepares a catalog that lives for one round of checks. Every source loses its schedule, FOLLOW and
// AUTO ACCEPT, so that it is checked once and every change shows, and gets the baseline under its name if there is one.
func CheckOnDemandOnly(tx *catalog.Txn, baselines map[string]sources.Schema, role string) error {
	for _, declared := range ledger.Sources.All(tx) {
		source := new(*declared)
		source.Settings = ledger.Settings{CheckInterval: 365 * 24 * time.Hour}
		ledger.Sources.Put(tx, source)
		ledger.Progresses.Put(tx, &ledger.Progress{SourceID: source.ID, CheckedAt: ledger.Now()}) // so that no check is due
		if baseline, given := baselines[source.Name]; given {
			if err := ImportBaseline(tx, source.Name, baseline, role); err != nil {
				return err
			}
		}
	}
	return nil
}

// AcceptAll makes what was last observed the baseline of every source.
func AcceptAll(tx *catalog.Txn, role string) error {
	for _, source := range ledger.Sources.All(tx) {
		if err := ledger.Accept(tx, source, ledger.Acceptance{}, role); err != nil {
			return err
		}
	}
	return nil
}

// RequireNamed fails if a checked source names a table that neither its upstream nor, unless upstreamOnly, its baseline
// has. CREATE SOURCE looks for such a slip only when it takes the baseline itself.
func RequireNamed(r catalog.Reader, name string, upstreamOnly bool) error {
	source, err := ledger.Sources.Named(r, name)
	if err != nil {
		return err
	}
	schemas := ledger.Views.Get(r, source.ID).Schemas
	known := sources.Schema{FoldsCase: schemas.Baseline.FoldsCase}
	for _, record := range schemas.Tables {
		if record.Baseline != nil && !upstreamOnly {
			known.Tables = append(known.Tables, *record.Baseline)
		} else if observed := record.Observed(); observed != nil {
			known.Tables = append(known.Tables, *observed)
		}
	}
	return ledger.RequireNamed(sources.Scope{Tables: source.Scope.Tables}, known)
}
