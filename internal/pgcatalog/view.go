package pgcatalog

import (
	"cmp"
	"maps"
	"strings"

	"github.com/plumbline-db/plumbline/internal/pgcatalog/pg15"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// A standardView fills one of PostgreSQL's views. The zero value has no rows.
type standardView struct {
	doc       string
	adminOnly bool
	// columns gives the expression of each column that is not always NULL.
	columns expressions
	// from is the rest of the query. Where columns is nil, it offers every column under its own name.
	from string
}

type expressions map[string]string

// declare panics on an expression for a column that the view lacks.
func (v standardView) declare(shape *pg15.Relation) *plan.Table {
	for name := range v.columns {
		position(shape, name)
	}
	list := mapped(shape.Columns, func(c plan.TableColumn) string {
		if v.columns == nil && v.from != "" {
			return lex.QuoteIdent(c.Name)
		}
		return cmp.Or(v.columns[c.Name], "NULL::"+c.Type.SQLName) + " AS " + lex.QuoteIdent(c.Name)
	})
	rest := either(v.from == "", "WHERE false", "FROM "+strings.ReplaceAll(v.from, "\t", "  "))
	return &plan.Table{
		OID: shape.OID, Schema: shape.Schema, Name: shape.Name, Doc: cmp.Or(v.doc, emptyDoc), AdminOnly: v.adminOnly,
		Columns: shape.Columns, View: &plan.View{SQL: "SELECT " + strings.Join(list, ",\n    ") + "\n  " + rest},
	}
}

// with returns the expressions of both.
func (e expressions) with(more expressions) expressions {
	both := maps.Clone(e)
	maps.Copy(both, more)
	return both
}

// same returns expressions for columns that keep their names.
func same(names string) expressions {
	e := expressions{}
	for name := range strings.FieldsSeq(names) {
		e[name] = name
	}
	return e
}
