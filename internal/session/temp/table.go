package temp

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/views"
)

// CreateTable adds an empty table.
func (p *Space) CreateTable(s *State, name string, columns []plan.TableColumn, action pg.OnCommitAction) (*State, error) {
	if slices.ContainsFunc(columns, func(c plan.TableColumn) bool { return c.Name == plan.RowID }) {
		return nil, sqlerr.New(sqlerr.DuplicateColumn, `column name "%s" conflicts with a system column name`, plan.RowID)
	}
	rowID := plan.TableColumn{Name: plan.RowID, Type: types.Int8, Modifier: types.NoModifier, NotNull: true, System: true}
	r := &relation{heap: &heap{}, epoch: p.epoch, Table: &plan.Table{
		Schema: Schema, Name: name, Writable: true, Source: source(name), Columns: append(slices.Clip(columns), rowID),
	}}
	switch action {
	case pg.OnCommitAction_ONCOMMIT_DELETE_ROWS:
		r.onCommit = deleteRows
	case pg.OnCommitAction_ONCOMMIT_DROP:
		r.onCommit = dropTable
	}
	return p.add(s, r)
}

// DefineTable adds the table that a CREATE TABLE, whose text is given too, describes.
func (p *Space) DefineTable(s *State, statement *pg.CreateStmt, text string, options bind.Options) (*State, error) {
	if len(statement.InhRelations) > 0 || statement.Partspec != nil || statement.OfTypename != nil {
		return nil, sqlerr.Unsupported("an inherited, partitioned or typed table")
	}
	d := tableDefinition{name: statement.Relation.Relname, text: text, options: options}
	for _, element := range statement.TableElts {
		if err := d.addElement(element); err != nil {
			return nil, err
		}
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	s, err := p.CreateTable(s, d.name, d.columns, statement.Oncommit)
	for i := 0; err == nil && i < len(d.keys); i++ {
		s, err = p.addIndex(options.Env, s, d.name, d.keys[i].Index, d.keys[i].names)
	}
	return s, err
}

type tableDefinition struct {
	name    string
	text    string
	options bind.Options
	columns []plan.TableColumn
	keys    []key
}

// A key is an index whose columns are known only by name.
type key struct {
	plan.Index
	names []string
}

func (d *tableDefinition) addElement(element *pg.Node) error {
	if constraint := element.GetConstraint(); constraint != nil {
		var names []string
		for _, name := range constraint.Keys {
			names = append(names, name.GetString_().GetSval())
		}
		return d.addKey(constraint, names)
	}
	definition := element.GetColumnDef()
	if definition == nil {
		return sqlerr.Unsupported("LIKE in CREATE TABLE").WithHint("Use CREATE TEMPORARY TABLE name AS TABLE other WITH NO DATA.")
	}
	if err := bind.Collation(definition.CollClause.GetCollname(), definition.CollClause.GetLocation()); err != nil {
		return err
	}
	if strings.Contains(lastName(definition.TypeName.Names), "serial") {
		return sqlerr.Unsupported("a serial column").At(int(definition.TypeName.Location))
	}
	t, modifier, err := bind.Type(definition.TypeName)
	if err != nil {
		return err
	}
	column := plan.TableColumn{Name: definition.Colname, Type: t, Modifier: modifier}
	for _, node := range definition.Constraints {
		if err := d.constrain(&column, definition, node.GetConstraint()); err != nil {
			return err
		}
	}
	d.columns = append(d.columns, column)
	return nil
}

func (d *tableDefinition) constrain(column *plan.TableColumn, definition *pg.ColumnDef, constraint *pg.Constraint) (err error) {
	switch constraint.Contype {
	case pg.ConstrType_CONSTR_NULL, pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE, pg.ConstrType_CONSTR_ATTR_IMMEDIATE:
	case pg.ConstrType_CONSTR_NOTNULL:
		column.NotNull = true
	case pg.ConstrType_CONSTR_DEFAULT:
		column.Default = d.defaultText(definition, constraint)
		_, err = bind.Expression(constraint.RawExpr, column.Type, column.Modifier, d.options)
	default:
		err = d.addKey(constraint, []string{column.Name})
	}
	return err
}

func (d *tableDefinition) addKey(c *pg.Constraint, names []string) error {
	primary := c.Contype == pg.ConstrType_CONSTR_PRIMARY
	if !primary && c.Contype != pg.ConstrType_CONSTR_UNIQUE || c.Deferrable || c.NullsNotDistinct || len(names) == 0 {
		return sqlerr.Unsupported("this constraint").At(int(c.Location)).
			WithHint("A temporary table may have NOT NULL, DEFAULT, PRIMARY KEY and UNIQUE.")
	}
	k := key{plan.Index{Name: c.Conname, Unique: true, Constraint: true, Primary: primary}, names}
	switch {
	case !primary:
		d.keys = append(d.keys, k)
	case len(d.keys) > 0 && d.keys[0].Primary:
		return sqlerr.New(sqlerr.InvalidTableDefinition, `multiple primary keys for table "%s" are not allowed`, d.name).At(int(c.Location))
	default:
		d.keys = slices.Insert(d.keys, 0, k)
	}
	return nil
}

func (d *tableDefinition) finish() error {
	for i, column := range d.columns {
		if len(d.keys) > 0 && d.keys[0].Primary && slices.Contains(d.keys[0].names, column.Name) {
			d.columns[i].NotNull = true
		}
	}
	return views.CheckColumns(d.columns)
}

// defaultText cuts the expression out of a column's DEFAULT clause. It ends where the column's next clause begins, or
// where the column ends.
func (d *tableDefinition) defaultText(column *pg.ColumnDef, clause *pg.Constraint) string {
	limit := int32(len(d.text))
	for _, other := range column.Constraints {
		if at := other.GetConstraint().Location; at > clause.Location {
			limit = min(limit, at)
		}
	}
	if at := column.CollClause.GetLocation(); at > clause.Location {
		limit = min(limit, at)
	}
	scanner := lex.Scanner{Text: d.text[:limit], Offset: int(clause.Location)}
	for start, end, depth := 0, 0, 0; ; end = scanner.Offset {
		switch token, _ := scanner.Next(); {
		case token.Kind == lex.End, depth == 0 && (token.Is(",") || token.Is(")")):
			return strings.TrimSpace(d.text[start:end])
		case start == 0 && token.Is("DEFAULT"):
			start = scanner.Offset
		case token.Is("("), token.Is("["):
			depth++
		case token.Is(")"), token.Is("]"):
			depth--
		}
	}
}

func lastName(names []*pg.Node) string { return names[len(names)-1].GetString_().GetSval() }
