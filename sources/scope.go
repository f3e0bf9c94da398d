package sources

import (
	"slices"
	"strings"
)

// A Scope says which of an upstream's tables and columns a source watches. The zero Scope includes none.
// A name with no namespace matches in every namespace.
type Scope struct {
	// All, Namespaces and Tables each add tables. A source that takes no FOR clause has All.
	All        bool        `json:"all,omitempty"`
	Namespaces []string    `json:"namespaces,omitempty"`
	Tables     []TableName `json:"tables,omitempty"`
	// ExcludeTables are patterns over "namespace.table", in which * stands for any run of characters and ? for one;
	// a backslash makes the next character plain. They do not apply to a table that Tables names.
	ExcludeTables  []string     `json:"exclude_tables,omitempty"`
	ExcludeColumns []ColumnName `json:"exclude_columns,omitempty"`
}

// A ColumnName names a column of a table.
type ColumnName struct {
	Table TableName `json:"table"`
	Name  string    `json:"name"`
}

// Matcher returns a function that reports whether the scope includes a table. foldCase is the schema's FoldsCase.
func (s Scope) Matcher(foldCase bool) func(TableName) bool {
	fold := func(text string) string { return TableName{Name: text}.folded(foldCase).Name }
	named := make(map[TableName]bool, len(s.Tables))
	for _, name := range s.Tables {
		named[name.folded(foldCase)] = true
	}
	namespaces := make(map[string]bool, len(s.Namespaces))
	for _, namespace := range s.Namespaces {
		namespaces[fold(namespace)] = true
	}
	return func(name TableName) bool {
		name = name.folded(foldCase)
		if named[name] || named[TableName{Name: name.Name}] {
			return true
		}
		return (s.All || namespaces[name.Namespace]) &&
			!slices.ContainsFunc(s.ExcludeTables, func(pattern string) bool { return matches(fold(pattern), name.String()) })
	}
}

// Narrow keeps of observed what the source watches: the published tables in scope, and whatever became of the tables
// of baseline, which may be nil. It takes out excluded columns, and sorts tables, keys and subjects.
func (s Scope) Narrow(observed Schema, baseline *Schema) Schema {
	if baseline == nil {
		baseline = &Schema{}
	}
	includes := s.Matcher(observed.FoldsCase)
	narrowed := observed
	narrowed.Tables = make([]Table, 0, len(observed.Tables))
	for _, pair := range pairTables(*baseline, observed) {
		if pair.now == nil || pair.old == nil && (pair.now.Publication.Absent || !includes(pair.now.TableName)) {
			continue
		}
		table := *pair.now
		for _, column := range s.ExcludeColumns {
			if column.Table.names(table.TableName, observed.FoldsCase) || column.Table.names(pair.name(), observed.FoldsCase) {
				table.exclude(column.Name)
			}
		}
		table.Keys = sorted(table.Keys, compareKeys)
		table.Subjects = sorted(table.Subjects, compareSubjectNames)
		narrowed.Tables = append(narrowed.Tables, table)
	}
	narrowed.Tables = sorted(narrowed.Tables, compareTableNames)
	return narrowed
}

func (n TableName) names(table TableName, foldCase bool) bool {
	n, table = n.folded(foldCase), table.folded(foldCase)
	return n.Name == table.Name && (n.Namespace == "" || n.Namespace == table.Namespace)
}

// exclude takes out a column and the keys that rest on it.
func (t *Table) exclude(column string) {
	isColumn := func(name string) bool { return name == column }
	t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return isColumn(c.Name) })
	t.Keys = slices.DeleteFunc(slices.Clone(t.Keys), func(k Key) bool { return slices.ContainsFunc(k.Columns, isColumn) })
	t.ReplicaIdentity.Columns = slices.DeleteFunc(slices.Clone(t.ReplicaIdentity.Columns), isColumn)
}

// matches reports whether text fits a pattern of ExcludeTables. Unlike path.Match it treats / and [ as plain.
func matches(pattern, text string) bool {
	p, t := []rune(pattern), []rune(text)
	star, resume := -1, 0
	i, j := 0, 0
	for j < len(t) {
		escaped := i+1 < len(p) && p[i] == '\\'
		switch {
		case escaped && p[i+1] == t[j]:
			i, j = i+2, j+1
		case !escaped && i < len(p) && p[i] == '*':
			star, resume = i, j
			i++
		case !escaped && i < len(p) && (p[i] == '?' || p[i] == t[j]):
			i, j = i+1, j+1
		case star >= 0:
			resume++
			i, j = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(p[i:]), "*") == ""
}
