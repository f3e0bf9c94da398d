package sources

import (
	"strings"

	"github.com/plumbline-db/plumbline/internal/fingerprint"
)

// Fingerprint is a hash of all that Compare looks at: two schemas with one fingerprint have no changes between them.
// The order of tables, keys and subjects, and a registry's versions and ids, do not count.
func (s Schema) Fingerprint() string {
	tables := sorted(s.Tables, compareTableNames)
	parts := make([]string, len(tables))
	for i := range tables {
		parts[i] = tables[i].Fingerprint()
	}
	return fingerprint.OfSchema(s.Instance, parts)
}

// Fingerprint is like a schema's, for one table.
func (t *Table) Fingerprint() string {
	var e fingerprint.Encoder
	encodeTable(&e, t)
	return e.Hash()
}

func encodeTable(e *fingerprint.Encoder, t *Table) {
	e.Text(t.Namespace, t.Name, t.ID, t.ReplicaIdentity.Mode, t.Publication.ColumnList)
	e.Text(sorted(t.ReplicaIdentity.Columns, strings.Compare)...)
	e.Text(sorted(t.Publication.Entries, strings.Compare)...)
	e.Flag(t.Publication.Absent)
	encodeColumns(e, t.Columns)
	keys := canonicalKeys(t.Keys)
	e.Count(len(keys))
	for _, key := range keys {
		e.Flag(key.Primary)
		e.Text(key.Columns...)
	}
	e.Count(len(t.Subjects))
	for _, subject := range sorted(t.Subjects, compareSubjectNames) {
		e.Text(subject.Part, subject.Name)
		if subject.Unreadable != "" {
			e.Text(subject.Digest)
			continue
		}
		e.Text(subject.Type, subject.Annotation)
		if subject.Unordered {
			subject.Columns = sorted(subject.Columns, func(a, b Column) int { return strings.Compare(a.Name, b.Name) })
		}
		encodeColumns(e, subject.Columns)
	}
}

func encodeColumns(e *fingerprint.Encoder, columns []Column) {
	e.Count(len(columns))
	for i := range columns {
		column := &columns[i]
		e.Text(column.Name, column.ID, column.Type, column.Underlying, column.Annotation)
		e.Flag(column.NotNull)
		if column.NeverAbsent || column.NeverNull {
			e.Text(column.nullability())
		}
		e.Text(column.Labels...)
	}
}
