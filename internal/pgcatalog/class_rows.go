package pgcatalog

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// systemColumns are the numbers of the system columns that PostgreSQL has too.
var systemColumns = map[string]int{"xmin": -2, "tableoid": -6}

func classRows(c *class) []fields {
	f := fields{
		"oid": number(c.oid), "relname": text(c.name), "relnamespace": number(c.schemaOID), "reltype": number(c.rowType()),
		"relowner": number(c.owner), "reltuples": types.NewFloat(-1), "relisshared": boolean(c.standard.Shared),
		"relpersistence": number(either(c.isTemporary(), 't', 'p')), "relkind": number(c.kind()),
		"relnatts": number(len(c.columns())), "relhasrules": boolean(c.table.View != nil), "relispopulated": yes,
		"relreplident": number('n'),
	}
	switch c.kind() {
	case kindTable:
		f["relam"] = number(heapMethod)
	case kindIndex:
		f["relam"] = number(btreeMethod)
	}
	if c.kind() == kindTable && c.table.Schema != systemSchema {
		f["relreplident"], f["relhasindex"] = number('d'), boolean(c.table.Writable && len(c.table.Indexes) > 0)
	}
	if !c.isTemporary() {
		f["relacl"] = accessList("r", either(c.table.AdminOnly, "", "r"))
	}
	return []fields{f}
}

func attributeRows(c *class) (rows []fields) {
	for i, column := range c.columns() {
		rows = append(rows, attribute(c, column, i+1))
	}
	for _, column := range c.table.Columns {
		if n, shown := systemColumns[column.Name]; shown && column.System {
			rows = append(rows, attribute(c, column, n))
		}
	}
	return rows
}

func attribute(c *class, column plan.TableColumn, n int) fields {
	t := typeFacts()[column.Type.OID]
	return fields{
		"attrelid": number(c.oid), "attname": text(column.Name), "atttypid": number(column.Type.OID), "attnum": number(n),
		"attstattarget": number(either(n > 0, -1, 0)), "attlen": number(column.Type.Length), "attcacheoff": number(-1),
		"attndims":  number(either(column.Type.Elem != nil && c.kind() == kindTable, 1, 0)),
		"atttypmod": number(column.Modifier), "attbyval": boolean(t["typbyval"] == "t"),
		"attalign": number(t["typalign"][0]), "attstorage": number(t["typstorage"][0]),
		"attnotnull": boolean(column.NotNull && c.kind() == kindTable), "atthasdef": boolean(column.Default != ""),
		"attislocal": yes, "attcollation": number(t.OID("typcollation")),
	}
}

// defaultRows relies on the OIDs that follow a temporary table's being kept for its columns.
func defaultRows(c *class) (rows []fields) {
	for i, column := range c.columns() {
		if column.Default != "" {
			rows = append(rows, fields{
				"oid": number(c.oid + types.OID(i+1)), "adrelid": number(c.oid), "adnum": number(i + 1), "adbin": text(defaultText(column)),
			})
		}
	}
	return rows
}

// defaultText is a default as it was written, with its type after a lone string, where drivers expect one.
func defaultText(column plan.TableColumn) string {
	scanner := lex.Scanner{Text: column.Default}
	if token, _ := scanner.Next(); token.Kind == lex.String && token.Text == column.Default {
		return column.Default + "::" + formatType(column.Type, types.NoModifier)
	}
	return column.Default
}

func commentRows(c *class) (rows []fields) {
	if c.index == nil {
		rows = appendComment(rows, "pg_class", c.oid, 0, c.table.Doc)
	}
	for i, column := range c.columns() {
		rows = appendComment(rows, "pg_class", c.oid, i+1, column.Doc)
	}
	return rows
}

func appendComment(rows []fields, catalog string, oid types.OID, column int, doc string) []fields {
	if doc == "" {
		return rows
	}
	return append(rows, fields{"objoid": number(oid), "classoid": catalogOID(catalog), "objsubid": number(column), "description": text(doc)})
}

func keyNumbers(index *plan.Index) []types.Value {
	return mapped(index.Columns, func(position int) types.Value { return number(position + 1) })
}

func indexRows(c *class) []fields {
	if c.index == nil {
		return nil
	}
	keys := c.columns()
	return []fields{{
		"indexrelid": number(c.oid), "indrelid": number(c.table.OID), "indnatts": number(len(keys)), "indnkeyatts": number(len(keys)),
		"indisunique": boolean(c.index.Unique), "indisprimary": boolean(c.index.Primary),
		"indimmediate": yes, "indisvalid": yes, "indisready": yes, "indislive": yes,
		"indkey": types.NewVector(types.Int2, keyNumbers(c.index)),
		"indcollation": types.NewVector(types.Oid, mapped(keys, func(key plan.TableColumn) types.Value {
			return number(typeFacts()[key.Type.OID].OID("typcollation"))
		})),
		"indclass":  types.NewVector(types.Oid, mapped(keys, func(key plan.TableColumn) types.Value { return number(btreeClassOf(key.Type)) })),
		"indoption": types.NewVector(types.Int2, slices.Repeat([]types.Value{number(0)}, len(keys))),
	}}
}

func constraintRows(c *class) []fields {
	if c.index == nil || !c.index.Constraint {
		return nil
	}
	return []fields{{
		"oid": number(c.oid + constraintOffset), "conname": text(c.name), "connamespace": number(c.schemaOID),
		"contype": number(either(c.index.Primary, 'p', 'u')), "convalidated": yes, "conrelid": number(c.table.OID),
		"conindid": number(c.oid), "confupdtype": number(' '), "confdeltype": number(' '), "confmatchtype": number(' '),
		"conislocal": yes, "connoinherit": yes, "conkey": types.NewArray(types.Int2, keyNumbers(c.index)),
	}}
}

func ruleRows(c *class) []fields {
	if c.table.View == nil {
		return nil
	}
	return []fields{{
		"oid": number(c.oid + ruleOffset), "rulename": text("_RETURN"), "ev_class": number(c.oid), "ev_type": number('1'),
		"ev_enabled": number('O'), "is_instead": yes, "ev_qual": text("<>"), "ev_action": text(c.table.View.SQL),
	}}
}
