package temp

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const (
	maxIndexColumns = 32
	maxIndexes      = 128 // on one table
)

// CreateIndex adds the index that a CREATE INDEX describes. Every index is a hash table, whatever order it names.
func (p *Space) CreateIndex(env *fn.Env, s *State, statement *pg.IndexStmt) (*State, error) {
	if statement.AccessMethod != "btree" && statement.AccessMethod != "hash" {
		return nil, sqlerr.Unsupported("the index method %q", statement.AccessMethod)
	}
	if statement.WhereClause != nil || statement.NullsNotDistinct {
		return nil, sqlerr.Unsupported("an index with WHERE or NULLS NOT DISTINCT")
	}
	var names []string
	for _, parameter := range statement.IndexParams {
		element := parameter.GetIndexElem()
		if element.Expr != nil {
			return nil, sqlerr.Unsupported("an index on an expression")
		}
		if err := bind.Collation(element.Collation, -1); err != nil {
			return nil, err
		}
		names = append(names, element.Name)
	}
	return p.addIndex(env, s, statement.Relation.Relname, plan.Index{Name: statement.Idxname, Unique: statement.Unique}, names)
}

func (p *Space) addIndex(env *fn.Env, s *State, table string, index plan.Index, names []string) (_ *State, err error) {
	old := s.relations[table]
	if index.Columns, err = indexColumns(old.Table, names); err != nil {
		return nil, err
	}
	if index.Name == "" {
		index.Name = s.indexName(table, index, names)
	}
	switch {
	case s.Has(index.Name):
		return nil, exists(index.Name)
	case len(old.Indexes) >= maxIndexes:
		return nil, sqlerr.New(sqlerr.ConfigurationLimitExceeded, "a temporary table may have at most %d indexes", maxIndexes)
	}
	index.OID = p.takeOIDs(1)
	r := old.withIndexes(append(slices.Clip(old.Indexes), index))
	if err := p.reserve(r.size - old.size); err != nil {
		return nil, err
	}
	if index.Unique {
		if _, err = r.index(env, len(r.Indexes)-1); sqlerr.Is(err, sqlerr.UniqueViolation) {
			err = sqlerr.New(sqlerr.UniqueViolation, `could not create unique index "%s"`, index.Name).
				WithDetail("%s is duplicated.", strings.TrimSuffix(sqlerr.From(err).Detail, " already exists."))
		}
	}
	return s.with(r), err
}

// DropIndex removes an index that exists.
func (s *State) DropIndex(name string) (*State, error) {
	r := s.relations[s.IndexOwner(name).Name]
	i := slices.IndexFunc(r.Indexes, func(index plan.Index) bool { return index.Name == name })
	if r.Indexes[i].Constraint {
		return nil, sqlerr.New(sqlerr.DependentObjectsStillExist,
			"cannot drop index %s because constraint %[1]s on table %s requires it", name, r.Name)
	}
	return s.with(r.withIndexes(slices.Concat(r.Indexes[:i], r.Indexes[i+1:]))), nil
}

// withIndexes returns a version with the same rows, in a heap of its own.
func (r *relation) withIndexes(indexes []plan.Index) *relation {
	table, next := *r.Table, *r
	table.Indexes = indexes
	next.Table, next.heap = &table, &heap{rows: slices.Clip(r.heap.rows[:r.length])}
	next.size = definitionSize(&table)
	for _, row := range next.heap.rows {
		next.size += next.rowSize(row)
	}
	return &next
}

func indexColumns(table *plan.Table, names []string) ([]int, error) {
	if len(names) > maxIndexColumns {
		return nil, sqlerr.New(sqlerr.TooManyColumns, "cannot use more than %d columns in an index", maxIndexColumns)
	}
	columns := make([]int, len(names))
	for i, name := range names {
		columns[i] = slices.IndexFunc(table.Columns, func(c plan.TableColumn) bool { return c.Name == name && !c.System })
		if columns[i] < 0 {
			return nil, sqlerr.New(sqlerr.UndefinedColumn, `column "%s" does not exist`, name)
		}
		if t := table.Columns[columns[i]].Type; t.Order == nil {
			return nil, sqlerr.New(sqlerr.UndefinedObject, `data type %s has no default operator class for access method "btree"`, t.SQLName)
		}
	}
	return columns, nil
}

// indexName chooses a free name, in PostgreSQL's style.
func (s *State) indexName(table string, index plan.Index, columns []string) string {
	stem, label := table+"_"+strings.Join(columns, "_"), "_idx"
	if index.Primary {
		stem, label = table, "_pkey"
	} else if index.Constraint {
		label = "_key"
	}
	for n, suffix := 1, label; ; n, suffix = n+1, label+strconv.Itoa(n) {
		if name := strings.ToValidUTF8(stem[:min(len(stem), types.MaxNameLength-len(suffix))], "") + suffix; !s.Has(name) {
			return name
		}
	}
}
