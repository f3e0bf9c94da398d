// Package changekind names the values of sources.ChangeKind. They are untyped, since package sources imports them.
package changekind

// The kinds of change.
const (
	ColumnAdded            = "column_added"
	ColumnDropped          = "column_dropped"
	ColumnRenamed          = "column_renamed"
	ColumnReplaced         = "column_replaced"
	ColumnReordered        = "column_reordered"
	TypeChanged            = "type_changed"
	NullabilityChanged     = "nullability_changed"
	EnumChanged            = "enum_changed"
	AnnotationChanged      = "annotation_changed"
	KeyChanged             = "key_changed"
	ReplicaIdentityChanged = "replica_identity_changed"
	TableAdded             = "table_added"
	TableDropped           = "table_dropped"
	TableRenamed           = "table_renamed"
	TableReplaced          = "table_replaced"
	TableUnpublished       = "table_unpublished"
	SubjectMissing         = "subject_missing"
	SchemaUnreadable       = "schema_unreadable"
	UpstreamReplaced       = "upstream_replaced"
)
