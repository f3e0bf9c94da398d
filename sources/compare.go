package sources

import (
	"slices"
	"strconv"

	"github.com/plumbline-db/plumbline/internal/changekind"
)

// Compare lists how observed differs from baseline. The list, and its order, depend only on their content.
func Compare(baseline, observed Schema) []Change {
	c := comparison{positional: observed.Positional}
	sameInstance := baseline.Instance == observed.Instance
	if !sameInstance {
		c.add(changekind.UpstreamReplaced, Cosmetic, "", baseline.Instance, observed.Instance)
	}
	for _, pair := range pairTables(baseline, observed) {
		c.tables(pair, sameInstance)
	}
	return c.changes
}

// A comparison collects changes, and knows which table and object they belong to.
type comparison struct {
	positional bool
	table      TableName
	object     string
	changes    []Change
}

func (c *comparison) add(kind ChangeKind, severity Severity, column, old, now string) {
	c.changes = append(c.changes, Change{
		Table: c.table, Object: c.object, Kind: kind, Column: column, Old: old, New: now, Severity: severity,
	})
}

// enter makes t the table that changes belong to. A topic is shown as its value's subject.
func (c *comparison) enter(t *Table) {
	c.table, c.object = t.TableName, t.String()
	for _, subject := range sorted(t.Subjects, compareSubjectNames) {
		if subject.Part == "value" {
			c.object = subject.Name
			return
		}
	}
}

func (c *comparison) tables(pair tablePair, sameInstance bool) {
	old, now := pair.old, pair.now
	switch {
	case old == nil:
		if !now.Publication.Absent {
			c.enter(now)
			c.add(changekind.TableAdded, Additive, "", "", now.String())
		}
	case now == nil:
		c.enter(old)
		c.add(changekind.TableDropped, Breaking, "", old.String(), "")
	case !old.Equal(now):
		c.enter(old)
		c.survivingTable(pair, sameInstance)
	}
}

func (c *comparison) survivingTable(pair tablePair, sameInstance bool) {
	old, now := pair.old, pair.now
	replaced := sameInstance && old.ID != "" && now.ID != "" && old.ID != now.ID
	if replaced {
		c.add(changekind.TableReplaced, Breaking, "", old.ID, now.ID)
	}
	if pair.renamed {
		c.add(changekind.TableRenamed, Breaking, "", old.String(), now.String())
	}
	idsHold := sameInstance && !replaced
	switch {
	case now.Publication.Absent:
		c.add(changekind.TableUnpublished, Breaking, "", "published", "not published")
		if old.Publication.ColumnList != "" {
			return // the list went with the entry, so there is nothing to hold the columns against
		}
	case idsHold && republished(old.Publication, now.Publication):
		c.add(changekind.TableUnpublished, Breaking, "", "published", "removed and published again")
	}
	renames := c.columns(old.Columns, now.Columns, idsHold)
	c.keys(old.Keys, now.Keys, renames)
	c.replicaIdentity(old.ReplicaIdentity, now.ReplicaIdentity, renames)
	c.subjects(old.Subjects, now.Subjects)
}

func republished(old, now Publication) bool {
	if len(old.Entries) == 0 || len(now.Entries) == 0 || old.ColumnList != now.ColumnList {
		return false
	}
	return !slices.ContainsFunc(old.Entries, func(entry string) bool { return slices.Contains(now.Entries, entry) })
}

func (c *comparison) subjects(old, now []Subject) {
	old, now = sorted(old, compareSubjectNames), sorted(now, compareSubjectNames)
	for _, before := range old {
		c.object = before.Name
		if i, found := slices.BinarySearchFunc(now, before, compareSubjectNames); found {
			c.subject(before, now[i])
		} else {
			c.add(changekind.SubjectMissing, Breaking, "", "version "+strconv.Itoa(before.Version), "")
		}
	}
	for _, after := range now {
		if _, found := slices.BinarySearchFunc(old, after, compareSubjectNames); !found {
			c.object = after.Name
			c.add(changekind.TableAdded, Additive, "", "", after.Name)
		}
	}
}

func (c *comparison) subject(old, now Subject) {
	if old.Unreadable != "" || now.Unreadable != "" {
		if old.Digest != now.Digest {
			c.add(changekind.SchemaUnreadable, Breaking, "", old.Unreadable, now.Unreadable)
		}
		return
	}
	if old.Type != now.Type {
		c.add(changekind.TypeChanged, Breaking, "", old.Type, now.Type)
	}
	if old.Annotation != now.Annotation {
		c.add(changekind.AnnotationChanged, Cosmetic, "", old.Annotation, now.Annotation)
	}
	first := len(c.changes)
	// A field's ID is part of the schema's own text, so it holds whatever became of the topic.
	c.columns(old.Columns, now.Columns, true)
	if old.Unordered && now.Unordered {
		kept := slices.DeleteFunc(c.changes[first:], func(change Change) bool { return change.Kind == changekind.ColumnReordered })
		c.changes = c.changes[:first+len(kept)]
	}
}
