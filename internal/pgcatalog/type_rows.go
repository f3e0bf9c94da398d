package pgcatalog

import (
	"cmp"
	"slices"
	"sync"

	"github.com/plumbline-db/plumbline/internal/pgcatalog/pg15"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// typeFacts are PostgreSQL's rows of pg_type, for the types that exist here.
var typeFacts = sync.OnceValue(func() map[types.OID]pg15.Fact {
	facts := map[types.OID]pg15.Fact{}
	for _, f := range pg15.Read("pg_type") {
		if types.ByOID(f.OID("oid")) != nil {
			facts[f.OID("oid")] = f
		}
	}
	return facts
})

// typeRoutines are the columns of pg_type that refer to pg_proc.
var typeRoutines = []string{"typinput", "typoutput", "typreceive", "typsend", "typmodin", "typmodout", "typsubscript"}

func typeRow(t *types.Type) fields {
	return fields{
		"typnamespace": number(systemSchemaOID), "typowner": number(firstRole), "typisdefined": yes, "typtypmod": number(-1),
	}.withFact("pg_type", typeFacts()[t.OID])
}

func typeRows(*routines) []fields { return mapped(types.All(), typeRow) }

func rowTypeRows(c *class) []fields {
	if c.index != nil {
		return nil
	}
	f := typeRow(types.Record)
	f["oid"], f["typname"], f["typnamespace"], f["typowner"] = number(c.rowType()), text(c.name), number(c.schemaOID), number(c.owner)
	f["typtype"], f["typcategory"], f["typrelid"], f["typarray"] = number('c'), number('C'), number(c.oid), number(0)
	return []fields{f}
}

var operatorClasses = sync.OnceValue(func() []pg15.Fact {
	return slices.DeleteFunc(pg15.Read("pg_opclass"), func(f pg15.Fact) bool { return types.ByOID(f.OID("opcintype")) == nil })
})

// btreeClassOf returns the operator class of a type, or of the one that it is compared as.
func btreeClassOf(t *types.Type) types.OID {
	find := func(t *types.Type) types.OID {
		for _, f := range operatorClasses() {
			if f.OID("opcmethod") == btreeMethod && f.OID("opcintype") == t.OID {
				return f.OID("oid")
			}
		}
		return 0
	}
	switch {
	case t.Elem != nil:
		return cmp.Or(find(t), find(types.AnyArray))
	case t.Category == types.CategoryString:
		return cmp.Or(find(t), find(types.Text))
	}
	return cmp.Or(find(t), find(types.Oid))
}

func inFamily(family types.OID) bool {
	return slices.ContainsFunc(operatorClasses(), func(f pg15.Fact) bool { return f.OID("opcfamily") == family })
}

func operatorClassRows(*routines) []fields {
	return mapped(operatorClasses(), func(f pg15.Fact) fields {
		return fields{"opcnamespace": number(systemSchemaOID), "opcowner": number(firstRole)}.withFact("pg_opclass", f)
	})
}

func familyRows(*routines) (rows []fields) {
	for _, f := range pg15.Read("pg_opfamily") {
		if inFamily(f.OID("oid")) {
			rows = append(rows, fields{"opfnamespace": number(systemSchemaOID), "opfowner": number(firstRole)}.withFact("pg_opfamily", f))
		}
	}
	return rows
}

func familyOperatorRows(r *routines) (rows []fields) {
	for _, f := range pg15.Read("pg_amop") {
		if inFamily(f.OID("amopfamily")) && r.operatorByOID[f.OID("amopopr")] != nil {
			rows = append(rows, fields{}.withFact("pg_amop", f))
		}
	}
	return rows
}
