package sources

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"
)

const fingerprintBytes = 16

// Fingerprint is a hash of all that Compare looks at: two schemas with one fingerprint have no changes between them.
// The order of tables, keys and subjects, and a registry's versions and ids, do not count.
func (s Schema) Fingerprint() string {
	tables := sorted(s.Tables, compareTableNames)
	parts := make([]string, len(tables))
	for i := range tables {
		parts[i] = tables[i].Fingerprint()
	}
	return Fingerprint(s.Instance, parts)
}

// Fingerprint returns a schema's from those of its tables, in order of name, for a caller that has them already.
func Fingerprint(instance string, tables []string) string {
	var e encoder
	e.text(instance)
	e.text(tables...)
	return e.hash()
}

// Fingerprint is like a schema's, for one table.
func (t *Table) Fingerprint() string {
	var e encoder
	e.table(t)
	return e.hash()
}

// An encoder writes each value after its length, so that different values never run together into the same bytes.
type encoder []byte

func (e *encoder) hash() string {
	sum := sha256.Sum256(*e)
	return hex.EncodeToString(sum[:fingerprintBytes])
}

func (e *encoder) count(n int) { *e = binary.AppendVarint(*e, int64(n)) }

func (e *encoder) flag(set bool) {
	if set {
		e.count(1)
	} else {
		e.count(0)
	}
}

func (e *encoder) text(values ...string) {
	e.count(len(values))
	for _, value := range values {
		e.count(len(value))
		*e = append(*e, value...)
	}
}

func (e *encoder) table(t *Table) {
	e.text(t.Namespace, t.Name, t.ID, t.ReplicaIdentity.Mode, t.Publication.ColumnList)
	e.text(sorted(t.ReplicaIdentity.Columns, strings.Compare)...)
	e.text(sorted(t.Publication.Entries, strings.Compare)...)
	e.flag(t.Publication.Absent)
	e.columns(t.Columns)
	keys := canonicalKeys(t.Keys)
	e.count(len(keys))
	for _, key := range keys {
		e.flag(key.Primary)
		e.text(key.Columns...)
	}
	e.count(len(t.Subjects))
	for _, subject := range sorted(t.Subjects, compareSubjectNames) {
		e.text(subject.Part, subject.Name)
		if subject.Unreadable != "" {
			e.text(subject.Digest)
			continue
		}
		e.text(subject.Type, subject.Annotation)
		if subject.Unordered {
			subject.Columns = sorted(subject.Columns, func(a, b Column) int { return strings.Compare(a.Name, b.Name) })
		}
		e.columns(subject.Columns)
	}
}

func (e *encoder) columns(columns []Column) {
	e.count(len(columns))
	for i := range columns {
		column := &columns[i]
		e.text(column.Name, column.ID, column.Type, column.Underlying, column.Annotation)
		e.flag(column.NotNull)
		e.text(column.Labels...)
	}
}
