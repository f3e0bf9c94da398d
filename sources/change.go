package sources

// A Change is one way in which an upstream differs from its baseline.
type Change struct {
	// Table is the table's or topic's name in the baseline, or upstream if it is new; empty for upstream_replaced.
	Table TableName `json:"table,omitzero"`
	// Object is what users see: schema.table, or the subject.
	Object string     `json:"object,omitempty"`
	Kind   ChangeKind `json:"kind"`
	// Column is the column's name in the baseline, or upstream if it is new.
	Column   string   `json:"column,omitempty"`
	Old      string   `json:"old,omitempty"`
	New      string   `json:"new,omitempty"`
	Severity Severity `json:"severity"`
}

// ChangeKind says what changed, in the words of mz_source_schema_changes: "column_dropped".
type ChangeKind string

// Severity says what a change means for a reader that was built on the baseline.
type Severity string

// The severities.
const (
	Cosmetic Severity = "cosmetic" // it reads the same values
	Additive Severity = "additive" // it keeps working, and misses something new
	Breaking Severity = "breaking" // it may fail, or read wrong values
)

func additiveIf(safe bool) Severity {
	if safe {
		return Additive
	}
	return Breaking
}
