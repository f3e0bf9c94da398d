package ledger

import (
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/sources"
)

// A state exists once a source has a baseline. The tables have a record each, so that one change is one small write.
type state struct {
	SourceID string `json:"source_id"`
	// Baseline and Observed have no tables.
	Baseline    sources.Schema `json:"baseline"`
	Observed    sources.Schema `json:"observed"`
	Fingerprint string         `json:"fingerprint"`
	// Scope is the one that was last observed. It lags the definition's from an edit until the next check.
	Scope sources.Scope `json:"scope"`
	// Findings are those about no table.
	Findings []Finding `json:"findings,omitempty"`
}

// A Table is what the baseline and the last observation hold under one name.
type Table struct {
	SourceID string            `json:"source_id"`
	Name     sources.TableName `json:"name"`
	// ID is the subsource's. Only a table of the baseline has one, and not if it is the whole source.
	ID       string         `json:"id,omitempty"`
	Baseline *sources.Table `json:"baseline,omitempty"`
	// Differs says that the last observation is Other, which is nil if the table was not there, and not Baseline.
	Differs bool           `json:"differs,omitempty"`
	Other   *sources.Table `json:"observed,omitempty"`
	// Fingerprint is the observed table's.
	Fingerprint string    `json:"fingerprint,omitempty"`
	Findings    []Finding `json:"findings,omitempty"`
}

// A Finding is a change, and when it was first seen.
type Finding struct {
	sources.Change
	DetectedAt time.Time `json:"detected_at"`
}

var (
	states = catalog.Durable("source_states", func(s *state) string { return s.SourceID })
	tables = catalog.Durable("source_tables", func(t *Table) string { return tableKey(t.SourceID, t.Name) },
		catalog.Index[Table]{Name: "subsource", Values: func(t *Table) []string {
			if t.ID == "" {
				return nil
			}
			return []string{t.ID}
		}})
)

func tableKey(sourceID string, name sources.TableName) string {
	return catalog.Key(sourceID, name.Namespace, name.Name)
}

// Observed returns the table as it was last seen, or nil if it was not there.
func (t *Table) Observed() *sources.Table {
	if t.Differs {
		return t.Other
	}
	return t.Baseline
}

func (t *Table) equal(other *Table) bool {
	return t.ID == other.ID && equalTables(t.Baseline, other.Baseline) && equalTables(t.Observed(), other.Observed()) &&
		slices.Equal(t.Findings, other.Findings)
}

func equalTables(a, b *sources.Table) bool {
	return a == b || a != nil && b != nil && a.Equal(b)
}

// assemble puts a schema together from its head and one side of each table.
func assemble(head sources.Schema, records []*Table, side func(*Table) *sources.Table) sources.Schema {
	head.Tables = make([]sources.Table, 0, len(records))
	for _, record := range records {
		if table := side(record); table != nil {
			head.Tables = append(head.Tables, *table)
		}
	}
	return head
}

func baselineSide(t *Table) *sources.Table { return t.Baseline }

func headOf(schema sources.Schema) sources.Schema {
	schema.Tables = nil
	return schema
}

// SameHead reports whether two schemas agree in all but their tables.
func SameHead(a, b sources.Schema) bool {
	return a.Instance == b.Instance && a.Release == b.Release && a.Positional == b.Positional && a.FoldsCase == b.FoldsCase
}
