package pgcatalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func functionRows(l *layer) []fields {
	if l.service == nil {
		return nil
	}
	return mapped(l.service.routines().functions, func(f *function) fields {
		row := fields{
			"oid": number(f.oid), "proname": text(f.Name), "pronamespace": number(l.schemaOIDs[f.Schema]),
			"proowner": number(firstRole), "prolang": number(internalLanguage), "procost": types.NewFloat(1),
			"prorows": types.NewFloat(either(f.Set != nil, 1000.0, 0)), "prokind": number(f.kind()),
			"proisstrict": boolean(!f.SeesNulls && f.Aggregate == nil), "proretset": boolean(f.Set != nil),
			"provolatile": number(f.Volatility), "proparallel": number('s'), "pronargs": number(len(f.Args)),
			"prorettype": number(f.Result.OID), "proargtypes": types.NewVector(types.Oid, typeOIDs(argTypes(f.Function))),
			"prosrc": text(f.Name),
		}
		f.describeArguments(row)
		return row
	})
}

func typeOIDs(list []*types.Type) []types.Value {
	return mapped(list, func(t *types.Type) types.Value { return number(t.OID) })
}

func (f *function) kind() byte {
	switch {
	case f.Aggregate != nil:
		return 'a'
	case f.Window != nil:
		return 'w'
	}
	return 'f'
}

// The values of pg_proc.proargmodes.
const (
	modeIn       = 'i'
	modeOut      = 'o'
	modeVariadic = 'v'
)

// A parameter is an argument or an output.
type parameter struct {
	fn.Arg
	mode byte
}

func (f *function) parameters() []parameter {
	all := mapped(f.Args, func(a fn.Arg) parameter { return parameter{a, modeIn} })
	if f.Variadic {
		all[len(all)-1].mode = modeVariadic
	}
	for _, output := range f.Outputs {
		all = append(all, parameter{fn.Arg{Name: output.Name, Type: output.Type}, modeOut})
	}
	return all
}

func (f *function) describeArguments(row fields) {
	all := f.parameters()
	if f.Variadic {
		last := f.Args[len(f.Args)-1].Type
		row["provariadic"] = number(cmp.Or(last.Elem, last).OID)
	}
	if f.Variadic || len(f.Outputs) > 0 {
		row["proallargtypes"] = types.NewArray(types.Oid, mapped(all, func(p parameter) types.Value { return number(p.Type.OID) }))
		row["proargmodes"] = types.NewArray(types.Char, mapped(all, func(p parameter) types.Value { return number(p.mode) }))
	}
	if slices.ContainsFunc(all, func(p parameter) bool { return p.Name != "" }) {
		row["proargnames"] = types.NewArray(types.Text, mapped(all, func(p parameter) types.Value { return text(p.Name) }))
	}
	if optional := slices.DeleteFunc(all, func(p parameter) bool { return p.Default == nil }); len(optional) > 0 {
		row["pronargdefaults"], row["proargdefaults"] = number(len(optional)), text(strings.Join(mapped(optional, parameter.defaultText), ", "))
	}
}

func aggregateRows(r *routines) (rows []fields) {
	for _, f := range r.functions {
		if f.Aggregate == nil {
			continue
		}
		kind := either(f.OrderedSet, either(f.Variadic, 'h', 'o'), 'n')
		rows = append(rows, fields{
			"aggfnoid": number(f.oid), "aggkind": number(kind), "aggnumdirectargs": number(either(kind == 'h', 1, f.DirectArgs)),
			"aggfinalmodify": number('r'), "aggmfinalmodify": number('r'), "aggtranstype": number(types.Internal.OID),
		})
	}
	return rows
}

func operatorRows(r *routines) []fields {
	return mapped(r.operators, func(op *operator) fields {
		row := fields{
			"oid": number(op.oid), "oprname": text(op.Name), "oprnamespace": number(systemSchemaOID), "oprowner": number(firstRole),
			"oprkind": number(either(op.Left == nil, 'l', 'b')), "oprleft": number(typeOID(op.Left)), "oprright": number(op.Right.OID),
			"oprresult": number(op.Result.OID), "oprcode": number(r.oidOf[op.Function]),
		}.withFact("pg_operator", op.fact)
		for _, related := range []string{"oprcom", "oprnegate"} {
			if r.operatorByOID[asOID(row[related])] == nil {
				delete(row, related)
			}
		}
		return row
	})
}

func castRows(r *routines) (rows []fields) {
	facts := factsBy("pg_cast", "castsource", "casttarget")
	contexts := map[fn.CastContext]byte{fn.Implicit: 'i', fn.Assignment: 'a', fn.Explicit: 'e'}
	for i, c := range r.registry.Casts() {
		function := r.oidOf[c.Function]
		rows = append(rows, fields{
			"oid":        number(cmp.Or(facts[oidList(c.From, c.To)].OID("oid"), r.lastOID+1+types.OID(i))),
			"castsource": number(c.From.OID), "casttarget": number(c.To.OID), "castfunc": number(function),
			"castcontext": number(contexts[c.Context]), "castmethod": number(either(function == 0, 'b', 'f')),
		})
	}
	return rows
}

func routineCommentRows(r *routines) (rows []fields) {
	for _, f := range r.functions {
		rows = appendComment(rows, "pg_proc", f.oid, 0, f.Doc)
	}
	for _, op := range r.operators {
		rows = appendComment(rows, "pg_operator", op.oid, 0, op.Doc)
	}
	return rows
}
