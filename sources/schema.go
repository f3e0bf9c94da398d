package sources

import (
	"cmp"
	"slices"
	"strings"
)

// A Schema is the shape of an upstream at one moment. It is immutable once a checker has returned it.
//
// Its JSON form is how baselines are stored and exported, so the JSON names never change.
type Schema struct {
	// Instance names the system within which the IDs of tables and columns, and publications' entries, hold. Across
	// two instances, everything is compared by name.
	Instance string `json:"instance,omitempty"`
	// Release is the upstream's major version, where upgrading it in place makes a new Instance that keeps the IDs.
	// It is never a change itself.
	Release string `json:"release,omitempty"`
	// Positional says that readers find columns and enum labels by position and not by name.
	Positional bool `json:"positional,omitempty"`
	// FoldsCase says that the names of namespaces and tables match in any case.
	FoldsCase bool `json:"folds_case,omitempty"`
	// Tables have distinct names, and are in any order.
	Tables []Table `json:"tables"`
}

// A TableName names a table or a topic. A topic has no namespace.
type TableName struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String joins the parts with a dot, unquoted.
func (n TableName) String() string {
	if n.Namespace == "" {
		return n.Name
	}
	return n.Namespace + "." + n.Name
}

// Compare orders names by namespace and then by name.
func (n TableName) Compare(other TableName) int {
	if n.Namespace != other.Namespace {
		return strings.Compare(n.Namespace, other.Namespace)
	}
	return strings.Compare(n.Name, other.Name)
}

// A Table is a table, which has columns, or a topic, which has subjects. Each is a subsource.
type Table struct {
	TableName
	// ID, where the upstream has one, survives a rename and changes when the table is dropped and made again.
	ID string `json:"id,omitempty"`
	// Sole marks the one table or topic that a source consists of. It gets no subsource.
	Sole bool `json:"sole,omitempty"`
	// Columns are in the upstream's order, and have distinct names.
	Columns []Column `json:"columns,omitempty"`
	// Keys are in any order.
	Keys            []Key           `json:"keys,omitempty"`
	ReplicaIdentity ReplicaIdentity `json:"replica_identity,omitzero"`
	Publication     Publication     `json:"publication,omitzero"`
	// Subjects are those that exist, in any order. One of the baseline that is left out is missing.
	Subjects []Subject `json:"subjects,omitempty"`
}

// A Column is a table's column, or a field of a registered schema under its dotted path.
type Column struct {
	Name string `json:"name"`
	// ID, where the upstream has one, survives a rename and is distinct within the table or subject.
	ID string `json:"id,omitempty"`
	// Type is spelled the same by every version of the upstream. It leaves out nullability and enum labels.
	Type string `json:"type"`
	// Underlying is what Type does not show and readers depend on: a domain's base type, a character set.
	Underlying string `json:"underlying,omitempty"`
	NotNull    bool   `json:"not_null,omitempty"`
	// NeverAbsent and NeverNull are the two halves of NotNull, for a format in which a value may be left out as well as
	// be null. One is set where only that half holds.
	NeverAbsent bool `json:"never_absent,omitempty"`
	NeverNull   bool `json:"never_null,omitempty"`
	// Labels are an enum's, in order. They keep their meaning while they keep that order and, in a positional
	// schema, their positions. Where order means nothing, sort them.
	Labels []string `json:"labels,omitempty"`
	// Annotation is a field's documentation and properties, in a stable form.
	Annotation string `json:"annotation,omitempty"`
}

// A Key is a set of columns that is unique over the whole table.
type Key struct {
	Primary bool     `json:"primary,omitempty"`
	Columns []string `json:"columns"`
}

// A ReplicaIdentity says how much of the old row an update or a delete carries in the stream.
type ReplicaIdentity struct {
	// Mode is "default" (the primary key), "index", "full" or "nothing"; "" where the upstream has no such setting.
	Mode string `json:"mode"`
	// Columns are those of the primary key or the index.
	Columns []string `json:"columns,omitempty"`
}

// A Publication says how a table gets into the stream that readers subscribe to.
type Publication struct {
	// Absent marks a table that exists and is not published. It never enters a baseline.
	Absent bool `json:"absent,omitempty"`
	// Entries identify the declarations that publish the table. If none survives, the table was out for a time.
	Entries []string `json:"entries,omitempty"`
	// ColumnList stands for the entries' list of columns. Changing it makes new entries with no such gap.
	ColumnList string `json:"column_list,omitempty"`
}

// A Subject is the latest schema registered under one name, for the keys or the values of a topic.
type Subject struct {
	Name string `json:"name"`
	// Part is "key" or "value".
	Part string `json:"part"`
	// Version and SchemaID are shown, and never compared.
	Version  int `json:"version"`
	SchemaID int `json:"schema_id"`
	// Type is that of the schema as a whole, its format included.
	Type    string   `json:"type,omitempty"`
	Columns []Column `json:"columns,omitempty"`
	// Unordered says that the order of Columns is that of the text, and means nothing: it only helps to find renames.
	Unordered bool `json:"unordered,omitempty"`
	// Annotation is the documentation and properties that belong to no field.
	Annotation string `json:"annotation,omitempty"`
	// Unreadable, if set, says why the text could not be parsed.
	Unreadable string `json:"unreadable,omitempty"`
	// Digest is a hash of the text. It is compared in place of the fields when either side is unreadable.
	Digest string `json:"digest,omitempty"`
}

// Equal reports whether the two are the same in every detail, order and versions included. It does not allocate.
func (t *Table) Equal(other *Table) bool {
	return t.TableName == other.TableName && t.ID == other.ID && t.Sole == other.Sole &&
		equalColumns(t.Columns, other.Columns) &&
		slices.EqualFunc(t.Keys, other.Keys, equalKey) &&
		t.ReplicaIdentity.Mode == other.ReplicaIdentity.Mode &&
		slices.Equal(t.ReplicaIdentity.Columns, other.ReplicaIdentity.Columns) &&
		t.Publication.Absent == other.Publication.Absent &&
		t.Publication.ColumnList == other.Publication.ColumnList &&
		slices.Equal(t.Publication.Entries, other.Publication.Entries) &&
		slices.EqualFunc(t.Subjects, other.Subjects, equalSubject)
}

func equalColumns(a, b []Column) bool {
	if len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] {
		return true
	}
	return slices.EqualFunc(a, b, func(x, y Column) bool {
		return x.Name == y.Name && x.ID == y.ID && x.Type == y.Type && x.Underlying == y.Underlying &&
			x.nullability() == y.nullability() && x.Annotation == y.Annotation && slices.Equal(x.Labels, y.Labels)
	})
}

func equalKey(a, b Key) bool { return a.Primary == b.Primary && slices.Equal(a.Columns, b.Columns) }

func equalSubject(a, b Subject) bool {
	return a.Name == b.Name && a.Part == b.Part && a.Version == b.Version && a.SchemaID == b.SchemaID &&
		a.Type == b.Type && a.Annotation == b.Annotation && a.Unreadable == b.Unreadable && a.Digest == b.Digest &&
		a.Unordered == b.Unordered && equalColumns(a.Columns, b.Columns)
}

func compareTableNames(a, b Table) int { return a.Compare(b.TableName) }

func compareSubjectNames(a, b Subject) int {
	return cmp.Or(cmp.Compare(a.Part, b.Part), cmp.Compare(a.Name, b.Name))
}

// sorted returns items in order, and copies them only if they are not in order yet.
func sorted[T any](items []T, compare func(a, b T) int) []T {
	if slices.IsSortedFunc(items, compare) {
		return items
	}
	return slices.SortedFunc(slices.Values(items), compare)
}
