package ledger

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// RequireNamed fails if a table or a column that the scope names is not in fetched, or a bare name fits two tables.
func RequireNamed(scope sources.Scope, fetched sources.Schema) error {
	find := publishedFinder(fetched)
	for _, name := range scope.Tables {
		switch found := find(name); {
		case len(found) == 0:
			return sqlerr.New(sqlerr.UndefinedTable, `table "%s" does not exist upstream`, name).
				WithHint("Check its schema and its case: a name is in lower case unless it is quoted.")
		case len(found) > 1:
			return sqlerr.New(sqlerr.AmbiguousAlias, `"%s" could be %s or %s`, name, found[0], found[1]).
				WithHint("Give the table's schema too.")
		}
	}
	for _, column := range scope.ExcludeColumns {
		if !slices.ContainsFunc(find(column.Table), func(t *sources.Table) bool {
			return slices.ContainsFunc(t.Columns, func(c sources.Column) bool { return c.Name == column.Name })
		}) {
			return sqlerr.New(sqlerr.UndefinedColumn, `excluded column "%s.%s" is not one of the source's`, column.Table, column.Name).
				WithHint("Check its table and its case: a name is in lower case unless it is quoted.")
		}
	}
	return nil
}

// Finder returns a function that finds one of a source's tables by its upstream name, with or without the schema, by
// its subsource's name, or by a subject's.
func (v *View) Finder() func(sources.TableName) (*Table, error) {
	if v.Schemas == nil {
		return tableFinder(v.Source, nil, false)
	}
	return tableFinder(v.Source, v.Schemas.Tables, v.Schemas.Baseline.FoldsCase)
}

func tableFinder(source *Source, records []*Table, foldCase bool) func(sources.TableName) (*Table, error) {
	byName := map[sources.TableName][]*Table{}
	add := func(name sources.TableName, record *Table) {
		if name = folded(name, foldCase); !slices.Contains(byName[name], record) {
			byName[name] = append(byName[name], record)
		}
	}
	subsourceName := source.subsourceNames(foldCase)
	for _, record := range records {
		add(record.Name, record)
		add(sources.TableName{Name: record.Name.Name}, record)
		add(sources.TableName{Name: subsourceName(record.Name)}, record)
		for _, finding := range record.Findings {
			if record.Name.Namespace == "" {
				add(sources.TableName{Name: finding.Object}, record)
			}
		}
	}
	return func(name sources.TableName) (*Table, error) {
		switch found := byName[folded(name, foldCase)]; len(found) {
		case 0:
			return nil, sqlerr.New(sqlerr.UndefinedTable, `source "%s" has no table "%s"`, source.Name, name).
				WithHint("SHOW SUBSOURCES lists them. Quote a name that has capitals, dots or dashes.")
		case 1:
			return found[0], nil
		default:
			return nil, sqlerr.New(sqlerr.AmbiguousAlias, `"%s" could be %s or %s`, name, found[0].Name, found[1].Name).
				WithHint("Give the table's schema too.")
		}
	}
}

// publishedFinder returns a function that finds the published tables that a name, with or without its schema, fits.
func publishedFinder(schema sources.Schema) func(sources.TableName) []*sources.Table {
	byName := map[sources.TableName][]*sources.Table{}
	for i := range schema.Tables {
		table := &schema.Tables[i]
		if name := folded(table.TableName, schema.FoldsCase); !table.Publication.Absent {
			byName[name] = append(byName[name], table)
			if bare := (sources.TableName{Name: name.Name}); bare != name {
				byName[bare] = append(byName[bare], table)
			}
		}
	}
	return func(name sources.TableName) []*sources.Table { return byName[folded(name, schema.FoldsCase)] }
}

func (s *Source) subsourceNames(foldCase bool) func(sources.TableName) string {
	aliases := make(map[sources.TableName]string, len(s.Aliases))
	for _, alias := range s.Aliases {
		aliases[folded(alias.Table, foldCase)] = alias.Name
	}
	return func(table sources.TableName) string {
		name := folded(table, foldCase)
		for _, key := range []sources.TableName{name, {Name: name.Name}} {
			if alias, given := aliases[key]; given {
				return alias
			}
		}
		return table.Name
	}
}

func folded(name sources.TableName, fold bool) sources.TableName {
	if !fold {
		return name
	}
	return sources.TableName{Namespace: strings.ToLower(name.Namespace), Name: strings.ToLower(name.Name)}
}
