package sources

// A Change is one way in which an upstream differs from its baseline.
type Change struct {
	// Table is the table's or topic's name in the baseline, or upstream if it is new; empty for UpstreamReplaced.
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

// ChangeKind says what changed.
type ChangeKind string

// The kinds of change.
const (
	ColumnAdded            ChangeKind = "column_added"
	ColumnDropped          ChangeKind = "column_dropped"
	ColumnRenamed          ChangeKind = "column_renamed"
	ColumnReplaced         ChangeKind = "column_replaced"
	ColumnReordered        ChangeKind = "column_reordered"
	TypeChanged            ChangeKind = "type_changed"
	NullabilityChanged     ChangeKind = "nullability_changed"
	EnumChanged            ChangeKind = "enum_changed"
	AnnotationChanged      ChangeKind = "annotation_changed"
	KeyChanged             ChangeKind = "key_changed"
	ReplicaIdentityChanged ChangeKind = "replica_identity_changed"
	TableAdded             ChangeKind = "table_added"
	TableDropped           ChangeKind = "table_dropped"
	TableRenamed           ChangeKind = "table_renamed"
	TableReplaced          ChangeKind = "table_replaced"
	TableUnpublished       ChangeKind = "table_unpublished"
	SubjectMissing         ChangeKind = "subject_missing"
	SchemaUnreadable       ChangeKind = "schema_unreadable"
	UpstreamReplaced       ChangeKind = "upstream_replaced"
)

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
