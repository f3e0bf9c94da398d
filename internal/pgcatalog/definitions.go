package pgcatalog

import (
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// definitions declares the functions that write objects as SQL. Queries and expressions come back as they were written,
// so the arguments that choose a layout have no effect on them.
func (d declarer) definitions() {
	d.scalar("format_type(oid, int4) text", "a type's name in SQL, with its modifier", formatTypeOID).WithNulls()
	for _, layout := range []string{"", ", bool"} {
		d.scalar("pg_get_expr(pg_node_tree, oid"+layout+") text", "a stored expression", func(_ *scope, args []types.Value) types.Value {
			return args[0]
		})
		d.ofClass("pg_get_viewdef(oid"+layout+") text", "a view's query", viewDefinition)
		d.try("pg_get_viewdef(text"+layout+") text", "a view's query", func(s *scope, args []types.Value) (types.Value, error) {
			c, err := s.classNamed(args[0].Text())
			if err != nil {
				return types.Null, err
			}
			return viewDefinition(s, c, args), nil
		})
		d.scalar("pg_get_constraintdef(oid"+layout+") text", "a constraint's clause", constraintDefinition)
		d.scalar("pg_get_ruledef(oid"+layout+") text", "the rule that stands for a view", ruleDefinition)
	}
	d.ofClass("pg_get_viewdef(oid, int4) text", "a view's query", viewDefinition)
	d.ofClass("pg_get_indexdef(oid) text", "the statement that makes an index", func(s *scope, c *class, _ []types.Value) types.Value {
		return s.indexDefinition(c, 0, false)
	})
	d.ofClass("pg_get_indexdef(oid, int4, bool) text", "the statement that makes an index, or one of its columns",
		func(s *scope, c *class, args []types.Value) types.Value {
			return s.indexDefinition(c, int(args[1].Int()), args[2].Bool())
		})
	d.scalar("pg_get_userbyid(oid) name", "a role's name", func(s *scope, args []types.Value) types.Value {
		if role := s.role(asOID(args[0])); role != nil {
			return text(role.Name)
		}
		return text(fmt.Sprintf("unknown (OID=%d)", args[0].Int()))
	})
}

// formatType says bpchar for a character with no length, since character alone would mean character(1).
func formatType(t *types.Type, modifier int32) string {
	if modifier < 0 && (t == types.BPChar || t.Elem == types.BPChar) {
		return strings.Replace(t.SQLName, "character", "bpchar", 1)
	}
	return types.Format(t, modifier)
}

func formatTypeOID(s *scope, args []types.Value) types.Value {
	oid := asOID(args[0])
	switch t := types.ByOID(oid); {
	case args[0].IsNull():
		return types.Null
	case oid == 0:
		return text("-")
	case t != nil && !args[1].IsNull():
		return text(formatType(t, int32(max(args[1].Int(), -1))))
	}
	name, found := s.typeName(oid)
	return text(either(found, name, "???"))
}

func viewDefinition(_ *scope, c *class, _ []types.Value) types.Value {
	if c.table.View == nil {
		return types.Null
	}
	return text(" " + c.table.View.SQL + ";")
}

func ruleDefinition(s *scope, args []types.Value) types.Value {
	c := s.class(asOID(args[0]) - ruleOffset)
	if c == nil || c.table.View == nil {
		return types.Null
	}
	return text(fmt.Sprintf("CREATE RULE \"_RETURN\" AS\n    ON SELECT TO %s DO INSTEAD  %s;", s.className(c), c.table.View.SQL))
}

func keyNames(c *class) []string {
	return mapped(c.columns(), func(key plan.TableColumn) string { return lex.QuoteIdent(key.Name) })
}

func constraintDefinition(s *scope, args []types.Value) types.Value {
	c := s.class(asOID(args[0]) - constraintOffset)
	if c == nil || c.index == nil || !c.index.Constraint {
		return types.Null
	}
	return text(either(c.index.Primary, "PRIMARY KEY", "UNIQUE") + " (" + strings.Join(keyNames(c), ", ") + ")")
}

func (s *scope) indexDefinition(c *class, column int, pretty bool) types.Value {
	if c.index == nil {
		return types.Null
	}
	keys := keyNames(c)
	switch {
	case column < 0 || column > len(keys):
		return text("")
	case column > 0:
		return text(keys[column-1])
	}
	table := qualified("pg_temp", c.table.Name)
	if pretty {
		table = s.className(s.class(c.table.OID))
	}
	return text(fmt.Sprintf("CREATE %sINDEX %s ON %s USING btree (%s)",
		either(c.index.Unique, "UNIQUE ", ""), lex.QuoteIdent(c.name), table, strings.Join(keys, ", ")))
}
