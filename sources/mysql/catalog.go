package mysql

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	gomysql "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/plumbline-db/plumbline/sources"
)

// The queries, which a condition completes. None asks for statistics, which would open every table, or for an order,
// which would cost the server a sort.
const (
	tablesQuery = `SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES
		WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED') AND `
	columnsQuery = `SELECT TABLE_SCHEMA, TABLE_NAME, ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE, CHARACTER_SET_NAME, IS_NULLABLE
		FROM information_schema.COLUMNS WHERE `
	keysQuery = `SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, SEQ_IN_INDEX, COLUMN_NAME
		FROM information_schema.STATISTICS WHERE NON_UNIQUE = 0 AND `
)

// A reading is one pass over information_schema.
type reading struct {
	tables []sources.Table // in order of name
	drafts map[sources.TableName]*draft
	// current is the draft of the last row's table, or nil. A table's rows tend to come together.
	current     *draft
	currentName sources.TableName
	types       map[string]columnType
}

// A draft is a table's rows, in the order of their arrival.
type draft struct {
	columns  []placedColumn
	keyParts []keyPart
}

type placedColumn struct {
	position int
	sources.Column
}

type keyPart struct {
	index    string
	position int
	column   string // empty for an expression
}

func readCatalog(s *session, selection *selection) (*reading, error) {
	r := &reading{drafts: map[sources.TableName]*draft{}, types: map[string]columnType{}}
	addTable := func(values row) {
		if name := (sources.TableName{Namespace: values.text(0), Name: values.text(1)}); selection.includes(name) {
			r.drafts[name] = &draft{}
		}
	}
	if err := scan(s, tablesQuery+selection.condition, addTable); err != nil {
		return nil, err
	}
	condition := selection.conditionFor(maps.Keys(r.drafts))
	if err := scan(s, columnsQuery+condition, r.addColumn); err != nil {
		return nil, err
	}
	if err := scan(s, keysQuery+condition, r.addKeyPart); err != nil {
		return nil, err
	}
	r.tables = make([]sources.Table, 0, len(r.drafts))
	for name, d := range r.drafts {
		r.tables = append(r.tables, sources.Table{TableName: name, Columns: d.orderedColumns(), Keys: d.keys()})
	}
	slices.SortFunc(r.tables, func(a, b sources.Table) int { return a.Compare(b.TableName) })
	return r, nil
}

// scan runs a query on the catalog. MariaDB leaves out a table that it cannot lock and only warns of it; scan fails.
func scan(s *session, query string, visit func(row)) (skipped error) {
	if err := s.each(query, visit); err != nil || !s.mariaDB {
		return err
	}
	err := s.each("SHOW WARNINGS", func(warning row) {
		switch warning.number(1) {
		case gomysql.ER_LOCK_WAIT_TIMEOUT, gomysql.ER_LOCK_DEADLOCK, gomysql.ER_WARN_I_S_SKIPPED_TABLE:
			skipped = errors.New(warning.text(2))
		}
	})
	return cmp.Or(err, skipped)
}

func (r *reading) draftOf(values row) *draft {
	if string(values.bytes(0)) != r.currentName.Namespace || string(values.bytes(1)) != r.currentName.Name {
		r.currentName = sources.TableName{Namespace: values.text(0), Name: values.text(1)}
		r.current = r.drafts[r.currentName]
	}
	return r.current
}

func (r *reading) addColumn(values row) {
	d := r.draftOf(values)
	if d == nil {
		return
	}
	parsed, known := r.types[string(values.bytes(4))]
	if !known {
		parsed = parseType(values.text(4))
		r.types[values.text(4)] = parsed
	}
	d.columns = append(d.columns, placedColumn{values.number(2), sources.Column{
		Name: values.text(3), Type: parsed.name, Labels: parsed.labels,
		Underlying: characterSet(values.bytes(5)), NotNull: string(values.bytes(6)) == "NO",
	}})
}

func (r *reading) addKeyPart(values row) {
	if d := r.draftOf(values); d != nil {
		d.keyParts = append(d.keyParts, keyPart{index: values.text(2), position: values.number(3), column: values.text(4)})
	}
}

func (d *draft) orderedColumns() []sources.Column {
	slices.SortFunc(d.columns, func(a, b placedColumn) int { return a.position - b.position })
	columns := make([]sources.Column, len(d.columns))
	for i := range d.columns {
		columns[i] = d.columns[i].Column
	}
	return columns
}

// keys leaves out an index over an expression, which makes no set of columns unique that a reader could name.
func (d *draft) keys() (keys []sources.Key) {
	slices.SortFunc(d.keyParts, func(a, b keyPart) int { return cmp.Or(cmp.Compare(a.index, b.index), a.position-b.position) })
	for i, part := range d.keyParts {
		if i == 0 || part.index != d.keyParts[i-1].index {
			keys = append(keys, sources.Key{Primary: part.index == "PRIMARY"})
		}
		key := &keys[len(keys)-1]
		key.Columns = append(key.Columns, part.column)
	}
	return slices.DeleteFunc(keys, func(key sources.Key) bool { return slices.Contains(key.Columns, "") })
}

func (r *reading) names() []sources.TableName {
	names := make([]sources.TableName, len(r.tables))
	for i := range r.tables {
		names[i] = r.tables[i].TableName
	}
	return names
}

// requireWhole fails if a table came without columns, which no table can be.
func (r *reading) requireWhole() error {
	for i := range r.tables {
		if len(r.tables[i].Columns) == 0 {
			return fmt.Errorf("the columns of table %q could not be read", r.tables[i].TableName)
		}
	}
	return nil
}
